"""Measures bitopt beside LLVM's bit passes and combiners, prints tables in Markdown and draws a plot.

docs/benchmarks.md gives the method.
"""

import argparse
import os
import platform
import re
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import code_size
import combiner_time
import combiners
import cycles
import defaults
import filter_speed
import hvx
import pass_time
import plot
import scaling
from commands import LLC, Failure, Setup, progress, run
from results import Result, Rows
from stages import STAGES

DOCS = Path(__file__).resolve().parents[2] / "docs"


@dataclass(frozen=True)
class Part:
    title: str
    collect: Callable[[Setup], Rows]
    report: Callable[[Rows], str]
    uses_programs: bool = True
    timed: bool = True


PARTS = {
    "defaults": Part("Code at default settings", defaults.collect, defaults.report, timed=False),
    "code": Part("The bit passes alone", code_size.collect, code_size.report, timed=False),
    "cycles": Part("Modelled cycles", cycles.collect, cycles.report, timed=False),
    "hvx": Part("HVX", hvx.collect, hvx.report, uses_programs=False),
    "filter": Part("Speed as a filter", filter_speed.collect, filter_speed.report),
    "passes": Part("Speed inside llc", pass_time.collect, pass_time.report),
    "scaling": Part("Scaling", scaling.collect, scaling.report, uses_programs=False),
    "combiners": Part("Combiners", combiners.collect, combiners.report, uses_programs=False, timed=False),
    "combiner-time": Part(
        "Speed of the combiners", combiner_time.collect, combiner_time.report, uses_programs=False
    ),
}


def conditions(part: Part, setup: Setup) -> str:
    llvm = re.search(r"LLVM version \S+", run([LLC, "--version"]).stdout.decode())
    facts = [run([setup.bitopt, "--version"]).stdout.decode().strip(), llvm[0] if llvm else LLC]
    if part.uses_programs:
        facts.append(f"the programs in `{setup.bitcode.name}`" if setup.bitcode else "the standard programs")
        facts[-1] += f", only {', '.join(setup.programs)}" if setup.programs else ""
    if part.timed:
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        facts.append(f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores")
        facts.append(f"the least of {setup.repeat} runs" if setup.repeat > 1 else "one run")
    return "; ".join(facts) + "."


def section(name: str, result: Result) -> str:
    return f"{PARTS[name].report(result.rows)}\n{textwrap.fill(result.conditions, 120)}\n"


def kept(folder: Path) -> dict[str, Result]:
    return {name: Result.load(path) for name in PARTS if (path := folder / f"{name}.json").exists()}


def measure(names: list[str], setup: Setup, folder: Path) -> None:
    for name in names:
        result = Result(conditions(PARTS[name], setup), PARTS[name].collect(setup))
        result.save(folder / f"{name}.json")
        print(f"## {PARTS[name].title}\n\n{section(name, result)}", flush=True)
    if panels := plot.panels(kept(folder)):
        (folder / "bench.svg").write_text(plot.draw(panels))
        progress(f"the plot is {folder / 'bench.svg'}")


def publish(folder: Path) -> None:
    """Each table of the page stands between two comments that name its part. One without results stays."""
    results, page = kept(folder), DOCS / "benchmarks.md"
    if not results:
        raise Failure(f"{folder} has no results yet")
    text = page.read_text()
    for name, result in results.items():
        before, start, rest = text.partition(f"<!-- {name} -->\n")
        _, end, after = rest.partition(f"<!-- end of {name} -->\n")
        if not end:
            raise Failure(f"{page} has no place for part '{name}'")
        text = f"{before}{start}\n{section(name, result)}\n{end}{after}"
    page.write_text(text)
    progress(f"published: {' '.join(results)}")
    if missing := [name for name in plot.PARTS if name not in results]:
        progress(f"the plot stays as it is, because it also needs: {' '.join(missing)}")
    else:
        (DOCS / "bench.svg").write_text(plot.draw(plot.panels(results)))


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; the default is all"
    )
    parser.add_argument("--bitopt", type=path, required=True, help="the binary to measure")
    parser.add_argument(
        "--cache", type=path, required=True, help="the folder for downloads and what is built from them"
    )
    parser.add_argument("--output", type=path, required=True, help="the folder for results")
    parser.add_argument("--program", action="append", default=[], help="measure only this program on Hexagon")
    parser.add_argument(
        "--bitcode", type=path, help="a folder of .bc files, or of one such folder for each program"
    )
    parser.add_argument(
        "--stage", action="append", default=[], choices=STAGES, help="measure only this combiner"
    )
    parser.add_argument("--kernels", type=path, help="an OpenCL file to measure on AMDGPU")
    parser.add_argument("--repeat", type=int, default=2, help="take the least of this many timings")
    parser.add_argument(
        "--publish", action="store_true", help="measure nothing, and put the kept results in docs/"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"'{unknown[0]}' is not one of the parts: {', '.join(PARTS)}")
    if arguments.repeat < 1:
        parser.error("--repeat must be at least 1")
    setup = Setup(
        arguments.bitopt,
        arguments.cache,
        arguments.output,
        arguments.bitcode,
        arguments.program,
        arguments.repeat,
        arguments.stage,
        arguments.kernels,
    )
    # Each set of programs has its own results, so that a plot never mixes two.
    folder = setup.output / (f"results-{setup.bitcode.name}" if setup.bitcode else "results")
    if setup.stages or setup.programs:
        folder /= "partial"
    try:
        if arguments.publish:
            publish(folder)
        else:
            measure(arguments.parts or list(PARTS), setup, folder)
    except Failure as failure:
        sys.exit(f"bench: error: {failure}")


if __name__ == "__main__":
    main()
