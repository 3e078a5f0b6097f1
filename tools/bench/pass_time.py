"""The time that the passes take inside llc at its defaults, by -time-passes, and that of the whole compilation."""

import re
import time
from pathlib import Path

import programs
from commands import Command, Failure, Setup, progress, run
from results import RIVALS, Rows, table, total

BUILDS = {"llvm": "stock", "bitopt": "default"}
TITLES = {"llvm": ("Hexagon bit simplification", "Hexagon Loop Rescheduling"), "bitopt": ("bitopt",)}
# The passes that check LLVM's work on loops. They have no rival, and are not among the bit passes.
CHECKS = "bitopt loop check"
# The last column is the wall time. The others leave out bitopt's engine, which is a child process.
TIMER = re.compile(r"(\d+\.\d+) \( *[\d.]+%\) +(?:\d+ +)*([A-Za-z].*)$", re.MULTILINE)


def compile_once(compiler: Command, titles: tuple[str, ...], bitcode: Path) -> dict[str, float]:
    start = time.perf_counter()
    messages = run([*compiler, "-time-passes", "-filetype=obj", bitcode, "-o", "-"]).stderr.decode()
    whole = time.perf_counter() - start
    timers = [
        (float(seconds), title) for seconds, title in TIMER.findall(messages) if title.startswith(titles)
    ]
    passes = sum(seconds for seconds, title in timers if not title.startswith(CHECKS))
    checks = sum(seconds for seconds, title in timers if title.startswith(CHECKS))
    return {"passes": passes, "checks": checks, "whole": whole}


def collect(setup: Setup) -> Rows:
    rows: Rows = {}
    compilers = setup.compilers()
    # The first use compiles the plugin.
    run([setup.bitopt, "flags", "llc"])
    for program in programs.find(setup):
        progress(f"passes: {program.name}")
        row = rows[program.name] = {who: {"passes": 0.0, "checks": 0.0, "whole": 0.0} for who in RIVALS}
        for bitcode in program.bitcode:
            runs: dict[str, list[dict[str, float]]] = {who: [] for who in RIVALS}
            for _ in range(setup.repeat):
                for who in RIVALS:
                    runs[who].append(compile_once(compilers[BUILDS[who]], TITLES[who], bitcode))
            for who, figures in row.items():
                for metric in figures:
                    figures[metric] += min(once[metric] for once in runs[who])
    for who in RIVALS:
        if not total(rows, who, "passes"):
            raise Failure(f"-time-passes shows no time in the passes of {who}")
    return rows


def line(name: str, rows: Rows) -> list[str]:
    theirs, ours = (total(rows, who, "passes") for who in RIVALS)
    wholes = (f"{total(rows, who, 'whole'):.2f}" for who in RIVALS)
    checks = total(rows, "bitopt", "checks")
    added = f"{checks / (total(rows, 'bitopt', 'whole') - checks):.1%}"
    return [name, f"{theirs:.3f}", f"{ours:.3f}", f"{theirs / ours:.1f}×" if ours else "", *wholes, added]


def report(rows: Rows) -> str:
    header = ["Program", "LLVM's passes, s", "bitopt's, s", "Speed", "All of llc, s", "With bitopt, s"]
    header.append("Loop checks add")
    return table(header, [*(line(name, {name: row}) for name, row in rows.items()), line("**All**", rows)])
