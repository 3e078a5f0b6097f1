// Keeps what it takes to undo the software pipeliner, loop by loop.

#pragma once

#include "LoopAliasing.h"
#include "SavedLoops.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

namespace bitopt {

/// The pipeliner replaces a loop's block, and renames the loop's results wherever they are read. So until the
/// verdict each loop leaves through a block of its own, which copies those results, and nothing beyond
/// changes.
class PipelinedLoops : public SavedLoops {
public:
  explicit PipelinedLoops(MachineFunction &MF) : SavedLoops(MF) {
    SmallVector<MachineBasicBlock *> Bodies;
    for (MachineBasicBlock &MBB : MF)
      if (MBB.isSuccessor(&MBB) && MBB.pred_size() == 2 && MBB.succ_size() == 2 &&
          TII.analyzeLoopForPipelining(&MBB))
        Bodies.push_back(&MBB);
    if (Bodies.empty())
      return;
    DenseMap<MachineBasicBlock *, MachineInstr *> Setups = findSetups();
    for (MachineBasicBlock *Body : Bodies)
      if (MachineInstr *Setup = Setups.lookup(Body)) {
        separatePhis(*Body);
        isolate(*Body, *Setup);
      }
    // Isolating one loop changes the operands of those after it, so the copies are taken last.
    DenseMap<const MachineBasicBlock *, Loop *> ByBody;
    for (Loop &L : Loops) {
      ByBody[L.Body] = &L;
      L.Setup = MF.CloneMachineInstr(L.Setup);
    }
    Numbering Ids = writeFunction();
    for (auto [Index, MI] : enumerate(Ids.Insts))
      if (Loop *L = ByBody.lookup(MI->getParent())) {
        L->Insts.push_back(MF.CloneMachineInstr(MI));
        if (MI->mayLoadOrStore())
          L->Accesses.push_back({L->Insts.back(), Word(Index)});
      }
  }

  bool empty() const override { return Loops.empty(); }

  /// Asks for the verdicts, and acts on them.
  void check(AAResults &AA) {
    IRLoops SourceLoops(MF.getFunction());
    SmallVector<Loop *> Changed;
    SmallVector<LoopAliasing, 0> Aliasing;
    SmallVector<Word> Numbers, Apart;
    for (Loop &L : Loops)
      if ((*L.Exit->pred_begin())->getNumber() != L.Number) {
        Changed.push_back(&L);
        Numbers.push_back(L.Number);
        append_range(Apart, Aliasing.emplace_back(AA, SourceLoops, L.Source, L.Accesses).apart());
      }
    for (auto [L, Known, Flaw] : zip(Changed, Aliasing, verdicts(PipelinerPass, Numbers, Apart))) {
      if (!Flaw.empty()) {
        remark("pipelined-loop", putBack(*L), L->Location, Flaw);
        continue;
      }
      for (MachineBasicBlock *MBB : region(*L))
        for (MachineInstr &MI : *MBB)
          Known.widen(MI);
    }
    for (Loop &L : Loops)
      rejoin(*L.Exit);
    // A loop that stays pipelined has renamed its copies, and leaves them to the coalescer.
    for (Register Link : Links)
      if (MachineInstr *Copy = MRI.getVRegDef(Link))
        bypass(*Copy);
  }

private:
  struct Loop {
    /// Once the loop is pipelined, this only tells which operands of `Insts` named it.
    MachineBasicBlock *Body;
    int Number;
    const BasicBlock *Source;
    Align Alignment;
    DebugLoc Location;
    MachineBasicBlock *Preheader, *Exit, *SetupBlock;
    MachineInstr *Setup;
    SmallVector<std::pair<MachineBasicBlock *, BranchProbability>, 2> Successors = {};
    /// What the copies in `Exit` read, in their order.
    SmallVector<Register, 4> Results = {};
    SmallVector<MachineInstr *, 0> Insts = {};
    SmallVector<LoopAliasing::Access, 0> Accesses = {};
  };

  template <typename Range> static MachineBasicBlock *otherThan(MachineBasicBlock &MBB, Range Two) {
    return *Two.begin() == &MBB ? *std::next(Two.begin()) : *Two.begin();
  }

  /// The pipeliner reads past the end of a table, and crashes, on some loops in which one PHI takes its next
  /// value from another. It does not if a copy stands between them.
  void separatePhis(MachineBasicBlock &Body) {
    // A copy may be the block's first other instruction, which would move the end of `phis()`.
    for (MachineInstr *Phi : to_vector(make_pointer_range(Body.phis())))
      for (MachineOperand &Input : Phi->all_uses()) {
        const MachineInstr *Def = MRI.getVRegDef(Input.getReg());
        bool IsCarried = Phi->getOperand(Input.getOperandNo() + 1).getMBB() == &Body;
        if (!IsCarried || !Def || !Def->isPHI() || Def->getParent() != &Body)
          continue;
        Register Link = Links.emplace_back(MRI.cloneVirtualRegister(Input.getReg()));
        BuildMI(Body, Body.getFirstTerminator(), DebugLoc(), TII.get(TargetOpcode::COPY), Link)
            .addReg(Input.getReg());
        Input.setReg(Link);
      }
  }

