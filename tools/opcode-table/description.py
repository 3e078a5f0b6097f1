"""What `describe` says of a target."""

import json
import subprocess
from typing import TypedDict


class Operand(TypedDict):
    register_class: str
    tied: int
    stage: int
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
    all_units: list[int]
    text: str


class RegisterClass(TypedDict):
    name: str
    bits: int
    members: list[str]
    parts: dict[str, list[str]]


class Subregister(TypedDict):
    name: str
    low: int
    bits: int


class Description(TypedDict):
    opcodes: list[Opcode]
    classes: list[RegisterClass]
    subregs: list[Subregister]


def describe(program: str, *arguments: str) -> Description:
    description: Description = json.loads(subprocess.check_output([program, *arguments]))
    description["opcodes"].sort(key=lambda opcode: opcode["name"])
    return description


def is_generic(opcode: Opcode) -> bool:
    """Whether it is one of the `G_*` opcodes that all targets share."""
    return opcode["generic"] and opcode["name"].startswith("G_")
