// Gives `bitopt verify` the alias information that the check of pipelined loops has in a compilation.

#pragma once

#include "LoopAliasing.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

namespace bitopt {

/// Prints for each function the indices of its pairs of accesses that are apart, a colon, its name and a NUL.
class PrintApart : public MachineFunctionPass {
public:
  static inline char ID;

  PrintApart() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<TypeBasedAAWrapperPass>().addRequired<ScopedNoAliasAAWrapperPass>();
    Usage.addRequired<AAResultsWrapperPass>().setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    AAResults &AA = getAnalysis<AAResultsWrapperPass>().getAAResults();
    IRLoops SourceLoops(MF.getFunction());
    uint32_t Index = 0;
    for (MachineBasicBlock &MBB : MF) {
      SmallVector<LoopAliasing::Access> Accesses;
      for (MachineInstr &MI : MBB.instrs()) {
        if (MI.mayLoadOrStore())
          Accesses.push_back({&MI, Index});
        ++Index;
      }
      if (!MBB.isSuccessor(&MBB))
        continue;
      LoopAliasing Aliasing(AA, SourceLoops, MBB.getBasicBlock(), Accesses);
      for (uint32_t Access : Aliasing.apart())
        outs() << Access << ' ';
    }
    outs() << ':' << MF.getName() << '\0';
    return false;
  }
};

} // namespace bitopt
