# `make help` lists the targets. Those of one topic are in its file under mk/.

TARGET_DIR := $(abspath $(or $(CARGO_TARGET_DIR),target))
# The build that the tests use, and the optimised one for users and measurements.
BITOPT := $(TARGET_DIR)/debug/bitopt
BITOPT_RELEASE := $(TARGET_DIR)/release/bitopt

# tools/setup puts the Python linters here.
export PATH := $(PATH):$(TARGET_DIR)/linters/bin

.PHONY: build release run check setup lint lint-rust lint-shell test bless help

build: ## Build bitopt for development
	cargo build --locked

release: ## Build bitopt with full optimisation
	cargo build --locked --release

run: build ## Show the facts of a sample function, and then the lines that they let bitopt change
	$(BITOPT) dump testdata/sample.mir --function unpack
	$(BITOPT) testdata/sample.mir -o $(TARGET_DIR)/sample.mir
	@diff --show-function-line='^name:' --unified=0 --label before --label after testdata/sample.mir $(TARGET_DIR)/sample.mir; \
	    test $$? = 1

check: setup ## Install what is missing, then run the linters and every test
	$(MAKE) lint test

setup: ## Install the programs that the tests need (Debian 12)
	tools/setup

lint: lint-rust lint-shell ## Run the formatters' checks and the linters

lint-rust:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked -p bitopt --lib --no-default-features -- -D warnings

lint-shell:
	shellcheck tools/setup .ci/run $(wildcard testdata/*/Inputs/*.sh)

test: ## Run every test
	cargo test --locked --workspace --no-fail-fast

bless: ## Rewrite the CHECK lines of the tests that ask for it; ONLY=text picks some by name
	BLESS=1 cargo test --locked --test testdata -- $(ONLY)

help: ## List the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | expand -t 22

include $(wildcard mk/*.mk)
