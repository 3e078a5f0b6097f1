// What only generic code has: types, constants, predicates, memory operands and the floating-point mode.

#pragma once

#include "Wire.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/LowLevelTypeUtils.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace bitopt {

/// Whether the engine has such a type.
inline bool isKnownType(LLT Ty) {
  constexpr unsigned Limit = 0xffff;
  return !Ty.isValid() || (!Ty.isScalableVector() && Ty.getScalarSizeInBits() - 1 < Limit - 1 &&
                           (!Ty.isVector() || Ty.getNumElements() < Limit) &&
                           (!Ty.isPointerOrPointerVector() || Ty.getScalarType().getAddressSpace() < Limit));
}

/// Two words: the lanes above their width, and one more than the address space. Both are 0 for no type.
inline void writeType(Writer &Out, LLT Ty) {
  bool IsKnown = Ty.isValid() && isKnownType(Ty);
  Out.word(IsKnown ? (Ty.isVector() ? Ty.getNumElements() : 1) << 16 | Ty.getScalarSizeInBits() : 0);
  Out.word(IsKnown && Ty.isPointerOrPointerVector() ? Ty.getScalarType().getAddressSpace() + 1 : 0);
}

inline LLT readType(Reader &In) {
  Word Shape = In.word(), Space = In.below(0xffff), Lanes = Shape >> 16, Bits = Shape & 0xffff;
  if (!In.require(Lanes && Bits))
    return LLT::scalar(1);
  return LLT::scalarOrVector(ElementCount::getFixed(Lanes),
                             Space ? LLT::pointer(Space - 1, Bits) : LLT::scalar(Bits));
}

/// The engine's numbers for LLVM's integer predicates, from `eq` on. Those for floats are the same.
constexpr Word IntegerPredicates[] = {17, 22, 18, 19, 20, 21, 50, 51, 52, 53};

/// The number that the engine holds for a constant or a predicate of `MI`, if there is one.
inline std::optional<int64_t> numberOf(const MachineInstr &MI, const MachineOperand &MO) {
  switch (MI.getOpcode()) {
  case TargetOpcode::G_CONSTANT:
    return MO.isCImm() ? MO.getCImm()->getValue().trySExtValue() : std::nullopt;
  case TargetOpcode::G_FCONSTANT:
    if (Type *Ty = MO.isFPImm() ? MO.getFPImm()->getType() : nullptr;
        Ty && (Ty->isHalfTy() || Ty->isFloatTy() || Ty->isDoubleTy()))
      return MO.getFPImm()->getValue().bitcastToAPInt().getZExtValue();
    return std::nullopt;
  case TargetOpcode::G_ICMP:
    return IntegerPredicates[MO.getPredicate() - CmpInst::FIRST_ICMP_PREDICATE];
  case TargetOpcode::G_FCMP:
    return MO.getPredicate();
  default:
    return std::nullopt;
  }
}

/// Turns the numbers among the operands of a new instruction, whose result is a `Ty`, back into what its
/// opcode takes. Returns false if they make no sense.
inline bool restoreOperands(MachineFunction &MF, unsigned Opcode, LLT Ty,
                            SmallVectorImpl<MachineOperand> &Operands) {
  LLVMContext &Context = MF.getFunction().getContext();
  auto IsNumber = [&](size_t At) { return Ty.isValid() && At < Operands.size() && Operands[At].isImm(); };
  int64_t Number = IsNumber(1) ? Operands[1].getImm() : 0;
  unsigned Bits = Ty.isValid() ? Ty.getScalarSizeInBits() : 0;
  switch (Opcode) {
  case TargetOpcode::G_CONSTANT:
    if (IsNumber(1))
      Operands[1] =
          MachineOperand::CreateCImm(ConstantInt::get(Context, APInt(64, Number).sextOrTrunc(Bits)));
    return Operands.size() == 2 && Operands[1].isCImm();
  case TargetOpcode::G_FCONSTANT:
    if (IsNumber(1) && (Bits == 16 || Bits == 32 || Bits == 64)) {
      APFloat Value(getFltSemanticForLLT(LLT::scalar(Bits)), APInt(64, Number).zextOrTrunc(Bits));
      Operands[1] = MachineOperand::CreateFPImm(ConstantFP::get(Context, Value));
    }
    return Operands.size() == 2 && Operands[1].isFPImm();
  case TargetOpcode::G_ICMP: {
    const Word *Found = find(IntegerPredicates, Number);
    if (Found == std::end(IntegerPredicates))
      return false;
    Operands[1] = MachineOperand::CreatePredicate(CmpInst::FIRST_ICMP_PREDICATE + Found - IntegerPredicates);
    return true;
  }
  case TargetOpcode::G_FCMP:
    if (!IsNumber(1) || uint64_t(Number) > CmpInst::LAST_FCMP_PREDICATE)
      return false;
    Operands[1] = MachineOperand::CreatePredicate(Number);
    return true;
  case TargetOpcode::G_SHUFFLE_VECTOR: {
    SmallVector<int> Mask;
    for (size_t At = 3; IsNumber(At); ++At)
      Mask.push_back(Operands[At].getImm());
    if (Mask.empty())
      return false;
    Operands.truncate(3);
    Operands.push_back(MachineOperand::CreateShuffleMask(MF.allocateShuffleMask(Mask)));
    return true;
  }
  default:
    return true;
  }
}

