"""The time of each combiner, LLVM's and bitopt's, as filters on the same MIR."""

import time
from pathlib import Path

import stages
from commands import Command, Failure, Setup, run
from pass_time import TIMER
from results import RIVALS, Rows, table
from stages import STAGES

# The timers of either filter that are not the pass or an analysis that it asks for.
OTHER_TIMERS = ("Total", "MIR Printing Pass", "Free MachineFunction")


def filter_once(command: Command, mir: Path) -> dict[str, float]:
    start = time.perf_counter()
    messages = run([*command, "-time-passes", "-x", "mir", mir, "-o", "-"]).stderr.decode()
    whole = time.perf_counter() - start
    passes = sum(float(seconds) for seconds, title in TIMER.findall(messages) if title not in OTHER_TIMERS)
    if not passes:
        raise Failure(f"-time-passes shows no time in the pass of {command[0]}")
    return {"passes": passes, "whole": whole}


def collect(setup: Setup) -> Rows:
    rows: Rows = {}
    for key, _, mir in stages.inputs(setup, "combiner-time"):
        row = rows.setdefault(key, {who: {"passes": 0.0, "whole": 0.0} for who in RIVALS})
        filters = STAGES[key].filters(setup)
        turns = [{who: filter_once(filters[who], mir) for who in RIVALS} for _ in range(setup.repeat)]
        for who, figures in row.items():
            for metric in figures:
                figures[metric] += min(turn[who][metric] for turn in turns)
    return rows


def report(rows: Rows) -> str:
    header = ["Combiner", "LLVM's pass, ms", "bitopt's, ms", "Speed", "All of llc, ms", "All of bitopt, ms"]
    lines = []
    for key, row in rows.items():
        passes, wholes = ([1000 * row[who][metric] for who in RIVALS] for metric in ("passes", "whole"))
        speed = f"{passes[0] / passes[1]:.1f}×"
        lines.append([STAGES[key].title, *(f"{t:.1f}" for t in passes), speed, *(f"{t:.0f}" for t in wholes)])
    return table(header, lines)
