"""Counts in assembly text: instructions, AMDGPU's issue cycles, and AArch64's instructions as they run."""

import itertools
import re

# A wait or a hint about delays computes nothing.
INSTRUCTION = re.compile(r"^\t(?!s_wait|s_delay_alu|s_clause)([a-z][\w.]*)", re.MULTILINE)
LEAVES = re.compile(r"\t(b|bl|br|blr|ret|b\.\w+|[ct]bn?z)\b")
# The first row that matches a vector instruction gives its cycles, relative to those of an addition.
ISSUE_CYCLES = [
    (re.compile(r"_f64"), 8),
    (re.compile(r"_(rcp|rsq|sqrt|exp|log|sin|cos)_|_mul_(lo|hi)_[ui]32(?!_)|_mad_(co_)?[ui]64_"), 4),
    (re.compile(r"_[bui]64"), 2),
]
# The greatest immediate of an addition.
LONGEST_RUN = 4095
# workloads/executed.c has the counter. No flag changes, and nothing lives below the stack pointer.
COUNT = """\tstp x16, x17, [sp, -16]!
\tadrp x16, executed
\tldr x17, [x16, :lo12:executed]
\tadd x17, x17, {}
\tstr x17, [x16, :lo12:executed]
\tldp x16, x17, [sp], 16"""


def instructions(text: str) -> int:
    return len(INSTRUCTION.findall(text))


def issue_cycles(text: str) -> int:
    def cycles(mnemonic: str) -> int:
        slow = (count for pattern, count in ISSUE_CYCLES if pattern.search(mnemonic))
        return next(slow, 1) if mnemonic.startswith("v_") else 1

    return sum(map(cycles, INSTRUCTION.findall(text)))


def counting(text: str) -> str:
    """AArch64 code in which each straight run of instructions first adds its length to a counter."""
    lines, lengths, start = text.splitlines(), dict[int, int](), None
    for at, line in enumerate(lines):
        if INSTRUCTION.match(line):
            start = at if start is None else start
            lengths[start] = lengths.get(start, 0) + 1
            if LEAVES.match(line) or lengths[start] == LONGEST_RUN:
                start = None
        elif re.match(r"\S+:", line):
            start = None
    parts = ([COUNT.format(lengths[at]), line] if at in lengths else [line] for at, line in enumerate(lines))
    return "\n".join(itertools.chain.from_iterable(parts)) + "\n"
