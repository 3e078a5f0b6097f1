# bitopt in other people's builds. The tests are in testdata/projects.

.PHONY: check-install lint-projects

PROJECT_SCRIPTS := $(wildcard testdata/projects/Inputs/*.py)

check-install: ## Install from `cargo package`'s output and from a git URL, and use each with the checkout gone
	tools/check-install

lint: lint-projects
lint-projects:
	shellcheck tools/check-install
	ruff check --no-cache $(PROJECT_SCRIPTS)
	ruff format --no-cache --check $(PROJECT_SCRIPTS)
	mypy --strict --cache-dir $(TARGET_DIR)/mypy $(PROJECT_SCRIPTS)
