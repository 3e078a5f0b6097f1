// Keeps LLVM from the operations on general registers that it selects wrongly for Hexagon, or crashes on.
// docs/constraints.md lists them.

#pragma once

#include "CombinedHalves.h"
#include "Releases.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsHexagon.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Pass.h"
#include "llvm/Target/TargetMachine.h"

namespace bitopt {

class GuardScalarSelection : public llvm::FunctionPass {
public:
  static inline char ID;

  explicit GuardScalarSelection(const llvm::TargetMachine &TM) : FunctionPass(ID), TM(TM) {}

  llvm::StringRef getPassName() const override { return "bitopt loop check: scalar selection"; }

  void getAnalysisUsage(llvm::AnalysisUsage &AU) const override { AU.setPreservesCFG(); }

  bool runOnFunction(llvm::Function &F) override {
    Actions::correct(*TM.getSubtargetImpl(F)->getTargetLowering());
    bool Changed = false;
    for (llvm::Instruction &I : make_early_inc_range(instructions(F))) {
      llvm::Value *Other = respelled(I);
      if (!Other)
        continue;
      I.replaceAllUsesWith(Other);
      I.eraseFromParent();
      Changed = true;
    }
    return Changed;
  }

private:
  /// Only a subclass may name the method that says how an operation is lowered.
  struct Actions : llvm::TargetLoweringBase {
    /// Makes LLVM build some operations from others, whichever code they come from.
    static void correct(const TargetLoweringBase &Lowering) {
      using namespace llvm;
      auto Set = [&](unsigned Operation, MVT Type, LegalizeAction Action) {
        void (TargetLoweringBase::*Method)(unsigned, MVT, LegalizeAction) = &Actions::setOperationAction;
        (const_cast<TargetLoweringBase &>(Lowering).*Method)(Operation, Type, Action);
      };
      // LLVM takes the amount of these modulo 32, and so drops whatever only changes its higher bits. But it
      // then selects a 64-bit shift, which reads seven bits of the amount.
      auto ExpandRotations = [&](MVT Type) {
        for (unsigned Operation : {ISD::FSHL, ISD::FSHR, ISD::ROTR})
          Set(Operation, Type, Expand);
        // The target's own lowering of this one expands it unless the amount is constant.
        if (Lowering.isOperationLegal(ISD::ROTL, Type))
          Set(ISD::ROTL, Type, Custom);
      };
      ExpandRotations(MVT::i32);
      if (!RotatesPairsRightly)
        ExpandRotations(MVT::i64);
      // These end in an opcode that `restoreMasks` would take for a mistake.
      for (MVT Halves : {MVT::v2i16, MVT::v4i16})
        for (unsigned Operation : {ISD::MULHS, ISD::MULHU})
          Set(Operation, Halves, Expand);
      // There is no pattern for two bytes within halfwords.
      Set(ISD::SIGN_EXTEND_INREG, MVT::v2i8, Expand);
    }
  };

  static llvm::Value *respelled(llvm::Instruction &I) {
    if (llvm::isa<llvm::BitCastInst>(I))
      return conditionsAsBits(I);
    if (llvm::isa<llvm::TruncInst>(I))
      return twoBytes(I);
    llvm::Value *Combined = withoutHighHalf(I);
    return Combined ? Combined : rotation(I);
  }

