"""The code that users get: bitopt beside stock LLVM, each at its default settings."""

import builds
import programs
from code_size import comparison
from commands import Setup
from results import Rows, table

VERDICTS = ("kept", "refuted", "undecided")


def collect(setup: Setup) -> Rows:
    return {
        program.name: {who: builds.judged(setup, program, who) for who in ("stock", "default")}
        for program in programs.find(setup)
    }


def loops(rows: Rows) -> str:
    """What each of bitopt's checks made of the loops that LLVM changed, in all the programs."""
    ours = [row["default"] for row in rows.values()]
    lines = []
    for check in sorted({metric.split("/")[0] for figures in ours for metric in figures if "/" in metric}):
        counts = [sum(figures.get(f"{check}/{verdict}", 0) for figures in ours) for verdict in VERDICTS]
        lines.append([f"`{check}`", *(f"{count:,}" for count in counts), f"{counts[0] / sum(counts):.1%}"])
    return "\n" + table(["Check", "Loops kept", "Refuted", "Undecided", "Share kept"], lines) if lines else ""


def report(rows: Rows) -> str:
    return comparison(rows, "stock", {"default": "bitopt"}) + loops(rows)
