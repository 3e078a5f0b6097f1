# The generated latencies of AArch64's processors.

.PHONY: latency-table lint-latency

LATENCY_TOOL := tools/latency-table

latency-table: ## Regenerate the latencies of AArch64's processors from LLVM 22
	python3 -B $(LATENCY_TOOL)/generate.py > $(TARGET_DIR)/models.rs
	rustfmt --edition 2024 --config-path . $(TARGET_DIR)/models.rs
	mv $(TARGET_DIR)/models.rs bittracker/src/target/aarch64/models.rs

lint: lint-latency
lint-latency:
	ruff check --no-cache $(LATENCY_TOOL)
	ruff format --no-cache --check $(LATENCY_TOOL)
	mypy --strict --cache-dir $(TARGET_DIR)/mypy $(LATENCY_TOOL)
