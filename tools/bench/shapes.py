"""Functions of any size in several shapes, on which rewrites fire from end to end.

Run as a program, it prints one: shapes.py SHAPE SIZE.
"""

import argparse
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass

BASE, ARGUMENT = "%0", "%1"
NEST_DEPTH = 8


class Builder:
    """Writes one function. Its idioms hand a running value on, so that it is one long chain of dependences."""

    def __init__(self) -> None:
        self.lines = ["---", "name: f", "tracksRegLiveness: true", "body: |"]
        self.registers = itertools.count()
        self.random = random.Random(0)
        self.idioms = itertools.cycle([self.field, self.byte, self.half, self.constant, self.pair, self.twin])

    def register(self) -> str:
        return f"%{next(self.registers)}"

    def emit(self, text: str) -> None:
        self.lines.append(f"    {text}")

    def define(self, text: str, kind: str = "intregs", register: str = "") -> str:
        register = register or self.register()
        self.emit(f"{register}:{kind} = {text}")
        return register

    def block(self, number: int, *successors: int) -> None:
        self.lines.append(f"  bb.{number}:")
        if successors:
            self.emit("successors: " + ", ".join(f"%bb.{successor}" for successor in successors))
        if number == 0:
            self.emit("liveins: $r0, $r1")
            self.define("COPY $r0")
            self.define("COPY $r1")

    def branch(self, value: str, target: int) -> None:
        """A branch that no analysis can decide."""
        taken = self.define(f"C2_cmpeq {value}, {ARGUMENT}", "predregs")
        self.emit(f"J2_jumpt {taken}, %bb.{target}, implicit-def dead $pc")

    def finish(self, value: str) -> str:
        self.emit(f"$r0 = COPY {value}")
        self.emit("PS_jmpret $r31, implicit-def dead $pc, implicit $r0")
        return "\n".join([*self.lines, "...", ""])

    def idiom(self, value: str) -> str:
        """Adds the next idiom's result to `value`."""
        return self.define(f"A2_add {value}, {next(self.idioms)(value)}")

    def offset(self) -> int:
        return 4 * self.random.randrange(256)

    def field(self, value: str) -> str:
        shifted = self.define(f"S2_lsr_i_r {value}, {self.random.randrange(1, 16)}")
        return self.define(f"A2_andir {shifted}, {(1 << self.random.randrange(2, 8)) - 1}")

    def byte(self, _: str) -> str:
        loaded = self.define(f"L2_loadrub_io {BASE}, {self.offset()} :: (load (s8))")
        return self.define(f"A2_zxth {loaded}")

    def half(self, value: str) -> str:
        upper = self.define(f"S2_lsr_i_r {value}, 16")
        self.emit(f"S2_storerh_io {BASE}, {self.offset()}, {upper} :: (store (s16))")
        return ARGUMENT

    def constant(self, value: str) -> str:
        ones = self.define(f"A2_orir {value}, 255")
        return self.define(f"A2_andir {ones}, {self.random.randrange(1, 256)}")

    def pair(self, value: str) -> str:
        both = self.define(f"A2_combinew {ARGUMENT}, {value}", "doubleregs")
        return self.define(f"S2_brev {both}.isub_lo")

    def twin(self, value: str) -> str:
        first = self.define(f"A2_sxtb {value}")
        self.emit(f"S2_storeri_io {BASE}, {self.offset()}, {first} :: (store (s32))")
        return self.define(f"S4_extract {value}, 8, 0")


def one_block(instructions: int) -> str:
    code, value = Builder(), ARGUMENT
    code.block(0)
    end = len(code.lines) + instructions
    while len(code.lines) < end:
        value = code.idiom(value)
    return code.finish(value)


