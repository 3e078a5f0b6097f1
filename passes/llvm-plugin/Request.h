// Writes a machine function for the engine, in time linear in its size. It must say of the function what
// bittracker's MIR reader would, so that the plugin and the filter make the same edits.

#pragma once

#include "Generic.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

namespace bitopt {

/// What the indices in the messages about one function stand for.
struct Numbering {
  SmallVector<MachineBasicBlock *, 0> Blocks;
  SmallVector<MachineInstr *, 0> Insts;
  /// The distinct operands that travel as text.
  SmallVector<MachineOperand, 0> Texts;
  /// Whether a register has a bank, or a type that the engine lacks. The message is then of no use.
  bool IsUnsupported = false;
};

/// Numbers the operands that have no spelling of their own. Two versions of one function must share it.
using UnnamedOperands = DenseMap<MachineOperand, Word>;

class RequestWriter {
public:
  RequestWriter(MachineFunction &MF, Writer &Out, bool NameBlocks, UnnamedOperands &Unnamed)
      : MF(MF), Out(Out), NameBlocks(NameBlocks), Unnamed(Unnamed) {}

  Numbering write() && {
    Out.string(MF.getName());
    attributes();
    registers();
    blocks();
    return std::move(Ids);
  }

private:
  static constexpr unsigned ShortBits = 32 - KindBits;

  void attributes() {
    const Function &F = MF.getFunction();
    // Flags such as `-mv55` do not reach a function's subtarget by name, but they do reach the machine's.
    StringRef CPU = MF.getSubtarget().getCPU();
    Out.string(CPU.empty() ? MF.getTarget().getMCSubtargetInfo()->getCPU() : CPU);
    Out.string(MF.getSubtarget().getFeatureString());
    bool Contracts = MF.getTarget().Options.AllowFPOpFusion == FPOpFusion::Fast;
    Out.word((Contracts ? Word(ContractsFloats) : 0) | (F.hasOptSize() ? Word(OptimizeSize) : 0) |
             (F.hasOptNone() ? Word(OptimizeNone) : 0) | F.hasMinSize() * MinimizeSize |
             MF.getProperties().hasLegalized() * Legalized |
             F.hasFnAttribute(Attribute::NoImplicitFloat) * AvoidsVectors |
             F.hasFnAttribute(Attribute::StrictFP) * StrictFloats |
             ignoresSignalling(MF) * IgnoresSignalling);
    Out.word(denormalsOf(MF, APFloat::IEEEsingle()));
    Out.word(denormalsOf(MF, APFloat::IEEEdouble()));
    bool MayHideParam = !F.getReturnType()->isVoidTy() && !scalarBits(F.getReturnType());
    Out.word(MayHideParam ? 0 : F.arg_size());
    if (MayHideParam)
      return;
    for (const Argument &Param : F.args()) {
      Word Bits = scalarBits(Param.getType());
      Out.word(Bits ? kindOf(Param) : OtherParam);
      Out.word(Bits);
    }
  }

  static ParamKind kindOf(const Argument &Param) {
    if (Param.hasByValAttr())
      return InMemory;
    for (auto Special : {Attribute::InAlloca, Attribute::Preallocated, Attribute::Nest, Attribute::SwiftSelf,
                         Attribute::SwiftAsync, Attribute::SwiftError})
      if (Param.hasAttribute(Special))
        return OtherParam;
    return Param.hasZExtAttr() ? ZeroExtended : Param.hasSExtAttr() ? SignExtended : Plain;
  }

  /// The width of a scalar of at most 64 bits, or 0.
  Word scalarBits(Type *T) const {
    if (!T->isIntOrPtrTy() && !T->isFloatingPointTy())
      return 0;
    uint64_t Bits = MF.getDataLayout().getTypeSizeInBits(T);
    return Bits <= 64 ? Bits : 0;
  }

