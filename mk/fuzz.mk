# Long runs of the random tests in passes/tests/fuzz. Each takes COUNT, SEED and JOBS; see docs/trust.md.

.PHONY: fuzz fuzz-mir fuzz-csmith fuzz-reader fuzz-transfers precision

# PROFILE=dev builds sooner and keeps overflow checks, but runs more slowly.
PROFILE ?= release

# $(call campaign,MODULE,DEFAULT-COUNT)
campaign = FUZZ_COUNT=$(or $(COUNT),$(2)) FUZZ_SEED=$(SEED) FUZZ_JOBS=$(or $(JOBS),$$(nproc)) FUZZ_VERIFY=$(VERIFY) \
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
	$(call campaign,precision,100)
