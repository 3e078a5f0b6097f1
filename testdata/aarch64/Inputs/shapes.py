#!/usr/bin/env python3
"""shapes.py mir|c: a function for each type of each rule of the vector registers, or a program that runs them.

A function loads %a, %b and %c through its first argument, and stores %r through its second. Its floating-point
inputs are small whole numbers, so no result is rounded, and a rewrite may not change a bit.
"""

import sys
from collections.abc import Iterator
from typing import NamedTuple


class Type(NamedTuple):
    """`suffix` ends the names of its opcodes, and `lane` those that take a lane."""

    element: str
    bits: int
    suffix: str
    lane: str = ""


INTEGERS = [
    Type(f"uint{size}_t", bits, shape, shape if 8 < size < 64 else "")
    for size in (8, 16, 32, 64)
    for bits in (64, 128)
    for shape in [f"v{bits // size}i{size}"]
]
ELEMENTS = {16: "_Float16", 32: "float", 64: "double"}
FLOATS = [Type(ELEMENTS[size], size, f"{letter}rr", f"v1i{size}") for size, letter in zip(ELEMENTS, "HSD")]
FLOAT_VECTORS = [
    Type(element, bits, f"v{bits // size}f{size}", f"v{bits // size}i{size}")
    for size, element in ELEMENTS.items()
    for bits in (64, 128)
    if bits > size
]
SUMS = ["ADD{} %m, %c", "ADD{} %c, %m", "SUB{} %c, %m", "SUB{} %m, %c"]
FAST = "nsz contract reassoc nofpexcept"


def operation(result: str, kind: Type, text: str) -> str:
    """A floating-point opcode gets its F, its flags and its control register."""
    if kind.element.startswith("uint"):
        return f"%{result}:fpr{kind.bits} = {text}"
    return f"%{result}:fpr{kind.bits} = {FAST} F{text}, implicit $fpcr"


def fusions(kind: Type) -> Iterator[list[str]]:
    products = [f"MUL{kind.suffix} %a, %b"] + [f"MUL{kind.lane}_indexed %a, %v, 1"] * bool(kind.lane)
    for product in products:
        for total in SUMS[: 3 if kind in FLOATS and "indexed" in product else 4]:
            yield [operation("m", kind, product), operation("r", kind, total.format(kind.suffix))]


def chain(kind: Type, opcode: str) -> list[str]:
    steps = [("l", f"SUB{kind.suffix} %a, %c"), ("m", f"{opcode} %l, %b"), ("r", f"{opcode} %m, %c")]
    return [operation(result, kind, text) for result, text in steps]


def cases() -> Iterator[tuple[Type, list[str]]]:
    for kind in INTEGERS:
        multiplies = kind.element != "uint64_t"
        heads = ["ADD"] + ["MUL"] * multiplies + ["AND", "ORR", "EOR"] * (kind.element == "uint8_t")
        yield from ((kind, chain(kind, head + kind.suffix)) for head in heads)
        yield from ((kind, lines) for lines in fusions(kind) if multiplies)
    for kind in FLOATS + FLOAT_VECTORS:
        extended = f"MULX{kind.bits if kind in FLOATS else kind.suffix}"
        yield from (
            (kind, chain(kind, name)) for name in ("ADD" + kind.suffix, "MUL" + kind.suffix, extended)
        )
        yield from ((kind, lines) for lines in fusions(kind))
    for kind in FLOATS:
        yield (
            kind,
            [
                operation("m", kind, f"NMUL{kind.suffix} %a, %b"),
                operation("r", kind, f"SUB{kind.suffix} %m, %c"),
            ],
        )
        negation = f"%r:fpr{kind.bits} = {FAST} FNEG{kind.suffix[:2]} %m"
        yield kind, [operation("m", kind, f"MADD{kind.suffix}r %a, %b, %c"), negation]
    for kind in FLOAT_VECTORS:
        for factors in ("%a, %m", "%m, %a"):
            broadcast = f"%m:fpr{kind.bits} = DUP{kind.lane}lane %v, 1"
            yield kind, [broadcast, operation("r", kind, f"MUL{kind.suffix} {factors}")]


def function(index: int, kind: Type, lines: list[str]) -> str:
    letter = "HSDQ"[kind.bits.bit_length() - 5]
    body = [
        "liveins: $x0, $x1",
        "%in:gpr64common = COPY $x0",
        "%out:gpr64common = COPY $x1",
        *(f"%{name}:fpr{kind.bits} = LDUR{letter}i %in, {16 * at}" for at, name in enumerate("abc")),
        "%v:fpr128_lo = LDURQi %in, 16",
        *lines,
        f"STUR{letter}i %r, %out, 0",
        "RET_ReallyLR",
    ]
    return "\n    ".join([f"---\nname: f{index}\ntracksRegLiveness: true\nbody: |\n  bb.0:", *body]) + "\n..."


PROGRAM = """\
#include <stdint.h>
#include <stdio.h>
// The factors are odd and the addend is even, so no sum is zero.
#define RUN(f, type) do { \\
  void f(void *, void *); \\
  type in[3][16 / sizeof(type)]; \\
  uint64_t out[2] = {0}; \\
  for (int at = 0; at < 16 / sizeof(type); ++at) \\
    in[0][at] = 2 * at + 3, in[1][at] = 5 - 2 * at, in[2][at] = 6 - 4 * (at % 3); \\
  f(in, out); \\
  printf(#f " %lx %lx\\n", out[0], out[1]); \\
} while (0);
int main(void) {"""


def main() -> None:
    numbered = list(enumerate(cases()))
    if sys.argv[1] == "mir":
        print(*(function(index, *case) for index, case in numbered), sep="\n")
    else:
        print(PROGRAM, *(f"  RUN(f{index}, {kind.element})" for index, (kind, _) in numbered), "}", sep="\n")


if __name__ == "__main__":
    main()
