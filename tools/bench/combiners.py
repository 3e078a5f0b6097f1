"""The final instructions with no combiner, with LLVM's and with bitopt's, and a check of each build."""

import hashlib
import re
import tempfile
from pathlib import Path

import cache
import stages
from commands import Command, Failure, Setup, run
from programs import WORKLOAD_LIMIT_SECONDS, WORKLOADS
from results import RIVALS, Rows, table, total
from stages import AARCH64_CLANG, LIBRARIES, STAGES, Stage

BUILDS = {"off": "None", **RIVALS}


def execute(driver: Path, data: Path | None, assembly: Path, work: Path) -> str:
    """A digest of what the workload prints."""
    link: Command = ["-static", "--ld-path=ld.lld-22", "-lm", "-o", work / "a.out"]
    run([*AARCH64_CLANG, driver, assembly, *link])
    output = run(["timeout", str(WORKLOAD_LIMIT_SECONDS), "qemu-aarch64", work / "a.out"], stdin=data).stdout
    if not output:
        raise Failure(f"the workload prints nothing with {assembly}")
    return hashlib.sha256(output).hexdigest()


def link_for_gpu(gpu: str, assembly: Path, work: Path) -> None:
    target = ["-triple=amdgcn-amd-amdhsa", f"-mcpu={gpu}"]
    run(["llvm-mc-22", *target, "-filetype=obj", assembly, "-o", work / "kernels.o"])
    run(["ld.lld-22", "-shared", work / "kernels.o", "-o", work / "kernels.so"])


def combine(setup: Setup, stage: Stage, who: str, mir: Path) -> str:
    if who == "off":
        return mir.read_text()
    command = [*stage.filters(setup)[who], "-x", "mir"]
    if who == "bitopt":
        return run([*command, mir]).stdout.decode()
    recipe = (cache.identity(command), mir.name)
    text = cache.file(setup, recipe, lambda to: run([*command, mir, "-o", to])).read_text()
    return stages.without_stale_live_ins(text) if stage.gpu else text


def evaluate(setup: Setup, key: str, name: str, who: str, mir: Path) -> tuple[int, str]:
    """The instructions of one build, and its output. Its MIR and assembly stay with the results, to be read."""
    stage, folder = STAGES[key], setup.output / "combiners" / key
    folder.mkdir(parents=True, exist_ok=True)
    combined, assembly = folder / f"{name}.{who}.mir", folder / f"{name}.{who}.s"
    combined.write_text(combine(setup, stage, who, mir))
    resume = [*stage.llc, "-verify-machineinstrs", f"-start-after={stage.pass_name}"]
    driver = None if stage.gpu else stages.compiled(setup, AARCH64_CLANG, WORKLOADS / f"{name}.c", "-c")

    def finish() -> tuple[str, str]:
        run([*resume, combined, "-o", assembly])
        with tempfile.TemporaryDirectory() as work:
            if stage.gpu:
                link_for_gpu(stage.gpu, assembly, Path(work))
            output = execute(driver, LIBRARIES[name].data, assembly, Path(work)) if driver else ""
        return assembly.read_text(), output

    recipe = (cache.identity(resume), combined.read_bytes(), driver and (driver.name, LIBRARIES[name].data))
    text, output = cache.value(setup, recipe, finish)
    assembly.write_text(text)
    return len(re.findall(r"^\t[a-z]", text, re.MULTILINE)), output


def collect(setup: Setup) -> Rows:
    rows: Rows = {}
    for key, name, mir in stages.inputs(setup, "combiners"):
        row, outputs = rows.setdefault(f"{key}/{name}", {}), {}
        for who in BUILDS:
            count, outputs[who] = evaluate(setup, key, name, who, mir)
            row[who] = {"instructions": count}
            if outputs[who] != outputs["off"]:
                raise Failure(f"{name} prints something else with the pass of {who} at {key} than with none")
    return rows


def target_table(target: str, by_stage: dict[str, Rows]) -> str:
    lines = []
    for key, rows in by_stage.items():
        sums = {who: total(rows, who, "instructions") for who in BUILDS}
        for who, label in BUILDS.items():
            counts = [*(row[who]["instructions"] for row in rows.values()), sums[who]]
            change = "" if who == "off" else f"{sums[who] / sums['off'] - 1:+.2%}"
            title = STAGES[key].title if who == "off" else ""
            lines.append([title, label, *(f"{count:,}" for count in counts), change])
    return table([target, "Pass", *next(iter(by_stage.values())), "Total", "Change"], lines)


def report(rows: Rows) -> str:
    targets: dict[str, dict[str, Rows]] = {}
    for label, row in rows.items():
        key, name = label.split("/")
        targets.setdefault("AMDGPU" if STAGES[key].gpu else "AArch64", {}).setdefault(key, {})[name] = row
    return "\n".join(target_table(target, by_stage) for target, by_stage in targets.items())
