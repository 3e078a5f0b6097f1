// LLVM selects `combine(x.h, y.h)` for `x & 0x0ffff000 | y >> 16`, and `combine(x.h, y.l)` for the same with
// the low half of `y`. Both would be right for the mask 0xffff0000. LLVM can make that form from many others,
// so it is mended after selection. Before selection, the other sources of the two opcodes are taken away.

#pragma once

#include "llvm/ADT/Sequence.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsHexagon.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Target/TargetMachine.h"

namespace bitopt {

constexpr uint32_t MistakenMask = 0x0ffff000;

/// LLVM installs no header with Hexagon's opcodes.
inline const llvm::MCInstrDesc &named(const llvm::TargetInstrInfo &TII, llvm::StringRef Name) {
  return TII.get(
      *llvm::find_if(llvm::seq(TII.getNumOpcodes()), [&](unsigned It) { return TII.getName(It) == Name; }));
}

/// Set while the plugin asks LLVM's own pipeline a question, and must stay out of it.
inline thread_local bool IsProbing = false;

/// Compiles that form, since a later release may have mended the mask, and the two opcodes would then be
/// right.
inline bool hasMistakenMask(const llvm::TargetMachine &TM) {
  using namespace llvm;
  SaveAndRestore Probing(IsProbing, true);
  std::unique_ptr<TargetMachine> Plain(TM.getTarget().createTargetMachine(
      TM.getTargetTriple(), TM.getTargetCPU(), "", {}, {}, {}, CodeGenOptLevel::None));
  LLVMContext Context;
  Module Probe("probe", Context);
  Probe.setDataLayout(Plain->createDataLayout());
  Type *Word = Type::getInt32Ty(Context);
  Function *F =
      Function::Create(FunctionType::get(Word, {Word, Word}, false), Function::ExternalLinkage, "f", Probe);
  IRBuilder<> Builder(BasicBlock::Create(Context, "", F));
  Value *High = Builder.CreateAnd(F->getArg(0), MistakenMask);
  Builder.CreateRet(Builder.CreateOr(High, Builder.CreateLShr(F->getArg(1), 16)));

  SmallString<0> Assembly;
  raw_svector_ostream Stream(Assembly);
  {
    legacy::PassManager Passes;
    Plain->addPassesToEmitFile(Passes, Stream, nullptr, CodeGenFileType::AssemblyFile);
    Passes.run(Probe);
  }
  return Assembly.str().contains("combine");
}

/// The intrinsic for one of the two opcodes, spelled with another. Bit simplification folds the shift back
/// in.
inline llvm::Value *withoutHighHalf(llvm::Instruction &I) {
  using namespace llvm;
  using namespace PatternMatch;
  bool TakesHigh = match(&I, m_Intrinsic<Intrinsic::hexagon_A2_combine_hh>());
  if (!TakesHigh && !match(&I, m_Intrinsic<Intrinsic::hexagon_A2_combine_hl>()))
    return nullptr;
  IRBuilder<> Builder(&I);
  return Builder.CreateIntrinsic(TakesHigh ? Intrinsic::hexagon_A2_combine_lh
                                           : Intrinsic::hexagon_A2_combine_ll,
                                 {}, {Builder.CreateLShr(I.getOperand(0), 16), I.getOperand(1)});
}

/// Puts in the place of each of the two opcodes what it was selected for.
inline bool restoreMasks(llvm::MachineFunction &MF) {
  using namespace llvm;
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  bool Changed = false;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      if (MI.getNumOperands() != 3 || !TII.getName(MI.getOpcode()).starts_with("A2_combine_h"))
        continue;
      static const bool IsMistaken = hasMistakenMask(MF.getTarget());
      if (!IsMistaken)
        return false;
      Register Result = MI.getOperand(0).getReg();
      Register High = MF.getRegInfo().cloneVirtualRegister(Result),
               Low = MF.getRegInfo().cloneVirtualRegister(Result);
      auto Build = [&](StringRef Name, Register Reg) {
        return BuildMI(MBB, MI, MI.getDebugLoc(), named(TII, Name), Reg);
      };
      Build("A2_andir", High).add(MI.getOperand(1)).addImm(MistakenMask)->clearKillInfo();
      if (TII.getName(MI.getOpcode()).ends_with("hh"))
        Build("S2_lsr_i_r", Low).add(MI.getOperand(2)).addImm(16);
      else
        Build("A2_zxth", Low).add(MI.getOperand(2));
      Build("A2_or", Result).addReg(High).addReg(Low);
      MI.eraseFromParent();
      Changed = true;
    }
  return Changed;
}

} // namespace bitopt
