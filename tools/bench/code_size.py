"""The bytes and packets of the code that each compiler makes, and the packets that it executes."""

import os
import re
import struct
import tempfile
from pathlib import Path

import musl
import programs
from commands import Command, Failure, Setup, progress, run
from programs import WORKLOAD_LIMIT_SECONDS, Program
from results import RIVALS, Rows, saving, table

METRICS = {"bytes": "Bytes", "packets": "Packets", "executed": "Executed packets"}
SHF_EXECINSTR = 4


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


def execute(
    setup: Setup, program: Program, script: Path, objects: list[Path], work: Path
) -> tuple[int, bytes]:
    """The packets that the workload executes, and what it prints."""
    version = re.search(rb"version (\d+)", run(["qemu-hexagon", "--version"]).stdout)
    if not version or int(version[1]) < 10:
        raise Failure("QEMU before version 10 computes wrong results for Hexagon; `make setup` installs it")
    musl.link(setup.cache, [*objects, *program.objects, programs.WORKLOADS / "count.c"], work / "a.out")
    # The program's name and environment are on its stack, and would change the count.
    variables = {
        "PATH": os.environ["PATH"],
        "RUN": f"timeout {WORKLOAD_LIMIT_SECONDS} env -i qemu-hexagon ./a.out",
        "DATA": str(script.parent.parent),
    }
    output = run(["bash", "-e", "-o", "pipefail", script], cwd=work, env=variables).stdout
    if not output or not (work / "packets").exists():
        raise Failure(f"{script} must run $RUN in its working folder, and print something to compare")
    return sum(map(int, (work / "packets").read_text().split())), output


def evaluate(setup: Setup, program: Program, compiler: Command) -> tuple[dict[str, float], bytes]:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        objects = [work / f"{source.stem}.o" for source in program.bitcode]
        for source, target in zip(program.bitcode, objects, strict=True):
            run([*compiler, "-filetype=obj", source, "-o", target])
        words = [word for path in objects for word in instruction_words(path)]
        figures: dict[str, float] = {"bytes": 4 * len(words), "packets": sum(map(ends_packet, words))}
        output = b""
        if program.workload:
            figures["executed"], output = execute(setup, program, program.workload, objects, work)
        return figures, output


def collect(setup: Setup) -> Rows:
    rows: Rows = {}
    for program in programs.find(setup):
        row, outputs = rows.setdefault(program.name, {}), {}
        for who, compiler in setup.compilers().items():
            progress(f"code: {program.name}, {who}")
            row[who], outputs[who] = evaluate(setup, program, compiler)
            if outputs[who] != outputs["off"]:
                raise Failure(f"{program.name} prints something else with the passes of {who} than with none")
    return rows


def change(rows: Rows, who: str, metric: str) -> str:
    saved = saving(rows, who, metric)
    return "" if saved is None else f"{0.0 - saved:+.2%}"


def report(rows: Rows) -> str:
    metrics = [metric for metric in METRICS if saving(rows, "off", metric) is not None]
    header, mean = ["Program"], ["**Geometric mean**"]
    lines = {name: [name] for name in rows}
    for metric in metrics:
        header += [METRICS[metric], *RIVALS.values()]
        mean += ["", *(f"**{change(rows, who, metric)}**" for who in RIVALS)]
        for name, row in rows.items():
            lines[name].append(f"{row['off'][metric]:,}" if metric in row["off"] else "")
            lines[name] += [change({name: row}, who, metric) for who in RIVALS]
    return table(header, [*lines.values(), mean])
