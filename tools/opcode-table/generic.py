"""Turns the output of `describe`, on standard input, into the Rust source of the generic opcodes' table."""

import json
import sys

from generate import Opcode, Operand

HEADER = """\
//! LLVM 22's facts about its generic opcodes. `make opcode-table` writes this file: do not edit it.
#![allow(missing_docs)]

use crate::target::rows::opcode;
use crate::target::{Opcode, OpcodeFlags, OpcodeInfo, OperandInfo, Role};
"""
ROLES = {"G_PHI": "Phi", "G_IMPLICIT_DEF": "Undefined"}


def operand_row(operand: Operand) -> str:
    return (
        f"OperandInfo::Typed({operand['type_index']})" if operand["type_index"] >= 0 else "OperandInfo::Other"
    )


def opcode_row(opcode: Opcode) -> str:
    operands = ", ".join(map(operand_row, opcode["operands"]))
    flags = "".join(f".with(OpcodeFlags::{flag})" for flag in sorted(opcode["flags"]) if flag != "PSEUDO")
    row = f'opcode("{opcode["name"]}", {opcode["results"]}, &[{operands}], [&[], &[]], OpcodeFlags::NONE{flags}, 0, 0)'
    role = ROLES.get(opcode["name"])
    return f"OpcodeInfo {{ role: Role::{role}, ..{row} }}" if role else row


def main() -> None:
    every: list[Opcode] = json.load(sys.stdin)["opcodes"]
    opcodes = [opcode for opcode in every if opcode["generic"] and opcode["name"].startswith("G_")]
    opcodes.sort(key=lambda opcode: opcode["name"])
    print(HEADER)
    for index, opcode in enumerate(opcodes):
        print(f"pub const {opcode['name']}: Opcode = Opcode::generic({index});")
    print("\n#[rustfmt::skip]\npub(in crate::target) static OPCODES: &[OpcodeInfo] = &[")
    print(*(f"    {opcode_row(opcode)}," for opcode in opcodes), "];", sep="\n")


if __name__ == "__main__":
    main()
