// Dependences between accesses that LLVM's schedulers and packetizer miss, or crash on. These forms can
// appear as late as register allocation, so no constraint on the rewrites could keep them out.

#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace bitopt {

/// LLVM takes the index and the shift of `(index << shift) + number` for a base and an offset, and so finds
/// such an access apart from others through that register. One with no memory operand keeps its place.
inline bool orderScaledAccesses(llvm::MachineBasicBlock &MBB) {
  /// The accesses through one register since it was last written.
  struct Accesses {
    llvm::SmallVector<llvm::MachineInstr *, 2> Scaled;
    bool HasStore = false, HasOtherOffsets = false;
  };
  const llvm::TargetInstrInfo &TII = *MBB.getParent()->getSubtarget().getInstrInfo();
  auto IsScaled = [&](const llvm::MachineInstr &MI) {
    return MI.mayLoadOrStore() && TII.getName(MI.getOpcode()).ends_with("_ur");
  };
  if (llvm::none_of(MBB, IsScaled))
    return false;

  llvm::SmallDenseMap<llvm::Register, Accesses> ByBase;
  llvm::SmallDenseMap<llvm::Register, int64_t> Shifts;
  bool Changed = false;
  for (llvm::MachineInstr &MI : MBB) {
    unsigned Base = 0, Offset = 0;
    if (MI.mayLoadOrStore() && TII.getBaseAndOffsetPosition(MI, Base, Offset)) {
      llvm::Register Reg = MI.getOperand(Base).getReg();
      Accesses &Its = ByBase[Reg];
      int64_t Shift = IsScaled(MI) ? MI.getOperand(Offset).getImm() : -1;
      Its.HasStore |= MI.mayStore();
      Its.HasOtherOffsets |= Shifts.try_emplace(Reg, Shift).first->second != Shift;
      if (IsScaled(MI))
        Its.Scaled.push_back(&MI);
      while (Its.HasStore && Its.HasOtherOffsets && !Its.Scaled.empty()) {
        Its.Scaled.pop_back_val()->dropMemRefs(*MBB.getParent());
        Changed = true;
      }
    }
    for (const llvm::MachineOperand &MO : MI.all_defs())
      if (!MO.getSubReg() && ByBase.erase(MO.getReg()))
        Shifts.erase(MO.getReg());
  }
  return Changed;
}

/// A load of a pair may give an address too. If one store takes that address for its value, and also reads
/// half of the pair, LLVM looks for an operand of the load that writes just that half. This adds such an
/// operand.
inline bool defineHalves(llvm::MachineBasicBlock &MBB) {
  const llvm::TargetRegisterInfo *TRI = MBB.getParent()->getSubtarget().getRegisterInfo();
  llvm::SmallDenseMap<llvm::Register, llvm::MachineInstr *> LoadOfAddress;
  bool Changed = false;
  for (llvm::MachineInstr &MI : MBB) {
    if (MI.mayStore() && !LoadOfAddress.empty())
      for (const llvm::MachineOperand &Value : MI.all_uses())
        if (llvm::MachineInstr *Load = LoadOfAddress.lookup(Value.getReg()))
          for (const llvm::MachineOperand &Half : MI.all_uses())
            if (Half.getReg() && TRI->isSubRegister(Load->getOperand(0).getReg(), Half.getReg()) &&
                !Load->definesRegister(Half.getReg(), nullptr)) {
              llvm::MachineInstrBuilder(*MBB.getParent(), Load)
                  .addReg(Half.getReg(), llvm::RegState::ImplicitDefine);
              Changed = true;
            }
    if (MI.mayLoad() && MI.getNumExplicitDefs() == 2)
      LoadOfAddress[MI.getOperand(1).getReg()] = &MI;
  }
  return Changed;
}

/// In a packet, the store of a vector always comes after that of a scalar. The packetizer still joins the two
/// when the vector should come first. This marks both as writes of the vector's base, which keeps them apart.
inline bool keepStoresInOrder(llvm::MachineBasicBlock &MBB) {
  constexpr unsigned Slots = 4;
  llvm::MachineFunction &MF = *MBB.getParent();
  const llvm::TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  llvm::MachineInstr *Vector = nullptr;
  unsigned Distance = 0;
  bool Changed = false;
  for (llvm::MachineInstr &MI : MBB) {
    Distance += !MI.isMetaInstruction();
    if (!MI.mayStore())
      continue;
    if (TII.getName(MI.getOpcode()).starts_with("V6_vS32")) {
      Vector = &MI;
      Distance = 0;
    } else if (Vector && Distance < Slots && Vector->mayAlias((llvm::AAResults *)nullptr, MI, false)) {
      // The last three operands are the base, its offset or step, and the value.
      llvm::Register Base = Vector->getOperand(Vector->getNumExplicitOperands() - 3).getReg();
      for (llvm::MachineInstr *Store : {Vector, &MI})
        if (!Store->definesRegister(Base, nullptr))
          llvm::MachineInstrBuilder(MF, Store).addReg(Base, llvm::RegState::ImplicitDefine);
      Changed = true;
    }
  }
  return Changed;
}

} // namespace bitopt
