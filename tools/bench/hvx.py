"""HVX code: bitopt beside stock clang at their default settings, on the project's kernels and on vectorised libraries."""

import re
import statistics
import tempfile
from pathlib import Path

import builds
import musl
import programs
from code_size import comparison
from commands import NO_FAULTY_PASSES, Command, Failure, Setup, measure, progress, run
from results import Rows, saving, table
from sources import SOURCES

KERNELS = Path(__file__).resolve().parent / "kernels"
FILES = ("loops.c", "intrinsics.c", "more-loops.c", "held-out.c")
LIBRARIES = ("monocypher", "opus", "pqclean", "webp")
VECTORS = ["-mv68", "-mhvx", "-mhvx-length=128b", "-fvectorize"]
FLAGS = ["--target=hexagon-unknown-linux-musl", "-G0", "-fno-pic", "-O2", "-ffreestanding", "-w", *VECTORS]
REFERENCE = ["-fno-vectorize", *(word for flag in NO_FAULTY_PASSES for word in ("-mllvm", flag))]


def kernels(setup: Setup, compiler: Command, source: Path) -> dict[str, dict[str, float]]:
    """The bytes, the executed packets and a digest of the output of each kernel."""
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        run([*compiler, "-c", source, "-o", work / "kernels.o"])
        symbols = run(["llvm-nm-22", "-S", work / "kernels.o"]).stdout.decode()
        sizes = {name: int(size, 16) for size, name in re.findall(r"(\w+) T kernel_(\w+)", symbols)}
        (work / "names.h").write_text("".join(f"KERNEL({name})\n" for name in sizes))
        headers = [*musl.include_flags(setup.cache), f"-I{work}"]
        run(["clang-22", *FLAGS, *REFERENCE, *headers, "-c", KERNELS / "driver.c", "-o", work / "driver.o"])
        musl.link(setup.cache, [work / "driver.o", work / "kernels.o"], work / "a.out")
        lines = map(str.split, run(["qemu-hexagon", work / "a.out"]).stdout.decode().splitlines())
    return {
        name: {"bytes": sizes[name], "executed": int(packets), "digest": int(digest)}
        for name, digest, packets in lines
    }


def collect_file(setup: Setup, source: Path) -> Rows:
    progress(f"building {source.name}")
    compilers: dict[str, Command] = {"stock": ["clang-22", *FLAGS], "default": [setup.bitopt, "cc", *FLAGS]}
    right = kernels(setup, ["clang-22", *FLAGS, *REFERENCE], source)
    rows: Rows = {f"{source.name}/{name}": {} for name in right}
    for who, compiler in compilers.items():
        for name, figures in kernels(setup, compiler, source).items():
            if figures.pop("digest") != right[name]["digest"]:
                if who == "default":
                    raise Failure(f"bitopt builds the kernel {name} wrongly")
                figures["wrong"] = 1
            rows[f"{source.name}/{name}"][who] = figures
    seconds: dict[str, list[float]] = {who: [] for who in compilers}
    for _ in range(setup.repeat):
        for who, compiler in compilers.items():
            seconds[who].append(measure([*compiler, "-c", source, "-o", "/dev/null"]).wall)
    return rows | {source.name: {who: {"seconds": min(times)} for who, times in seconds.items()}}


def collect_library(setup: Setup, name: str) -> dict[str, dict[str, float]]:
    """The reference is not vectorised."""
    scalar, vectorised = (
        programs.read(programs.build(name, SOURCES[name], setup.cache, flags)) for flags in ([], VECTORS)
    )
    return {who: builds.judged(setup, vectorised, who, scalar) for who in ("stock", "default")}


def collect(setup: Setup) -> Rows:
    rows = {key: row for name in FILES for key, row in collect_file(setup, KERNELS / name).items()}
    return rows | {name: collect_library(setup, name) for name in LIBRARIES}


def summary(rows: Rows, file: str) -> list[str]:
    own = {name: row for name, row in rows.items() if name.startswith(f"{file}/")}
    ratios = [row["default"]["executed"] / row["stock"]["executed"] for row in own.values()]
    return [
        f"`{file}`",
        str(len(own)),
        f"{0.0 - (saving(own, 'default', 'bytes', 'stock') or 0):+.1%}",
        f"**{statistics.geometric_mean(ratios) - 1:+.1%}**",
        f"{min(ratios) - 1:+.0%}",
        f"{max(ratios) - 1:+.0%}",
        str(sum("wrong" in row["stock"] for row in own.values())),
        f"{rows[file]['default']['seconds'] / rows[file]['stock']['seconds'] - 1:+.0%}",
    ]


def report(rows: Rows) -> str:
    header = [
        "File",
        "Kernels",
        "Bytes",
        "Executed packets",
        "Best",
        "Worst",
        "Wrong with clang",
        "Time to compile",
    ]
    libraries = comparison({name: rows[name] for name in LIBRARIES}, "stock", {"default": "bitopt"})
    return table(header, [summary(rows, file) for file in FILES]) + "\n" + libraries
