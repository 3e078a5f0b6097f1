"""Finds the programs to measure, as bitcode. The standard ones are fetched and compiled on first use."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import musl
from commands import Failure, Setup, llvm_program, progress, run
from sources import SOURCES, Source

WORKLOADS = Path(__file__).resolve().parent / "workloads"
WORKLOAD_LIMIT_SECONDS = 120
CLANG = [
    llvm_program("clang"),
    "--target=hexagon-unknown-linux-musl",
    "-mv67",
    "-O2",
    "-fno-pic",
    "-DNDEBUG",
    "-I.",
    "-c",
]
# llc cannot read MIR back if an alloca has no name.
BITCODE_FLAGS = ["-emit-llvm", "-fno-discard-value-names"]


@dataclass(frozen=True)
class Program:
    name: str
    bitcode: list[Path]
    # A shell script that runs the linked program.
    workload: Path | None
    # Code that is linked in but not measured.
    objects: list[Path]

    def files(self) -> list[Path]:
        """All that its folder holds, which includes what the script may read."""
        return sorted(path for path in self.bitcode[0].parent.iterdir() if path.is_file())


def find(setup: Setup) -> list[Program]:
    if setup.bitcode is None:
        names = [name for name in SOURCES if name in setup.programs or not setup.programs]
        folders = [build(name, SOURCES[name], setup.cache) for name in names]
    elif setup.bitcode.is_dir():
        folders = [setup.bitcode, *sorted(path for path in setup.bitcode.iterdir() if path.is_dir())]
    else:
        raise Failure(f"{setup.bitcode} is not a folder")
    programs = [program for program in map(read, folders) if program.bitcode]
    if setup.programs:
        if unknown := set(setup.programs) - {program.name for program in programs}:
            raise Failure(f"there is no program '{min(unknown)}'")
        programs = [program for program in programs if program.name in setup.programs]
    if not programs:
        raise Failure(f"there is no .bc file in {setup.bitcode}, nor in the folders directly under it")
    if len({program.name for program in programs}) < len(programs):
        raise Failure(f"{setup.bitcode} has bitcode of its own, and a program of the same name under it")
    return programs


def read(folder: Path) -> Program:
    script = folder / "run"
    return Program(
        folder.name,
        sorted(folder.glob("*.bc")),
        script if script.is_file() else None,
        sorted(folder.glob("*.lib.o")),
    )


def fetch(source: Source) -> Path:
    """`cargo info` leaves the crate's archive in cargo's cache, and fetches none of its dependencies."""
    cache = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry/cache")
    pattern = f"*/{source.crate}-{source.version}.crate"
    if not any(cache.glob(pattern)):
        run(["cargo", "info", f"{source.crate}@{source.version}"])
    for archive in cache.glob(pattern):
        if hashlib.sha256(archive.read_bytes()).hexdigest() == source.sha256:
            return archive
    raise Failure(f"no {pattern} in {cache} has the expected checksum")


def unpack(source: Source, folder: Path) -> Path:
    """Returns the folder in which the compiler runs."""
    run(["tar", "-xf", fetch(source), "--strip-components=1", "-C", folder])
    return folder / source.root


def c_files(source: Source, root: Path) -> list[Path]:
    """Relative to `root`."""
    files = []
    for pattern in source.files.split():
        if not (found := sorted(path.relative_to(root) for path in root.glob(pattern))):
            raise Failure(f"{source.crate} has no {pattern}")
        files += found
    return files


def build(name: str, source: Source, cache: Path, flags: Sequence[str] = ()) -> Path:
    """Each set of further `flags` has a folder of its own."""
    folder, driver = cache / "".join(["bitcode", *flags]) / name, WORKLOADS / f"{name}.c"
    recipe = repr((source, CLANG, BITCODE_FLAGS, musl.VERSION, run([CLANG[0], "--version"]).stdout))
    recipe += driver.read_text() + (WORKLOADS / "workload.h").read_text()
    stamp = folder / "recipe"
    if stamp.exists() and stamp.read_text() == recipe:
        return folder
    progress(f"compiling {name} from {source.crate} {source.version}")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    clang = [*CLANG, *musl.include_flags(cache), *source.flags.split()]
    with tempfile.TemporaryDirectory() as unpacked:
        root = unpack(source, Path(unpacked))
        for file in c_files(source, root):
            output = folder / "-".join(file.with_suffix(".bc").parts)
            run([*clang, *flags, *BITCODE_FLAGS, file, "-o", output], cwd=root)
        plain = ["-G0", "-mllvm", "-enable-pipeliner=false", "-mllvm", "-hexagon-bit=false"]
        run([*clang, *plain, driver, "-o", folder / "driver.lib.o"], cwd=root)
    (folder / "run").write_text("$RUN\n")
    stamp.write_text(recipe)
    return folder
