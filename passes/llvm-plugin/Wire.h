// The words that pass between the plugin and the engine. README.md, beside this file, gives the messages.

#pragma once

#include "Releases.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/CodeGen/MachineInstr.h"
#include <vector>

namespace bitopt {
using namespace llvm;

using Word = uint32_t;
using Words = SmallVector<Word, 0>;

constexpr Word ProtocolVersion = 6;
/// Stands for an absent index.
constexpr Word None = ~Word(0);

enum Request : Word { Optimize, AskShuffles, CheckLoops };
enum LoopPass : Word { HardwareLoopPass, PipelinerPass };
enum Status : Word { Done, Failed };
enum ParamKind : Word { Plain, ZeroExtended, SignExtended, InMemory, OtherParam };
enum AttributeFlag : Word {
  OptimizeSize = 1,
  OptimizeNone = 1 << 1,
  ContractsFloats = 1 << 2,
  MinimizeSize = 1 << 3,
  Legalized = 1 << 4,
  AvoidsVectors = 1 << 5,
  StrictFloats = 1 << 6,
  IgnoresSignalling = 1 << 7,
};
enum Denormals : Word { Kept, Flushed, UnknownDenormals };
/// The word of a register has its class in the lower half. The upper half is 0 for no type, the width of a
/// scalar, or `LongType` if a type follows.
constexpr Word NoClass = 0xffff, LongType = 0xffff;
/// The word of an access has its alignment in the lowest byte, these flags, and from bit 16 the bits that its
/// range leaves significant.
enum AccessFlag : Word { IsStore = 1 << 8, IsAtomic = 1 << 9, IsPlaced = 1 << 10 };
/// A word of MI flags follows the first word of an instruction that `HasMiFlags`.
enum InstFlag : Word {
  Ordered = 1,
  Bundled = 2,
  PoisonGenerating = 4,
  Annotated = 1 << 5,
  HasAccesses = 1 << 14,
  HasMiFlags = 1 << 15
};

/// The first word of an operand holds its kind in bits 0-3, these flags, and a subregister index or an
/// alignment from bit 16.
enum OperandKind : Word { Virtual, Physical, Immediate, BlockRef, SubIndex, Frame, Symbol, Other };
/// In a request, the commonest operands take one word: one of these kinds, and above it an index or a number.
enum ShortKind : Word { ShortRead = 8, ShortWrite, ShortImmediate };
/// Only in an answer: a symbol of the input with a number to add to it, and an intrinsic by its name.
enum NewKind : Word { OffsetSymbol = 11, NamedIntrinsic };
enum OperandFlag : Word {
  IsDef = 1 << 4,
  IsImplicit = 1 << 5,
  IsDead = 1 << 6,
  IsKilled = 1 << 7,
  IsUndef = 1 << 8,
  IsInternal = 1 << 9,
  IsEarlyClobber = 1 << 10,
  IsRenamable = 1 << 12,
  IsTied = 1 << 15,
};
constexpr unsigned KindBits = 4;
constexpr Word KindMask = (1 << KindBits) - 1;
constexpr unsigned DetailShift = 16;

/// The flags of an instruction that stop holding when an operand changes its value.
constexpr uint32_t PoisonFlags = MachineInstr::NoUWrap | MachineInstr::NoSWrap | MachineInstr::NoUSWrap |
                                 MachineInstr::IsExact | MachineInstr::Disjoint | MachineInstr::NonNeg |
                                 MachineInstr::SameSign | InBoundsFlag | MachineInstr::FmNoNans |
                                 MachineInstr::FmNoInfs;

/// MI flags are the words that MIR writes before an opcode: LLVM's, without the two that make bundles.
constexpr Word MiFlagMask = (1 << 21) - 1;
static_assert(MachineInstr::BundledPred == 4 && MachineInstr::BundledSucc == 8 &&
              MachineInstr::SameSign == 1 << 21 && (!InBoundsFlag || InBoundsFlag == 1 << 22));
constexpr Word miFlagsOf(uint32_t Flags) { return ((Flags & 3) | Flags >> 4 << 2) & MiFlagMask; }
constexpr uint32_t flagsFrom(Word MiFlags) { return (MiFlags & 3) | MiFlags >> 2 << 4; }

/// Builds a message.
class Writer {
public:
  /// Starts the next message in the same memory.
  void clear() { Buffer.resize(1); }

  void word(Word W) { Buffer.push_back(W); }

  void list(ArrayRef<Word> Items) {
    word(Items.size());
    append_range(Buffer, Items);
  }

  void string(StringRef S) {
    word(S.size());
    size_t Start = Buffer.size();
    Buffer.resize(Start + divideCeil(S.size(), sizeof(Word)));
    copy(S, reinterpret_cast<char *>(Buffer.data() + Start));
  }

  /// The message, with its length in front.
  ArrayRef<Word> framed() {
    Buffer[0] = Buffer.size() - 1;
    return Buffer;
  }

private:
  /// Not a `SmallVector`, whose size the compiler would load again after each word is stored.
  std::vector<Word> Buffer{0};
};

/// Reads a message that may be malformed. After the first fault every read gives zero, so a caller checks
/// `ok` before it uses a value as an index, and at the end.
class Reader {
public:
  explicit Reader(ArrayRef<Word> Message) : Rest(Message) {}

  bool ok() const { return Ok; }
  bool finished() const { return Ok && Rest.empty(); }

  /// Makes it a fault that `Condition` does not hold.
  bool require(bool Condition) { return Ok &= Condition; }

  Word word() { return require(!Rest.empty()) ? Rest.consume_front() : 0; }

  Word below(size_t Limit) {
    Word W = word();
    return require(W < Limit) ? W : 0;
  }

  Word belowOrNone(size_t Limit) {
    Word W = word();
    return require(W < Limit || W == None) ? W : None;
  }

  /// Calls `ReadItem` for each item of a list, up to the first fault.
  template <typename Fn> void list(Fn ReadItem) {
    for (Word Left = word(); Left && Ok; --Left)
      ReadItem();
  }

  StringRef string() {
    size_t Size = word(), Length = divideCeil(Size, sizeof(Word));
    if (!require(Length <= Rest.size()))
      return "";
    StringRef S(reinterpret_cast<const char *>(Rest.data()), Size);
    Rest = Rest.drop_front(Length);
    return S;
  }

private:
  ArrayRef<Word> Rest;
  bool Ok = true;
};

} // namespace bitopt
