# Long runs of the random tests in passes/tests/fuzz, and the faults that they must catch. See docs/trust.md.

.PHONY: fuzz fuzz-mir fuzz-csmith fuzz-reader fuzz-transfers precision planted-faults lint-fuzz

# The development build traps on arithmetic overflow. PROFILE=release does not, but runs faster.
PROFILE ?= dev
PLANT_TOOL := tools/plant-faults

# $(call campaign,MODULE,DEFAULT-COUNT)
campaign = FUZZ_COUNT=$(or $(COUNT),$(2)) FUZZ_SEED=$(SEED) FUZZ_JOBS=$(or $(JOBS),$$(nproc)) \
    FUZZ_VERIFY=$(VERIFY) FUZZ_FAULTS=$(FAULTS) FUZZ_REDUCE=$(REDUCE) \
    cargo test --locked --quiet --profile $(PROFILE) --test fuzz -- --nocapture $(1)::

fuzz: fuzz-transfers fuzz-mir fuzz-csmith fuzz-reader ## Run every fuzzer; COUNT, SEED and JOBS apply to each

fuzz-mir: ## Check facts and rewrites on generated functions; VERIFY=1 also proves each
	$(call campaign,functions,100000)

fuzz-csmith: ## Compare Csmith programs under QEMU with the passes on and off
	$(call campaign,csmith,200)

fuzz-reader: ## Feed mutated MIR to the reader, the passes and the printer
	$(call campaign,reader,100000)

fuzz-transfers: ## Check every opcode's known and demanded bits against its values
	$(call campaign,transfers,5000)

precision: ## Print the table of docs/precision.md
	$(call campaign,precision,40)

planted-faults: ## Plant faults in a copy of the source, and see each caught; ONLY=text picks some by name
	python3 -B $(PLANT_TOOL)/plant.py $(TARGET_DIR)/planted $(ONLY)

lint: lint-fuzz
lint-fuzz:
	clang-format-22 --style='{ColumnLimit: 110}' --dry-run -Werror passes/tests/fuzz/csmith.h
	ruff check --no-cache $(PLANT_TOOL)
	ruff format --no-cache --line-length 110 --check $(PLANT_TOOL)
	mypy --strict --cache-dir target/mypy $(PLANT_TOOL)
