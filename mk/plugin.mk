# The LLVM plugin and its tests. `bitopt` compiles the plugin itself, so there is only the lint.

.PHONY: lint-plugin

PLUGIN := passes/llvm-plugin
FAULTY_ENGINE := testdata/toolchain/Inputs/faulty-engine.py

lint: lint-plugin
lint-plugin:
	clang-format-22 --dry-run -Werror $(PLUGIN)/*.h $(PLUGIN)/*.cpp
	clang++-22 $$(llvm-config-22 --cxxflags | sed 's/-I/-isystem /') -Wall -Wextra -Werror -fsyntax-only \
	    $(PLUGIN)/Plugin.cpp
	shellcheck $$(grep -l '^#!/usr/bin/env bash' testdata/toolchain/Inputs/*)
	ruff check --no-cache $(FAULTY_ENGINE)
	ruff format --no-cache --check $(FAULTY_ENGINE)
	mypy --strict --cache-dir $(TARGET_DIR)/mypy $(FAULTY_ENGINE)
