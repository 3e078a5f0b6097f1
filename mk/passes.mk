# The example of a pass, and the script behind the tests in testdata/rules and testdata/traps/twins.

.PHONY: test-pass-example lint-passes

RULES_SCRIPT := testdata/rules/Inputs/rewrite.py

test: test-pass-example
test-pass-example: passes/examples/own_pass.mir build
	cargo run --quiet --locked --example own_pass < $< > $(TARGET_DIR)/own_pass.mir
	grep -v '^#' $(TARGET_DIR)/own_pass.mir | FileCheck-22 $<
	$(BITOPT) verify $< $(TARGET_DIR)/own_pass.mir

lint: lint-passes
lint-passes:
	ruff check --no-cache $(RULES_SCRIPT)
	ruff format --no-cache --check $(RULES_SCRIPT)
	mypy --strict --cache-dir $(TARGET_DIR)/mypy $(RULES_SCRIPT)
