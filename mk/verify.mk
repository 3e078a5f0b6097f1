# Proofs of what the passes do to real code.

.PHONY: verify-corpus lint-verify

verify-corpus: release ## Optimise each file of MIR=folder, and prove every function that changes
	tools/verify-corpus $(BITOPT_RELEASE) "$(MIR)"

lint: lint-verify
lint-verify:
	shellcheck tools/verify-corpus testdata/verify/Inputs/edits.sh
