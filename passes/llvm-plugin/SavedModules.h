// Saves the input of the code generator, from which `bitopt bisect` makes its reproducer.

#pragma once

#include "Engine.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Support/FileSystem.h"

namespace bitopt {

/// Writes each module that defines `$BITOPT_SAVE_FUNCTION` to `$BITOPT_SAVE_FOLDER/NAME.bc`. Beside it,
/// `NAME.txt` gets the function's symbol and then the flags that make llc's target like this one, each on a
/// line.
class SaveModule : public ModulePass {
public:
  static inline char ID;

  static void addIfWanted(const TargetMachine &TM, legacy::PassManagerBase &Passes) {
    if (getenv("BITOPT_SAVE_FOLDER"))
      Passes.add(new SaveModule(TM));
  }

  StringRef getPassName() const override { return "bitopt reproducer"; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override { Usage.setPreservesAll(); }

  bool runOnModule(Module &M) override {
    // ThinLTO gives static functions a suffix.
    for (const Function &F : M)
      if (!F.isDeclarationForLinker() && F.getName().split(".llvm.").first == getenv("BITOPT_SAVE_FUNCTION"))
        save(F);
    return false;
  }

private:
  explicit SaveModule(const TargetMachine &TM) : ModulePass(ID), TM(TM) {}

  void save(const Function &F) const {
    SmallString<128> Path;
    sys::fs::createUniquePath(Twine(getenv("BITOPT_SAVE_FOLDER")) + "/%%%%%%%%%%%%", Path, false);
    std::error_code Fault;
    raw_fd_ostream Notes((Path + ".txt").str(), Fault);
    if (Fault)
      return warn("cannot save the module: " + Fault.message());
    Notes << F.getName() << "\n-O" << int(TM.getOptLevel())
          << "\n-relocation-model=" << (TM.isPositionIndependent() ? "pic" : "static") << "\n";
    if (!TM.getTargetCPU().empty())
      Notes << "-mcpu=" << TM.getTargetCPU() << "\n";
    if (!TM.getTargetFeatureString().empty())
      Notes << "-mattr=" << TM.getTargetFeatureString() << "\n";
    raw_fd_ostream Bitcode((Path + ".bc").str(), Fault);
    if (!Fault)
      WriteBitcodeToFile(*F.getParent(), Bitcode, /*ShouldPreserveUseListOrder=*/true);
  }

  const TargetMachine &TM;
};

} // namespace bitopt
