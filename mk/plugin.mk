# The LLVM plugin and its tests. `bitopt` compiles the plugin itself, so there is only the lint.

.PHONY: lint-plugin

PLUGIN := passes/llvm-plugin

lint: lint-plugin
lint-plugin:
	clang-format-22 --dry-run -Werror $(PLUGIN)/*.h $(PLUGIN)/*.cpp
	clang++-22 $$(llvm-config-22 --cxxflags | sed 's/-I/-isystem /') -Wall -Wextra -Werror -fsyntax-only \
	    $(PLUGIN)/Plugin.cpp
	shellcheck $$(grep -l '^#!/usr/bin/env bash' testdata/toolchain/Inputs/*)
