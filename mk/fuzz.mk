# Long runs of the random tests in passes/tests/fuzz, and the faults that they must catch. See docs/trust.md.

FUZZERS := $(addprefix fuzz-,transfers mir objects loops operations hvx hvx-objects vector-loops generic selected native csmith csmith-aarch64 reader)

.PHONY: fuzz $(FUZZERS) precision planted-faults lint-fuzz

# The development build traps on arithmetic overflow. PROFILE=release does not, but runs faster.
PROFILE ?= dev
PLANT_TOOL := tools/plant-faults

# $(call campaign,TESTS,DEFAULT-COUNT)
campaign = FUZZ_COUNT=$(or $(COUNT),$(2)) FUZZ_SEED=$(SEED) FUZZ_JOBS=$(or $(JOBS),$$(nproc)) \
    FUZZ_VERIFY=$(VERIFY) FUZZ_FAULTS=$(FAULTS) FUZZ_REDUCE=$(REDUCE) \
    cargo test --locked --quiet --profile $(PROFILE) --test fuzz -- --nocapture $(1)

fuzz: $(FUZZERS) ## Run every fuzzer; COUNT, SEED and JOBS apply to each

fuzz-mir: fuzz-objects ## Check facts, rewrites and objects of generated Hexagon functions; VERIFY=1 also proves each
	$(call campaign,functions::,100000)

fuzz-objects: ## Only compile those functions to objects, and compare QEMU with the interpreter
	$(call campaign,--exact objects::objects_run_as_interpreted,100000)

fuzz-loops: ## Compare generated loops in C for Hexagon under QEMU with the host
	$(call campaign,loops::loops,4000)

fuzz-operations: ## The same for built-in functions, odd widths and short vectors
	$(call campaign,loops::operations_,10000)

fuzz-hvx: ## Check facts and rewrites of generated HVX functions; VERIFY=1 also proves each
	$(call campaign,hvx::facts,10000)

fuzz-hvx-objects: ## Compile those functions to objects, and compare QEMU with the interpreter
	$(call campaign,hvx::objects,50000)

fuzz-vector-loops: ## Compare generated loops for the vectoriser under QEMU with the host
	$(call campaign,loops::vectorised,5000)

fuzz-generic: ## Check facts and rewrites on generic functions for AArch64 and AMDGPU, before and after legalization
	$(call campaign,combiners::generic,10000)

fuzz-selected: ## The same on selected AArch64
	$(call campaign,combiners::selected,20000)

fuzz-native: ## Compare the interpreter on generic functions with llc's code under QEMU
	$(call campaign,native::,20000)

fuzz-csmith-aarch64: ## Compare Csmith programs for AArch64 under QEMU with the combiners on and off
	$(call campaign,combiners::csmith,200)

fuzz-csmith: ## Compare Csmith programs for Hexagon under QEMU with the passes on and off
	$(call campaign,csmith::,200)

fuzz-reader: ## Feed mutated MIR to the reader, the passes and the printer
	$(call campaign,reader::,100000)

fuzz-transfers: ## Check every opcode's known and demanded bits against its values
	$(call campaign,transfers::,5000)

precision: ## Print the table of docs/precision.md
	$(call campaign,precision::,40)

planted-faults: ## Plant faults in a copy of the source, and see each caught; ONLY=text picks some by name
	python3 -B $(PLANT_TOOL)/plant.py $(TARGET_DIR)/planted $(ONLY)

lint: lint-fuzz
lint-fuzz:
	clang-format-22 --style='{ColumnLimit: 110}' --dry-run -Werror passes/tests/fuzz/*.[ch] passes/tests/fuzz/*/*.[ch]
	ruff check --no-cache $(PLANT_TOOL)
	ruff format --no-cache --check $(PLANT_TOOL)
	mypy --strict --cache-dir target/mypy $(PLANT_TOOL)
