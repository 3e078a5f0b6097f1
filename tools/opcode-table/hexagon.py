"""Hexagon's table."""

import re
from typing import NamedTuple

import probe
import rust
from description import Opcode, RegisterClass, describe


class Extent(NamedTuple):
    """The operand that an extender can widen, and what it holds without one."""

    position: int
    range: probe.Range


def vectors(first: int, count: int) -> rust.Span:
    return rust.Span(1024 * first, 1024 * count, is_scaled=True)


# The `fake` indices only tell reversed vector pairs apart, and name no bits.
SUBREGS = {
    "isub_lo": rust.Span(0, 32),
    "isub_hi": rust.Span(32, 32),
    "vsub_lo": vectors(0, 1),
    "vsub_hi": vectors(1, 1),
    "wsub_lo": vectors(0, 2),
    "wsub_hi": vectors(2, 2),
    "wsub_hi_then_vsub_lo": vectors(2, 1),
    "wsub_hi_then_vsub_hi": vectors(3, 1),
    "subreg_overflow": rust.Span(0, 1),
}
# The classes that are not as wide as LLVM says, or that grow with the length of a vector.
WIDTHS = {
    "predregs": rust.Size(8),
    "hvxqr": rust.Size(128, is_scaled=True),
    "hvxvr": rust.Size(1024, is_scaled=True),
    "hvxwr": rust.Size(2048, is_scaled=True),
    "hvxvqr": rust.Size(4096, is_scaled=True),
}
EXPORTED_CLASSES = {
    "INT_REGS": ("intregs", "The 32-bit general registers."),
    "DOUBLE_REGS": ("doubleregs", "The pairs of general registers."),
    "PRED_REGS": ("predregs", "The 8-bit predicates."),
    "HVX_QR": ("hvxqr", "The HVX predicates."),
    "HVX_VR": ("hvxvr", "The HVX vectors."),
    "HVX_WR": ("hvxwr", "The pairs of HVX vectors."),
}
EXPORTED_SUBREGS = {
    "isub_lo": "The low word of a pair.",
    "isub_hi": "The high word of a pair.",
    "vsub_lo": "The low vector of a pair.",
    "vsub_hi": "The high vector of a pair.",
}
# For each use of the vector units, an opcode of each of LLVM's instruction types that has it.
VECTOR_UNITS = {
    "Any": ("V6_vaddw", "V6_vL32b_ai", "V6_vS32b_ai"),
    "AnyTwo": ("V6_vaddw_dv",),
    "Multiplier": ("V6_vmpyihb", "V6_lvsplatw"),
    "Multipliers": ("V6_vmpyih",),
    "Shifter": ("V6_vaslw",),
    "Network": ("V6_vror", "V6_vL32Ub_ai", "V6_vS32Ub_ai"),
    "ShifterAndNetwork": ("V6_vunpackb",),
}


def extent(opcode: Opcode) -> Extent | None:
    """Reads the `TSFlags`, whose layout is in LLVM's HexagonBaseInfo.h."""

    def field(low: int, width: int) -> int:
        return opcode["target_flags"] >> low & (1 << width) - 1

    may_extend, must_extend, position = field(23, 1), field(24, 1), field(25, 3)
    signed, bits, align_log2 = field(28, 1), field(29, 5), field(34, 2)
    if must_extend:
        return Extent(position, probe.Range(0, -1, 0))
    if not may_extend:
        return None
    limit = 1 << bits >> signed
    return Extent(position, probe.Range(-limit * signed, limit - (1 << align_log2), align_log2))


def numbers(opcode: Opcode) -> dict[int, bool]:
    """For each position that the assembly text shows as a symbol: whether it is a number, not a label."""
    return {int(position): bool(hashes) for hashes, position in probe.MARKER.findall(opcode["text"])}


def can_assemble(opcode: Opcode) -> bool:
    """Whether the text is one instruction. `CONST32` and `CONST64` are directives that fill a pool."""
    text = opcode["text"]
    return bool(text) and not re.search(r"^[.:<]|\n|CONST|DUPLEX|immext|endloop|k1(un)?lock", text)


def fixed_fields(opcode: Opcode) -> list[tuple[str, int]]:
    wide = extent(opcode)
    positions = (at for at, is_number in numbers(opcode).items() if is_number)
    return [(opcode["text"], at) for at in positions if not wide or wide.position != at]


