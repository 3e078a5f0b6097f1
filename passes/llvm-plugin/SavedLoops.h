// What the checks of LLVM's two loop passes share: the function as it was, and the question to the engine.

#pragma once

#include "Engine.h"

namespace bitopt {

/// Made before one of LLVM's loop passes, and kept until the engine has judged what that pass did.
class SavedLoops {
public:
  virtual ~SavedLoops() = default;

  /// Whether the function has no loop that the pass could change.
  virtual bool empty() const = 0;

  bool belongsTo(const MachineFunction &Other) const { return &MF == &Other; }

protected:
  explicit SavedLoops(MachineFunction &MF)
      : MF(MF), MRI(MF.getRegInfo()), TII(*MF.getSubtarget().getInstrInfo()) {
    Message.word(CheckLoops);
  }

  Numbering writeFunction() { return RequestWriter(MF, Message, /*NameBlocks=*/false, Unnamed).write(); }

  /// For each changed loop, by the number that its last block had: why it must be put back, or nothing.
  /// `Apart` has pairs of accesses, by their indices in the function as it was.
  SmallVector<std::string> verdicts(LoopPass Pass, ArrayRef<Word> Changed, ArrayRef<Word> Apart) {
    if (Changed.empty())
      return {};
    writeFunction();
    Message.word(Pass);
    Message.list(Changed);
    Message.list(Apart);
    return Engine::ofThisThread().checkLoops(MF, Message, Changed.size());
  }

  /// The instructions that set up hardware loops, by the block that each names.
  DenseMap<MachineBasicBlock *, MachineInstr *> findSetups() const {
    DenseMap<MachineBasicBlock *, MachineInstr *> Setups;
    for (MachineBasicBlock &MBB : MF)
      for (MachineInstr &MI : MBB)
        if (MI.getNumExplicitOperands() == 2 && MI.getOperand(0).isMBB() && !MI.isTerminator())
          Setups[MI.getOperand(0).getMBB()] = &MI;
    return Setups;
  }

  void remark(StringRef Name, const MachineBasicBlock &MBB, const DebugLoc &Where, StringRef Flaw) const {
    MachineOptimizationRemarkEmitter(MF, nullptr).emit([&] {
      return MachineOptimizationRemarkMissed(RemarkPass, Name, Where, &MBB) << Flaw;
    });
  }

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  const TargetInstrInfo &TII;

private:
  Writer Message;
  UnnamedOperands Unnamed;
};

} // namespace bitopt
