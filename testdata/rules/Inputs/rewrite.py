#!/usr/bin/env python3
"""rewrite.py TEST.mir [FLAGS]: runs bitopt on a test of rules, and prints the bodies for FileCheck.

It fails unless llc accepts the result, every change is proved, and each function meets the claims in its
header. `# FIRES: RULE...` claims that those rules rewrote it, and `# NEVER: RULE...` that they did not.
`# UNPROVED` admits that the verifier cannot decide the function, and fails if it can.

Among the flags, -mtriple= and -mcpu= name the target, which is Hexagon without them. A result that is
legalized must hold only legal instructions, and all generic code must pass instruction selection.

New registers are printed as %new0, %new1 and so on in order of appearance, so that the order of the rewrites
does not show. Comments, edges, the copies of arguments and returns are left out.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

LLC = ["llc-22", "-x", "mir", "-verify-machineinstrs", "-o", "/dev/null"]
HEXAGON = ["-mtriple=hexagon", "-mcpu=hexagonv67"]
SELECT = ["-global-isel", "-global-isel-abort=1", "-start-before=legalizer", "-stop-after=instruction-select"]
UNDECIDED = re.compile(r"(?m)^.*warning: (\S+): undecided.*\n")
MADE = re.compile(r"(?ms)^--- !Passed$.*?^Name: *(\S+).*?^Function: *(\S+)")
NUMBERED = re.compile(r"%\d+")
NOISE = re.compile(r"\s*($|;|successors:|liveins:|PS_jmpret |RET_ReallyLR|SI_RETURN|%\S+ = COPY \$)")


def functions(mir: str) -> dict[str, str]:
    """The document of each function, by name."""
    found = ((re.search(r"(?m)^name: *(\S+)", part), part) for part in re.split(r"(?m)^---", mir))
    return {name[1]: part for name, part in found if name}


def body(document: str) -> list[str]:
    lines = document.partition("\nbody:")[2].splitlines()[1:]
    return [line.partition(" ; ")[0].rstrip() for line in lines if line[:1] == " " and not NOISE.match(line)]


def rewrite(test: str, flags: list[str]) -> tuple[str, set[tuple[str, str]]]:
    """The result, and each function with each rule that rewrote it."""
    with tempfile.TemporaryDirectory() as folder:
        remarks = Path(folder, "remarks.yaml")
        command = ["bitopt", test, "--verify", f"--pass-remarks-output={remarks}", *flags]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        # A proof that is left undecided gives only a warning.
        if run.returncode or UNDECIDED.sub("", run.stderr):
            sys.exit(run.stderr or f"bitopt exited with {run.returncode}")
        made = MADE.findall(remarks.read_text())
    admitted = {name for name, part in functions(Path(test).read_text()).items() if "\n# UNPROVED" in part}
    if mistaken := admitted ^ set(UNDECIDED.findall(run.stderr)):
        sys.exit(f"{run.stderr}'# UNPROVED' is missing or needless in {sorted(mistaken)}")
    target = [flag for flag in flags if flag.startswith(("-mtriple=", "-mcpu=", "-mattr="))] or HEXAGON
    steps = SELECT if re.search(r":_\(", run.stdout) else ["-run-pass=none"]
    if subprocess.run([*LLC, *target, *steps], input=run.stdout, text=True, check=False).returncode:
        sys.exit("llc refuses the result")
    return run.stdout, {(function.strip("'"), rule.strip("'")) for rule, function in made}


def false_claims(name: str, document: str, made: set[tuple[str, str]]) -> Iterator[str]:
    for claim, rules in re.findall(r"(?m)^# (FIRES|NEVER):(.*)", document):
        for rule in rules.split():
            if ((name, rule) in made) != (claim == "FIRES"):
                fired = sorted(fired for function, fired in made if function == name)
                yield f"{name}: '{claim}: {rule}' is false; these fired: {fired}"


def listing(name: str, before: str, after: str) -> str:
    old, new = set(NUMBERED.findall("\n".join(body(before)))), "\n".join(["body: |", *body(after)])
    order = list(dict.fromkeys(reg for reg in NUMBERED.findall(new) if reg not in old))
    new = NUMBERED.sub(lambda reg: reg[0] if reg[0] in old else f"%new{order.index(reg[0])}", new)
    return f"name: {name}\n{new}\n..."


def main() -> None:
    test, *flags = sys.argv[1:]
    result, made = rewrite(test, flags)
    before, after = functions(Path(test).read_text()), functions(result)
    for name, document in before.items():
        print(listing(name, document, after[name]))
    errors = [error for name, document in before.items() for error in false_claims(name, document, made)]
    sys.exit("\n".join(errors) or None)


if __name__ == "__main__":
    main()
