// The passes that stand round those of LLVM's Hexagon passes that miscompile. docs/loops.md describes them.

#pragma once

#include "Dependences.h"
#include "FoldedIncrements.h"
#include "HardwareLoops.h"
#include "PairCopies.h"
#include "PipelinedLoops.h"
#include "ScalarSelection.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

namespace bitopt {

enum GuardIndex : unsigned {
  MendSelection,
  SaveForHardware,
  CheckHardware,
  SaveForPipeliner,
  CheckPipelined,
  OrderBeforeAllocation,
  KeepOldValues,
  LowerPairCopies,
  DefineLanesApart,
  OrderAfterAllocation,
  SeparateWrites
};

struct Guard {
  StringLiteral Name;
  StringLiteral Title;
  /// The pass that it follows.
  StringLiteral Anchor;
  /// The pass of LLVM's that it guards.
  LLVMPass Guarded;
  /// The lowest level of optimisation at which it is needed.
  CodeGenOptLevel LeastLevel = CodeGenOptLevel::Less;
};

constexpr LLVMPass PipelinerSwitch{"pipeliner", "enable-pipeliner", true};

constexpr Guard Guards[] = {
    {"bitopt-mend-selection",
     "bitopt loop check: after selection",
     "hexagon-isel",
     {"hexagon-isel", "", true},
     CodeGenOptLevel::None},
    {"bitopt-before-hwloops", "bitopt loop check: before hwloops", "hexagon-gen-load-absolute",
     HardwareLoopSwitch},
    {"bitopt-check-hwloops", "bitopt loop check: hardware loops", "hwloops", HardwareLoopSwitch},
    {"bitopt-before-pipeliner", "bitopt loop check: before the pipeliner", "hwloops", PipelinerSwitch,
     CodeGenOptLevel::Default},
    {"bitopt-check-pipeliner", "bitopt loop check: pipelined loops", "pipeliner", PipelinerSwitch,
     CodeGenOptLevel::Default},
    {"bitopt-order-before-allocation",
     "bitopt loop check: accesses, before allocation",
     "rename-independent-subregs",
     {"machine-scheduler", "", true}},
    {"bitopt-keep-old-values",
     "bitopt loop check: conditional moves",
     "virtregrewriter",
     {"tfr-cleanup", "hexagon-tfr-cleanup", true}},
    {"bitopt-lower-pair-copies",
     "bitopt loop check: copies of pairs",
     "machinelicm",
     {"hexagon-rdf-opt", "rdf-opt", true}},
    {"bitopt-define-lanes-apart",
     "bitopt loop check: undefined lanes",
     "postrapseudos",
     {"post-RA-sched", "", true}},
    {"bitopt-order-after-allocation",
     "bitopt loop check: accesses, after allocation",
     "split-const-for-sdata",
     {"post-RA-sched", "", true}},
    {"bitopt-separate-writes",
     "bitopt loop check: writes in one packet",
     "hexagon-brelax",
     {"hexagon-packetizer", "", true}},
};

constexpr unsigned GuardCount = std::size(Guards);

inline char GuardIDs[GuardCount];

class GuardPass : public MachineFunctionPass {
public:
  explicit GuardPass(unsigned Index) : MachineFunctionPass(GuardIDs[Index]), Index(GuardIndex(Index)) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    if (Index == SaveForHardware)
      Usage.addRequired<MachineLoopInfoWrapperPass>();
    if (Index == CheckPipelined)
      Usage.addRequired<AAResultsWrapperPass>();
    if (Index == KeepOldValues || Index == OrderBeforeAllocation)
      Usage.setPreservesAll();
    if (Index != SaveForPipeliner && Index != CheckPipelined)
      Usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool doFinalization(Module &) override {
    Engine::ofThisThread().stop();
    return false;
  }

