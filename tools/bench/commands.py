"""The programs that are compared, and how one run of a program is measured."""

import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


def llvm_program(name: str) -> str:
    """A program of the LLVM that bitopt will use, so that both are measured on the same release."""
    config = os.environ.get("BITOPT_LLVM_CONFIG")
    if not config:
        return f"{name}-22"
    return str(Path(subprocess.check_output([config, "--bindir"], text=True).strip(), name))


LLC = llvm_program("llc")
# What `clang -O2 -fno-pic -G0` passes to its code generator. lld cannot link small data.
LLC_FLAGS = [
    "-O2",
    "-relocation-model=static",
    "-hexagon-small-data-threshold=0",
    "-machine-sink-split=0",
]
NO_PIPELINER = "-enable-pipeliner=false"
NO_BIT_PASSES = ["-hexagon-bit=false", "-hexagon-loop-resched=false"]
NO_FAULTY_PASSES = [*NO_BIT_PASSES, NO_PIPELINER, "-disable-hexagon-hwloops"]
LLVM_FILTER = [LLC, "-mtriple=hexagon", "-run-pass=hexagon-bit-simplify"]


class Failure(Exception):
    """A measurement could not be made, or would mislead."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        # The exit status of the command that failed, if one did.
        self.status = status


@dataclass(frozen=True)
class Setup:
    bitopt: Path
    # Holds what is fetched and built, between runs.
    cache: Path
    # Where the results go.
    output: Path
    # The user's programs, in place of the standard ones.
    bitcode: Path | None
    # The programs to measure on Hexagon, by name; all if there is none.
    programs: list[str]
    # A timing is the least of this many.
    repeat: int
    # The combiners to measure, by their names in stages.py; all if there is none.
    stages: list[str]
    # The user's OpenCL file, beside the standard one.
    kernels: Path | None

    def compilers(self) -> dict[str, Command]:
        return {
            # Says what a program must print, so it has none of the passes that are known to miscompile.
            "reference": [LLC, *LLC_FLAGS, *NO_FAULTY_PASSES],
            "stock": [LLC, *LLC_FLAGS],
            "default": [self.bitopt, "llc", *LLC_FLAGS],
            # These three differ only in their bit passes.
            "off": [LLC, *LLC_FLAGS, *NO_BIT_PASSES, NO_PIPELINER],
            "llvm": [LLC, *LLC_FLAGS, NO_PIPELINER],
            "bitopt": [self.bitopt, "llc", *LLC_FLAGS, NO_PIPELINER],
        }

    def filters(self) -> dict[str, Command]:
        return {"llvm": LLVM_FILTER, "bitopt": [self.bitopt, "-j", "1"]}


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    peak_mib: float


def run(
    command: Command, cwd: Path | None = None, env: dict[str, str] | None = None, stdin: Path | None = None
) -> subprocess.CompletedProcess[bytes]:
    """A function that bitopt gave up on would cost no time, so its warnings are failures too."""
    try:
        data = stdin.read_bytes() if stdin else b""
        done = subprocess.run(command, cwd=cwd, env=env, input=data, capture_output=True, check=False)
    except FileNotFoundError as error:
        raise Failure(f"{error.filename} is missing; `make setup release` provides what is needed") from None
    if done.returncode or b"bitopt: warning" in done.stderr:
        messages = done.stderr.decode(errors="replace")[:2000]
        line = shlex.join(map(str, command))
        raise Failure(f"{line}\nended with status {done.returncode}:\n{messages}", done.returncode)
    return done


def measure(command: Command) -> Usage:
    """GNU time reads the memory: a direct child's peak would include that of this process."""
    with tempfile.NamedTemporaryFile("r") as report:
        cpu, wall = children_cpu(), time.perf_counter()
        run(["time", "--format=%M", "--output", report.name, *command])
        return Usage(time.perf_counter() - wall, children_cpu() - cpu, int(report.read()) / 1024)


def wall_seconds(command: Command) -> float:
    """For runs so short that the start of GNU time would count."""
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def least(runs: Sequence[Usage]) -> Usage:
    return Usage(min(r.wall for r in runs), min(r.cpu for r in runs), min(r.peak_mib for r in runs))


def progress(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr)
