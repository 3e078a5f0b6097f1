// The stages that stand in for GlobalISel's combiners.
//
// A target adds each combiner to its pipeline as an object, so `substitutePass` cannot replace it, and no
// option removes it. The plugin therefore stands between the target and the pass manager while the pipeline
// is built.

#pragma once

#include "Engine.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"

namespace bitopt {

inline char StageIDs[StageCount];

template <typename T> cl::opt<T> *option(StringRef Name) {
  return static_cast<cl::opt<T> *>(cl::getRegisteredOptions().lookup(Name));
}

/// Whether `Option` names the pass that a stage replaces.
inline bool names(StringRef Option, const Stage &S) {
  return !S.Replaces.Name.empty() && *option<std::string>(Option) == S.Replaces.Name;
}

/// Whether the pipeline starts or stops at that pass, and so must have it.
inline bool isCutAt(const Stage &S) {
  return names("start-before", S) || names("start-after", S) || names("stop-before", S) ||
         names("stop-after", S);
}

/// It keeps LLVM's pass for the functions that the engine does not deal with.
class CombinerPass : public MachineFunctionPass {
public:
  CombinerPass(unsigned Index, FunctionPass *Theirs)
      : MachineFunctionPass(StageIDs[Index]), Index(Index), Theirs(Theirs) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    AnalysisUsage Needed;
    Theirs->getAnalysisUsage(Needed);
    for (AnalysisID Analysis : Needed.getRequiredSet())
      Usage.addRequiredID(Analysis);
    Usage.setPreservesCFG();
    getSelectionDAGFallbackAnalysisUsage(Usage);
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool doInitialization(Module &M) override {
    Theirs->setResolver(new AnalysisResolver(getResolver()->getPMDataManager()));
    Theirs->doInitialization(M);
    Engine::ofThisThread().sign(M);
    return MachineFunctionPass::doInitialization(M);
  }

  bool doFinalization(Module &M) override {
    Engine::ofThisThread().stop();
    return Theirs->doFinalization(M);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (MF.getProperties().hasFailedISel() || MF.empty())
      return false;
    Engine &E = Engine::ofThisThread();
    std::optional<bool> Changed;
    if (E.isUsable() && !skipFunction(MF.getFunction()))
      Changed = E.wants(Index) ? E.optimize(MF, Index) : false;
    if (Changed && !hasInlineCopy(MF))
      return *Changed;
    Theirs->getResolver()->clearAnalysisImpls();
    getResolver()->getPMDataManager().initializeAnalysisImpl(Theirs.get());
    return Theirs->runOnFunction(MF.getFunction()) || Changed.value_or(false);
  }

private:
  /// AArch64's legalizer counts on the combiner to have expanded these.
  static bool hasInlineCopy(const MachineFunction &MF) {
    if (MF.getProperties().hasLegalized() || !MF.getTarget().getTargetTriple().isAArch64())
      return false;
    auto IsCopy = [](const MachineInstr &MI) { return MI.getOpcode() == TargetOpcode::G_MEMCPY_INLINE; };
    return any_of(MF, [&](const MachineBasicBlock &MBB) { return any_of(MBB, IsCopy); });
  }

  unsigned Index;
  std::unique_ptr<FunctionPass> Theirs;
};

/// `TargetPassConfig` keeps its pass manager private, but an explicit instantiation may name any member.
PassManagerBase *&managerOf(TargetPassConfig &Config);
template <PassManagerBase *TargetPassConfig::*Member> struct ManagerAccess {
  friend PassManagerBase *&managerOf(TargetPassConfig &Config) { return Config.*Member; }
};
template struct ManagerAccess<&TargetPassConfig::PM>;

/// Hands each pass on to the real manager, but wraps the combiners. Only they start the engine, so a
/// compilation without GlobalISel pays nothing.
class CombinerReplacer : public PassManagerBase {
public:
  static void install(TargetMachine &TM, TargetPassConfig &Config) {
    // A thread builds one pipeline at a time.
    static thread_local CombinerReplacer Instance;
    Instance.TM = &TM;
    Instance.Config = &Config;
    Instance.Real = std::exchange(managerOf(Config), &Instance);
  }

  void add(Pass *P) override {
    const PassInfo *Info = PassRegistry::getPassRegistry()->getPassInfo(P->getPassID());
    for (auto [Index, S] : enumerate(Stages))
      if (S.IsCombiner && Info && S.Replaces.Name == Info->getPassArgument() &&
          Engine::ofThisThread().start(*TM)) {
        substituteOptionalStages();
        return Real->add(new CombinerPass(Index, static_cast<FunctionPass *>(P)));
      }
    Real->add(P);
  }

private:
  /// A stage that otherwise needs an option comes with GlobalISel, whose selector leaves it much to do.
  void substituteOptionalStages() {
    for (auto [Index, S] : enumerate(Stages))
      if (!S.Option.empty() && S.Arch == TM->getTargetTriple().getArch() && !isCutAt(S))
        if (const PassInfo *Theirs = PassRegistry::getPassRegistry()->getPassInfo(S.Replaces.Name))
          Config->substitutePass(Theirs->getTypeInfo(), &StageIDs[Index]);
  }

  TargetMachine *TM = nullptr;
  TargetPassConfig *Config = nullptr;
  PassManagerBase *Real = nullptr;
};

} // namespace bitopt
