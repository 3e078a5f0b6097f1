"""AArch64's table. Of SVE and SME it has the register classes, and the few opcodes that a rule names."""

import re

import rust
from description import Opcode, describe, is_generic

SCALABLE = re.compile("z|p[pn]r|mpr|matrix")
SCALABLE_OPCODES = re.compile("(F?(ADD|MUL)|AND|ORR|EOR)_ZZZ(_[BHSD])?")
TRACKED = ("sub_32", "bsub", "hsub", "ssub", "dsub")
EXPORTED_CLASSES = {
    "GPR32": ("gpr32", "The 32-bit general registers, with `$wzr`."),
    "GPR64": ("gpr64", "The 64-bit general registers, with `$xzr`."),
}
EXPORTED_SUBREGS = {"sub_32": "The low half of a general register."}
VERSION = 8
OTHER = "OperandInfo::Other"
# The first number that these opcodes take is a value in this range. LLVM's tables have no ranges. Any other
# number, such as a shift or a condition, says what the instruction does, and its definition checks it.
VALUES = {
    "(ADD|SUB)S?[WX]ri|(LDR|STR).*ui": (0, 4095),
    "(LDUR|STUR).*i|(LDR|STR).*(pre|post)": (-256, 255),
    "MOV[KNZ][WX]i": (0, 65535),
    "MOVi32imm": (-(1 << 31), (1 << 32) - 1),
    "MOVi64imm": ("i64::MIN", "i64::MAX"),
    "CCM[NP][WX]i": (0, 31),
}


def is_wanted(opcode: Opcode) -> bool:
    is_scalable = any(SCALABLE.match(operand["register_class"]) for operand in opcode["operands"])
    return not is_generic(opcode) and (not is_scalable or bool(SCALABLE_OPCODES.fullmatch(opcode["name"])))


def print_table(program: str) -> None:
    description = describe(program, "aarch64", "generic", ".")
    classes = description["classes"]
    # Where the other parts lie depends on the class. LLVM gives a scalable part no size that can be believed.
    subregs = {
        sub["name"]: rust.Span(0, min(sub["bits"], 128), sub["name"] in TRACKED)
        for sub in description["subregs"]
    }

    def row(opcode: Opcode) -> rust.Row:
        operands = [rust.register_operand(operand, classes) or OTHER for operand in opcode["operands"]]
        for pattern, (low, high) in VALUES.items():
            if re.fullmatch(pattern, opcode["name"]):
                operands[operands.index(OTHER)] = f"imm({low}, {high}, 0)"
        since = 0 if "PSEUDO" in opcode["flags"] else VERSION
        return rust.Row(opcode, operands, int(not opcode["generic"]), since)

    rust.print_header("AArch64", "class, has, imm, opcode, part, reg, tied, untracked")
    rust.print_names(classes, subregs, EXPORTED_CLASSES, EXPORTED_SUBREGS)
    # A scalable register may be longer than its least size, but nothing defined tells its upper words apart.
    rust.print_registers(
        classes,
        subregs,
        lambda _, this: rust.Size(128 if re.match("z|p[pn]r|mpr", this["name"]) else this["bits"]),
    )
    rust.print_opcodes(map(row, filter(is_wanted, description["opcodes"])))
