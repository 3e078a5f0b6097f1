// The conversation with the engine. Every failure ends in a warning and an unchanged function.

#pragma once

#include "Edits.h"
#include "Process.h"
#include "Stages.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Target/TargetMachine.h"

namespace bitopt {

/// Not a diagnostic of the compiler's, which `-Werror` would turn into a failed build.
inline void warn(const Twine &Message) { WithColor::warning(errs(), "bitopt") << (Message + "\n").str(); }

class Engine {
public:
  /// The engine that the stages of a pipeline share. A linker may run a pipeline on each of its threads.
  static Engine &ofThisThread() {
    static thread_local Engine Instance;
    return Instance;
  }

  /// Starts the engine unless it runs already, or has been given up.
  bool start(const TargetMachine &TM) {
    if (Child.running() || Unusable)
      return !Unusable;
    if (Error E = greet(TM)) {
      bool IsHexagon = TM.getTargetTriple().getArch() == Triple::hexagon;
      warn(toString(std::move(E)) + (IsHexagon ? "; compiling without bit simplification and hardware loops"
                                               : "; compiling with LLVM's own passes"));
      Child.stop();
      Unusable = true;
    }
    return !Unusable;
  }

  void stop() { Child.stop(); }

  bool isUsable() const { return !Unusable; }

  /// Names bitopt in the object's `.comment`, if the front end names itself there.
  void sign(Module &M) const {
    NamedMDNode *Idents = M.getNamedMetadata("llvm.ident");
    if (!Idents || Unusable || Ident.empty())
      return;
    MDNode *Ours = MDNode::get(M.getContext(), MDString::get(M.getContext(), Ident));
    if (!is_contained(Idents->operands(), Ours))
      Idents->addOperand(Ours);
  }

  /// Whether the engine has passes for a stage.
  bool wants(unsigned StageIndex) const { return !Unusable && Plans[StageIndex].HasPasses; }

  /// The pass that a stage follows.
  StringRef anchor(unsigned StageIndex) const {
    const std::string &Chosen = Plans[StageIndex].Anchor;
    return Chosen.empty() ? StringRef(Stages[StageIndex].Anchor) : StringRef(Chosen);
  }

  /// Whether the engine takes any of these opcodes for a shuffle. It is asked about each only once, which
  /// costs far less than sending every function that has a loop.
  bool mayShuffle(ArrayRef<Word> Opcodes, const TargetMachine &TM) {
    SmallVector<Word> New;
    // An opcode about which no answer comes counts as a shuffle.
    copy_if(Opcodes, std::back_inserter(New), [&](Word Op) { return Shuffles.try_emplace(Op, true).second; });
    if (!New.empty() && start(TM)) {
      Out.clear();
      Out.word(AskShuffles);
      Out.list(New);
      consumeError(ask(Out, [&](Reader &In) {
        for (Word Op : New)
          Shuffles[Op] = In.word() || !In.ok();
        return In.finished();
      }));
    }
    return any_of(Opcodes, [&](Word Op) { return Shuffles.at(Op); });
  }

  /// Returns whether the function changed, or nothing if the engine has not dealt with it.
  std::optional<bool> optimize(MachineFunction &MF, unsigned StageIndex) {
    if (!start(MF.getTarget()))
      return std::nullopt;
    const LLVMContext &Context = MF.getFunction().getContext();
    Out.clear();
    Out.word(Optimize);
    Out.word(StageIndex);
    Out.word(Context.getLLVMRemarkStreamer() || Context.getDiagHandlerPtr()->isAnyRemarkEnabled(RemarkPass));
    UnnamedOperands Unnamed;
    Numbering Ids = RequestWriter(MF, Out, WantsBlockNames, Unnamed).write();
    if (Ids.IsUnsupported)
      return std::nullopt;
    Edits Answer(MF, std::move(Ids));
    if (Error E = ask(Out, [&](Reader &In) { return Answer.read(In); })) {
      const Stage &S = Stages[StageIndex];
      StringRef Stage = S.IsCombiner ? S.Replaces.Name : S.Name;
      warn("function '" + MF.getName() +
           (S.IsCombiner ? "' is left to LLVM's pass: " : "' is left as it was: ") + toString(std::move(E)) +
           "\nTo save the input for a report, add '-S -mllvm -stop-before=" + Stage +
           " -o input.mir' to clang's arguments, or '-stop-before=" + Stage + " -o input.mir' to llc's.");
      return std::nullopt;
    }
    return Answer.apply();
  }

