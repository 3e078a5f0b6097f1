"""Turns the output of `describe`, on standard input, into the Rust source of Hexagon's tables."""

import json
import re
import sys
from typing import NamedTuple, TypedDict

import probe


class Operand(TypedDict):
    register_class: int
    tied: int
    type_index: int
    immediate: bool


class Opcode(TypedDict):
    name: str
    generic: bool
    results: int
    operands: list[Operand]
    implicit_defs: list[str]
    implicit_uses: list[str]
    flags: list[str]
    target_flags: int
    units: int
    text: str


class RegisterClass(TypedDict):
    name: str
    bits: int
    members: list[str]
    parts: dict[str, list[str]]


class Extent(NamedTuple):
    """The operand that an extender can widen, and what it holds without one."""

    position: int
    range: probe.Range


HEADER = """\
//! LLVM 22's facts about Hexagon. `make opcode-table` writes this file: do not edit it.

use crate::target::rows::{class, extendable, imm, opcode, reg, tied};
use crate::target::{ClassInfo, OpcodeFlags, OpcodeInfo, OperandInfo, RegClass, Role, SubReg, SubRegInfo};
"""
ROLES = {
    "PHI": "Phi",
    "COPY": "Copy",
    "REG_SEQUENCE": "RegSequence",
    "INSERT_SUBREG": "InsertSubreg",
    "EXTRACT_SUBREG": "ExtractSubreg",
    "IMPLICIT_DEF": "Undefined",
    **dict.fromkeys(["DBG_VALUE", "DBG_VALUE_LIST", "DBG_INSTR_REF", "DBG_PHI", "DBG_LABEL"], "Debug"),
    **dict.fromkeys(["INLINEASM", "INLINEASM_BR"], "InlineAsm"),
    **dict.fromkeys(["EH_LABEL", "GC_LABEL", "ANNOTATION_LABEL"], "Label"),
}
# Tracked bits: (lowest, width) of a subregister index, and (width, vector divisor) of a class that is not
# as wide as LLVM says. The `fake` indices only tell reversed vector pairs apart, and name no bits.
SUBREGS = {
    "isub_lo": (0, 32),
    "isub_hi": (32, 32),
    "vsub_lo": (0, 16),
    "vsub_hi": (16, 16),
    "wsub_lo": (0, 32),
    "wsub_hi": (32, 32),
    "wsub_hi_then_vsub_lo": (32, 16),
    "wsub_hi_then_vsub_hi": (48, 16),
    "subreg_overflow": (0, 1),
}
WIDTHS = {"predregs": (8, 0), "hvxqr": (16, 128), "hvxvr": (16, 16), "hvxwr": (32, 16), "hvxvqr": (64, 16)}
EXPORTED_CLASSES = {
    "INT_REGS": ("intregs", "The 32-bit general registers."),
    "DOUBLE_REGS": ("doubleregs", "The pairs of general registers."),
    "PRED_REGS": ("predregs", "The 8-bit predicates."),
    "HVX_VR": ("hvxvr", "The HVX vectors."),
    "HVX_WR": ("hvxwr", "The pairs of HVX vectors."),
}
EXPORTED_SUBREGS = {
    "isub_lo": "The low word of a pair.",
    "isub_hi": "The high word of a pair.",
    "vsub_lo": "The low vector of a pair.",
    "vsub_hi": "The high vector of a pair.",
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


def operand_row(opcode: Opcode, position: int, ranges: dict[tuple[str, int], probe.Range]) -> str:
    operand, wide = opcode["operands"][position], extent(opcode)
    if operand["register_class"] >= 0:
        tie = operand["tied"]
        return (
            f"tied({operand['register_class']}, {tie})" if tie >= 0 else f"reg({operand['register_class']})"
        )
    is_extent = wide is not None and wide.position == position
    if opcode["generic"] or not numbers(opcode).get(position, operand["immediate"] or is_extent):
        return "OperandInfo::Other"
    if wide and is_extent:
        return f"extendable{tuple(wide.range)}"
    if "(gp+#" in opcode["text"]:
        # A symbol here means its own address, but a number means an offset from a register not listed.
        return "imm(0, -1, 0)"
    probed = ranges.get((opcode["text"], position))
    return f"imm{tuple(probed)}" if probed else "imm(i64::MIN, i64::MAX, 0)"


def flags(opcode: Opcode) -> list[str]:
    """LLVM knows its markers, labels and inline assembly by name, and gives them no flag that keeps them."""
    role = ROLES.get(opcode["name"])
    is_marker = opcode["generic"] and not opcode["name"].startswith("G_") and role in (None, "Label")
    extra = ["LOAD", "STORE", "SIDE_EFFECTS"] if role == "InlineAsm" else ["SIDE_EFFECTS"] * is_marker
    return sorted({*opcode["flags"], *extra})


def print_static(declaration: str, rows: list[str]) -> None:
    print(f"\n#[rustfmt::skip]\npub(super) static {declaration} = &[")
    print(*(f"    {row}," for row in rows), "];", sep="\n")


def print_opcodes(opcodes: list[Opcode]) -> None:
    """Rows share their lists of operands and sets of flags by name, which keeps the file quick to compile."""
    real = list(filter(can_assemble, opcodes))
    first = probe.first_versions(opcode["text"] for opcode in real)
    ranges = probe.field_ranges([field for opcode in real for field in fixed_fields(opcode)], first)
    shared: dict[str, dict[str, str]] = {"&[OperandInfo]": {}, "OpcodeFlags": {}, "&[&str]": {}}

    def share(prefix: str, kind: str, value: str) -> str:
        return shared[kind].setdefault(value, f"{prefix}{len(shared[kind])}")

    rows = []
    for opcode in sorted(opcodes, key=lambda opcode: opcode["name"]):
        operands = ", ".join(operand_row(opcode, at, ranges) for at in range(len(opcode["operands"])))
        properties = "".join(f".with(OpcodeFlags::{flag})" for flag in flags(opcode))
        implicit = (opcode["implicit_defs"], opcode["implicit_uses"])
        columns = [
            json.dumps(opcode["name"]),
            str(opcode["results"]),
            share("OPERANDS", "&[OperandInfo]", f"&[{operands}]"),
            f"[{', '.join(share('REGS', '&[&str]', f'&{json.dumps(names)}') for names in implicit)}]",
            share("FLAGS", "OpcodeFlags", f"OpcodeFlags::NONE{properties}"),
            f"0b{opcode['units'] & 0xF:04b}",
            str(first.get(opcode["text"], 0)),
        ]
        row, role = f"opcode({', '.join(columns)})", ROLES.get(opcode["name"])
        rows.append(f"OpcodeInfo {{ role: Role::{role}, ..{row} }}" if role else row)
    print(f"\npub(super) const OPCODE_COUNT: usize = {len(rows)};")
    print_static("OPCODES: &[OpcodeInfo]", rows)
    for kind, names in shared.items():
        print()
        for value, name in names.items():
            print(f"#[rustfmt::skip] const {name}: {kind} = {value};")


def class_row(this: RegisterClass, classes: list[RegisterClass]) -> str:
    def containing(members: list[str]) -> list[int]:
        return [index for index, other in enumerate(classes) if set(members) <= set(other["members"])]

    def smallest(members: list[str]) -> int:
        return min(containing(members), key=lambda index: len(classes[index]["members"]))

    outer = containing(this["members"])
    special = (WIDTHS[classes[index]["name"]] for index in outer if classes[index]["name"] in WIDTHS)
    width, divisor = next(special, (this["bits"], 0))
    parts = ", ".join(
        f"(SubReg::new({index}), RegClass::new({smallest(this['parts'][name])}))"
        for index, name in enumerate(SUBREGS)
        if name in this["parts"]
    )
    return (
        f'class("{this["name"]}", {width}, {divisor}, &[{sum(1 << index for index in outer):#x}], &[{parts}])'
    )


def print_registers(classes: list[RegisterClass]) -> None:
    names = [this["name"] for this in classes]
    print()
    for constant, (name, doc) in EXPORTED_CLASSES.items():
        print(f"/// {doc}\npub const {constant}: RegClass = RegClass::new({names.index(name)});")
    for name, doc in EXPORTED_SUBREGS.items():
        print(f"/// {doc}\npub const {name.upper()}: SubReg = SubReg::new({list(SUBREGS).index(name)});")
    print_static("CLASSES: &[ClassInfo]", [class_row(this, classes) for this in classes])
    rows = [f'SubRegInfo {{ name: "{name}", low: {at[0]}, width: {at[1]} }}' for name, at in SUBREGS.items()]
    print_static("SUBREGS: &[SubRegInfo]", rows)


def main() -> None:
    description = json.load(sys.stdin)
    print(HEADER, end="")
    print_registers(description["classes"])
    print_opcodes(description["opcodes"])


if __name__ == "__main__":
    main()
