# The example that is a crate of its own. It shares the workspace's target directory.

.PHONY: test-taint lint-taint

TAINT := --manifest-path examples/taint/Cargo.toml

test: test-taint
test-taint:
	cargo test --locked $(TAINT) --target-dir $(TARGET_DIR)

lint: lint-taint
lint-taint:
	cargo fmt $(TAINT) --check
	cargo clippy --locked $(TAINT) --target-dir $(TARGET_DIR) --all-targets -- -D warnings
