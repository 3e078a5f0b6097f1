// Keeps what it takes to undo `hwloops`, loop by loop.

#pragma once

#include "SavedLoops.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineLoopInfo.h"

namespace bitopt {

/// `hwloops` rewrites a loop's compare, replaces its branch, and erases the compare and the counter if they
/// are then dead. A fake use keeps those two alive until the verdict, so that only the first two need
/// undoing.
class HardwareLoops : public SavedLoops {
public:
  HardwareLoops(MachineFunction &MF, const MachineLoopInfo &Info) : SavedLoops(MF) {
    for (const MachineLoop *L : Info.getLoopsInPreorder())
      if (MachineBasicBlock *Exiting = L->findLoopControlBlock())
        save(*Exiting);
    if (empty())
      return;
    writeFunction();
    for (Loop &L : Loops)
      L.Keeper =
          BuildMI(*L.Exiting, L.Exiting->getFirstTerminator(), DebugLoc(), TII.get(TargetOpcode::FAKE_USE))
              .addReg(L.Condition.back().getReg());
  }

  bool empty() const override { return Loops.empty(); }

  /// Asks for the verdicts, and acts on them.
  void check() {
    SmallVector<Loop *> Changed;
    SmallVector<Word> Numbers;
    for (Loop &L : Loops) {
      L.Keeper->eraseFromParent();
      if (isConverted(L) || !equal(L.Compare->operands(), L.Operands, isSame)) {
        Changed.push_back(&L);
        Numbers.push_back(L.Exiting->getNumber());
      }
    }
    DenseMap<MachineBasicBlock *, MachineInstr *> Setups;
    SmallVector<Register> Unwanted;
    for (auto [L, Flaw] : zip(Changed, verdicts(HardwareLoopPass, Numbers, {}))) {
      Unwanted.push_back(L->Condition.back().getReg());
      for (const MachineOperand &MO : concat<const MachineOperand>(L->Compare->operands(), L->Operands))
        if (MO.isReg())
          Unwanted.push_back(MO.getReg());
      if (Flaw.empty())
        continue;
      if (Setups.empty())
        Setups = findSetups();
      putBack(*L, Setups, Unwanted);
      remark("hardware-loop", *L->Exiting, L->Location, Flaw);
    }
    eraseDead(Unwanted);
  }

private:
  struct Loop {
    MachineBasicBlock *Exiting;
    SmallVector<MachineOperand, 2> Condition;
    /// Which successor the branch takes. A new preheader may take that one's place.
    unsigned Taken;
    DebugLoc Location;
    MachineInstr *Compare;
    SmallVector<MachineOperand, 3> Operands;
    MachineInstr *Keeper;
  };

  void save(MachineBasicBlock &Exiting) {
    MachineBasicBlock *Taken = nullptr, *NotTaken = nullptr;
    SmallVector<MachineOperand, 2> Condition;
    if (TII.analyzeBranch(Exiting, Taken, NotTaken, Condition) || Condition.empty() ||
        !Condition.back().isReg() || !Condition.back().getReg().isVirtual() || Exiting.succ_size() < 2)
      return;
    MachineInstr *Compare = MRI.getVRegDef(Condition.back().getReg());
    if (!Compare || !Compare->isCompare() || !Saved.insert(&Exiting).second)
      return;
    unsigned Position = find(Exiting.successors(), Taken) - Exiting.succ_begin();
    Loops.push_back({&Exiting, Condition, Position, Exiting.findBranchDebugLoc(), Compare,
                     SmallVector<MachineOperand, 3>(Compare->operands()), nullptr});
  }

  static bool isSame(const MachineOperand &A, const MachineOperand &B) { return A.isIdenticalTo(B); }

  /// The end of a hardware loop names its target first, and a conditional jump its predicate.
  static bool isConverted(const Loop &L) { return L.Exiting->getFirstTerminator()->getOperand(0).isMBB(); }

  void putBack(const Loop &L, DenseMap<MachineBasicBlock *, MachineInstr *> &Setups,
               SmallVectorImpl<Register> &Unwanted) {
    for (auto [Now, Then] : zip(L.Compare->operands(), L.Operands)) {
      if (Then.isImm())
        Now.setImm(Then.getImm());
      else if (Then.isReg() && Then.isUse()) {
        Now.setReg(Then.getReg());
        MRI.clearKillFlags(Then.getReg());
      }
    }
    if (!isConverted(L))
      return;
    MachineBasicBlock &Exiting = *L.Exiting;
    if (MachineInstr *Setup =
            std::exchange(Setups[Exiting.getFirstTerminator()->getOperand(0).getMBB()], {})) {
      if (Setup->getOperand(1).isReg())
        Unwanted.push_back(Setup->getOperand(1).getReg());
      Setup->eraseFromParent();
    }
    MachineBasicBlock *Taken = Exiting.succ_begin()[L.Taken];
    MachineBasicBlock *NotTaken = *find_if(Exiting.successors(), [&](MachineBasicBlock *Next) {
      return Next != Taken && !Next->isEHPad() && !Next->isInlineAsmBrIndirectTarget();
    });
    Exiting.erase(Exiting.getFirstTerminator(), Exiting.end());
    TII.insertBranch(Exiting, Taken, NotTaken, L.Condition, L.Location);
  }

  /// The only reader of `MI`'s result, if that is a PHI that only `MI` reads.
  MachineInstr *cycleWith(const MachineInstr &MI) const {
    MachineInstr *Phi = MRI.getOneNonDBGUser(MI.getOperand(0).getReg());
    bool IsCycle =
        Phi && Phi != &MI && Phi->isPHI() && MRI.getOneNonDBGUser(Phi->getOperand(0).getReg()) == &MI;
    return IsCycle ? Phi : nullptr;
  }

  /// Erases the definitions of those of `Pending` that nothing needs, and then likewise of their operands.
  void eraseDead(SmallVectorImpl<Register> &Pending) {
    auto Erase = [&](MachineInstr &MI) {
      for (const MachineOperand &MO : MI.all_uses())
        Pending.push_back(MO.getReg());
      MRI.markUsesInDebugValueAsUndef(MI.getOperand(0).getReg());
      MI.eraseFromParent();
    };
    while (!Pending.empty()) {
      Register Reg = Pending.pop_back_val();
      MachineInstr *Def = Reg.isVirtual() ? MRI.getVRegDef(Reg) : nullptr;
      if (!Def || range_size(Def->all_defs()) != 1 || Def->mayLoadOrStore() || !Def->wouldBeTriviallyDead())
        continue;
      if (MRI.use_nodbg_empty(Reg)) {
        Erase(*Def);
      } else if (MachineInstr *Phi = cycleWith(*Def)) {
        Erase(*Phi);
        Erase(*Def);
      } else if (MachineInstr *Step = Def->isPHI() ? MRI.getOneNonDBGUser(Reg) : nullptr;
                 Step && !Step->isPHI() && Step->getNumDefs() == 1 && Step->getOperand(0).isReg() &&
                 Step->getOperand(0).getReg().isVirtual() && cycleWith(*Step) == Def) {
        Pending.push_back(Step->getOperand(0).getReg());
      }
    }
  }

  SmallVector<Loop, 0> Loops;
  SmallPtrSet<MachineBasicBlock *, 8> Saved;
};

} // namespace bitopt
