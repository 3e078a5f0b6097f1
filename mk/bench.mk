# Measurements beside LLVM. docs/benchmarks.md gives the method.

.PHONY: bench bench-docs lint-bench

BENCH_TOOL := tools/bench
KERNEL_STYLE := {BasedOnStyle: LLVM, ColumnLimit: 110, StatementMacros: [LOOP, VECTORS], WhitespaceSensitiveMacros: [LOOP, VECTORS]}
BENCH_CACHE ?= $(TARGET_DIR)/bench
BENCH = /usr/bin/python3 -B $(BENCH_TOOL)/bench.py --bitopt "$(BITOPT_RELEASE)" --cache "$(BENCH_CACHE)" \
    --output "$(TARGET_DIR)/bench" $(addprefix --program ,$(PROGRAMS)) \
    $(if $(BITCODE),--bitcode "$(BITCODE)") $(if $(REPEAT),--repeat $(REPEAT)) \
    $(addprefix --stage ,$(STAGES)) $(if $(KERNELS),--kernels "$(KERNELS)")

# A binary that is named on the command line is measured as it is.
ifneq ($(origin BITOPT_RELEASE),command line)
bench: release
endif

bench: ## Measure code and speed beside LLVM; PARTS, PROGRAMS, STAGES, BITCODE and KERNELS choose what
	@$(BENCH) $(PARTS)

bench-docs: ## Put the tables and the plot of the last measurements in docs/
	@$(BENCH) --publish

lint: lint-bench
lint-bench:
	clang-format-22 --style='{BasedOnStyle: LLVM, ColumnLimit: 110}' --dry-run -Werror \
	    $(BENCH_TOOL)/*.cpp $(BENCH_TOOL)/workloads/*
	clang-format-22 --style='$(KERNEL_STYLE)' --dry-run -Werror $(BENCH_TOOL)/kernels/*
	ruff check --no-cache $(BENCH_TOOL)
	ruff format --no-cache --check $(BENCH_TOOL)
	mypy --strict --cache-dir $(TARGET_DIR)/mypy $(BENCH_TOOL)
