// Respells the vector operations for which LLVM selects wrong HVX instructions, or crashes.

#pragma once

#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Pass.h"
#include "llvm/Target/TargetMachine.h"

namespace bitopt {

class GuardVectorSelection : public llvm::FunctionPass {
public:
  static inline char ID;

  explicit GuardVectorSelection(const llvm::TargetMachine &TM) : FunctionPass(ID), TM(TM) {}

  llvm::StringRef getPassName() const override { return "bitopt loop check: vector selection"; }

  void getAnalysisUsage(llvm::AnalysisUsage &AU) const override { AU.setPreservesCFG(); }

  bool runOnFunction(llvm::Function &F) override {
    const llvm::TargetSubtargetInfo &Target = *TM.getSubtargetImpl(F);
    if (!Target.checkFeatures("+hvx"))
      return false;
    bool Changed = false;
    for (llvm::Instruction &I : make_early_inc_range(instructions(F)))
      if (llvm::Value *Other = I.getType()->isVectorTy() ? respelled(I, Target) : nullptr) {
        I.replaceAllUsesWith(Other);
        I.eraseFromParent();
        Changed = true;
      }
    return Changed;
  }

private:
  static llvm::Value *respelled(llvm::Instruction &I, const llvm::TargetSubtargetInfo &Target) {
    using namespace llvm::PatternMatch;
    llvm::IRBuilder<> Builder(&I);
    llvm::Type *Type = I.getType();
    unsigned Width = Type->getScalarSizeInBits();
    llvm::Value *X = nullptr;

    // LLVM tests the low bit of each byte of a lane, where only that of the first counts.
    if (Width == 1 && match(&I, m_Trunc(m_Value(X))) && X->getType()->getScalarSizeInBits() > 8)
      return Builder.CreateIsNotNull(Builder.CreateAnd(X, 1));

    // Before V65 no instruction does this, and LLVM's sequence reads the wrong value.
    if (Width == 8 && match(&I, m_Intrinsic<llvm::Intrinsic::abs>(m_Value(X))) &&
        !Target.checkFeatures("+hvxv65"))
      return Builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, X, Builder.CreateNeg(X));

    // LLVM crashes as it splits the extension of a field that is as wide as no lane.
    const llvm::APInt *Left = nullptr, *Right = nullptr;
    if (match(&I, m_AShr(m_Shl(m_Value(X), m_APInt(Left)), m_APInt(Right))) && *Left == *Right &&
        Left->ult(Width)) {
      unsigned Field = Width - Left->getZExtValue();
      unsigned RegisterBits = Target.checkFeatures("+hvx-length128b") ? 1024 : 512;
      if (Type->getPrimitiveSizeInBits() <= RegisterBits || (Field >= 8 && llvm::isPowerOf2_32(Field)))
        return nullptr;
      llvm::Value *Sign = llvm::ConstantInt::get(Type, llvm::APInt::getOneBitSet(Width, Field - 1));
      llvm::Value *Bits = Builder.CreateAnd(X, llvm::APInt::getLowBitsSet(Width, Field));
      return Builder.CreateSub(Builder.CreateXor(Bits, Sign), Sign);
    }
    return nullptr;
  }

  const llvm::TargetMachine &TM;
};

} // namespace bitopt
