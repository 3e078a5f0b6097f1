"""What the bit passes alone do to the bytes and packets of the code, and to the packets that it executes."""

import builds
import programs
from commands import Setup
from results import RIVALS, Rows, saving, table

METRICS = {"bytes": "Bytes", "packets": "Packets", "executed": "Executed packets"}


def collect(setup: Setup) -> Rows:
    return {
        program.name: {who: builds.judged(setup, program, who) for who in ("off", *RIVALS)}
        for program in programs.find(setup)
    }


def change(rows: Rows, who: str, metric: str, base: str) -> str:
    saved = saving(rows, who, metric, base)
    return "" if saved is None else f"{0.0 - saved:+.2%}"


def cell(row: dict[str, dict[str, float]], who: str, metric: str, base: str) -> str:
    """The figure of the base, or the change from it."""
    if metric not in row[who]:
        return "**wrong**" if "wrong" in row[who] else ""
    if who == base or metric not in row[base]:
        return f"{row[who][metric]:,}"
    return change({"": row}, who, metric, base)


def comparison(rows: Rows, base: str, others: dict[str, str]) -> str:
    """For each metric, a column for the build `base`, and one for each of `others`, under its label."""
    header, mean = ["Program"], ["**Geometric mean**"]
    lines = {name: [name] for name in rows}
    for metric, title in METRICS.items():
        if any(metric in figures for row in rows.values() for figures in row.values()):
            header += [title, *others.values()]
            changes = (change(rows, who, metric, base) for who in others)
            mean += ["", *(text and f"**{text}**" for text in changes)]
            for name, row in rows.items():
                lines[name] += [cell(row, who, metric, base) for who in (base, *others)]
    return table(header, [*lines.values(), mean])


def report(rows: Rows) -> str:
    return comparison(rows, "off", RIVALS)
