# The tests on other releases of LLVM, and inside rustc. See docs/versions.md.

.PHONY: check-versions check-llvm-21 check-llvm-19 check-rustc check-plugin

# Where micromamba puts the toolchains that Debian 12 lacks. Set these to use installations of your own.
LLVM_21 ?= $(TARGET_DIR)/toolchains/llvm-21
RUST_ON_21 ?= $(TARGET_DIR)/toolchains/rust-1.93
RUST_ON_22 ?= $(TARGET_DIR)/toolchains/rust-1.95

# $(call conda,FOLDER,PACKAGES)
conda = $(if $(shell command -v micromamba),,$(error install micromamba, which fetches $(2))) \
    micromamba create --yes --quiet --prefix $(1) --override-channels --channel conda-forge $(2)

# The tests under testdata that compile through the plugin, and hold on any release.
PLUGIN_CASES := loops/ constraints/ hvx/products hvx/recurrence hvx/selection hvx/kernels in-clang \
    toolchain/programs/ toolchain/access-notes toolchain/remarks.c toolchain/combiners
# The fuzzers that run what the plugin has compiled.
PLUGIN_FUZZERS := loops::loops loops::vectorised objects_run_as_interpreted csmith

$(TARGET_DIR)/toolchains/llvm-%:
	$(call conda,$@,llvmdev=$* clangxx=$* lld=$*)

$(TARGET_DIR)/toolchains/rust-%:
	$(call conda,$@,rust=$* rust-src=$*)

check-versions: check-llvm-19 check-rustc check-llvm-21 check-plugin ## Run the cases, loops and programs on each supported LLVM

check-llvm-21: | $(LLVM_21)
	BITOPT_LLVM_CONFIG=$(LLVM_21)/bin/llvm-config $(MAKE) check-plugin BENCH_CACHE=$(TARGET_DIR)/bench-21

check-plugin: build ## Do that for the one LLVM that BITOPT_LLVM_CONFIG names
	for cases in $(PLUGIN_CASES); do cargo test --locked --quiet --test testdata -- $$cases || exit; done
	cargo test --locked --quiet --test fuzz -- $(PLUGIN_FUZZERS)
	/usr/bin/python3 -B $(BENCH_TOOL)/bench.py --bitopt $(BITOPT) --cache $(BENCH_CACHE) \
	    --output $(TARGET_DIR)/versions $(addprefix --program ,$(PROGRAMS)) defaults

check-llvm-19:
	tools/setup llvm-19 clang-19
	cargo test --locked --test testdata -- --ignored versions/llvm-19

check-rustc: | $(LLVM_21) $(RUST_ON_21) $(RUST_ON_22)
	RUST=$(RUST_ON_22) cargo test --locked --test testdata -- --ignored versions/rustc
	RUST=$(RUST_ON_21) BITOPT_LLVM_CONFIG=$(LLVM_21)/bin/llvm-config \
	    cargo test --locked --test testdata -- --ignored versions/rustc