  /// For each of the `Count` loops that `Message` asks about: why it must be put back, or nothing.
  SmallVector<std::string> checkLoops(const MachineFunction &MF, Writer &Message, size_t Count) {
    SmallVector<std::string> Flaws(Count);
    if (start(MF.getTarget())) {
      Error E = ask(Message, [&](Reader &In) {
        for (std::string &Flaw : Flaws)
          Flaw = In.string();
        return In.finished();
      });
      if (!E)
        return Flaws;
      warn("the loops of function '" + MF.getName() + "' are put back unchecked: " + toString(std::move(E)));
    }
    return SmallVector<std::string>(Count, "the loop was put back, since the engine could not check it");
  }

private:
  struct Plan {
    bool HasPasses = false;
    std::string Anchor;
  };

  /// Sends `Message` and hands the answer to `Read`. An engine that breaks the protocol is stopped, and
  /// the next function gets a new one. One that times out gets no successor, which might take as long again.
  Error ask(Writer &Message, function_ref<bool(Reader &)> Read) {
    if (!Child.exchange(Message.framed(), Received)) {
      Child.stop();
      if (!Child.timedOut())
        return createStringError("the engine stopped");
      Unusable = true;
      return createStringError("the engine gave no answer in " + Twine(Process::timeLimit()) +
                               " s (BITOPT_ENGINE_TIMEOUT), and will not be asked again");
    }
    Reader In(Received);
    if (In.below(Failed + 1) == Failed) {
      if (StringRef Why = In.string(); In.finished())
        return createStringError(Why);
    } else if (Read(In)) {
      return Error::success();
    }
    Child.stop();
    return createStringError("the engine's answer is malformed");
  }

  /// Tells the engine what LLVM's numbers mean, and learns its plan for each stage.
  Error greet(const TargetMachine &TM) {
    if (Error E = Child.start())
      return E;
    Out.clear();
    auto Names = [&](unsigned Count, auto NameOf) {
      Out.word(Count);
      for (unsigned Index = 0; Index < Count; ++Index)
        Out.string(NameOf(Index));
    };
    const MCInstrInfo &Opcodes = *TM.getMCInstrInfo();
    const MCRegisterInfo &Regs = *TM.getMCRegisterInfo();
    Out.word(ProtocolVersion);
    Out.string(TM.getTargetTriple().str());
    Out.word(LLVM_VERSION_MAJOR);
    Names(Opcodes.getNumOpcodes(), [&](unsigned I) { return Opcodes.getName(I); });
    Names(Regs.getNumRegs(), [&](unsigned I) { return I ? Regs.getName(I) : "noreg"; });
    Names(Regs.getNumRegClasses(), [&](unsigned I) { return Regs.getRegClassName(&Regs.getRegClass(I)); });
    Names(StageCount, [&](unsigned I) { return Stages[I].Name; });
    return ask(Out, [&](Reader &In) {
      Ident = In.string().str();
      WantsBlockNames = In.word();
      for (Plan &P : Plans)
        P = {In.word() != 0, In.string().str()};
      return In.finished();
    });
  }

  Process Child;
  Writer Out;
  Words Received;
  Plan Plans[StageCount];
  DenseMap<Word, bool> Shuffles;
  std::string Ident;
  bool WantsBlockNames = false;
  bool Unusable = false;
};

} // namespace bitopt
