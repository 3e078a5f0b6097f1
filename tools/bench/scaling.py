"""How the filter's time and memory grow when a function becomes ten times as large."""

import re
import signal
import statistics
import tempfile
from dataclasses import asdict, astuple
from pathlib import Path

import cache
from commands import (
    LLC,
    LLVM_FILTER,
    Command,
    Failure,
    Setup,
    Usage,
    least,
    measure,
    progress,
)
from results import Rows, table
from shapes import SHAPES, Shape

GROWTH = 10
GENERIC_TARGET = "-mtriple=aarch64"
LLVM_LIMIT_SECONDS = 10
DEFINITION = re.compile(r"^ +(%\d+):\S+ = (\w+)", re.MULTILINE)


def rewritten_share(before: str, after: str) -> float:
    """The share of definitions that are gone or have another opcode, in the tenth of the function with fewest."""
    kept = set(DEFINITION.findall(after))
    gone = [definition not in kept for definition in DEFINITION.findall(before)]
    tenth = len(gone) // 10
    return min(sum(gone[part * tenth : (part + 1) * tenth]) for part in range(10)) / tenth


def llvm_seconds(setup: Setup, shape: Shape, source: Path, output: Path) -> float | None:
    """None if it runs out of time. It only shows the order of magnitude, so it is measured once and kept."""
    generic = [LLC, "-O2", "-global-isel", "-run-pass=aarch64-prelegalizer-combiner", GENERIC_TARGET]
    command = generic if shape.is_generic else LLVM_FILTER

    def compute() -> float | None:
        try:
            return measure(["prlimit", f"--cpu={LLVM_LIMIT_SECONDS}", *command, source, "-o", output]).cpu
        except Failure as failure:
            if failure.status == 128 + signal.SIGKILL:
                return None
            raise

    recipe = (cache.identity(command), cache.digest(source), LLVM_LIMIT_SECONDS)
    seconds: float | None = cache.value(setup, recipe, compute)
    return seconds


def mean_usage(command: Command, runs: int) -> Usage:
    """Both sizes are timed over the same work, or the short one would more often fall in a quiet moment."""
    columns = zip(*(astuple(measure(command)) for _ in range(runs)), strict=True)
    return Usage(*map(statistics.fmean, columns))


def collect(setup: Setup) -> Rows:
    rows: Rows = {}
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.mir"), Path(folder, "out.mir")
        for name, shape in SHAPES.items():
            row = rows[shape.unit] = {}
            for label, size in {"small": shape.size, "large": shape.size * GROWTH}.items():
                progress(f"scaling: {name} {size}")
                source.write_text(shape.generate(size))
                target = [GENERIC_TARGET] if shape.is_generic else []
                command = [*setup.filters()["bitopt"], *target, source, "-o", output]
                runs = GROWTH * shape.size // size
                usage = least([mean_usage(command, runs) for _ in range(setup.repeat)])
                share = rewritten_share(source.read_text(), output.read_text())
                if not share:
                    raise Failure(f"a tenth of shape '{name}' has no rewrite at size {size}")
                row[label] = {"size": size, "rewritten": share, **asdict(usage)}
                if label == "small" and (seconds := llvm_seconds(setup, shape, source, output)) is not None:
                    row["llvm"] = {"cpu": seconds}
    return rows


def report(rows: Rows) -> str:
    lines = []
    for unit, row in rows.items():
        small, large = row["small"], row["large"]
        lines.append(
            [
                unit,
                f"{small['size']:,} → {large['size']:,}",
                f"{small['cpu']:.3f} → {large['cpu']:.2f}",
                f"{large['cpu'] / small['cpu']:.1f}×",
                f"{small['peak_mib']:.0f} → {large['peak_mib']:.0f}",
                f"{large['peak_mib'] / small['peak_mib']:.1f}×",
                f"{min(small['rewritten'], large['rewritten']):.0%}",
                f"{row['llvm']['cpu']:.2f}" if "llvm" in row else f"over {LLVM_LIMIT_SECONDS}",
            ]
        )
    return table(
        ["Shape", "Size", "CPU s", "Growth", "Peak MiB", "Growth", "Rewritten", "LLVM, smaller size, s"],
        lines,
    )
