"""Prints, as Rust, how the opcodes of another release of LLVM differ from those in the tables.

usage: release.py DESCRIBE OTHER-DESCRIBE NUMBER
"""

import json
import sys
import textwrap
from collections.abc import Callable

import aarch64
import amdgpu
import rust
from description import Opcode, RegisterClass, describe, is_generic

# For each table: the arguments of `describe`, and which opcodes it has. Every release must know the processor.
TABLES: dict[str, tuple[tuple[str, str, str], Callable[[Opcode], bool]]] = {
    "hexagon": (("hexagon", "hexagonv68", "."), lambda opcode: not is_generic(opcode)),
    "aarch64": (("aarch64", "generic", "."), aarch64.is_wanted),
    "amdgcn": (("amdgcn-amd-amdhsa", "gfx900", amdgpu.CLASSES), amdgpu.is_wanted),
    "generic": (("hexagon", "generic", "^$"), is_generic),
}


def shape(opcode: Opcode, classes: list[RegisterClass]) -> str:
    """Its results, operands and implicit registers. A class that the tables lack is left open."""
    operands = (rust.register_operand(operand, classes) or "Other" for operand in opcode["operands"])
    implicit = (f"&{json.dumps(names)}" for names in (opcode["implicit_defs"], opcode["implicit_uses"]))
    listed = ", ".join(operands).replace("OperandInfo::", "")
    return f"{opcode['results']}, &[{listed}], [{', '.join(implicit)}]"


def differences(table: str, program: str, other_program: str) -> str:
    arguments, is_wanted = TABLES[table]
    description = describe(program, *arguments)
    classes = description["classes"]
    others = {opcode["name"]: opcode for opcode in describe(other_program, *arguments)["opcodes"]}
    absent, changed = [], []
    for opcode in filter(is_wanted, description["opcodes"]):
        name = opcode["name"]
        if name not in others:
            absent.append(name)
            continue
        # A flag that only the tables have is kept, since it is true of the processor too.
        added = sorted(set(others[name]["flags"]) - set(opcode["flags"]))
        if added or shape(others[name], classes) != shape(opcode, classes):
            flags = "".join(f".union(Flags::{flag})" for flag in added)
            changed.append(f'opcode("{name}", {shape(others[name], classes)}, Flags::empty(){flags}, 0, 0),')
    names = textwrap.wrap(" ".join(f'"{name}",' for name in absent), 100)
    lists = (
        "".join(f"\n        {line}" for line in lines) + "\n    " * bool(lines) for lines in (names, changed)
    )
    return '    Differences {{ table: "{}", absent: &[{}], changed: &[{}] }},'.format(table, *lists)


def main() -> None:
    program, other_program, number = sys.argv[1:]
    rows = "\n".join(differences(table, program, other_program) for table in TABLES)
    print(f"//! How LLVM {number}'s opcodes differ. `make release-table` writes this file: do not edit it.\n")
    print("use super::Differences;\nuse crate::target::OpcodeFlags as Flags;")
    for module, names in ("OperandInfo", ["Other", "Typed"]), ("rows", ["opcode", "reg", "tied"]):
        print(f"use crate::target::{module}::{{{', '.join(name for name in names if name in rows)}}};")
    print(f"\n#[rustfmt::skip]\npub(super) static DIFFERENCES: &[Differences] = &[\n{rows}\n];")


if __name__ == "__main__":
    main()
