"""The table of the generic opcodes."""

import rust
from description import Opcode, describe, is_generic

HEADER = """\
//! LLVM 22's facts about its generic opcodes. `make opcode-table` writes this file: do not edit it.
#![allow(missing_docs)]

use crate::target::rows::opcode;
use crate::target::{Opcode, OpcodeFlags, OpcodeInfo, OperandInfo, Role};
"""
ROLES = {"G_PHI": "Phi", "G_IMPLICIT_DEF": "Undefined"}


def opcode_row(opcode: Opcode) -> str:
    operands = ", ".join(
        rust.register_operand(operand, []) or "OperandInfo::Other" for operand in opcode["operands"]
    )
    flags = "".join(f".union(OpcodeFlags::{flag})" for flag in sorted(opcode["flags"]) if flag != "PSEUDO")
    row = f'opcode("{opcode["name"]}", {opcode["results"]}, &[{operands}], [&[], &[]], OpcodeFlags::empty(){flags}, 0, 0)'
    role = ROLES.get(opcode["name"])
    return f"OpcodeInfo {{ role: Role::{role}, ..{row} }}" if role else row


def print_table(program: str) -> None:
    opcodes = list(filter(is_generic, describe(program, "hexagon", "generic", "^$")["opcodes"]))
    print(HEADER)
    for index, opcode in enumerate(opcodes):
        print(f"pub const {opcode['name']}: Opcode = Opcode::generic({index});")
    print("\n#[rustfmt::skip]\npub(in crate::target) static OPCODES: &[OpcodeInfo] = &[")
    print(*(f"    {opcode_row(opcode)}," for opcode in opcodes), "];", sep="\n")
