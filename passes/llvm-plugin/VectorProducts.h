// Keeps hexagon-vc from the vector products that it would get wrong.
//
// That pass takes `(x * y + round) >> n` for a fixed-point product. It computes the product without wrapping,
// cuts the result to the width of the factors, and saturates if `n` is one less than that width. The IR says
// none of this. The pass is still the only way to a fast product of words in 64 bits, so it keeps those where
// its result is right.

#pragma once

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Pass.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Target/TargetMachine.h"

namespace bitopt {

class GuardVectorProducts : public llvm::FunctionPass {
public:
  static inline char ID;

  explicit GuardVectorProducts(const llvm::TargetMachine &TM) : FunctionPass(ID), TM(TM) {}

  llvm::StringRef getPassName() const override { return "bitopt loop check: vector products"; }

  void getAnalysisUsage(llvm::AnalysisUsage &AU) const override { AU.setPreservesCFG(); }

  bool runOnFunction(llvm::Function &F) override {
    llvm::SmallVector<llvm::Instruction *> Products;
    for (llvm::Instruction &I : instructions(F))
      if (I.getOpcode() == llvm::Instruction::Mul && I.getType()->isVectorTy())
        Products.push_back(&I);
    if (Products.empty() || !TM.getSubtargetImpl(F)->checkFeatures("+hvx"))
      return false;
    for (llvm::Instruction *Product : Products)
      guard(*Product);
    return true;
  }

private:
  static void guard(llvm::Instruction &Product) {
    bool IsLong = Product.getType()->getScalarSizeInBits() > 32;
    if (IsLong)
      for (llvm::Use &Factor : Product.operands())
        showNarrowSplat(Factor, Product);
    if (IsLong && keepProductOfWords(Product))
      return;
    // It takes a long product even with no shift, at the width that it finds the factors to have.
    if (IsLong)
      Product.setOperand(0, hidden(Product.getOperand(0), Product.getIterator()));
    llvm::Value *Result = hidden(&Product, std::next(Product.getIterator()));
    Product.replaceUsesWithIf(Result, [&](llvm::Use &U) { return U.getUser() != Result; });
  }

  /// The analyses do not see the sign bits of a splat, but they do see those of an extended vector.
  static void showNarrowSplat(llvm::Use &Factor, llvm::Instruction &Product) {
    auto *Scalar = dyn_cast_or_null<llvm::SExtInst>(llvm::getSplatValue(Factor));
    if (!Scalar)
      return;
    llvm::IRBuilder<> Builder(&Product);
    auto *Type = cast<llvm::VectorType>(Product.getType());
    Factor =
        Builder.CreateSExt(Builder.CreateVectorSplat(Type->getElementCount(), Scalar->getOperand(0)), Type);
  }

  /// `V` behind a call that nothing sees through until instruction selection, which drops it.
  static llvm::Value *hidden(llvm::Value *V, llvm::BasicBlock::iterator Before) {
    llvm::IRBuilder<> Builder(Before->getParent(), Before);
    return Builder.CreateBinaryIntrinsic(llvm::Intrinsic::expect, V,
                                         llvm::Constant::getNullValue(V->getType()));
  }

  /// Whether `Product` multiplies words or more, and only a word of the shifted result is read. If so, it
  /// makes that word independent of saturation.
  static bool keepProductOfWords(llvm::Instruction &Product) {
    using namespace llvm::PatternMatch;
    const llvm::DataLayout &DL = Product.getDataLayout();
    llvm::Value *X = Product.getOperand(0), *Y = Product.getOperand(1);
    auto IsHalfword = [&](llvm::Value *V) {
      return ComputeMaxSignificantBits(V, DL) <= 16 || computeKnownBits(V, DL).countMaxActiveBits() <= 16;
    };
    unsigned Signed = std::max(ComputeMaxSignificantBits(X, DL), ComputeMaxSignificantBits(Y, DL));
    unsigned Unsigned =
        std::max(computeKnownBits(X, DL).countMaxActiveBits(), computeKnownBits(Y, DL).countMaxActiveBits());
    if ((IsHalfword(X) && IsHalfword(Y)) || !Product.hasOneUse())
      return false;
    llvm::User *Shift = Product.user_back();
    const llvm::APInt *Round = nullptr, *Amount = nullptr;
    if (match(Shift, m_OneUse(m_Add(m_Specific(&Product), m_Power2(Round)))))
      Shift = Shift->user_back();
    auto IsWord = [](llvm::User *U) {
      return isa<llvm::TruncInst>(U) && U->getType()->getScalarSizeInBits() == 32;
    };
    if (!match(Shift, m_Shr(m_Value(), m_APInt(Amount))) || Amount->ugt(32) || Amount->isZero() ||
        (Round && Round->logBase2() + 1 != Amount->getZExtValue()) || !all_of(Shift->users(), IsWord))
      return false;
    if (*Amount == 31 && Unsigned > 31 && Signed <= 32)
      for (llvm::User *Word : to_vector(Shift->users()))
        undoSaturation(cast<llvm::Instruction>(*Word), X, Y);
    return true;
  }

  /// Only the square of the most negative word overflows, and that wraps to itself.
  static void undoSaturation(llvm::Instruction &Word, llvm::Value *X, llvm::Value *Y) {
    llvm::IRBuilder<> Builder(Word.getNextNode());
    llvm::Value *Least = llvm::ConstantInt::get(Word.getType(), llvm::APInt::getSignedMinValue(32));
    llvm::Value *Greater =
        Builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, Builder.CreateTrunc(X, Word.getType()),
                                      Builder.CreateTrunc(Y, Word.getType()));
    llvm::Value *Result = Builder.CreateSelect(Builder.CreateICmpEQ(Greater, Least), Least, &Word);
    Word.replaceUsesWithIf(Result, [&](llvm::Use &U) { return U.getUser() != Result; });
  }

  const llvm::TargetMachine &TM;
};

} // namespace bitopt