def operand_row(
    opcode: Opcode, position: int, classes: list[RegisterClass], ranges: dict[tuple[str, int], probe.Range]
) -> str:
    operand, wide = opcode["operands"][position], extent(opcode)
    if operand["register_class"] and (register := rust.register_operand(operand, classes)):
        return register
    is_extent = wide is not None and wide.position == position
    if opcode["generic"] or not numbers(opcode).get(position, operand["immediate"] or is_extent):
        return "OperandInfo::Other"
    if wide and is_extent:
        return f"extendable{tuple(wide.range)}"
    if "(gp+#" in opcode["text"]:
        # A symbol here means its own address, but a number means an offset from a register not listed.
        return "imm(0, -1, 0)"
    probed = ranges.get((opcode["text"], position))
    if probed and "vmem" in opcode["text"]:
        # The assembly text counts vectors, but MIR counts bytes.
        return f"vectors({probed.low}, {probed.high})"
    return f"imm{tuple(probed)}" if probed else "imm(i64::MIN, i64::MAX, 0)"


def timing(opcode: Opcode) -> tuple[int, int]:
    """A thread issues a packet every two stages. Most operands are read in stage 2, and some in stage 1."""
    stages = [operand["stage"] if operand["register_class"] else 0 for operand in opcode["operands"]]
    late = max(stages[0] // 2 - 1, 0) if opcode["results"] else 0
    return late, sum(1 << position for position, stage in enumerate(stages) if stage == 1)


def size(outer: list[RegisterClass], this: RegisterClass) -> rust.Size:
    return next((WIDTHS[one["name"]] for one in outer if one["name"] in WIDTHS), rust.Size(this["bits"]))


def print_vector_units(opcodes: list[Opcode], on_v68: list[Opcode]) -> None:
    """The type of an instruction is in the low seven bits of its `TSFlags`."""
    types = {opcode["name"]: opcode["target_flags"] & 0x7F for opcode in opcodes}
    rows = []
    for units, examples in VECTOR_UNITS.items():
        wanted = {types[name] for name in examples}
        indices = [index for index, name in enumerate(sorted(types)) if types[name] in wanted]
        rows.append(f"(super::VectorUnits::{units}, &{indices})")
    rust.print_static("VECTOR_UNITS: &[(super::VectorUnits, &[u16])]", rows)
    units_of = {opcode["name"]: opcode["all_units"] for opcode in on_v68}
    slower = [
        str(index)
        for index, name in enumerate(sorted(types))
        if types[name] == types["V6_vmpyihb"] and units_of[name] == units_of["V6_vmpyih"]
    ]
    rust.print_static("BOTH_MULTIPLIERS_UNTIL_V68: &[u16]", [", ".join(slower)])


def print_table(program: str) -> None:
    description = describe(program, "hexagon", "hexagonv81", ".", "--text")
    opcodes, classes = description["opcodes"], description["classes"]
    real = list(filter(can_assemble, opcodes))
    first = probe.first_versions(opcode["text"] for opcode in real)
    ranges = probe.field_ranges([field for opcode in real for field in fixed_fields(opcode)], first)

    def row(opcode: Opcode) -> rust.Row:
        # The passes take Hexagon's floating point to run in the default environment.
        opcode["flags"] = [flag for flag in opcode["flags"] if flag != "RAISES"]
        operands = [operand_row(opcode, at, classes, ranges) for at in range(len(opcode["operands"]))]
        return rust.Row(opcode, operands, opcode["units"] & 0xF, first.get(opcode["text"], 0), timing(opcode))

    rust.print_header(
        "Hexagon", "class, extendable, has, imm, opcode, part, reg, scaled_class, scaled_part, tied, vectors"
    )
    rust.print_names(classes, SUBREGS, EXPORTED_CLASSES, EXPORTED_SUBREGS)
    rust.print_registers(classes, SUBREGS, size)
    print(f"\npub(super) const OPCODE_COUNT: usize = {len(opcodes)};")
    rust.print_opcodes(map(row, opcodes))
    print_vector_units(opcodes, describe(program, "hexagon", "hexagonv68", ".")["opcodes"])
