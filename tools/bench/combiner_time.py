"""The time of each combiner inside llc, LLVM's and bitopt's, by -time-passes."""

from pathlib import Path

import stages
from commands import Command, Failure, Setup, run
from pass_time import TIMER
from results import RIVALS, Rows, table
from stages import STAGES

# How the titles of each pass's timers end, in lower case and without hyphens and blanks.
TITLES = {
    "pre-legalizer": ("prelegalizercombiner",),
    "post-legalizer": ("postlegalizercombiner",),
    "machine": ("machineinstcombiner", "bitoptmachinecombiner"),
}


def compile_once(compiler: Command, bitcode: Path) -> dict[str, float]:
    messages = run([*compiler, "-time-passes", "-filetype=null", bitcode]).stderr.decode()
    found = TIMER.findall(messages)
    timers = [(float(seconds), title.lower().replace("-", "").replace(" ", "")) for seconds, title in found]
    return {
        name: sum(time for time, title in timers if title.endswith(ends)) for name, ends in TITLES.items()
    }


def collect(setup: Setup) -> Rows:
    rows: Rows = {}
    for key, subject in stages.inputs(setup, "combiner-time"):
        stage = STAGES[key]
        for bitcode in subject.bitcode:
            turns = [
                {who: compile_once(stage.compiler(setup, who), bitcode) for who in RIVALS}
                for _ in range(setup.repeat)
            ]
            for name in TITLES:
                if (name != "machine") == stage.global_isel:
                    label = f"{'AMDGPU' if stage.gpu else 'AArch64'}, {name}"
                    for who, figures in rows.setdefault(
                        label, {who: {"pass": 0.0} for who in RIVALS}
                    ).items():
                        figures["pass"] += min(turn[who][name] for turn in turns)
    for label, row in rows.items():
        if not all(figures["pass"] for figures in row.values()):
            raise Failure(f"-time-passes shows no time for {label}")
    return rows


def report(rows: Rows) -> str:
    lines = []
    for label, row in rows.items():
        theirs, ours = (1000 * row[who]["pass"] for who in RIVALS)
        lines.append([label, f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}"])
    return table(["Combiner", "LLVM's pass, ms", "bitopt's, ms", "Ratio"], lines)