  void registers() {
    const MachineRegisterInfo &MRI = MF.getRegInfo();
    const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
    Out.word(TRI.getNumSubRegIndices() - 1);
    for (unsigned Sub = 1; Sub < TRI.getNumSubRegIndices(); ++Sub)
      Out.string(TRI.getSubRegIndexName(Sub));
    Out.word(MRI.getNumVirtRegs());
    for (unsigned Index = 0; Index < MRI.getNumVirtRegs(); ++Index) {
      Register Reg = Register::index2VirtReg(Index);
      const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
      LLT Ty = MRI.getType(Reg);
      // Nothing mentions a register with neither a class nor a type, so any class will do.
      if (!Ty.isValid()) {
        Out.word(Class ? Class->getID() : 0);
        continue;
      }
      Ids.IsUnsupported |= !isKnownType(Ty) || MRI.getRegBankOrNull(Reg);
      Out.word((Class ? Class->getID() : NoClass) | (Ty.isScalar() ? Ty.getScalarSizeInBits() : LongType)
                                                        << 16);
      if (!Ty.isScalar())
        writeType(Out, Ty);
    }
  }

  void blocks() {
    BlockIndex.resize(MF.getNumBlockIDs());
    Ids.Insts.reserve(MF.getRegInfo().getNumVirtRegs());
    Out.word(MF.size());
    for (MachineBasicBlock &MBB : MF) {
      BlockIndex[MBB.getNumber()] = Ids.Blocks.size();
      Ids.Blocks.push_back(&MBB);
      Out.word(MBB.getNumber());
      Out.string(NameBlocks && MBB.getBasicBlock() ? MBB.getBasicBlock()->getName() : "");
      Out.word(MBB.isEHPad() || MBB.isInlineAsmBrIndirectTarget());
    }
    for (MachineBasicBlock &MBB : MF) {
      Out.word(MBB.succ_size());
      for (MachineBasicBlock *Successor : MBB.successors())
        Out.word(BlockIndex[Successor->getNumber()]);
      for (MachineInstr &MI : MBB.instrs())
        instruction(MI);
      Out.word(None);
    }
  }

  static Word flagsOf(const MachineInstr &MI) {
    auto IsOrdered = [](const MachineMemOperand *Access) {
      return Access->isVolatile() || Access->isAtomic();
    };
    Word Flags = 0;
    if ((MI.getDesc().mayLoad() || MI.getDesc().mayStore()) &&
        (MI.memoperands_empty() || any_of(MI.memoperands(), IsOrdered)))
      Flags |= Ordered;
    if (MI.isBundled() || MI.getPreInstrSymbol() || MI.getPostInstrSymbol())
      Flags |= Bundled;
    if (MI.getFlags() & PoisonFlags)
      Flags |= PoisonGenerating;
    if (miFlagsOf(MI.getFlags()))
      Flags |= HasMiFlags;
    if (MI.getPCSections() || MI.getMMRAMetadata())
      Flags |= Annotated;
    if (MI.isPreISelOpcode() && !MI.memoperands_empty())
      Flags |= HasAccesses;
    return Flags;
  }

  void instruction(MachineInstr &MI) {
    Ids.Insts.push_back(&MI);
    Word Flags = flagsOf(MI);
    Out.word(MI.getOpcode() | Flags << DetailShift);
    if (Word MiFlags = miFlagsOf(MI.getFlags()))
      Out.word(MiFlags);
    // Each index of a mask travels as an operand.
    bool HasMask = MI.getOpcode() == TargetOpcode::G_SHUFFLE_VECTOR;
    Out.word(HasMask ? 3 + MI.getOperand(3).getShuffleMask().size() : MI.getNumOperands());
    for (const MachineOperand &MO : MI.operands())
      if (isPlainRegister(MO))
        Out.word((MO.isDef() ? ShortWrite : ShortRead) | MO.getReg().virtRegIndex() << KindBits);
      else
        operand(MI, MO);
    if (Flags & HasAccesses) {
      Out.word(MI.getNumMemOperands());
      for (const MachineMemOperand *Access : MI.memoperands())
        writeAccess(Out, *Access);
    }
  }

  void number(int64_t Number) {
    if (isInt<ShortBits>(Number))
      return Out.word(ShortImmediate | Word(Number) << KindBits);
    Out.word(Immediate);
    Out.word(Lo_32(Number));
    Out.word(Hi_32(Number));
  }

