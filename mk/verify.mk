# Proofs of what the passes do to real code.

.PHONY: verify-corpus verify-mutants lint-verify

verify-corpus: release ## Optimise each file of MIR=folder, and prove every function that changes
	tools/verify-corpus $(BITOPT_RELEASE) "$(MIR)"

verify-mutants: ## Spoil the tests' functions and those of MIR=folder, and check that no wrong one is proved
	MIR="$(abspath $(MIR))" cargo test --locked -p bitopt --lib verify::mutants -- --ignored --nocapture

lint: lint-verify
lint-verify:
	shellcheck tools/verify-corpus
