"""What a part of the benchmark measured: how it is kept between runs, summed and laid out."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

# Figures by row (a program or a shape), then by what ran, then by metric.
Rows = dict[str, dict[str, dict[str, float]]]

RIVALS = {"llvm": "LLVM", "bitopt": "bitopt"}


@dataclass(frozen=True)
class Result:
    # One sentence that names the input, the versions and the machine.
    conditions: str
    rows: Rows

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Result":
        return Result(**json.loads(path.read_text()))


def total(rows: Rows, who: str, metric: str) -> float:
    return sum(row[who][metric] for row in rows.values())


def saving(rows: Rows, who: str, metric: str, base: str = "off") -> float | None:
    """The share saved against `base`, as a geometric mean over the rows in which both have the metric."""
    pairs = [(row[who].get(metric), row[base].get(metric)) for row in rows.values()]
    ratios = [new / old for new, old in pairs if new and old]
    return 1 - statistics.geometric_mean(ratios) if ratios else None


def table(header: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    """Markdown, padded so that it also reads well in a terminal. All columns but the first are figures."""
    widths = [max(4, *map(len, column)) for column in zip(header, *lines, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    text = ""
    for first, *rest in [header, rule, *lines]:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        text += f"| {' | '.join(cells)} |\n"
    return text
