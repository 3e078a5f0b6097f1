"""Plants the faults of faults.toml in a copy of the source, and shows that the checks catch each.

The copy is built once. Each fault is a branch in it, which the variable PLANTED_FAULT switches on.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
COPIED = ["bittracker", "passes", "testdata"]
ADVICE = "Bring tools/plant-faults/faults.toml up to date."


@dataclass(frozen=True)
class Check:
    program: str
    test: str
    # What it prints when it finds a fault. A failure that prints something else is no catch.
    finding: str
    all_clear: str
    settings: dict[str, str]


def campaign(tests: str, count: int, verify: str = "") -> Check:
    settings = {"FUZZ_COUNT": str(count), "FUZZ_VERIFY": verify, "FUZZ_FAULTS": "1", "FUZZ_REDUCE": "0"}
    # The solver runs before the interpreter, and only its own finding counts for it.
    aspect = "proof" if verify else "[a-z ]+"
    return Check("fuzz", tests, rf"^make \S+ (SEED=\d+) .*\n({aspect}):", "no fault in", settings)


CHECKS = {
    "qemu": Check(
        "qemu",
        "every_hexagon_definition_agrees_with_qemu",
        r"^(\w+) differs in (\w+):",
        "agree with QEMU",
        {},
    ),
    "transfers": campaign("transfers::", 100),
    "mir": campaign("functions::", 10_000),
    "proof": campaign("functions::", 200, verify="1"),
    "csmith": campaign("csmith::", 20),
    "reader": campaign("reader::", 10_000),
    "generic": campaign("combiners::generic", 2_000),
    "selected": campaign("combiners::selected", 2_000),
    "opcodes": Check("fuzz", "opcodes::", r"^(\w+) differs in (\w+):", "opcodes were compared", {}),
}


@dataclass(frozen=True)
class Fault:
    name: str
    file: str
    right: str
    wrong: str
    caught_by: list[str]

    def planted_in(self, source: str) -> str:
        if (count := source.count(self.right)) != 1:
            sys.exit(
                f"error: the fault '{self.name}' no longer applies: `{self.right}` stands {count} times "
                f"in {self.file}, not once. {ADVICE}"
            )
        is_chosen = f'std::env::var("PLANTED_FAULT").is_ok_and(|name| name == "{self.name}")'
        switch = f"{{ static ON: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {is_chosen}); *ON }}"
        return source.replace(self.right, f"(if {switch} {{ {self.wrong} }} else {{ {self.right} }})")


def copy_with_faults(faults: list[Fault], copy: Path) -> None:
    """Unpatched files keep their times, so that cargo rebuilds little."""
    patched = {fault.file: (ROOT / fault.file).read_text() for fault in faults}
    for fault in faults:
        patched[fault.file] = fault.planted_in(patched[fault.file])
    if copy.exists():
        shutil.rmtree(copy)
    for folder in COPIED:
        shutil.copytree(ROOT / folder, copy / folder)
    for file in ["Cargo.toml", "Cargo.lock"]:
        shutil.copy2(ROOT / file, copy)
    for file, source in patched.items():
        (copy / file).write_text(source)


def build(copy: Path, target: Path) -> dict[str, str]:
    """The path of each program, by name."""
    command = ["cargo", "test", "--locked", "--no-run", "--test=fuzz", "--test=qemu"]
    command += [f"--target-dir={target}", "--message-format=json"]
    built = subprocess.run(command, cwd=copy, stdout=subprocess.PIPE, text=True, check=False)
    messages = [json.loads(line) for line in built.stdout.splitlines()]
    if built.returncode != 0:
        errors = [
            it["message"]["rendered"] for it in messages if it.get("message", {}).get("level") == "error"
        ]
        sys.exit(f"{''.join(errors)}error: the copy does not compile. {ADVICE}")
    return {it["target"]["name"]: it["executable"] for it in messages if it.get("executable")}


def run(check: Check, programs: dict[str, str], fault: str) -> subprocess.CompletedProcess[str]:
    command = [programs[check.program], "--nocapture", "--quiet", check.test]
    environment = {**os.environ, "FUZZ_SEED": "0", **check.settings, "PLANTED_FAULT": fault}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep the copy and its build")
    parser.add_argument("only", nargs="?", default="", help="try the faults whose name contains this")
    arguments = parser.parse_args()
    faults = [Fault(name, **rest) for name, rest in tomllib.loads((HERE / "faults.toml").read_text()).items()]
    trials = [
        (fault.name, check) for fault in faults if arguments.only in fault.name for check in fault.caught_by
    ]
    if not trials:
        parser.error(f"no fault's name contains '{arguments.only}'")
    folder: Path = arguments.folder.resolve()
    copy_with_faults(faults, folder / "source")
    programs = build(folder / "source", folder / "target")

    for check in sorted({check for _, check in trials}):
        control = run(CHECKS[check], programs, "")
        if CHECKS[check].all_clear not in control.stdout:
            sys.exit(
                f"{control.stdout}{control.stderr}error: the check '{check}' fails with no fault planted"
            )
        print(f"{'no fault':32} {check:10} passes", flush=True)
    missed = 0
    for name, check in trials:
        outcome = run(CHECKS[check], programs, name)
        found = re.search(CHECKS[check].finding, outcome.stdout, re.MULTILINE) if outcome.returncode else None
        print(f"{name:32} {check:10}", f"caught: {found[2]}, {found[1]}" if found else "MISSED", flush=True)
        missed += found is None
    if missed:
        sys.exit(f"error: {missed} of {len(trials)} trials missed their fault")
    print(f"all {len(trials)} trials caught their fault")


if __name__ == "__main__":
    main()
