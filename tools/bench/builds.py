"""Builds a program for Hexagon with one compiler, measures its code, runs it, and judges what it prints."""

import hashlib
import os
import re
import struct
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cache
import musl
import programs
from commands import LLC, Command, Failure, Setup, progress, run
from programs import WORKLOAD_LIMIT_SECONDS, Program

SHF_EXECINSTR = 4
COUNTER = programs.WORKLOADS / "count.c"
LOOP_COUNT = re.compile(r"^ *(\d+) (loop-check\S*) +- (kept|refuted|undecided)$", re.MULTILINE)


def instruction_words(path: Path) -> list[int]:
    elf = path.read_bytes()
    start, stride, count = struct.unpack_from("<32xI10xHH", elf)
    words: list[int] = []
    for header in range(start, start + stride * count, stride):
        flags, offset, size = struct.unpack_from("<8xI4xII", elf, header)
        if flags & SHF_EXECINSTR:
            words += struct.unpack_from(f"<{size // 4}I", elf, offset)
    return words


def ends_packet(word: int) -> bool:
    """Its parse bits say that it is the last word, or a duplex."""
    return word >> 14 & 3 in (0b11, 0b00)


def execute(setup: Setup, program: Program, script: Path, objects: list[Path]) -> tuple[int, str]:
    """The packets that the workload executes and a digest of what it prints, or no packets and how it failed."""
    version = re.search(r"version (\d+)", cache.version("qemu-hexagon"))
    if not version or int(version[1]) < 10:
        raise Failure("QEMU before version 10 computes wrong results for Hexagon; `make setup` installs it")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        musl.link(setup.cache, [*objects, *program.objects, COUNTER], work / "a.out")
        # The program's name and environment are on its stack, and would change the count.
        variables = {
            "PATH": os.environ["PATH"],
            "RUN": f"timeout {WORKLOAD_LIMIT_SECONDS} env -i qemu-hexagon ./a.out",
            "DATA": str(script.parent.parent),
        }
        try:
            output = run(["bash", "-e", "-o", "pipefail", script], cwd=work, env=variables).stdout
        except Failure as failure:
            return 0, str(failure)
        if not output or not (work / "packets").exists():
            return 0, f"{script} must run $RUN in its working folder, and print something to compare"
        return sum(map(int, (work / "packets").read_text().split())), hashlib.sha256(output).hexdigest()


def compile_all(program: Program, compiler: Command, objects: list[Path]) -> Counter[str]:
    """Returns how many loops each of bitopt's checks kept, refuted and left undecided."""
    statistics = [] if compiler[0] == LLC else ["--bitopt-stats"]

    def compile_one(source: Path, target: Path) -> str:
        return run([*compiler, *statistics, "-filetype=obj", source, "-o", target]).stderr.decode()

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        messages = "".join(pool.map(compile_one, program.bitcode, objects))
    loops: Counter[str] = Counter()
    for count, check, verdict in LOOP_COUNT.findall(messages):
        loops[f"{check}/{verdict}"] += int(count)
    return loops


def evaluate(setup: Setup, program: Program, build: str) -> tuple[dict[str, float], str]:
    """The figures of one build, and what stands for its output."""
    compiler = setup.compilers()[build]

    def compute() -> tuple[dict[str, float], str]:
        progress(f"building {program.name}: {build}")
        with tempfile.TemporaryDirectory() as folder:
            objects = [Path(folder, f"{source.stem}.o") for source in program.bitcode]
            figures: dict[str, float] = {**compile_all(program, compiler, objects)}
            words = [word for path in objects for word in instruction_words(path)]
            figures |= {"bytes": 4 * len(words), "packets": sum(map(ends_packet, words))}
            output = ""
            if program.workload:
                figures["executed"], output = execute(setup, program, program.workload, objects)
            return figures, output

    inputs = [(path.name, cache.digest(path)) for path in [*program.files(), COUNTER, Path(__file__)]]
    oracle = (cache.version("qemu-hexagon"), musl.VERSION, musl.LINKER) if program.workload else None
    figures, output = cache.value(setup, (cache.identity(compiler), inputs, oracle), compute)
    return figures, output


def judged(setup: Setup, program: Program, build: str, model: Program | None = None) -> dict[str, float]:
    """A build that prints something else than the reference has the figure `wrong`, and none for executed packets.

    If it is bitopt's, that is a failure. The reference is a build of `model`, or else of `program`.
    """
    figures, output = evaluate(setup, program, build)
    if not program.workload:
        return figures
    reference, expected = evaluate(setup, model or program, "reference")
    if not reference["executed"]:
        raise Failure(f"the reference build of {program.name} fails:\n{expected}")
    if output != expected:
        if setup.compilers()[build][0] != LLC:
            how = "it prints something else than the reference build" if figures["executed"] else output
            raise Failure(f"{program.name} is wrong in the build '{build}': {how}")
        del figures["executed"]
        figures["wrong"] = 1
    return figures
