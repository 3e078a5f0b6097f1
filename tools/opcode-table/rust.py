"""Prints the parts of a target's table as Rust."""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from description import Opcode, Operand, RegisterClass

ROLES = {
    "PHI": "Phi",
    "COPY": "Copy",
    "REG_SEQUENCE": "RegSequence",
    "INSERT_SUBREG": "InsertSubreg",
    "EXTRACT_SUBREG": "ExtractSubreg",
    "SUBREG_TO_REG": "SubregToReg",
    "IMPLICIT_DEF": "Undefined",
    **dict.fromkeys(["DBG_VALUE", "DBG_VALUE_LIST", "DBG_INSTR_REF", "DBG_PHI", "DBG_LABEL"], "Debug"),
    **dict.fromkeys(["INLINEASM", "INLINEASM_BR"], "InlineAsm"),
    **dict.fromkeys(["EH_LABEL", "GC_LABEL", "ANNOTATION_LABEL"], "Label"),
}


class Span(NamedTuple):
    """The bits of a subregister index. One that is not tracked has only a width."""

    low: int
    width: int
    is_tracked: bool = True
    is_scaled: bool = False


class Size(NamedTuple):
    """The width of a class. One that is scaled has that width where a vector has 1,024 bits."""

    bits: int
    is_scaled: bool = False


class Row(NamedTuple):
    """An opcode, with the columns that each target works out in its own way."""

    opcode: Opcode
    operands: list[str]
    slots: int
    since: int
    # The fields `stall` and `early_reads`.
    timing: tuple[int, int] = (0, 0)


def print_header(target: str, rows: str, names_registers: bool = True) -> None:
    types = "ClassInfo, OpcodeFlags, OpcodeInfo, OperandInfo, Role, SubRegInfo"
    print(f"//! LLVM 22's facts about {target}. `make opcode-table` writes this file: do not edit it.\n")
    print(f"use crate::target::rows::{{{rows}}};")
    print(f"use crate::target::{{{types}{', RegClass, SubReg' * names_registers}}};")


def register_operand(operand: Operand, classes: list[RegisterClass]) -> str | None:
    """The row of an operand that is a register of one of `classes`, or a generic one."""
    if operand["type_index"] >= 0:
        return f"OperandInfo::Typed({operand['type_index']})"
    index = next((at for at, this in enumerate(classes) if this["name"] == operand["register_class"]), None)
    if index is None:
        return None
    return f"tied({index}, {operand['tied']})" if operand["tied"] >= 0 else f"reg({index})"


def flags(opcode: Opcode) -> list[str]:
    """LLVM knows its markers, labels and inline assembly by name, and gives them no flag that keeps them."""
    role = ROLES.get(opcode["name"])
    is_marker = opcode["generic"] and not opcode["name"].startswith("G_") and role in (None, "Label")
    extra = ["LOAD", "STORE", "SIDE_EFFECTS"] if role == "InlineAsm" else ["SIDE_EFFECTS"] * is_marker
    return sorted({*opcode["flags"], *extra})


def print_static(declaration: str, rows: list[str]) -> None:
    print(f"\n#[rustfmt::skip]\npub(super) static {declaration} = &[")
    print(*(f"    {row}," for row in rows), "];", sep="\n")


def print_opcodes(opcodes: Iterable[Row]) -> None:
    """Rows share their lists of operands and sets of flags by name, which keeps the file quick to compile."""
    shared: dict[str, dict[str, str]] = {"&[OperandInfo]": {}, "OpcodeFlags": {}, "&[&str]": {}}

    def share(prefix: str, kind: str, value: str) -> str:
        return shared[kind].setdefault(value, f"{prefix}{len(shared[kind])}")

    rows = []
    for opcode, operands, slots, since, timing in opcodes:
        properties = "".join(f".union(OpcodeFlags::{flag})" for flag in flags(opcode))
        implicit = (opcode["implicit_defs"], opcode["implicit_uses"])
        columns = [
            json.dumps(opcode["name"]),
            str(opcode["results"]),
            share("OPERANDS", "&[OperandInfo]", f"&[{', '.join(operands)}]"),
            f"[{', '.join(share('REGS', '&[&str]', f'&{json.dumps(names)}') for names in implicit)}]",
            share("FLAGS", "OpcodeFlags", f"OpcodeFlags::empty(){properties}"),
            f"0b{slots:04b}",
            str(since),
        ]
        row, role = f"opcode({', '.join(columns)})", ROLES.get(opcode["name"])
        row += f".timed({timing[0]}, {timing[1]:#b})" if any(timing) else ""
        rows.append(f"OpcodeInfo {{ role: Role::{role}, ..{row} }}" if role else row)
    print_static("OPCODES: &[OpcodeInfo]", rows)
    for kind, names in shared.items():
        print()
        for value, name in names.items():
            print(f"#[rustfmt::skip] const {name}: {kind} = {value};")


def print_names(
    classes: list[RegisterClass],
    subregs: dict[str, Span],
    class_names: dict[str, tuple[str, str]],
    subreg_names: dict[str, str],
) -> None:
    """Exports constants for some classes and subregister indices, each with its documentation."""
    names = [this["name"] for this in classes]
    print()
    for constant, (name, doc) in class_names.items():
        print(f"/// {doc}\npub const {constant}: RegClass = RegClass::new({names.index(name)});")
    for name, doc in subreg_names.items():
        print(f"/// {doc}\npub const {name.upper()}: SubReg = SubReg::new({list(subregs).index(name)});")


def print_registers(
    classes: list[RegisterClass],
    subregs: dict[str, Span],
    size: Callable[[list[RegisterClass], RegisterClass], Size],
) -> None:
    """`size` is given the classes that contain a class, and that class."""
    sets = [frozenset(this["members"]) for this in classes]

    def containing(members: list[str]) -> list[int]:
        wanted = frozenset(members)
        return [index for index, other in enumerate(sets) if wanted <= other]

    def class_row(this: RegisterClass) -> str:
        outer = containing(this["members"])
        bits, is_scaled = size([classes[index] for index in outer], this)
        mask = sum(1 << index for index in outer)
        words = ", ".join(f"{mask >> low & (1 << 64) - 1:#x}" for low in range(0, mask.bit_length(), 64))
        parts = ", ".join(
            f"has({index}, {min(holders, key=lambda at: len(sets[at]))})"
            for index, name in enumerate(subregs)
            if name in this["parts"] and (holders := containing(this["parts"][name]))
        )
        return f'{"scaled_" * is_scaled}class("{this["name"]}", {bits}, &[{words}], &[{parts}])'

    print_static("CLASSES: &[ClassInfo]", [class_row(this) for this in classes])
    rows = [
        f'{"scaled_" * is_scaled}part("{name}", {low}, {width})'
        if is_tracked
        else f'untracked("{name}", {width})'
        for name, (low, width, is_tracked, is_scaled) in subregs.items()
    ]
    print_static("SUBREGS: &[SubRegInfo]", rows)
