"""Learns from the assembler what LLVM's tables do not say: the first CPU that has an opcode, and the
numbers that each operand's field holds."""

import re
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

VERSIONS = (5, 55, 60, 62, 65, 66, 67, 68, 69, 71, 73, 75, 79, 81)
MARKER = re.compile(r"(#*)IMM(\d+)")
# Every field holds the multiples of a power of two between two of these.
CANDIDATES = sorted(
    {sign * ((1 << high) - step) for high in range(21) for step in (0, 1, 2, 4, 8) for sign in (1, -1)},
    key=lambda number: (number < 0, abs(number)),
)


class Range(NamedTuple):
    """The multiples of `1 << align_log2` from `low` to `high`."""

    low: int
    high: int
    align_log2: int


def assemble(version: int, lines: Iterable[str]) -> dict[str, str]:
    """Returns the encoding of each line that the assembler accepts."""
    unique = list(dict.fromkeys(lines))
    features = [f"+hvxv{version}"] * (version >= 60) + ["+audio"] * (version >= 67)
    features += ["+hvx-ieee-fp", "+hvx-qfloat"] * (version >= 68)
    command = ["llvm-mc-22", "-triple=hexagon", f"-mcpu=hexagonv{version}", "-show-encoding"]
    command += ["-disable-symbolication", f"-mattr={','.join(features)}"]
    source = "".join(f"line{index}:\n{line}\n" for index, line in enumerate(unique))
    run = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if run.returncode < 0:
        # It aborts on a pseudo-instruction that it can read but not expand. Halving isolates that line.
        half = len(unique) // 2
        return assemble(version, unique[:half]) | assemble(version, unique[half:]) if half else {}
    pieces = re.split(r"^line(\d+):$", run.stdout, flags=re.MULTILINE)
    found = zip(pieces[1::2], (re.search(r"encoding: \[(.*)\]", piece) for piece in pieces[2::2]))
    return {unique[int(index)]: match[1] for index, match in found if match}


def fill(text: str, position: int = -1, number: int = 0) -> str:
    """Puts `number` at `position` of a sample text, and zero for its other numbers."""

    def operand(match: re.Match[str]) -> str:
        return f"#{number if int(match[2]) == position else 0}" if match[1] else "elsewhere"

    return MARKER.sub(operand, text)


def first_versions(texts: Iterable[str]) -> dict[str, int]:
    """Returns the first version that assembles each text. Those that none does are left out."""
    first: dict[str, int] = {}
    waiting = list(texts)
    for version in VERSIONS:
        encodings = assemble(version, map(fill, waiting))
        first |= {text: version for text in waiting if fill(text) in encodings}
        waiting = [text for text in waiting if text not in first]
    return first


def field_range(text: str, position: int, encodings: dict[str, str]) -> Range:
    """The assembler lets a negative number stand for the unsigned one with the same bits, and may reach for
    an extender. So a number counts only if its encoding is new, and as long as that of zero; and a
    field is signed only if the negative number next to zero counts."""
    words = encodings[fill(text)].count(",")
    held: dict[str, int] = {}
    for number in CANDIDATES:
        encoding = encodings.get(fill(text, position, number))
        if encoding and encoding.count(",") == words:
            held.setdefault(encoding, number)
    step = min((number for number in held.values() if number > 0), default=1)
    low = min(held.values()) if -step in held.values() else 0
    return Range(low, max(held.values()), step.bit_length() - 1)


def field_ranges(fields: list[tuple[str, int]], first: dict[str, int]) -> dict[tuple[str, int], Range]:
    """Returns the range of each (text, position), probed on the first version that has the text."""
    ranges: dict[tuple[str, int], Range] = {}
    for version in VERSIONS:
        batch = [field for field in fields if first.get(field[0]) == version]
        encodings = assemble(version, (fill(*field, number) for field in batch for number in CANDIDATES))
        ranges |= {field: field_range(*field, encodings) for field in batch}
    return ranges
