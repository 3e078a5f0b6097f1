// The engine's answer about one function. It is read and checked whole before anything changes, and
// applying it cannot fail, so a function is never left half edited.

#pragma once

#include "Request.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Intrinsics.h"

namespace bitopt {

/// The pass name that `-Rpass=` and `-pass-remarks=` match.
constexpr const char *RemarkPass = "bitopt";

class Edits {
public:
  Edits(MachineFunction &MF, Numbering Ids)
      : MF(MF), MRI(MF.getRegInfo()), TII(*MF.getSubtarget().getInstrInfo()),
        TRI(*MF.getSubtarget().getRegisterInfo()), Ids(std::move(Ids)), Erased(this->Ids.Insts.size()) {}

  /// Returns false if the answer is malformed. The message must outlive this object.
  bool read(Reader &In) {
    In.list([&] { readRegister(In); });
    In.list([&] { Narrowed.push_back({In.below(MRI.getNumVirtRegs()), regClass(In)}); });
    In.list([&] { readErasure(In); });
    In.list([&] { Unflagged.push_back(inst(In)); });
    In.list([&] { readChange(In); });
    In.list([&] { readInsertion(In); });
    In.list([&] { Remarks.push_back({inst(In), In.word() != 0, In.string(), In.string()}); });
    return In.finished();
  }

  /// Returns whether the function changed.
  bool apply() {
    for (const Remark &R : Remarks)
      emit(R);
    for (const Insertion &I : Insertions)
      if (I.Access)
        alignStackObject(MF, *Ids.Insts[I.Memory], *I.Access);
    for (auto [Class, Ty] : NewRegisters) {
      Register Reg = Class ? MRI.createVirtualRegister(Class) : MRI.createGenericVirtualRegister(Ty);
      if (Class && Ty.isValid())
        MRI.setType(Reg, Ty);
    }
    for (auto [Index, Class] : Narrowed)
      MRI.setRegClass(Register::index2VirtReg(Index), Class);
    for (MachineInstr *MI : Unflagged)
      MI->setFlags(MI->getFlags() & ~PoisonFlags);
    for (const Change &C : Changes)
      change(C);
    for (const Insertion &I : Insertions)
      insert(I);
    for (unsigned Index : Erased.set_bits())
      Ids.Insts[Index]->eraseFromParent();
    return Erased.any() || !Narrowed.empty() || !Unflagged.empty() || !Changes.empty() || !Insertions.empty();
  }

private:
  struct Change {
    MachineInstr *MI;
    Word Position;
    MachineOperand Operand;
  };

  struct Insertion {
    Word Block;
    /// An instruction of the input or an earlier insertion, or `None` for the start of the block.
    Word After;
    Word Opcode;
    MachineInstr *Location;
    Word Memory;
    Word MiFlags;
    SmallVector<MachineOperand, 4> Operands;
    /// What it makes of the access of `Memory`, if that changes.
    MachineMemOperand *Access = nullptr;
  };

  struct Remark {
    MachineInstr *MI;
    bool Made;
    StringRef Rule, Message;
  };

  MachineInstr *inst(Reader &In) {
    Word Index = In.below(Ids.Insts.size());
    return In.ok() ? Ids.Insts[Index] : nullptr;
  }

  const TargetRegisterClass *regClass(Reader &In) {
    return TRI.getRegClass(In.below(TRI.getNumRegClasses()));
  }

  void readRegister(Reader &In) {
    Word Head = In.word(), Class = Head & NoClass, Bits = Head >> 16;
    LLT Ty = Bits == LongType ? readType(In) : Bits ? LLT::scalar(Bits) : LLT();
    if (In.require(Class == NoClass ? Ty.isValid() : Class < TRI.getNumRegClasses()))
      NewRegisters.push_back({Class == NoClass ? nullptr : TRI.getRegClass(Class), Ty});
  }

  /// The type of an old or a new register.
  LLT typeOf(const MachineOperand &MO) const {
    if (!MO.isReg() || !MO.getReg().isVirtual())
      return LLT();
    unsigned Index = MO.getReg().virtRegIndex(), Old = MRI.getNumVirtRegs();
    return Index < Old ? MRI.getType(MO.getReg()) : NewRegisters[Index - Old].second;
  }

