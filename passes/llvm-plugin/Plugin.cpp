// Puts bitopt's passes in the place of LLVM's, in llc, clang or lld. The plugin only carries functions to
// the engine and edits back; it decides nothing about the code.
//
// It is one translation unit because it is compiled on the user's machine, and LLVM's headers take most of
// that time.

#include "CarriedDependences.h"
#include "Combiners.h"
#include "Guards.h"
#include "PrintApart.h"
#include "SavedModules.h"
#include "ScalarSelection.h"
#include "VectorProducts.h"
#include "VectorSelection.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include <bitset>
#include <cstdlib>

using namespace bitopt;

namespace {

/// LLVM inserts nothing before its pipeline has started, so this is how `bitopt llc` does `-start-before`.
cl::opt<bool> StartWithStage("bitopt-start-with-stage", cl::Hidden,
                             cl::desc("First run the stage that replaces the pass named by -start-after"));

/// llc goes on when `-load` fails, but stops at an option that it does not know.
cl::opt<bool> MustLoad("bitopt-plugin-must-load", cl::Hidden,
                       cl::desc("Fail unless bitopt's plugin has been loaded"));

/// The opcodes with which the one-block loops of `MF` make the next values of their PHIs.
SmallVector<Word> carriedOpcodes(const MachineFunction &MF) {
  SmallVector<Word> Opcodes;
  for (const MachineBasicBlock &MBB : MF) {
    if (!MBB.isSuccessor(&MBB))
      continue;
    for (const MachineInstr &Phi : MBB.phis())
      for (unsigned At = 1; At < Phi.getNumOperands(); At += 2) {
        const MachineInstr *Def = MF.getRegInfo().getVRegDef(Phi.getOperand(At).getReg());
        if (Def && Def->getParent() == &MBB)
          Opcodes.push_back(Def->getOpcode());
      }
  }
  return Opcodes;
}

class StagePass : public MachineFunctionPass {
public:
  explicit StagePass(unsigned Index) : MachineFunctionPass(StageIDs[Index]), Index(Index) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  /// `-run-pass` builds no pipeline, so the engine may not have been started yet.
  bool doInitialization(Module &M) override {
    if (auto *Info = getAnalysisIfAvailable<MachineModuleInfoWrapperPass>())
      Engine::ofThisThread().start(Info->getMMI().getTarget());
    Engine::ofThisThread().sign(M);
    return MachineFunctionPass::doInitialization(M);
  }

