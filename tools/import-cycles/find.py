#!/usr/bin/env python3
"""Fails if modules of a Rust crate import each other in a circle, and prints each circle with its imports.

Modules are compared with their siblings, at every depth, and a module imports all that those inside it do. A name
that is only passed on by `use` counts where it is defined. A module and its own parent may use each other, since that is
how Rust splits one type over several files. Code under `#[cfg(test)]` is left out.
"""

import argparse
import graphlib
import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# A module or an item, from the root of its crate.
Name = tuple[str, ...]

NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|\br(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL)
FOR_TESTS = re.compile(r"#\[cfg\(test\)\][^;{]*(?:\{[^{}]*\};|[;{])")
CHILD = re.compile(r"\bmod (\w+);")
USE = re.compile(r"\buse ([^;]+);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")


@dataclass
class Module:
    file: Path
    # What each name that `use` brings in stands for, as it is written.
    aliases: dict[str, Name] = field(default_factory=dict)
    # Every path in the file, as it is written.
    paths: list[Name] = field(default_factory=list)


def without_tests(code: str) -> str:
    while found := FOR_TESTS.search(code):
        end, depth = found.end(), int(found[0].endswith("{"))
        while depth:
            depth += {"{": 1, "}": -1}.get(code[end], 0)
            end += 1
        code = code[: found.start()] + code[end:]
    return code


def leaves(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that a `use` brings in, with its path."""
    prefixes: list[Name] = [()]
    for text, mark in re.findall(r"([^{},]*)([{},]|$)", tree):
        written, _, alias = text.strip().partition(" as ")
        path = prefixes[-1] + tuple(part for part in written.split("::") if part not in ("", "*", "self"))
        if mark == "{":
            prefixes.append(path)
        elif written and path:
            yield "" if written.endswith("*") else alias or path[-1], path
        if mark == "}":
            prefixes.pop()


def load(file: Path, name: Name = ()) -> dict[Name, Module]:
    code = without_tests(NOT_CODE.sub("", file.read_text()))
    module = Module(file, paths=[tuple(path.split("::")) for path in PATH.findall(USE.sub("", code))])
    for alias, path in itertools.chain.from_iterable(map(leaves, USE.findall(code))):
        module.aliases[alias] = path
        module.paths.append(path)
    modules = {name: module}
    folder = file.parent if not name or file.name == "mod.rs" else file.with_suffix("")
    for child in CHILD.findall(code):
        flat = folder / f"{child}.rs"
        modules |= load(flat if flat.exists() else folder / child / "mod.rs", (*name, child))
    return modules


def resolve(modules: dict[Name, Module], at: Name, path: Name) -> Name:
    """The module that defines what `path` means in the module `at`. For another crate's item, that is `at`."""
    for index, part in enumerate(path):
        if part == "crate":
            at = ()
        elif part == "super":
            at = at[:-1]
        elif (*at, part) in modules:
            at = (*at, part)
        elif (alias := modules[at].aliases.get(part)) and alias[0] != part:
            return resolve(modules, at, alias + path[index + 1 :])
        elif part != "self":
            break
    return at


def cycles(root: Path, units: list[str]) -> Iterator[list[str]]:
    modules = load(root)
    imports: dict[Name, dict[Name, str]] = defaultdict(dict)
    for name, module in modules.items():
        for path in module.paths:
            other = resolve(modules, name, path)
            fork = next((depth for depth, (a, b) in enumerate(zip(name, other), 1) if a != b), None)
            if fork and "::".join(name[: fork - 1]) not in units:
                imports[name[:fork]].setdefault(other[:fork], f"{module.file}: {'::'.join(path)}")
    while True:
        try:
            graphlib.TopologicalSorter(imports).prepare()
            return
        except graphlib.CycleError as error:
            edges = list(itertools.pairwise(reversed(error.args[1])))
        yield [f"{'::'.join(user)} -> {'::'.join(used)} ({imports[user].pop(used)})" for user, used in edges]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, metavar="ROOT", help="a lib.rs or main.rs")
    parser.add_argument(
        "--unit",
        action="append",
        default=[],
        metavar="A::B",
        help="a module whose children may form a circle",
    )
    arguments = parser.parse_args()
    found = [cycle for root in arguments.roots for cycle in cycles(root, arguments.unit)]
    for cycle in found:
        print("import cycle:", *cycle, sep="\n  ")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