  MachineOperand operand(Reader &In) {
    Word Head = In.word(), Sub = Head >> DetailShift;
    auto RegisterOperand = [&](Register Reg) {
      bool Def = Head & IsDef;
      In.require(Sub < TRI.getNumSubRegIndices() && !(Head & (Def ? IsKilled : IsDead)));
      return MachineOperand::CreateReg(Reg, Def, Head & IsImplicit, !Def && Head & IsKilled,
                                       Def && Head & IsDead, Head & IsUndef, Head & IsEarlyClobber, Sub,
                                       /*isDebug=*/false, Head & IsInternal, Head & IsRenamable);
    };
    switch (Head & KindMask) {
    case Virtual:
      return RegisterOperand(Register::index2VirtReg(In.below(MRI.getNumVirtRegs() + NewRegisters.size())));
    case Physical:
      return RegisterOperand(In.below(TRI.getNumRegs()));
    case Immediate: {
      Word Low = In.word();
      return MachineOperand::CreateImm(Make_64(In.word(), Low));
    }
    case BlockRef:
      return MachineOperand::CreateMBB(Ids.Blocks[In.below(Ids.Blocks.size())]);
    case SubIndex:
      In.require(Sub && Sub < TRI.getNumSubRegIndices());
      return MachineOperand::CreateImm(Sub);
    case NamedIntrinsic:
      if (Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(In.string()))
        return MachineOperand::CreateIntrinsicID(ID);
      break;
    case OffsetSymbol:
      if (Word Index = In.below(Ids.Texts.size()); In.ok() && Ids.Texts[Index].isGlobal())
        return MachineOperand::CreateGA(Ids.Texts[Index].getGlobal(), In.word());
      break;
    case Frame:
    case Symbol:
    case Other:
      if (Word Index = In.below(Ids.Texts.size()); In.ok())
        return Ids.Texts[Index];
    }
    In.require(false);
    return MachineOperand::CreateImm(0);
  }

  void readErasure(Reader &In) {
    Word Index = In.below(Erased.size());
    if (In.ok() && In.require(!Ids.Insts[Index]->isBundled()))
      Erased.set(Index);
  }

  void readChange(Reader &In) {
    Change C{inst(In), In.word(), operand(In)};
    if (!In.ok() || !In.require(C.Position < C.MI->getNumOperands()))
      return;
    const MachineOperand &Old = C.MI->getOperand(C.Position), &New = C.Operand;
    // Only inputs change, and only the explicit inputs of an ordinary opcode change their kind.
    In.require(!(Old.isReg() && Old.isDef()) && !(New.isReg() && New.isDef()));
    bool IsPlain = C.Position < C.MI->getNumExplicitOperands() && !C.MI->isInlineAsm();
    In.require((Old.isReg() && New.isReg()) || (IsPlain && !(Old.isReg() && Old.isTied())));
    Changes.push_back(C);
  }

  void readInsertion(Reader &In) {
    size_t Inputs = Ids.Insts.size();
    Insertion I{In.below(Ids.Blocks.size()),
                In.belowOrNone(Inputs + Insertions.size()),
                In.below(TII.getNumOpcodes()),
                inst(In),
                In.belowOrNone(Inputs),
                In.below(MiFlagMask + 1),
                {},
                nullptr};
    In.list([&] { I.Operands.push_back(operand(In)); });
    if (In.ok() && TII.get(I.Opcode).isPreISelOpcode()) {
      if (In.word() && In.require(I.Memory != None))
        I.Access = readAccess(In, MF, *Ids.Insts[I.Memory]);
      In.require(!I.Operands.empty() && restoreOperands(MF, I.Opcode, typeOf(I.Operands[0]), I.Operands));
    }
    if (I.After != None)
      In.require(I.After < Inputs ? Ids.Insts[I.After]->getParent() == Ids.Blocks[I.Block]
                                  : Insertions[I.After - Inputs].Block == I.Block);
    In.require(fits(TII.get(I.Opcode), I.Operands));
    Insertions.push_back(std::move(I));
  }

