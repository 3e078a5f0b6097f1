// Keeps the packetizer from the increments that it would fold wrongly. It puts an access in the packet of the
// post-increment access that has stepped its base, and adds the step to its offset.

#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace bitopt {

/// Whether a larger offset makes up for `Access` seeing its base, operand `Base`, as it was before `Stepper`.
inline bool offsetMakesUp(const llvm::MachineInstr &Access, unsigned Base,
                          const llvm::MachineInstr &Stepper) {
  const llvm::TargetSubtargetInfo &Target = Access.getMF()->getSubtarget();
  const llvm::TargetInstrInfo &TII = *Target.getInstrInfo();
  const llvm::TargetRegisterInfo *TRI = Target.getRegisterInfo();
  auto ReadsPointerToo = [&](const llvm::MachineOperand &MO) {
    return MO.getOperandNo() != Base && MO.isReg() && MO.isUse() &&
           TRI->regsOverlap(MO.getReg(), Access.getOperand(Base).getReg());
  };
  // What LLVM takes for the offset of an access at `(index << shift) + number` is the shift.
  if (TII.isPredicated(Stepper) || TII.getName(Access.getOpcode()).ends_with("_ur") ||
      llvm::any_of(Access.explicit_operands(), ReadsPointerToo))
    return false;

  // An offset is encoded in units of the access's size.
  llvm::SmallVector<const llvm::MachineOperand *> Bases;
  llvm::LocationSize Size = llvm::LocationSize::precise(0);
  int64_t Offset = 0;
  bool IsScalable = false;
  int Step = 0;
  return TII.getMemOperandsWithOffsetWidth(Access, Bases, Offset, IsScalable, Size, TRI) &&
         TII.getIncrementValue(Stepper, Step) && Size.hasValue() && !Size.isZero() &&
         Step % int(Size.getValue().getFixedValue()) == 0;
}

/// Marks each other access as a write of its base, since two writes of a register never share a packet.
inline bool keepIncrementsApart(llvm::MachineFunction &MF) {
  const llvm::TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const llvm::TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
  bool Changed = false;
  for (llvm::MachineBasicBlock &MBB : MF) {
    llvm::SmallDenseMap<llvm::Register, const llvm::MachineInstr *> Steppers;
    for (llvm::MachineInstr &MI : MBB.instrs()) {
      unsigned Base = 0, Offset = 0;
      bool HasBase = MI.mayLoadOrStore() && TII.getBaseAndOffsetPosition(MI, Base, Offset);
      llvm::Register Pointer = HasBase ? MI.getOperand(Base).getReg() : llvm::Register();
      const llvm::MachineInstr *Stepper = Steppers.lookup(Pointer);
      if (Stepper && !MI.modifiesRegister(Pointer, TRI) && !offsetMakesUp(MI, Base, *Stepper)) {
        llvm::MachineInstrBuilder(MF, MI).addReg(Pointer, llvm::RegState::ImplicitDefine);
        Changed = true;
      }
      for (const llvm::MachineOperand &MO : MI.all_defs())
        Steppers.erase(MO.getReg());
      if (HasBase && TII.isPostIncrement(MI))
        Steppers[Pointer] = &MI;
    }
  }
  return Changed;
}

} // namespace bitopt
