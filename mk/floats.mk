# The script that proves the floating-point rewrites of testdata/combine.

.PHONY: lint-floats

FLOAT_PROVER := testdata/combine/Inputs/prove_floats.py

lint: lint-floats
lint-floats:
	ruff check --no-cache $(FLOAT_PROVER)
	ruff format --no-cache --check $(FLOAT_PROVER)
	mypy --strict --cache-dir $(TARGET_DIR)/mypy $(FLOAT_PROVER)
