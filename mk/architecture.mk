# The search for import cycles. testdata/architecture/ runs it.

.PHONY: lint-architecture

lint: lint-architecture
lint-architecture:
	ruff check --no-cache tools/import-cycles
	ruff format --no-cache --check tools/import-cycles
	mypy --strict --cache-dir $(TARGET_DIR)/mypy tools/import-cycles