  /// A guard ignores `optnone` and bisection, since LLVM may skip it and run the guarded pass.
  bool runOnMachineFunction(MachineFunction &MF) override {
    static thread_local std::optional<HardwareLoops> Hardware;
    static thread_local std::optional<PipelinedLoops> Pipelined;
    switch (Index) {
    case MendSelection:
      return int(shiftByRegisters(MF)) | int(restoreMasks(MF));
    case SaveForHardware:
      return !Hardware.emplace(MF, getAnalysis<MachineLoopInfoWrapperPass>().getLI()).empty();
    case CheckHardware:
      return check(Hardware, MF);
    case SaveForPipeliner:
      return !Pipelined.emplace(MF).empty();
    case CheckPipelined:
      return check(Pipelined, MF, getAnalysis<AAResultsWrapperPass>().getAAResults());
    case OrderBeforeAllocation:
      return inBlocks(MF, {orderScaledAccesses});
    case KeepOldValues:
      return keepOldValues(MF);
    case LowerPairCopies:
      return lowerPairCopies(MF);
    case DefineLanesApart:
      return defineLanesApart(MF);
    case OrderAfterAllocation:
      return inBlocks(MF, {orderScaledAccesses, defineHalves});
    case SeparateWrites:
      // Blocks may have been merged since the scheduler ran.
      return int(separateWrites(MF)) + int(keepIncrementsApart(MF)) +
             int(inBlocks(MF, {orderScaledAccesses, defineHalves, keepStoresInOrder}));
    }
  }

private:
  static bool inBlocks(MachineFunction &MF, std::initializer_list<bool (*)(MachineBasicBlock &)> Steps) {
    bool Changed = false;
    for (MachineBasicBlock &MBB : MF)
      for (auto Step : Steps)
        Changed |= Step(MBB);
    return Changed;
  }

  template <typename Loops, typename... Analyses>
  static bool check(std::optional<Loops> &Saved, const MachineFunction &MF, Analyses &...Needed) {
    bool HasLoops = Saved && Saved->belongsTo(MF) && !Saved->empty();
    if (HasLoops)
      Saved->check(Needed...);
    Saved.reset();
    return HasLoops;
  }

  /// `tfr-cleanup` takes `if (p0) r0 = undef r0` to leave `r0` undefined, though it is kept where `p0` is
  /// false.
  static bool keepOldValues(MachineFunction &MF) {
    const TargetSubtargetInfo &Target = MF.getSubtarget();
    bool Changed = false;
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB)
        for (MachineOperand &MO : MI.explicit_uses())
          if (MO.isReg() && MO.isUndef() && Target.getInstrInfo()->isPredicated(MI) &&
              any_of(MI.implicit_operands(), [&](const MachineOperand &Old) {
                return Old.isReg() && Old.readsReg() && Old.getReg() == MO.getReg();
              })) {
            MO.setIsUndef(false);
            Changed = true;
          }
    return Changed;
  }

  /// The register allocator lets the load of half of a pair also define the pair's undefined lanes. The
  /// scheduler crashes on such a load of a vector if those lanes leave a block that has no terminator.
  static bool defineLanesApart(MachineFunction &MF) {
    const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
    const TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
    bool Changed = false;
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB) {
        if (!MI.mayLoad() || !TII.getName(MI.getOpcode()).starts_with("V6_"))
          continue;
        for (unsigned At = MI.getNumOperands(); At-- > MI.getNumExplicitOperands();) {
          const MachineOperand &MO = MI.getOperand(At);
          if (!MO.isReg() || !MO.isDef() || MI.readsRegister(MO.getReg(), TRI) ||
              MI.getDesc().hasImplicitDefOfPhysReg(MO.getReg()))
            continue;
          BuildMI(MBB, MI, MI.getDebugLoc(), TII.get(TargetOpcode::IMPLICIT_DEF), MO.getReg());
          MI.removeOperand(At);
          Changed = true;
        }
      }
    return Changed;
  }

  /// The packetizer sees no dependence between two writes of a register if both are marked dead, and may put
  /// them in one packet, which is invalid. Nothing after it needs those marks.
  static bool separateWrites(MachineFunction &MF) {
    bool Changed = false;
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB.instrs())
        for (MachineOperand &MO : MI.explicit_operands())
          if (MO.isReg() && MO.isDef() && MO.isDead()) {
            MO.setIsDead(false);
            Changed = true;
          }
    return Changed;
  }

  GuardIndex Index;
};

} // namespace bitopt