def chain(blocks: int) -> str:
    """Each block dominates the next, and may leave for the last."""
    code, value = Builder(), ARGUMENT
    for number in range(blocks):
        code.block(number, number + 1, blocks + 1)
        value = code.idiom(value)
        code.branch(value, blocks + 1)
    code.block(blocks, blocks + 1)
    code.emit(f"S2_storeri_io {BASE}, 0, {value} :: (store (s32))")
    code.block(blocks + 1)
    return code.finish(ARGUMENT)


def nests(count: int) -> str:
    """Each loop has a header and a latch, and carries the running value round."""
    code, value, number = Builder(), ARGUMENT, 0
    code.block(0, 1)
    for _ in range(count):
        loops = []
        for depth in range(NEST_DEPTH):
            number += 1
            latch, carried = number + 2 * (NEST_DEPTH - depth) - 1, code.register()
            loops.append((number, carried))
            code.block(number, number + 1)
            value = code.idiom(code.define(f"PHI {value}, %bb.{number - 1}, {carried}, %bb.{latch}"))
        for header, carried in reversed(loops):
            number += 1
            code.block(number, header, number + 1)
            value = code.define(f"A2_zxth {value}", register=carried)
            code.branch(value, header)
    code.block(number + 1)
    return code.finish(value)


def wide_phi(inputs: int) -> str:
    """Every input is a zero-extended half, so the extension after the PHI is redundant."""
    code, value, incoming = Builder(), ARGUMENT, []
    for number in range(inputs):
        code.block(number, *sorted({number + 1, inputs}))
        value = code.idiom(value)
        incoming.append(f"{code.define(f'A2_zxth {value}')}, %bb.{number}")
        if number + 1 < inputs:
            code.branch(value, inputs)
    code.block(inputs)
    merged = code.define("PHI " + ", ".join(incoming))
    return code.finish(code.define(f"A2_zxth {merged}"))


def inserts(links: int) -> str:
    """Each link changes high bits of the one before, and only its low byte is stored. So all equal the first."""
    code, value = Builder(), ARGUMENT
    code.block(0)
    for _ in range(links):
        value = code.define(f"S2_insert {value}, {BASE}, 4, {code.random.randrange(8, 28)}")
        code.emit(f"S2_storerb_io {BASE}, {code.offset()}, {value} :: (store (s8))")
    return code.finish(ARGUMENT)


def generic_inserts(links: int) -> str:
    """The same in generic code for AArch64, where an insertion is two masks and an or."""
    code, word = Builder(), "_(s32)"
    code.lines.append("  bb.0:")
    code.emit("liveins: $x0, $w1, $w2")
    base = code.define("COPY $x0", "_(p0)")
    value, other = code.define("COPY $w1", word), code.define("COPY $w2", word)
    for _ in range(links):
        mask = 15 << code.random.randrange(8, 28)
        kept = code.define(f"G_AND {value}, {code.define(f'G_CONSTANT i32 {~mask}', word)}", word)
        field = code.define(f"G_AND {other}, {code.define(f'G_CONSTANT i32 {mask}', word)}", word)
        value = code.define(f"G_OR {kept}, {field}", word)
        code.emit(f"G_STORE {value}(s32), {base}(p0) :: (volatile store (s8))")
    code.emit("RET_ReallyLR")
    return "\n".join([*code.lines, "...", ""])


@dataclass(frozen=True)
class Shape:
    unit: str
    # The smaller of the two sizes that are measured.
    size: int
    generate: Callable[[int], str]
    is_generic: bool = False


SHAPES = {
    "block": Shape("Instructions in one block", 40_000, one_block),
    "chain": Shape("Blocks in a chain", 10_000, chain),
    "nests": Shape(f"Loop nests, {NEST_DEPTH} deep", 1_000, nests),
    "phi": Shape("Inputs of a PHI", 1_000, wide_phi),
    "inserts": Shape("Inserts in a chain", 20_000, inserts),
    "generic-inserts": Shape("The same, in generic code", 10_000, generic_inserts, is_generic=True),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("size", type=int)
    arguments = parser.parse_args()
    print(SHAPES[arguments.shape].generate(arguments.size), end="")
