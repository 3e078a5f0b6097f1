// Prints, as JSON, what LLVM's tables say of a target's opcodes and register
// classes. It interprets nothing: that is left to the program that reads it.
//
// usage: describe TRIPLE CPU CLASSES [--text]
//
// CLASSES is a regular expression for the register classes that are wanted in
// full. --text asks for a sample of each opcode in assembly.

#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCInstrItineraries.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

struct Tables {
  const MCInstrInfo &Opcodes;
  const TargetRegisterInfo &Registers;
  const MCSubtargetInfo &Subtarget;
  InstrItineraryData Itineraries;
  const TargetMachine &Machine;
  MCContext &Context;
  bool WantsText;
};

const TargetRegisterClass *classOf(const Tables &T, const MCOperandInfo &Op) {
#if LLVM_VERSION_MAJOR >= 22
  bool IsLookedUp = Op.isLookupRegClassByHwMode();
#else
  bool IsLookedUp = Op.isLookupPtrRegClass();
#endif
  if (Op.RegClass < 0 || IsLookedUp)
    return nullptr;
  return T.Registers.getRegClass(Op.RegClass);
}

// The opcode in assembly, with the symbol IMM<n> for a number in position n.
std::string sampleText(const Tables &T, const MCInstrDesc &Desc) {
  MCInst Inst;
  Inst.setOpcode(Desc.getOpcode());
  for (auto [Position, Op] : enumerate(Desc.operands())) {
    int Tied = Desc.getOperandConstraint(Position, MCOI::TIED_TO);
    if (Tied >= 0) {
      Inst.addOperand(Inst.getOperand(Tied));
    } else if (const TargetRegisterClass *Class = classOf(T, Op)) {
      // Twice the position keeps a register clear of a neighbouring pair.
      unsigned Index = 2 * Position * Position % Class->getNumRegs();
      Inst.addOperand(MCOperand::createReg(Class->getRegister(Index)));
    } else {
      MCSymbol *Name = T.Context.getOrCreateSymbol("IMM" + Twine(Position));
      Inst.addOperand(
          MCOperand::createExpr(MCSymbolRefExpr::create(Name, T.Context)));
    }
  }
  // A printer remembers the instruction before, so each sample gets its own.
  std::unique_ptr<MCInstPrinter> Printer(
      T.Machine.getTarget().createMCInstPrinter(
          T.Machine.getTargetTriple(), 0, *T.Machine.getMCAsmInfo(), T.Opcodes,
          *T.Machine.getMCRegisterInfo()));
#if LLVM_VERSION_MAJOR >= 20
  const MCInst &Sample = Inst;
#else
  const MCInst *Sample = &Inst;
#endif
  if (!Printer->getMnemonic(Sample).first)
    return "";
  std::string Text;
  raw_string_ostream Stream(Text);
  Printer->printInst(&Inst, 0, "", T.Subtarget, Stream);
  return StringRef(Text).trim().str();
}

std::string className(const Tables &T, const TargetRegisterClass &Class) {
  return StringRef(T.Registers.getRegClassName(&Class)).lower();
}

json::Array registerNames(const Tables &T, ArrayRef<MCPhysReg> Registers) {
  json::Array Names;
  for (MCPhysReg Register : Registers)
    Names.push_back(StringRef(T.Registers.getName(Register)).lower());
  return Names;
}

json::Array properties(const MCInstrDesc &Desc) {
  const std::pair<const char *, bool> All[] = {
      {"LOAD", Desc.mayLoad()},
      {"STORE", Desc.mayStore()},
      {"SIDE_EFFECTS", Desc.hasUnmodeledSideEffects()},
      {"CALL", Desc.isCall()},
      {"RETURN", Desc.isReturn()},
      {"BRANCH", Desc.isBranch()},
      {"TERMINATOR", Desc.isTerminator()},
      {"BARRIER", Desc.isBarrier()},
      {"VARIADIC", Desc.isVariadic()},
      {"PSEUDO", Desc.isPseudo()},
      {"RAISES", Desc.mayRaiseFPException()},
      {"COMMUTES", Desc.isCommutable()}};
  json::Array Names;
  for (auto [Name, Holds] : All)
    if (Holds)
      Names.push_back(Name);
  return Names;
}

uint64_t units(const Tables &T, const MCInstrDesc &Desc) {
  if (T.Itineraries.isEmpty())
    return 0;
  const InstrStage *Stage = T.Itineraries.beginStage(Desc.getSchedClass());
  bool Scheduled = Stage != T.Itineraries.endStage(Desc.getSchedClass());
  return Scheduled ? Stage->getUnits() : 0;
}

// The stage of the pipeline that reads or writes an operand, or 0.
unsigned stage(const Tables &T, const MCInstrDesc &Desc, unsigned Position) {
  return T.Itineraries.getOperandCycle(Desc.getSchedClass(), Position)
      .value_or(0);
}