  /// The common forms of a variable funnel shift, as code that is faster than LLVM's expansion.
  static llvm::Value *rotation(llvm::Instruction &I) {
    using namespace llvm::PatternMatch;
    if (!I.getType()->isIntegerTy(32))
      return nullptr;
    llvm::Value *High = nullptr, *Low = nullptr, *Amount = nullptr;
    auto Variable = m_CombineAnd(m_Value(Amount), m_Unless(m_Constant()));

    bool IsLeft = match(&I, m_FShl(m_Value(High), m_Value(Low), Variable));
    if (IsLeft || match(&I, m_FShr(m_Value(High), m_Value(Low), Variable))) {
      llvm::IRBuilder<> Builder(&I);
      llvm::Value *Pair = Builder.CreateIntrinsic(llvm::Intrinsic::hexagon_A2_combinew, {}, {High, Low});
      llvm::Value *By = Builder.CreateZExt(Builder.CreateAnd(Amount, 31), Pair->getType());
      Pair = IsLeft ? Builder.CreateLShr(Builder.CreateShl(Pair, By), 32) : Builder.CreateLShr(Pair, By);
      return Builder.CreateTrunc(Pair, I.getType());
    }

    // LLVM would make a rotation of `~(1 << n)`.
    if (match(&I, m_Shl(m_One(), Variable)) && any_of(I.users(), isComplemented)) {
      llvm::IRBuilder<> Builder(&I);
      return Builder.CreateIntrinsic(llvm::Intrinsic::hexagon_S4_lsli, {}, {Builder.getInt32(1), Amount});
    }
    auto Bit = m_Intrinsic<llvm::Intrinsic::hexagon_S4_lsli>(m_One(), m_Value(Amount));
    if (match(&I, m_c_And(m_Not(Bit), m_Value(Low))))
      return llvm::IRBuilder<>(&I).CreateIntrinsic(llvm::Intrinsic::hexagon_S2_clrbit_r, {}, {Low, Amount});
    return nullptr;
  }

  static bool isComplemented(llvm::User *U) {
    using namespace llvm::PatternMatch;
    auto Complements = [](llvm::User *U) { return match(U, m_Xor(m_Value(), m_Constant())); };
    return Complements(U) || (llvm::isa<llvm::TruncInst>(U) && any_of(U->users(), Complements));
  }

  /// A predicate has eight bits however many lanes it stands for, and LLVM would take them as they are.
  static llvm::Value *conditionsAsBits(llvm::Instruction &Cast) {
    llvm::Value *Conditions = Cast.getOperand(0);
    auto *Type = llvm::dyn_cast<llvm::FixedVectorType>(Conditions->getType());
    if (!Type || !Type->isIntOrIntVectorTy(1) || !Cast.getType()->isIntegerTy())
      return nullptr;
    unsigned Lanes = Type->getNumElements();
    if (Lanes == 8 || Lanes > 16)
      return nullptr;
    llvm::IRBuilder<> Builder(&Cast);
    llvm::Value *Bits = llvm::ConstantInt::get(Cast.getType(), 0);
    for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
      llvm::Value *Bit = Builder.CreateZExt(Builder.CreateExtractElement(Conditions, Lane), Cast.getType());
      Bits = Builder.CreateOr(Bits, Builder.CreateShl(Bit, Lane));
    }
    return Bits;
  }

  /// If both lanes are equal, LLVM would make a splat of two bytes, which it cannot split.
  static llvm::Value *twoBytes(llvm::Instruction &Cast) {
    llvm::IRBuilder<> Builder(&Cast);
    if (Cast.getType() != llvm::FixedVectorType::get(Builder.getInt8Ty(), 2))
      return nullptr;
    llvm::Value *Bytes = llvm::PoisonValue::get(Cast.getType());
    for (uint64_t Lane : {0, 1}) {
      llvm::Value *Wide = Builder.CreateExtractElement(Cast.getOperand(0), Lane);
      Bytes = Builder.CreateInsertElement(Bytes, Builder.CreateTrunc(Wide, Builder.getInt8Ty()), Lane);
    }
    return Bytes;
  }

  const llvm::TargetMachine &TM;
};

/// To shift two halfwords by a variable amount, LLVM selects the instruction that shifts by a number, and
/// gives it a register. This puts the one that shifts by a register in its place.
inline bool shiftByRegisters(llvm::MachineFunction &MF) {
  const llvm::TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  bool Changed = false;
  for (llvm::MachineBasicBlock &MBB : MF)
    for (llvm::MachineInstr &MI : MBB) {
      if (MI.getNumOperands() != 3 || !MI.getOperand(2).isReg())
        continue;
      llvm::StringRef Name = TII.getName(MI.getOpcode());
      if (!Name.consume_back("_i_vh"))
        continue;
      MI.setDesc(named(TII, (Name + "_r_vh").str()));
      Changed = true;
    }
  return Changed;
}

} // namespace bitopt