  bool doFinalization(Module &) override {
    Engine::ofThisThread().stop();
    return false;
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    Engine &E = Engine::ofThisThread();
    if (!E.wants(Index) || skipFunction(MF.getFunction()) || !MF.getRegInfo().isSSA() || MF.empty())
      return false;
    if (Stages[Index].NeedsShuffle && !E.mayShuffle(carriedOpcodes(MF), MF.getTarget()))
      return false;
    return E.optimize(MF, Index).value_or(false);
  }

private:
  unsigned Index;
};

/// Registers one pass of the class `P` for each row of `Table`.
template <typename P, typename Row, unsigned... Index>
bool registerPasses(const Row *Table, char *IDs, std::integer_sequence<unsigned, Index...>) {
  static const PassInfo Infos[] = {{Table[Index].Title, Table[Index].Name, &IDs[Index],
                                    []() -> Pass * { return new P(Index); }, false, false}...};
  for (const PassInfo &Info : Infos)
    PassRegistry::getPassRegistry()->registerPass(Info);
  return true;
}

bool runs(const LLVMPass &P) {
  cl::opt<bool> *Switch = P.Switch.empty() ? nullptr : option<bool>(P.Switch);
  return !Switch || *Switch == P.On;
}

/// Switches off the passes that the stages replace. Returns the stages to put in the pipeline.
std::bitset<StageCount> takeOver() {
  std::bitset<StageCount> Enabled;
  for (auto [Index, S] : enumerate(Stages)) {
    // These options do not run the pass that they name, but must find it in the pipeline.
    if (names("start-after", S) || names("stop-before", S))
      continue;
    Enabled[Index] = runs(S.Replaces);
    if (!S.Replaces.Switch.empty())
      *option<bool>(S.Replaces.Switch) = !S.Replaces.On;
  }
  return Enabled;
}

/// The pass `Wanted`, or the one before it if it is switched off.
const PassInfo *findAnchor(StringRef Wanted) {
  const LLVMPass *Known = find_if(Anchors, [&](const LLVMPass &P) { return P.Name == Wanted; });
  if (Known != std::end(Anchors)) {
    while (!runs(*Known))
      --Known;
    Wanted = Known->Name;
  }
  return PassRegistry::getPassRegistry()->getPassInfo(Wanted);
}

/// Other compilations must not even start the engine, so this much of its options is read here.
bool applies(const Stage &S, const TargetMachine &TM) {
  return S.Arch == TM.getTargetTriple().getArch() && TM.getOptLevel() != CodeGenOptLevel::None &&
         StringRef(std::getenv("BITOPT_FLAGS")).contains(S.Option);
}

/// With `--off`, a wrapper does not load the plugin at all. This serves the builds that load it themselves.
bool isSwitchedOff() { return is_contained(split(std::getenv("BITOPT_FLAGS"), ' '), "--off"); }

void insertStages(TargetMachine &TM, PassManagerBase &Passes, TargetPassConfig *Config) {
  if (any_of(Stages, [&](const Stage &S) { return S.IsCombiner && applies(S, TM); }))
    CombinerReplacer::install(TM, *Config);
  auto IsInserted = [&](const Stage &S) { return !S.IsCombiner && applies(S, TM); };
  if (none_of(Stages, IsInserted))
    return;
  static const std::bitset<StageCount> Enabled = takeOver();
  Engine &E = Engine::ofThisThread();
  bool IsStarted = E.start(TM);
  for (auto [Index, S] : enumerate(Stages)) {
    if (!IsInserted(S))
      continue;
    if (StartWithStage && names("start-after", S))
      Passes.add(new StagePass(Index));
    // A stage that replaces a pass stays even when it is empty, so that `-stop-before` can name it.
    if (!Enabled[Index] || (S.Replaces.Name.empty() && !E.wants(Index)))
      continue;
    if (S.Anchor.empty()) {
      if (const PassInfo *Theirs = PassRegistry::getPassRegistry()->getPassInfo(S.Replaces.Name);
          Theirs && IsStarted)
        Config->substitutePass(Theirs->getTypeInfo(), &StageIDs[Index]);
    } else if (const PassInfo *Anchor = findAnchor(E.anchor(Index)))
      Config->insertPass(Anchor->getTypeInfo(), &StageIDs[Index]);
    else
      warn("LLVM has no pass '" + E.anchor(Index) + "', so " + S.Name + " will not run");
  }
}

void insertGuards(TargetMachine &TM, PassManagerBase &Passes, TargetPassConfig *Config) {
  if (TM.getTargetTriple().getArch() != Triple::hexagon)
    return;
  bool Selects = option<std::string>("start-after")->empty() && option<std::string>("start-before")->empty();
  if (Selects)
    Passes.add(new GuardScalarSelection(TM));
  if (Selects && TM.getOptLevel() != CodeGenOptLevel::None) {
    if (runs({"hexagon-vc", "hvc-vi", true}))
      Passes.add(new GuardVectorProducts(TM));
    Passes.add(new GuardVectorSelection(TM));
  }
  for (unsigned Index = 0; Index < GuardCount; ++Index) {
    const Guard &G = Guards[Index];
    if (!runs(G.Guarded) || TM.getOptLevel() < G.LeastLevel || (Index == MendSelection && !Selects))
      continue;
    const PassInfo *Anchor = findAnchor(G.Anchor);
    if (!Anchor)
      reportFatalUsageError("bitopt: LLVM has no pass '" + G.Anchor + "', so '" + G.Guarded.Name +
                            "' cannot be checked");
    // A pipeline may start or stop between the anchor and the guarded pass.
    auto IsCut = [&](StringRef After, StringRef Before) {
      return Anchor->getPassArgument() != G.Guarded.Name &&
             (*option<std::string>(After) == Anchor->getPassArgument() ||
              *option<std::string>(Before) == G.Guarded.Name);
    };
    if (IsCut("stop-after", "stop-before"))
      continue;
    if (IsCut("start-after", "start-before"))
      Passes.add(new GuardPass(Index));
    else
      Config->insertPass(Anchor->getTypeInfo(), &GuardIDs[Index]);
  }
}

[[maybe_unused]] const bool Registered =
    registerPasses<StagePass>(Stages, StageIDs, std::make_integer_sequence<unsigned, StageCount>()) &&
    registerPasses<GuardPass>(Guards, GuardIDs, std::make_integer_sequence<unsigned, GuardCount>());

const RegisterPass<PrintApart> Printer("bitopt-print-apart", "bitopt alias report");

const RegisterTargetPassConfigCallback Hook([](TargetMachine &TM, PassManagerBase &Passes,
                                               TargetPassConfig *Config) {
  if (isSwitchedOff() || IsProbing)
    return;
  SaveModule::addIfWanted(TM, Passes);
  insertStages(TM, Passes, Config);
  insertGuards(TM, Passes, Config);
});

} // namespace

/// The hook into the optimiser of LLVM IR. That into the code generator is in place once the library is
/// loaded.
extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "bitopt", "1", [](PassBuilder &Builder) {
            if (!isSwitchedOff())
              guardVectoriser(Builder);
          }};
}
