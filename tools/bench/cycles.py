"""Modelled cycles, which are executed packets plus stalls, and the functions that lose most against LLVM's passes."""

import bisect
import os
import shlex
import tempfile
from collections import Counter
from pathlib import Path

import builds
import cache
import musl
import programs
from code_size import cell, change
from commands import Setup, progress, run
from programs import Program
from results import RIVALS, Rows, table

HERE = Path(__file__).resolve().parent
CPU = "hexagonv67"
# A function counts as hot if it takes more than this share of its workload's packets.
HOT = 0.01
LISTED = 8


def model(setup: Setup) -> Path:
    source = HERE / "stalls.cpp"
    flags = run(["llvm-config-22", "--cxxflags", "--ldflags", "--libs"]).stdout.decode().split()
    command: list[str | Path] = ["c++", "-O2", source, *flags]
    return cache.file(setup, (cache.digest(source), flags), lambda to: run([*command, "-o", to]))


def functions(paths: list[Path]) -> list[tuple[int, int, str]]:
    """The address, size and name of each."""
    lines = run(["llvm-nm-22", "--defined-only", "--print-size", *paths]).stdout.decode().splitlines()
    rows = (words for line in lines if len(words := line.split()) == 4 and words[2] in "tTW")
    return sorted((int(start, 16), int(size, 16), name) for start, size, _, name in rows if int(size, 16))


def trace(setup: Setup, program: Program, script: Path, objects: list[Path], work: Path) -> Counter[str]:
    """The modelled cycles of the whole run, and the executed packets of each function."""
    musl.link(setup.cache, [*objects, *program.objects], work / "a.out")
    (work / "trace").write_text(
        f"env -i qemu-hexagon -d in_asm,exec,nochain -D >({shlex.quote(str(model(setup)))} {CPU} > profile.$$) "
        './a.out "$@"\nstatus=$?\nwait $!\nexit $status\n'
    )
    variables = {"PATH": os.environ["PATH"], "RUN": "bash trace", "DATA": str(script.parent.parent)}
    run(["bash", "-e", "-o", "pipefail", script], cwd=work, env=variables)
    symbols, figures = functions([work / "a.out"]), Counter[str]()
    for line in (line for path in work.glob("profile.*") for line in path.read_text().splitlines()):
        address, runs, stalls = map(int, line.split())
        _, _, name = symbols[bisect.bisect_right(symbols, address, key=lambda symbol: symbol[0]) - 1]
        figures.update({"cycles": runs + stalls, "executed": runs, f"executed/{name}": runs})
    return figures


def profile(setup: Setup, program: Program, build: str) -> dict[str, float]:
    compiler = setup.compilers()[build]

    def compute() -> Counter[str]:
        progress(f"tracing {program.name}: {build}")
        with tempfile.TemporaryDirectory() as folder:
            objects = [Path(folder, f"{source.stem}.o") for source in program.bitcode]
            builds.compile_all(program, compiler, objects)
            figures = Counter[str]()
            if program.workload:
                figures = trace(setup, program, program.workload, objects, Path(folder))
            for _, size, name in functions(objects):
                figures[f"bytes/{name}"] += size
            return figures

    files = [*program.files(), model(setup), Path(__file__)]
    inputs = [(path.name, cache.digest(path)) for path in files]
    recipe = (cache.identity(compiler), inputs, cache.version("qemu-hexagon"), musl.VERSION, musl.LINKER)
    return dict(cache.value(setup, recipe, compute))


def collect(setup: Setup) -> Rows:
    return {
        program.name: {who: profile(setup, program, who) for who in ("off", *RIVALS)}
        for program in programs.find(setup)
    }


def by_function(rows: Rows, metric: str) -> list[tuple[str, str, float, float]]:
    """The program and the name of each function, with its figure from LLVM's passes and from bitopt's."""
    return [
        (program, key.partition("/")[2], theirs, row["bitopt"].get(key, 0))
        for program, row in rows.items()
        for key, theirs in row["llvm"].items()
        if key.startswith(f"{metric}/")
    ]


def losers(rows: Rows) -> str:
    sizes = by_function(rows, "bytes")
    larger, smaller = sum(ours > old for *_, old, ours in sizes), sum(ours < old for *_, old, ours in sizes)
    text = f"Of {len(sizes):,} functions, {smaller:,} are smaller than with LLVM's passes and {larger:,} are larger.\n"
    slower = [
        (ours / theirs - 1, share, f"{program}: `{name}`")
        for program, name, theirs, ours in by_function(rows, "executed")
        if ours > theirs and (share := theirs / rows[program]["llvm"]["executed"]) > HOT
    ]
    lines = [[name, f"{share:.1%}", f"{loss:+.2%}"] for loss, share, name in sorted(slower)[::-1][:LISTED]]
    header = ["Hot function", "Share of its workload", "Executed packets, against LLVM"]
    return text + (f"\n{table(header, lines)}" if lines else "")


def report(rows: Rows) -> str:
    lines = [[name, *(cell(row, who, "cycles", "off") for who in row)] for name, row in rows.items()]
    changes = (change(rows, who, "cycles", "off") for who in RIVALS)
    mean = ["**Geometric mean**", "", *(text and f"**{text}**" for text in changes)]
    return f"{table(['Program', 'Modelled cycles', *RIVALS.values()], [*lines, mean])}\n{losers(rows)}"
