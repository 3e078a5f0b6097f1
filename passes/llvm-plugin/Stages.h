// The points of LLVM's pipeline at which the engine runs. Which passes run at each is up to the engine
// (src/cli/toolchain/options.rs), which knows the stages by name.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/Triple.h"

namespace bitopt {

/// One of LLVM's passes, with the option that can take it out of the pipeline.
struct LLVMPass {
  llvm::StringLiteral Name;
  llvm::StringLiteral Switch;
  /// The value of the option that keeps the pass.
  bool On;
};

constexpr LLVMPass HardwareLoopSwitch{"hwloops", "disable-hexagon-hwloops", false};

/// Some of Hexagon's passes in order, from instruction selection. A stage whose anchor is switched off
/// follows the nearest earlier pass that runs.
constexpr LLVMPass Anchors[] = {
    {"hexagon-isel", "", true},
    {"hexagon-vextract", "hexagon-opt-vextract", true},
    {"hexagon-gen-pred-pass", "hexagon-gen-pred", true},
    {"hexagon-split-double", "disable-hsdr", false},
    {"hexagon-peephole", "", true},
    {"hexagon-early-if", "hexagon-eif", true},
    {"peephole-opt", "", true},
    {"hexagon-cext-opt", "hexagon-cext", true},
    {"hexagon-widen-stores", "disable-store-widen", false},
    {"hexagon-widen-loads", "disable-load-widen", false},
    {"hexagon-gen-load-absolute", "hexagon-mem-abs", true},
    HardwareLoopSwitch,
};

struct Stage {
  /// For `-print-after=`, `-stop-before=` and the like.
  llvm::StringLiteral Name;
  /// For `-time-passes`.
  llvm::StringLiteral Title;
  /// The pass that it follows, unless the engine names another. With none, it stands in for the pass that it
  /// replaces, wherever that is.
  llvm::StringLiteral Anchor;
  /// The pass whose place and switch it takes, if any.
  LLVMPass Replaces;
  /// Whether it has work only where a one-block loop ends in a shuffle.
  bool NeedsShuffle;
  llvm::Triple::ArchType Arch = llvm::Triple::hexagon;
  /// The option of the engine's that turns it on, if it is off by default.
  llvm::StringLiteral Option = "";
  /// Whether it replaces one of GlobalISel's combiners, as Combiners.h does it.
  bool IsCombiner = false;
};

constexpr Stage combiner(llvm::StringLiteral Name, llvm::StringLiteral Title, llvm::StringLiteral Replaces,
                         llvm::Triple::ArchType Arch) {
  return {Name, Title, "", {Replaces, "", true}, false, Arch, "", true};
}

constexpr Stage Stages[] = {
    {"bitopt-resched",
     "bitopt loop rescheduling",
     "hexagon-gen-pred-pass",
     {"hexagon-loop-resched-pass", "hexagon-loop-resched", true},
     true},
    {"bitopt-simplify",
     "bitopt bit simplification",
     "hexagon-split-double",
     {"hexagon-bit-simplify", "hexagon-bit", true},
     false},
    {"bitopt-late", "bitopt late simplification", "hexagon-early-if", {"", "", true}, false},
    {"bitopt-combine",
     "bitopt machine combiner",
     "",
     {"machine-combiner", "", true},
     false,
     llvm::Triple::aarch64,
     "--machine-combiner"},
    combiner("bitopt-aarch64-prelegalizer", "bitopt pre-legalizer combiner", "aarch64-prelegalizer-combiner",
             llvm::Triple::aarch64),
    combiner("bitopt-aarch64-postlegalizer", "bitopt post-legalizer combiner",
             "aarch64-postlegalizer-combiner", llvm::Triple::aarch64),
    combiner("bitopt-amdgpu-prelegalizer", "bitopt pre-legalizer combiner", "amdgpu-prelegalizer-combiner",
             llvm::Triple::amdgcn),
    combiner("bitopt-amdgpu-postlegalizer", "bitopt post-legalizer combiner", "amdgpu-postlegalizer-combiner",
             llvm::Triple::amdgcn),
};

constexpr unsigned StageCount = std::size(Stages);

} // namespace bitopt