  /// Whether these are as many operands as the opcode takes, with registers where it needs them.
  static bool fits(const MCInstrDesc &Desc, ArrayRef<MachineOperand> Operands) {
    auto Explicit =
        Operands.take_until([](const MachineOperand &MO) { return MO.isReg() && MO.isImplicit(); });
    if (Desc.isVariadic() ? Explicit.size() < Desc.getNumOperands()
                          : Explicit.size() != Desc.getNumOperands())
      return false;
    // These have as many results as they like.
    if (Desc.isPreISelOpcode() && Desc.isVariadic())
      return true;
    return all_of(enumerate(Desc.operands()), [&](auto Entry) {
      const MachineOperand &MO = Explicit[Entry.index()];
      if (MO.isReg())
        return MO.isDef() == (Entry.index() < Desc.getNumDefs());
      return Entry.index() >= Desc.getNumDefs() &&
             (MO.isFI() || Entry.value().OperandType != MCOI::OPERAND_REGISTER);
    });
  }

  void change(const Change &C) {
    MachineOperand &Old = C.MI->getOperand(C.Position);
    if (Old.isReg() && C.Operand.isReg()) {
      Old.setReg(C.Operand.getReg());
      Old.setSubReg(C.Operand.getSubReg());
      Old.setIsKill(C.Operand.isKill());
      Old.setIsUndef(C.Operand.isUndef());
      return;
    }
    // LLVM cannot assign one operand to another, so the list is built again from this position.
    SmallVector<MachineOperand, 8> Tail(drop_begin(C.MI->operands(), C.Position + 1));
    while (C.MI->getNumOperands() > C.Position)
      C.MI->removeOperand(C.MI->getNumOperands() - 1);
    C.MI->addOperand(C.Operand);
    for (const MachineOperand &MO : Tail)
      C.MI->addOperand(MO);
  }

  void insert(const Insertion &I) {
    MachineInstr *MI =
        MF.CreateMachineInstr(TII.get(I.Opcode), I.Location->getDebugLoc(), /*NoImplicit=*/true);
    for (const MachineOperand &MO : I.Operands)
      MI->addOperand(MF, MO);
    MI->setFlags(flagsFrom(I.MiFlags));
    if (I.Memory != None) {
      const MachineInstr &Access = *Ids.Insts[I.Memory];
      if (I.Access)
        MI->addMemOperand(MF, I.Access);
      else
        MI->cloneMemRefs(MF, Access);
      MI->setPCSections(MF, Access.getPCSections());
      MI->setMMRAMetadata(MF, Access.getMMRAMetadata());
    }
    MachineBasicBlock &MBB = *Ids.Blocks[I.Block];
    if (I.After == None)
      MBB.insert(MBB.begin(), MI);
    else
      MBB.insertAfterBundle(Ids.Insts[I.After]->getIterator(), MI);
    Ids.Insts.push_back(MI);
  }

  void emit(const Remark &R) {
    MachineOptimizationRemarkEmitter Emitter(MF, nullptr);
    const DebugLoc &Where = R.MI->getDebugLoc();
    if (R.Made)
      Emitter.emit([&] {
        return MachineOptimizationRemark(RemarkPass, R.Rule, Where, R.MI->getParent()) << R.Message;
      });
    else
      Emitter.emit([&] {
        return MachineOptimizationRemarkMissed(RemarkPass, R.Rule, Where, R.MI->getParent()) << R.Message;
      });
  }

  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  const TargetInstrInfo &TII;
  const TargetRegisterInfo &TRI;
  Numbering Ids;

  SmallVector<std::pair<const TargetRegisterClass *, LLT>, 0> NewRegisters;
  SmallVector<std::pair<Word, const TargetRegisterClass *>, 0> Narrowed;
  BitVector Erased;
  SmallVector<MachineInstr *, 0> Unflagged;
  SmallVector<Change, 0> Changes;
  SmallVector<Insertion, 0> Insertions;
  SmallVector<Remark, 0> Remarks;
};

} // namespace bitopt
