// Turns QEMU's trace of a Hexagon program into a profile: a line for each packet that ran, with its address,
// how often it ran, and how many cycles it waited for operands by LLVM's itineraries.
//
// usage: stalls CPU < TRACE, where TRACE is the log of `qemu-hexagon -d in_asm,exec,nochain`

#include "llvm/ADT/DenseMap.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCInstrItineraries.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include <fcntl.h>
#include <map>
#include <unistd.h>

using namespace llvm;

namespace {

/// A register unit, and the stage of the pipeline in which it is read or written.
struct Access {
  MCRegUnit Unit;
  int Stage;
};

struct Packet {
  uint64_t Address;
  SmallVector<Access> Reads, Writes;
};

class Decoder {
public:
  Decoder(const Target &T, const Triple &Name, StringRef CPU)
      : Opcodes(T.createMCInstrInfo()), Registers(T.createMCRegInfo(Name)),
        Syntax(T.createMCAsmInfo(*Registers, Name, MCTargetOptions())),
        Subtarget(T.createMCSubtargetInfo(Name, CPU, "")),
        Context(Name, Syntax.get(), Registers.get(), Subtarget.get()),
        Disassembler(T.createMCDisassembler(*Subtarget, Context)),
        Itineraries(Subtarget->getInstrItineraryForCPU(CPU)) {
    for (unsigned Opcode = 0; Opcode < Opcodes->getNumOpcodes(); ++Opcode)
      Classes[Opcodes->getName(Opcode)] = Opcodes->get(Opcode).getSchedClass();
  }

  /// A packet that LLVM cannot decode has no operands.
  Packet decode(ArrayRef<uint32_t> Words, uint64_t Address) {
    Packet P{Address, {}, {}};
    ArrayRef Bytes(reinterpret_cast<const uint8_t *>(Words.data()), 4 * Words.size());
    MCInst Inst;
    uint64_t Size;
    if (Disassembler->getInstruction(Inst, Size, Bytes, Address, nulls()) == MCDisassembler::Success)
      add(Inst, P);
    return P;
  }

private:
  void add(const MCInst &Inst, Packet &P) {
    const MCInstrDesc &Desc = Opcodes->get(Inst.getOpcode());
    // The halves of a duplex have no itineraries of their own.
    StringRef Like = Desc.mayLoad() ? "L2_loadri_io" : Desc.mayStore() ? "S2_storeri_io" : "A2_add";
    unsigned Class =
        Itineraries.getOperandCycle(Desc.getSchedClass(), 0) ? Desc.getSchedClass() : Classes[Like];
    for (auto [Position, Operand] : enumerate(Inst)) {
      if (Operand.isInst())
        add(*Operand.getInst(), P);
      else if (auto Stage = Itineraries.getOperandCycle(Class, Position); Stage && Operand.isReg())
        for (MCRegUnit Unit : Registers->regunits(Operand.getReg()))
          (Position < Desc.getNumDefs() ? P.Writes : P.Reads).push_back({Unit, int(*Stage)});
    }
  }

  std::unique_ptr<MCInstrInfo> Opcodes;
  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Syntax;
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Disassembler;
  InstrItineraryData Itineraries;
  StringMap<unsigned> Classes;
};

/// The runs of packets that QEMU translates as one, by their addresses, and how often one followed another.
struct Trace {
  std::map<uint64_t, std::vector<Packet>> Blocks;
  DenseMap<std::pair<uint64_t, uint64_t>, uint64_t> Edges;
};

/// QEMU writes each line by itself. Waking for every one would take longer than the run.
ssize_t readPatiently(void *, char *Buffer, size_t Size) {
  ssize_t Count = read(STDIN_FILENO, Buffer, Size);
  if (Count > 0 && size_t(Count) < Size)
    usleep(2000);
  return Count;
}

Trace readTrace(Decoder &D) {
  static char Buffer[1 << 18];
  fcntl(STDIN_FILENO, F_SETPIPE_SZ, 4 * sizeof Buffer);
  FILE *Log = fopencookie(nullptr, "r", {readPatiently, nullptr, nullptr, nullptr});
  setvbuf(Log, Buffer, _IOFBF, sizeof Buffer);
  Trace T;
  std::vector<Packet> Translated;
  SmallVector<uint32_t> Words;
  uint64_t Previous = 0;
  char *Line = nullptr;
  for (size_t Room = 0; getline(&Line, &Room, Log) > 0;) {
    unsigned Address, Word;
    if (const char *Field = strchr(Line, '/'); Field && Line[0] == 'T') {
      uint64_t Start = strtoull(Field + 1, nullptr, 16);
      if (!Translated.empty())
        T.Blocks[Start] = std::exchange(Translated, {});
      ++T.Edges[{std::exchange(Previous, Start), Start}];
    } else if (sscanf(Line, "0x%x: 0x%x", &Address, &Word) == 2) {
      Words.push_back(Word);
      if (unsigned Parse = Word >> 14 & 3; Parse == 0 || Parse == 3) {
        Translated.push_back(D.decode(Words, Address + 4 - 4 * Words.size()));
        Words.clear();
      }
    }
  }
  return T;
}

/// Issues packets in order. As in LLVM's scheduler, a thread issues a packet every two stages.
class Pipeline {
public:
  /// Returns how many cycles the packet waits.
  int issue(const Packet &P) {
    int Start = Now;
    for (Access Read : P.Reads)
      if (auto Write = Written.find(Read.Unit); Write != Written.end())
        Start = std::max(Start, (Write->second - Read.Stage + 1) / 2);
    for (Access Write : P.Writes)
      Written[Write.Unit] = 2 * Start + Write.Stage;
    return Start - std::exchange(Now, Start + 1);
  }

private:
  int Now = 0;
  std::map<MCRegUnit, int> Written;
};

} // namespace

int main(int Count, char **Arguments) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllDisassemblers();
  Triple Name("hexagon");
  std::string Error = "usage: stalls CPU < TRACE";
  const Target *Hexagon = Count == 2 ? TargetRegistry::lookupTarget(Name, Error) : nullptr;
  if (!Hexagon) {
    errs() << Error << "\n";
    return 2;
  }
  Decoder D(*Hexagon, Name, Arguments[1]);
  Trace T = readTrace(D);
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> Profile;
  for (auto [Edge, Times] : T.Edges) {
    Pipeline Core;
    for (const Packet &P : T.Blocks[Edge.first])
      Core.issue(P);
    for (const Packet &P : T.Blocks[Edge.second]) {
      Profile[P.Address].first += Times;
      Profile[P.Address].second += Times * Core.issue(P);
    }
  }
  for (auto [Address, Figures] : Profile)
    outs() << Address << " " << Figures.first << " " << Figures.second << "\n";
}
