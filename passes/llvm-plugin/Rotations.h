// Keeps the amounts of Hexagon's 32-bit rotations in range.
//
// LLVM takes the amount of a rotation or funnel shift modulo 32, and so drops whatever only changes its
// higher bits. But it then selects a 64-bit shift, which reads seven bits of the amount. An intrinsic in
// between hides from LLVM how the amount is made, and bit simplification removes it again wherever it does
// nothing.

#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsHexagon.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Pass.h"

namespace bitopt {

class GuardRotations : public llvm::FunctionPass {
public:
  static inline char ID;

  GuardRotations() : FunctionPass(ID) {}

  llvm::StringRef getPassName() const override { return "bitopt loop check: rotations"; }

  void getAnalysisUsage(llvm::AnalysisUsage &AU) const override { AU.setPreservesCFG(); }

  bool runOnFunction(llvm::Function &F) override {
    bool Changed = false;
    for (llvm::Instruction &I : instructions(F)) {
      if (isFunnelShiftOfWord(I))
        I.setOperand(2, masked(I, I.getOperand(2)));
      else if (mayBecomeRotation(I))
        I.setOperand(1, hidden(I, I.getOperand(1)));
      else
        continue;
      Changed = true;
    }
    return Changed;
  }

private:
  /// A vector of one word counts too. LLVM expands longer ones into plain shifts, and those are right.
  static bool isFunnelShiftOfWord(llvm::Instruction &I) {
    using namespace llvm::PatternMatch;
    return match(&I,
                 m_CombineOr(m_Intrinsic<llvm::Intrinsic::fshl>(), m_Intrinsic<llvm::Intrinsic::fshr>())) &&
           I.getType()->isIntOrIntVectorTy(32) && I.getType()->getPrimitiveSizeInBits() == 32 &&
           !llvm::isa<llvm::Constant>(I.getOperand(2));
  }

  /// LLVM makes a rotation of `~(1 << n)`, and of a left and a right shift that it can join.
  static bool mayBecomeRotation(llvm::Instruction &I) {
    using namespace llvm::PatternMatch;
    auto Variable = m_Unless(m_Constant());
    if (!I.getType()->isIntegerTy() || !match(&I, m_Shl(m_Value(), Variable)))
      return false;
    auto IsFlip = [](llvm::User *U) { return match(U, m_Xor(m_Value(), m_Constant())); };
    if (match(I.getOperand(0), m_One()) && any_of(I.users(), IsFlip))
      return true;
    auto Right = m_LShr(m_Value(), Variable);
    auto Joins = [&](llvm::User *U) {
      return match(U, m_c_BinOp(m_Value(), m_CombineOr(Right, m_And(Right, m_Constant()))));
    };
    auto JoinsMasked = [&](llvm::User *U) {
      return match(U, m_And(m_Value(), m_Constant())) && any_of(U->users(), Joins);
    };
    return I.getType()->isIntegerTy(32) && (any_of(I.users(), Joins) || any_of(I.users(), JoinsMasked));
  }

  static llvm::Value *masked(llvm::Instruction &User, llvm::Value *Amount) {
    llvm::IRBuilder<> Builder(&User);
    llvm::Value *Word = Builder.CreateBitCast(Amount, Builder.getInt32Ty());
    Word = Builder.CreateIntrinsic(llvm::Intrinsic::hexagon_A2_andir, {}, {Word, Builder.getInt32(31)});
    return Builder.CreateBitCast(Word, Amount->getType());
  }

  /// The amount of a plain shift is in range already, so a copy is enough.
  static llvm::Value *hidden(llvm::Instruction &User, llvm::Value *Amount) {
    llvm::IRBuilder<> Builder(&User);
    llvm::Value *Word = Builder.CreateZExtOrTrunc(Amount, Builder.getInt32Ty());
    return Builder.CreateZExtOrTrunc(Builder.CreateIntrinsic(llvm::Intrinsic::hexagon_A2_tfr, {}, {Word}),
                                     Amount->getType());
  }
};

} // namespace bitopt
