"""AMDGPU's table. It has only what occurs before instruction selection."""

import re

import rust
from description import Opcode, describe, is_generic

CLASSES = "^(scc_class|(gfx_)?ccr_sgpr_64|([sva]gpr|[sva]reg|av|vs)_[0-9]+(_align2|_x[a-z0-9]+)*)$"
OPCODES = re.compile(
    "G_.*|SI_(?!SPILL|INDIRECT).*|ADJCALLSTACK.*|ATOMIC_FENCE|WAVE_BARRIER|SIMULATED_TRAP|ENDPGM_TRAP"
    "|S_(MOV_B(32|64)|ENDPGM|BRANCH|CBRANCH_[A-Z]*[01]?|SETPC_B64(_return)?|TRAP|NOP|BARRIER)|V_MOV_B32_e32"
    "|S_(MOV|AND|OR|XOR|ANDN2)_B(32|64)_term"
)


def is_wanted(opcode: Opcode) -> bool:
    return not is_generic(opcode) and (opcode["generic"] or bool(OPCODES.fullmatch(opcode["name"])))


def print_table(program: str) -> None:
    description = describe(program, "amdgcn-amd-amdhsa", "gfx900", CLASSES)
    classes = description["classes"]
    subregs = {
        sub["name"]: rust.Span(sub["low"], sub["bits"])
        for sub in description["subregs"]
        if re.fullmatch(r"lo16|hi16|sub\d+|sub\d?[02468]_sub\d+", sub["name"])
    }

    def row(opcode: Opcode) -> rust.Row:
        operands = [
            rust.register_operand(operand, classes) or "OperandInfo::Other" for operand in opcode["operands"]
        ]
        return rust.Row(opcode, operands, int(not opcode["generic"]), 0)

    rust.print_header("AMDGPU", "class, has, opcode, part, reg", names_registers=False)
    rust.print_registers(classes, subregs, lambda _, this: rust.Size(this["bits"]))
    rust.print_opcodes(map(row, filter(is_wanted, description["opcodes"])))