  static bool isPlainRegister(const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isVirtual() && isUInt<ShortBits>(MO.getReg().virtRegIndex()) &&
           !MO.getSubReg() && !MO.isImplicit() && !MO.isDead() && !MO.isKill() && !MO.isUndef() &&
           !MO.isInternalRead() && !MO.isEarlyClobber() && !MO.isTied();
  }

  void operand(const MachineInstr &MI, const MachineOperand &MO) {
    switch (MO.getType()) {
    case MachineOperand::MO_Register:
      return registerOperand(MI, MO);
    case MachineOperand::MO_Immediate:
      if (MI.isOperandSubregIdx(&MO - MI.operands_begin()))
        return Out.word(SubIndex | MO.getImm() << DetailShift);
      return number(MO.getImm());
    case MachineOperand::MO_CImmediate:
    case MachineOperand::MO_FPImmediate:
    case MachineOperand::MO_Predicate:
      if (std::optional<int64_t> Number = numberOf(MI, MO))
        return number(*Number);
      return text(Other, MO);
    case MachineOperand::MO_ShuffleMask:
      for (int Index : MO.getShuffleMask())
        number(Index);
      return;
    case MachineOperand::MO_MachineBasicBlock:
      Out.word(BlockRef);
      return Out.word(BlockIndex[MO.getMBB()->getNumber()]);
    case MachineOperand::MO_FrameIndex:
      return text(Frame | Log2(MF.getFrameInfo().getObjectAlign(MO.getIndex())) << DetailShift, MO);
    case MachineOperand::MO_GlobalAddress:
    case MachineOperand::MO_ExternalSymbol:
    case MachineOperand::MO_BlockAddress:
    case MachineOperand::MO_JumpTableIndex:
    case MachineOperand::MO_ConstantPoolIndex:
      return text(Symbol, MO);
    case MachineOperand::MO_RegisterMask:
    case MachineOperand::MO_Metadata:
      // These are frequent and slow to tell apart, and no rule compares or copies them.
      Out.word(Other);
      return Out.word(None);
    default:
      return text(Other, MO);
    }
  }

  void registerOperand(const MachineInstr &MI, const MachineOperand &MO) {
    Register Reg = MO.getReg();
    // Like MIR text, leave out the ties that follow from the opcode.
    bool Tied = MO.isTied() && MO.isUse() && MI.hasComplexRegisterTies();
    Word Details =
        MO.isDef() * IsDef | MO.isImplicit() * IsImplicit | MO.isDead() * IsDead | MO.isKill() * IsKilled |
        MO.isUndef() * IsUndef | MO.isInternalRead() * IsInternal | MO.isEarlyClobber() * IsEarlyClobber |
        (Reg.isPhysical() && MO.isRenamable()) * IsRenamable | Tied * IsTied | MO.getSubReg() << DetailShift;
    Out.word((Reg.isVirtual() ? Virtual : Physical) | Details);
    Out.word(Reg.isVirtual() ? Reg.virtRegIndex() : Reg.id());
    if (Tied)
      Out.word(MI.findTiedOperandIdx(MO.getOperandNo()));
  }

  /// Equal operands share an index, and the first of them brings a spelling that no other has, and a size.
  void text(Word Head, const MachineOperand &MO) {
    auto [Entry, IsNew] = TextIndex.try_emplace(MO, Ids.Texts.size());
    Out.word(Head);
    Out.word(Entry->second);
    if (!IsNew)
      return;
    Ids.Texts.push_back(MO);
    SmallString<64> Spelling;
    raw_svector_ostream OS(Spelling);
    // To print something that has no name, LLVM would number the whole module.
    if (MO.isBlockAddress() || (MO.isGlobal() && !MO.getGlobal()->hasName()))
      OS << "@<unnamed " << Unnamed.try_emplace(MO, Unnamed.size()).first->second << '>';
    else
      MO.print(OS);
    Out.string(Spelling);
    Out.word(symbolSize(MO));
  }

  MachineFunction &MF;
  Writer &Out;
  bool NameBlocks;
  UnnamedOperands &Unnamed;
  Numbering Ids;
  /// The position in layout order, by block number.
  SmallVector<Word, 0> BlockIndex;
  DenseMap<MachineOperand, Word> TextIndex;
};

} // namespace bitopt
