# The generated opcode tables, and the comparison of opcode definitions with QEMU.

.PHONY: opcode-table release-table check-semantics lint-isa

OPCODE_TOOL := tools/opcode-table
OPCODE_BUILD := target/opcode-table

# $(call describer,LLVM-CONFIG,PROGRAM)
describer = mkdir -p $(OPCODE_BUILD) && $(CXX) $$($(1) --cxxflags | sed 's/-I/-isystem /') -Wall -Wextra -Werror \
    $(OPCODE_TOOL)/describe.cpp -o $(2) $$($(1) --ldflags --libs) -Wl,-rpath,$$($(1) --libdir)

$(OPCODE_BUILD)/describe: $(OPCODE_TOOL)/describe.cpp
	$(call describer,llvm-config-22,$@)

opcode-table: $(addprefix opcode-table-,hexagon aarch64 amdgpu generic) ## Regenerate the opcode tables from LLVM 22

opcode-table-%: $(OPCODE_BUILD)/describe
	python3 -B $(OPCODE_TOOL)/generate.py $< $* > $(OPCODE_BUILD)/$*.rs
	rustfmt --edition 2024 $(OPCODE_BUILD)/$*.rs
	mv $(OPCODE_BUILD)/$*.rs bittracker/src/target/$*/table.rs

release-table: RELEASE = $(firstword $(subst ., ,$(shell $(LLVM_CONFIG) --version)))
release-table: $(OPCODE_BUILD)/describe ## Record how the opcodes of the LLVM that LLVM_CONFIG names differ from those
	$(call describer,$(or $(LLVM_CONFIG),$(error set LLVM_CONFIG)),$<-$(RELEASE))
	python3 -B $(OPCODE_TOOL)/release.py $< $<-$(RELEASE) $(RELEASE) > $(OPCODE_BUILD)/release.rs
	rustfmt --edition 2024 $(OPCODE_BUILD)/release.rs
	mv $(OPCODE_BUILD)/release.rs bittracker/src/target/release/llvm$(RELEASE).rs

check-semantics: ## Compare every opcode definition with QEMU at length
	cargo test -p bitopt --test qemu -- --ignored --nocapture

lint: lint-isa
lint-isa:
	clang-format-22 --style=LLVM --dry-run -Werror $(OPCODE_TOOL)/describe.cpp passes/tests/qemu/driver.c
	ruff check --no-cache $(OPCODE_TOOL) testdata/aarch64/Inputs
	ruff format --no-cache --check $(OPCODE_TOOL) testdata/aarch64/Inputs
	mypy --strict --cache-dir target/mypy $(OPCODE_TOOL) testdata/aarch64/Inputs