inline void writeAccess(Writer &Out, const MachineMemOperand &Access) {
  LLT Ty = Access.getMemoryType();
  Word Significant = 0;
  if (const MDNode *Ranges = Access.getRanges(); Ranges && Ty.isScalar())
    Significant = std::clamp(getConstantRangeFromMetadata(*Ranges).getActiveBits(), 1u, 255u);
  Out.word(Log2(Access.getAlign()) | !Access.isLoad() * IsStore | Access.isAtomic() * IsAtomic |
           Significant << DetailShift);
  writeType(Out, Ty);
}

/// Reads an access that the engine has made from one of `Original`'s. What is said of the old bytes, such as
/// their aliases, is kept only if the new ones are among them.
inline MachineMemOperand *readAccess(Reader &In, MachineFunction &MF, const MachineInstr &Original) {
  Word Head = In.word();
  LLT Ty = readType(In);
  Word Low = In.word();
  int64_t Offset = Make_64(In.word(), Low);
  auto Found = find_if(Original.memoperands(), [&](const MachineMemOperand *Access) {
    return Access->isLoad() == !(Head & IsStore);
  });
  if (!In.require(Found != Original.memoperands_end() && (Head & 0xff) < 64))
    return nullptr;
  const MachineMemOperand &Old = **Found;
  Align Alignment(uint64_t(1) << (Head & 0xff));
  bool IsWithin = Offset >= 0 && Old.getMemoryType().isValid() &&
                  Offset + Ty.getSizeInBytes() <= Old.getMemoryType().getSizeInBits() / 8;
  auto Lasting = MachineMemOperand::MOLoad | MachineMemOperand::MOStore | MachineMemOperand::MOVolatile;
  MachinePointerInfo Place = Old.getPointerInfo().getWithOffset(Offset);
  if (!(Head & IsPlaced) || !isAligned(Alignment, Place.Offset))
    Place = MachinePointerInfo(Old.getAddrSpace());
  return MF.getMachineMemOperand(Place, IsWithin ? Old.getFlags() : Old.getFlags() & Lasting, Ty, Alignment,
                                 IsWithin ? Old.getAAInfo() : AAMDNodes(), nullptr, Old.getSyncScopeID(),
                                 Old.getSuccessOrdering());
}

/// Gives the stack object that a copy or a fill starts at the alignment of `Piece`, if the frame has that for
/// nothing. Neighbouring pieces can then be paired.
inline void alignStackObject(MachineFunction &MF, const MachineInstr &Bulk, const MachineMemOperand &Piece) {
  using namespace TargetOpcode;
  if (!is_contained({G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET}, Bulk.getOpcode()))
    return;

  MachineFrameInfo &Frame = MF.getFrameInfo();
  const MachineInstr *Address = MF.getRegInfo().getVRegDef(Bulk.getOperand(Piece.isLoad()).getReg());
  if (!Address || Address->getOpcode() != G_FRAME_INDEX)
    return;
  int Object = Address->getOperand(1).getIndex();
  Align Wanted = commonAlignment(MF.getSubtarget().getFrameLowering()->getStackAlign(),
                                 Piece.getMemoryType().getSizeInBytes());
  if (!Frame.isFixedObjectIndex(Object) && Frame.getObjectAlign(Object) < Wanted)
    Frame.setObjectAlignment(Object, Wanted);
}

/// The size of the variable that `MO` names, if the linker can add an offset to its address. Otherwise 0.
inline Word symbolSize(const MachineOperand &MO) {
  const auto *Variable = MO.isGlobal() ? dyn_cast<GlobalVariable>(MO.getGlobal()) : nullptr;
  if (!Variable || MO.getOffset() || MO.getTargetFlags() || !Variable->hasName() || !Variable->isDSOLocal() ||
      Variable->isThreadLocal() || Variable->hasExternalWeakLinkage() || Variable->isTagged() ||
      !Variable->getValueType()->isSized())
    return 0;
  TypeSize Size = Variable->getDataLayout().getTypeAllocSize(Variable->getValueType());
  return std::min<uint64_t>(Size.getKnownMinValue(), None);
}

/// Only on AMDGPU does the attribute set the processor's mode. Elsewhere it says what may happen.
inline Denormals denormalsOf(const MachineFunction &MF, const fltSemantics &Format) {
  DenormalMode Mode = MF.getFunction().getDenormalMode(Format);
  bool IsObeyed = MF.getTarget().getTargetTriple().isAMDGCN();
  return Mode == DenormalMode::getIEEE()                       ? Kept
         : IsObeyed && Mode == DenormalMode::getPreserveSign() ? Flushed
                                                               : UnknownDenormals;
}

/// Whether AMDGPU's IEEE mode is off, as it is in shaders unless an attribute says otherwise.
inline bool ignoresSignalling(const MachineFunction &MF) {
  using namespace CallingConv;
  const Function &F = MF.getFunction();
  if (!MF.getTarget().getTargetTriple().isAMDGCN())
    return false;
  if (StringRef Mode = F.getFnAttribute("amdgpu-ieee").getValueAsString(); !Mode.empty())
    return Mode != "true";
  return is_contained({AMDGPU_VS, AMDGPU_LS, AMDGPU_HS, AMDGPU_ES, AMDGPU_GS, AMDGPU_PS, AMDGPU_CS,
                       AMDGPU_CS_Chain, AMDGPU_CS_ChainPreserve},
                      F.getCallingConv());
}

} // namespace bitopt
