// What LLVM's alias analysis says of a loop's accesses in *different* iterations.

#pragma once

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

namespace bitopt {
using namespace llvm;

/// The loops of a function's IR. Few functions need them, so they are found on demand.
class IRLoops {
public:
  explicit IRLoops(Function &F) : F(F) {}

  /// Whether the loop round `BB` declares `noalias` scopes, which then hold only within one iteration.
  bool declaresScopes(const BasicBlock *BB) {
    if (!Info)
      Info.emplace(DominatorTree(F));
    const Loop *L = BB ? Info->getLoopFor(BB) : nullptr;
    return !L || any_of(L->blocks(), [](const BasicBlock *Block) {
      return any_of(*Block, [](const Instruction &I) { return isa<NoAliasScopeDeclInst>(I); });
    });
  }

private:
  Function &F;
  std::optional<LoopInfo> Info;
};

class LoopAliasing {
public:
  struct Access {
    const MachineInstr *MI;
    /// What the engine calls it.
    uint32_t Index;
  };

  LoopAliasing(AAResults &AA, IRLoops &Loops, const BasicBlock *BB, ArrayRef<Access> Accesses) {
    bool HasScopes = any_of(Accesses, [](const Access &A) {
      return any_of(A.MI->memoperands(), [](const MachineMemOperand *M) { return M->getAAInfo().NoAlias; });
    });
    ScopesExpire = HasScopes && Loops.declaresScopes(BB);
    if (Accesses.size() > MostAccesses) {
      AllEntangled = true;
      return;
    }
    BatchAAResults Across(AA), Within(AA);
    Across.enableCrossIterationMode();
    for (auto [At, A] : enumerate(Accesses))
      for (const Access &B : Accesses.drop_front(At))
        if ((A.MI->mayStore() || B.MI->mayStore()) && areApart(*A.MI, *B.MI, Across, Within))
          Apart.append({A.Index, B.Index});
  }

  /// Pairs of accesses that never touch the same byte.
  ArrayRef<uint32_t> apart() const { return Apart; }

  /// A pipelined block mixes iterations, but LLVM's later passes read its memory operands as if it did not.
  /// So an access that may meet another one keeps only what holds in all iterations.
  void widen(MachineInstr &MI) const {
    MachineFunction &MF = *MI.getMF();
    SmallVector<MachineMemOperand *, 2> Operands;
    for (MachineMemOperand *M : MI.memoperands()) {
      const Value *V = M->getValue();
      if (V && (AllEntangled || Entangled.contains(V))) {
        bool KeepsValue = !AllEntangled && !Shifting.contains(V);
        M = MF.getMachineMemOperand(
            KeepsValue ? MachinePointerInfo(V) : MachinePointerInfo(M->getAddrSpace()), M->getFlags(),
            LocationSize::beforeOrAfterPointer(), M->getAlign(), lasting(*M), M->getRanges(),
            M->getSyncScopeID(), M->getSuccessOrdering(), M->getFailureOrdering());
      }
      Operands.push_back(M);
    }
    if (!equal(Operands, MI.memoperands()))
      MI.setMemRefs(MF, Operands);
  }

private:
  /// The engine gives up on a loop with more.
  static constexpr size_t MostAccesses = 256;

  AAMDNodes lasting(const MachineMemOperand &M) const {
    AAMDNodes Nodes = M.getAAInfo();
    if (ScopesExpire)
      Nodes.Scope = Nodes.NoAlias = nullptr;
    return Nodes;
  }

  bool areApart(const MachineInstr &A, const MachineInstr &B, BatchAAResults &Across,
                BatchAAResults &Within) {
    bool IsApart = !A.memoperands_empty() && !B.memoperands_empty();
    for (const MachineMemOperand *First : A.memoperands())
      for (const MachineMemOperand *Second : B.memoperands())
        IsApart &= areApart(*First, *Second, Across, Within);
    return IsApart;
  }

  bool areApart(const MachineMemOperand &A, const MachineMemOperand &B, BatchAAResults &Across,
                BatchAAResults &Within) {
    auto IsConstant = [](const MachineMemOperand &M) {
      const PseudoSourceValue *Pseudo = M.getPseudoValue();
      return !M.isStore() && (M.isInvariant() || (Pseudo && (Pseudo->isConstantPool() || Pseudo->isGOT())));
    };
    if (IsConstant(A) || IsConstant(B))
      return true;
    if (!A.getValue() || !B.getValue())
      return false;
    MemoryLocation First = MemoryLocation::getBeforeOrAfter(A.getValue(), lasting(A));
    MemoryLocation Second = MemoryLocation::getBeforeOrAfter(B.getValue(), lasting(B));
    if (Across.isNoAlias(First, Second))
      return true;
    Entangled.insert({First.Ptr, Second.Ptr});
    if (Within.isNoAlias(First, Second))
      Shifting.insert({First.Ptr, Second.Ptr});
    return false;
  }

  SmallVector<uint32_t, 0> Apart;
  /// The pointers of accesses that may meet another, and those of them that do so only across iterations.
  SmallPtrSet<const Value *, 8> Entangled, Shifting;
  bool AllEntangled = false;
  bool ScopesExpire;
};

} // namespace bitopt
