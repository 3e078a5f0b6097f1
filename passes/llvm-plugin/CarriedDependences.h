// Keeps LLVM's vectoriser from the HVX loops that it gets wrong. If an iteration reads what one shortly
// before it has stored, the vectoriser finds how many lanes are safe, but then widens the loop to whole
// vectors anyway.

#pragma once

#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace bitopt {

/// Whether the fewest lanes that fill a vector with the narrowest values of `L` may be more than are safe.
inline bool outrunsDependence(llvm::Loop &L, const llvm::LoopAccessInfo &Accesses, unsigned VectorBits) {
  const llvm::MemoryDepChecker &Dependences = Accesses.getDepChecker();
  if (!Accesses.canVectorizeMemory() || Dependences.isSafeForAnyVectorWidth())
    return false;
  const llvm::DataLayout &Layout = L.getHeader()->getDataLayout();
  uint64_t Narrowest = VectorBits, Widest = 8;
  for (llvm::BasicBlock *Block : L.blocks())
    for (llvm::Instruction &I : *Block) {
      bool IsAccess = llvm::isa<llvm::LoadInst, llvm::StoreInst>(I);
      if (!IsAccess && !llvm::isa<llvm::PHINode>(I))
        continue;
      uint64_t Bits = Layout.getTypeSizeInBits(IsAccess ? llvm::getLoadStoreType(&I) : I.getType());
      Narrowest = std::min(Narrowest, Bits);
      Widest = IsAccess ? std::max(Widest, Bits) : Widest;
    }
  return Dependences.getMaxSafeVectorWidthInBits() / Widest * Narrowest < VectorBits;
}

/// Marks each such loop as one that the vectoriser has finished with. A width that the source asks for is cut
/// to the safe one, so those loops are left to it.
inline void guardCarriedDependences(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses) {
  using namespace llvm;
  if (F.getParent()->getTargetTriple().getArch() != Triple::hexagon)
    return;
  unsigned VectorBits =
      Analyses.getResult<TargetIRAnalysis>(F).getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector);
  if (VectorBits <= 64)
    return;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (L->isInnermost() && !getOptionalElementCountLoopAttribute(L) &&
        outrunsDependence(*L, Analyses.getResult<LoopAccessAnalysis>(F).getInfo(*L), VectorBits))
      addStringMetadataToLoop(L, "llvm.loop.isvectorized", 1);
}

/// No extension point lies right before the vectoriser, where the loops have their last form. So the guard
/// runs from the hook that precedes every pass. It changes only metadata, which outdates no analysis.
inline void guardVectoriser(llvm::PassBuilder &Builder) {
  llvm::PassInstrumentationCallbacks *Hooks = Builder.getPassInstrumentationCallbacks();
  if (!Hooks)
    return;
  Builder.registerAnalysisRegistrationCallback([Hooks](llvm::FunctionAnalysisManager &Analyses) {
    Hooks->registerBeforeNonSkippedPassCallback([&Analyses](llvm::StringRef Pass, llvm::Any Unit) {
      if (Pass == "LoopVectorizePass")
        guardCarriedDependences(const_cast<llvm::Function &>(*llvm::any_cast<const llvm::Function *>(Unit)),
                                Analyses);
    });
  });
}

} // namespace bitopt
