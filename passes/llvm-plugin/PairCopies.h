// Hides from hexagon-rdf-opt the copies that it would propagate wrongly. After `d0 = COPY d2`, it makes a
// reader of `d0` read `d2` even if `r0` has been written in between.

#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace bitopt {

/// Follows one copy of a register pair forward, for as long as its source keeps its value.
class PairCopy {
public:
  explicit PairCopy(const llvm::MachineInstr &Copy)
      : Copy(Copy), To(Copy.getOperand(0).getReg()), From(Copy.getOperand(1).getReg()),
        TRI(*Copy.getMF()->getSubtarget().getRegisterInfo()),
        TII(*Copy.getMF()->getSubtarget().getInstrInfo()) {}

  /// Whether the whole pair may be read after a write of a part. Past a bounded search the answer is yes.
  bool isReadAfterPartialWrite() {
    if (follow(*Copy.getParent(), std::next(Copy.getIterator()), 0))
      return true;
    while (!Pending.empty()) {
      auto [Block, Written] = Pending.pop_back_val();
      if (follow(*Block, Block->instr_begin(), Written))
        return true;
    }
    return false;
  }

private:
  /// A set of writes has a bit for each register unit of the pair, and this one for any write at all.
  static constexpr unsigned AnyWrite = 1u << 31;

  /// The units of the pair that lie in `Reg`.
  unsigned unitsIn(llvm::Register Reg) const {
    unsigned Units = 0, Bit = 1;
    for (auto Unit : TRI.regunits(To)) {
      Units |= llvm::is_contained(TRI.regunits(Reg), Unit) ? Bit : 0;
      Bit <<= 1;
    }
    return Units;
  }

  bool follow(const llvm::MachineBasicBlock &Block, llvm::MachineBasicBlock::const_instr_iterator At,
              unsigned Written) {
    for (const llvm::MachineInstr &MI : llvm::instructionsWithoutDebug(At, Block.instr_end())) {
      auto ReadsPair = [&](const llvm::MachineOperand &MO) { return !MO.isImplicit() && MO.getReg() == To; };
      if (Budget-- == 0 || (Written && llvm::any_of(MI.all_uses(), ReadsPair)))
        return true;
      for (const llvm::MachineOperand &MO : MI.all_defs())
        if (unsigned Units = MO.getReg() ? unitsIn(MO.getReg()) : 0)
          Written |= AnyWrite | (TII.isPredicated(MI) || MO.isImplicit() ? 0 : Units);
      if (Written == (AnyWrite | unitsIn(To)) || MI.modifiesRegister(From, &TRI))
        return false;
    }
    // The pair need not be live here: the pass also overlooks writes of both halves of a pair of vectors.
    for (const llvm::MachineBasicBlock *Next : Block.successors())
      if (Seen.insert({Next, Written}).second)
        Pending.push_back({Next, Written});
    return false;
  }

  using Entry = std::pair<const llvm::MachineBasicBlock *, unsigned>;

  const llvm::MachineInstr &Copy;
  llvm::Register To, From;
  const llvm::TargetRegisterInfo &TRI;
  const llvm::TargetInstrInfo &TII;
  llvm::SmallVector<Entry> Pending;
  llvm::SmallDenseSet<Entry> Seen;
  /// How many more instructions may be looked at.
  unsigned Budget = 400;
};

/// Turns each such copy into the move that it would become later, which the pass leaves alone.
inline bool lowerPairCopies(llvm::MachineFunction &MF) {
  const llvm::TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
  bool Changed = false;
  for (llvm::MachineBasicBlock &MBB : MF)
    for (llvm::MachineInstr &MI : llvm::make_early_inc_range(MBB))
      if (MI.isCopy() && !TRI->subregs(MI.getOperand(0).getReg()).empty() &&
          PairCopy(MI).isReadAfterPartialWrite()) {
        MF.getSubtarget().getInstrInfo()->lowerCopy(&MI, TRI);
        Changed = true;
      }
  return Changed;
}

} // namespace bitopt