// The units of every stage, so that two opcodes can be seen to take the same.
json::Array allUnits(const Tables &T, const MCInstrDesc &Desc) {
  json::Array Units;
  if (!T.Itineraries.isEmpty())
    for (const InstrStage &Stage :
         make_range(T.Itineraries.beginStage(Desc.getSchedClass()),
                    T.Itineraries.endStage(Desc.getSchedClass())))
      Units.push_back(Stage.getUnits());
  return Units;
}

json::Object describeOpcode(const Tables &T, unsigned Opcode) {
  const MCInstrDesc &Desc = T.Opcodes.get(Opcode);
  json::Array Operands;
  for (auto [Position, Op] : enumerate(Desc.operands())) {
    const TargetRegisterClass *Class = classOf(T, Op);
    Operands.push_back(json::Object{
        {"register_class", Class ? className(T, *Class) : ""},
        {"tied", Desc.getOperandConstraint(Position, MCOI::TIED_TO)},
        {"stage", stage(T, Desc, Position)},
        {"type_index", Op.isGenericType() ? int(Op.getGenericTypeIndex()) : -1},
        {"immediate", Op.OperandType == MCOI::OPERAND_IMMEDIATE}});
  }
  bool Generic = Opcode <= TargetOpcode::GENERIC_OP_END;
  bool HasText = T.WantsText && !Generic;
  return json::Object{{"name", T.Opcodes.getName(Opcode)},
                      {"generic", Generic},
                      {"results", Desc.getNumDefs()},
                      {"operands", std::move(Operands)},
                      {"implicit_defs", registerNames(T, Desc.implicit_defs())},
                      {"implicit_uses", registerNames(T, Desc.implicit_uses())},
                      {"flags", properties(Desc)},
                      {"target_flags", Desc.TSFlags},
                      {"units", units(T, Desc)},
                      {"all_units", allUnits(T, Desc)},
                      {"text", HasText ? sampleText(T, Desc) : ""}};
}

json::Object describeClass(const Tables &T, const TargetRegisterClass &Class) {
  json::Object Parts;
  for (unsigned Index = 1; Index < T.Registers.getNumSubRegIndices(); ++Index) {
    SmallVector<MCPhysReg> Members;
    for (MCPhysReg Register : Class)
      Members.push_back(T.Registers.getSubReg(Register, Index));
    if (!is_contained(Members, 0))
      Parts[T.Registers.getSubRegIndexName(Index)] = registerNames(T, Members);
  }
  return json::Object{
      {"name", className(T, Class)},
      {"bits", T.Registers.getRegSizeInBits(Class).getKnownMinValue()},
      {"members", registerNames(T, Class.getRegisters())},
      {"parts", std::move(Parts)}};
}

} // namespace

int main(int Count, char **Arguments) {
  if (Count != 4 && (Count != 5 || Arguments[4] != StringRef("--text"))) {
    errs() << "usage: describe TRIPLE CPU CLASSES [--text]\n";
    return 2;
  }
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  Triple TheTriple(Arguments[1]);
#if LLVM_VERSION_MAJOR >= 21
  const Triple &Wish = TheTriple;
#else
  StringRef Wish = Arguments[1];
#endif
  std::string Error;
  const Target *TheTarget = TargetRegistry::lookupTarget(Wish, Error);
  if (!TheTarget) {
    errs() << Error << "\n";
    return 1;
  }
  std::unique_ptr<TargetMachine> Machine(TheTarget->createTargetMachine(
      Wish, Arguments[2], "", TargetOptions(), std::nullopt));

  // Only a function's subtarget knows the names of subregister indices.
  LLVMContext IRContext;
  Module TheModule("describe", IRContext);
  const TargetSubtargetInfo &Subtarget = *Machine->getSubtargetImpl(
      *Function::Create(FunctionType::get(Type::getVoidTy(IRContext), false),
                        Function::ExternalLinkage, "f", TheModule));

  MCContext Context(TheTriple, Machine->getMCAsmInfo(),
                    Machine->getMCRegisterInfo(), &Subtarget);
  Tables T{*Machine->getMCInstrInfo(),
           *Subtarget.getRegisterInfo(),
           Subtarget,
           Subtarget.getInstrItineraryForCPU(Arguments[2]),
           *Machine,
           Context,
           Count == 5};

  json::Array Opcodes, Classes, Subregs;
  for (unsigned Index = 1; Index < T.Registers.getNumSubRegIndices(); ++Index)
    Subregs.push_back(
        json::Object{{"name", T.Registers.getSubRegIndexName(Index)},
                     {"low", T.Registers.getSubRegIdxOffset(Index)},
                     {"bits", T.Registers.getSubRegIdxSize(Index)}});
  for (unsigned Opcode = 0; Opcode < T.Opcodes.getNumOpcodes(); ++Opcode)
    Opcodes.push_back(describeOpcode(T, Opcode));
  Regex Wanted(Arguments[3]);
  for (const TargetRegisterClass *Class : T.Registers.regclasses())
    if (Wanted.match(className(T, *Class)))
      Classes.push_back(describeClass(T, *Class));
  outs() << json::Object{{"opcodes", std::move(Opcodes)},
                         {"classes", std::move(Classes)},
                         {"subregs", std::move(Subregs)}};
}