  void bypass(MachineInstr &Copy) {
    Register To = Copy.getOperand(0).getReg(), From = Copy.getOperand(1).getReg();
    Copy.eraseFromParent();
    MRI.replaceRegWith(To, From);
    MRI.clearKillFlags(From);
  }

  void isolate(MachineBasicBlock &Body, MachineInstr &Setup) {
    MachineBasicBlock *Next = otherThan(Body, Body.successors()), *Exit = MF.CreateMachineBasicBlock();
    MF.insert(std::next(Body.getIterator()), Exit);
    Body.ReplaceUsesOfBlockWith(Next, Exit);
    Next->replacePhiUsesWith(&Body, Exit);
    Exit->addSuccessor(Next);
    Loop L{&Body,
           Body.getNumber(),
           Body.getBasicBlock(),
           Body.getAlignment(),
           Body.findBranchDebugLoc(),
           otherThan(Body, Body.predecessors()),
           Exit,
           Setup.getParent(),
           &Setup};
    for (auto Edge = Body.succ_begin(); Edge != Body.succ_end(); ++Edge)
      L.Successors.push_back({*Edge, Body.getSuccProbability(Edge)});
    auto IsOutside = [&](const MachineOperand &Use) { return Use.getParent()->getParent() != &Body; };
    for (MachineInstr &MI : Body)
      for (const MachineOperand &Def : MI.all_defs()) {
        Register Result = Def.getReg();
        if (!Result.isVirtual() || none_of(MRI.use_nodbg_operands(Result), IsOutside))
          continue;
        Register Copy = MRI.cloneVirtualRegister(Result);
        for (MachineOperand &Use : make_early_inc_range(MRI.use_operands(Result)))
          if (IsOutside(Use))
            Use.setReg(Copy);
        BuildMI(Exit, DebugLoc(), TII.get(TargetOpcode::COPY), Copy).addReg(Result);
        L.Results.push_back(Result);
      }
    TII.insertUnconditionalBranch(*Exit, Next, DebugLoc());
    Loops.push_back(std::move(L));
  }

  /// Takes out the block that `isolate` has added.
  void rejoin(MachineBasicBlock &Exit) {
    for (MachineInstr &Copy : make_early_inc_range(make_range(Exit.begin(), Exit.getFirstTerminator())))
      bypass(Copy);
    MachineBasicBlock *Last = *Exit.pred_begin(), *Next = *Exit.succ_begin();
    Exit.removeSuccessor(Next);
    Last->ReplaceUsesOfBlockWith(&Exit, Next);
    Next->replacePhiUsesWith(&Exit, Last);
    Exit.eraseFromParent();
  }

  /// The blocks that stand for a pipelined loop, the first one first.
  static SmallSetVector<MachineBasicBlock *, 8> region(const Loop &L) {
    SmallSetVector<MachineBasicBlock *, 8> Blocks;
    Blocks.insert(*L.Preheader->succ_begin());
    for (size_t At = 0; At < Blocks.size(); ++At)
      for (MachineBasicBlock *Next : Blocks[At]->successors())
        if (Next != L.Exit)
          Blocks.insert(Next);
    return Blocks;
  }

  MachineBasicBlock &putBack(const Loop &L) {
    SmallSetVector<MachineBasicBlock *, 8> Blocks = region(L);
    MachineBasicBlock *Body = MF.CreateMachineBasicBlock(L.Source);
    MF.insert(L.Exit->getIterator(), Body);
    Body->setAlignment(L.Alignment);
    Body->setMachineBlockAddressTaken();
    L.Preheader->ReplaceUsesOfBlockWith(Blocks.front(), Body);
    for (MachineBasicBlock *MBB : Blocks) {
      while (!MBB->succ_empty())
        MBB->removeSuccessor(MBB->succ_begin());
      for (MachineInstr &MI : *MBB)
        for (const MachineOperand &Def : MI.all_defs())
          if (Def.getReg().isVirtual())
            MRI.markUsesInDebugValueAsUndef(Def.getReg());
    }
    for (MachineBasicBlock *MBB : Blocks)
      MBB->eraseFromParent();
    for (auto [Next, Probability] : L.Successors)
      Body->addSuccessor(Next == L.Exit ? Next : Body, Probability);
    for (MachineInstr *MI : L.Insts) {
      for (MachineOperand &MO : MI->operands())
        if (MO.isMBB() && MO.getMBB() == L.Body)
          MO.setMBB(Body);
      Body->push_back(MI);
    }
    L.Setup->getOperand(0).setMBB(Body);
    L.SetupBlock->insert(L.SetupBlock->getFirstTerminator(), L.Setup);
    for (auto [Copy, Result] : zip(*L.Exit, L.Results))
      Copy.getOperand(1).setReg(Result);
    return *Body;
  }

  SmallVector<Loop, 0> Loops;
  /// The results of the copies between PHIs.
  SmallVector<Register> Links;
};

} // namespace bitopt
