"""The time and memory of each filter, as a whole process on one thread, on the MIR that reaches LLVM's pass."""

import tempfile
from pathlib import Path

import cache
import programs
from commands import LLC, LLC_FLAGS, Command, Setup, measure, progress, run, wall_seconds
from results import RIVALS, Rows, table, total

TO_MIR = [LLC, *LLC_FLAGS, "-hexagon-loop-resched=false", "-stop-before=hexagon-bit-simplify"]


def to_mir(setup: Setup, bitcode: Path) -> Path:
    recipe = (cache.identity(TO_MIR), cache.digest(bitcode))
    return cache.file(setup, recipe, lambda to: run([*TO_MIR, bitcode, "-o", to]))


def peak_mib(setup: Setup, command: Command, source: Path, output: Path) -> float:
    recipe = ("peak memory", cache.identity(command), source.name)
    return float(cache.value(setup, recipe, lambda: measure([*command, source, "-o", output]).peak_mib))


def collect(setup: Setup) -> Rows:
    rows: Rows = {}
    filters = {who: [*command, "-x", "mir"] for who, command in setup.filters().items()}
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.mir")
        for program in programs.find(setup):
            progress(f"filter: {program.name}")
            row = rows[program.name] = {who: {"wall": 0.0, "peak_mib": 0.0} for who in RIVALS}
            for bitcode in program.bitcode:
                source = to_mir(setup, bitcode)
                runs: dict[str, list[float]] = {who: [] for who in RIVALS}
                # Taking turns spreads a passing load over both.
                for _ in range(setup.repeat):
                    for who, command in filters.items():
                        # To replace a file would wait for the disk to finish the rival's.
                        output.unlink(missing_ok=True)
                        runs[who].append(wall_seconds([*command, source, "-o", output]))
                for who, figures in row.items():
                    figures["wall"] += min(runs[who])
                    memory = peak_mib(setup, filters[who], source, output)
                    figures["peak_mib"] = max(figures["peak_mib"], memory)
    return rows


def peak(rows: Rows, who: str) -> float:
    return max(row[who]["peak_mib"] for row in rows.values())


def line(name: str, rows: Rows) -> list[str]:
    theirs, ours = (total(rows, who, "wall") for who in RIVALS)
    peaks = (f"{peak(rows, who):.0f}" for who in RIVALS)
    return [name, f"{theirs:.3f}", f"{ours:.3f}", f"{theirs / ours:.1f}×", *peaks]


def report(rows: Rows) -> str:
    header = ["Program", "LLVM, s", "bitopt, s", "Speed", "LLVM, peak MiB", "bitopt, peak MiB"]
    return table(header, [*(line(name, {name: row}) for name, row in rows.items()), line("**All**", rows)])
