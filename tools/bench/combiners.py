"""The code of real builds with no combiner, with LLVM's and with bitopt's, and a check of each build."""

import hashlib
import tempfile
from pathlib import Path

import assembly
import cache
import stages
from commands import Command, Failure, Setup, run
from programs import WORKLOAD_LIMIT_SECONDS, WORKLOADS
from results import RIVALS, Rows, saving, table, total
from sources import SOURCES
from stages import AARCH64_CLANG, STAGES, Stage, Subject

BUILDS = ["off", *RIVALS]
Figures = dict[str, float]


def execute(subject: Subject, files: list[Path], work: Path) -> tuple[Figures, str]:
    """How many instructions of `files` the workload executes, and a digest of what it prints."""
    assert subject.driver
    for file in files:
        (work / file.name).write_text(assembly.counting(file.read_text()))
    driver = work / "driver.o"
    driver.write_bytes(subject.driver.read_bytes())
    link: Command = ["-static", "--ld-path=ld.lld-22", "-lm", "-o", work / "a.out"]
    run([*AARCH64_CLANG, driver, WORKLOADS / "executed.c", *(work / file.name for file in files), *link])
    done = run(["timeout", str(WORKLOAD_LIMIT_SECONDS), "qemu-aarch64", work / "a.out"], stdin=subject.data)
    if not done.stdout:
        raise Failure(f"the workload of {subject.name} prints nothing")
    return {"executed": int(done.stderr.split()[-1])}, hashlib.sha256(done.stdout).hexdigest()


def link_for_gpu(gpu: str, file: Path, work: Path) -> tuple[Figures, str]:
    target = ["-triple=amdgcn-amd-amdhsa", f"-mcpu={gpu}"]
    run(["llvm-mc-22", *target, "-filetype=obj", file, "-o", work / "kernels.o"])
    run(["ld.lld-22", "-shared", work / "kernels.o", "-o", work / "kernels.so"])
    return {"cycles": assembly.issue_cycles(file.read_text())}, ""


def generate(setup: Setup, compiler: Command, bitcode: Path) -> tuple[str, int]:
    """The assembly, and how many functions GlobalISel left to SelectionDAG."""

    def compile_once() -> tuple[str, int]:
        done = run([*compiler, bitcode, "-o", "-"])
        return done.stdout.decode(), done.stderr.count(b"fallback path")

    text, fallbacks = cache.value(setup, (cache.identity(compiler), cache.digest(bitcode)), compile_once)
    return text, fallbacks


def evaluate(setup: Setup, stage: Stage, subject: Subject, who: str, folder: Path) -> tuple[Figures, str]:
    """The figures of one build, and its output. Its assembly stays in `folder`, to be read."""
    folder.mkdir(parents=True, exist_ok=True)
    built = [generate(setup, stage.compiler(setup, who), bitcode) for bitcode in subject.bitcode]
    texts = [text for text, _ in built]
    files = [folder / f"{file.stem if file.suffix else subject.name}.s" for file in subject.bitcode]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)

    def finish() -> tuple[Figures, str]:
        with tempfile.TemporaryDirectory() as work:
            if stage.gpu:
                return link_for_gpu(stage.gpu, files[0], Path(work))
            return execute(subject, files, Path(work))

    driver = subject.driver and cache.digest(subject.driver)
    recipe = (texts, driver, subject.data, cache.digest(Path(assembly.__file__)))
    figures, output = cache.value(setup, recipe, finish)
    figures["instructions"] = sum(map(assembly.instructions, texts))
    figures["fallbacks"] = sum(fallbacks for _, fallbacks in built)
    return figures, output


def collect(setup: Setup) -> Rows:
    rows: Rows = {}
    for key, subject in stages.inputs(setup, "combiners"):
        row, outputs = rows.setdefault(f"{key}/{subject.name}", {}), {}
        for who in BUILDS:
            folder = setup.output / "combiners" / key / who / subject.name
            row[who], outputs[who] = evaluate(setup, STAGES[key], subject, who, folder)
            if outputs[who] != outputs["off"]:
                raise Failure(f"{subject.name} prints something else with {who} at {key} than with no pass")
    return rows


def line(name: str, rows: Rows, metrics: list[str]) -> list[str]:
    """LLVM's figures, and the change from them with no pass and with bitopt's. Several rows give a mean."""
    cells = [name]
    for metric in metrics:
        cells.append(f"{total(rows, 'llvm', metric):,.0f}" if len(rows) == 1 else "")
        cells += (f"{0 - (saving(rows, who, metric, 'llvm') or 0):+.2%}" for who in ("off", "bitopt"))
    return [*cells, " / ".join(f"{total(rows, who, 'fallbacks'):.0f}" for who in RIVALS)]


def stage_table(title: str, rows: Rows, second: tuple[str, str], has_fallbacks: bool) -> str:
    """The standard programs have a mean of their own."""
    metrics = ["instructions", second[0]]
    standard = {name: row for name, row in rows.items() if name in SOURCES}
    lines = [line(name, {name: row}, metrics) for name, row in standard.items()]
    if len(standard) > 1:
        lines.append(line("**Geometric mean**", standard, metrics))
    lines += (line(name, {name: row}, metrics) for name, row in rows.items() if name not in standard)
    header = [title, "Instructions", "No pass", "bitopt", second[1], "No pass", "bitopt", "Fallbacks"]
    end = None if has_fallbacks else -1
    return table(header[:end], [cells[:end] for cells in lines])


def report(rows: Rows) -> str:
    tables = []
    for key, stage in STAGES.items():
        own = {label.split("/")[1]: row for label, row in rows.items() if label.startswith(f"{key}/")}
        if own and not stage.gpu:
            tables.append(stage_table(stage.title, own, ("executed", "Executed"), stage.global_isel))
    if gpus := {label.replace("/", ", "): row for label, row in rows.items() if "cycles" in row["llvm"]}:
        tables.append(stage_table("AMDGPU", gpus, ("cycles", "Issue cycles"), has_fallbacks=True))
    return "\n".join(tables)
