# The generated opcode table, and the comparison of opcode definitions with QEMU.

.PHONY: opcode-table check-semantics lint-isa

OPCODE_TOOL := tools/opcode-table
OPCODE_BUILD := target/opcode-table

$(OPCODE_BUILD)/describe: $(OPCODE_TOOL)/describe.cpp
	mkdir -p $(@D)
	$(CXX) $$(llvm-config-22 --cxxflags | sed 's/-I/-isystem /') -Wall -Wextra -Werror $< -o $@ \
	    $$(llvm-config-22 --ldflags --libs)

opcode-table: $(OPCODE_BUILD)/describe ## Regenerate Hexagon's opcode table from LLVM 22
	$< hexagon hexagonv81 > $(OPCODE_BUILD)/hexagon.json
	python3 -B $(OPCODE_TOOL)/generate.py < $(OPCODE_BUILD)/hexagon.json > $(OPCODE_BUILD)/table.rs
	rustfmt --edition 2024 $(OPCODE_BUILD)/table.rs
	mv $(OPCODE_BUILD)/table.rs bittracker/src/target/hexagon/table.rs
	python3 -B $(OPCODE_TOOL)/generic.py < $(OPCODE_BUILD)/hexagon.json > bittracker/src/target/generic/table.rs

check-semantics: ## Compare every opcode definition with QEMU at length
	cargo test -p bitopt --test qemu -- --ignored --nocapture

lint: lint-isa
lint-isa:
	clang-format-22 --style=LLVM --dry-run -Werror $(OPCODE_TOOL)/describe.cpp passes/tests/qemu/driver.c
	ruff check --no-cache $(OPCODE_TOOL)
	ruff format --no-cache --line-length 110 --check $(OPCODE_TOOL)
	mypy --strict --cache-dir target/mypy $(OPCODE_TOOL)
