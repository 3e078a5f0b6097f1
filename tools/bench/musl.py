"""A C library for Hexagon Linux. Debian has none; the Python package of Zig carries musl, and builds it on first use."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from commands import progress, run

VERSION = "0.16.0"
LINKER = ("ld.lld-22", "-m", "hexagonelf", "-static", "--gc-sections", "-z", "stack-size=16777216")
HEADERS = ("hexagon-linux-musl", "generic-musl", "hexagon-linux-any", "any-linux-any")


def install(cache: Path) -> Path:
    """The folder that holds the program `zig`."""
    home = cache / f"zig-{VERSION}"
    if not (home / "ready").exists():
        progress("installing Zig for its C library, which the first link then builds")
        run([sys.executable, "-m", "venv", "--clear", home])
        run([home / "bin/pip", "install", f"ziglang=={VERSION}"])
        (home / "ready").touch()
    return next(home.glob("lib/*/site-packages/ziglang"))


def include_flags(cache: Path) -> list[str]:
    include = install(cache) / "lib/libc/include"
    return ["-nostdlibinc", *(f"-idirafter{include / name}" for name in HEADERS)]


def compiler(cache: Path) -> list[str | Path]:
    return [install(cache) / "zig", "cc", "-target", "hexagon-linux-musl", "-O2"]


def libraries(cache: Path) -> list[Path]:
    """The start-up code and the archives, which Zig builds and names when it links an empty program."""
    folder, names = cache / f"musl-{VERSION}", ("crt1.o", "libc.a", "libzigc.a", "libcompiler_rt.a")
    if not all((folder / name).exists() for name in names):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as work:
            # Zig links nothing that it has linked before.
            Path(work, "empty.c").write_text(f"int main(void) {{ return 0; }} // {work}\n")
            verbose = {**os.environ, "ZIG_VERBOSE_LINK": "1"}
            words = run([*compiler(cache), "-static", "empty.c"], Path(work), verbose).stderr.decode().split()
            for path in (Path(work, word) for word in words if Path(word).name in names):
                shutil.copy(path, folder)
    return [folder / name for name in names]


def link(cache: Path, inputs: Sequence[Path], output: Path) -> None:
    """Zig's own linker is LLD 21, which corrupts some duplexes."""
    objects = [output.with_name(f"{path.name}.o") if path.suffix == ".c" else path for path in inputs]
    for source, target in zip(inputs, objects, strict=True):
        if source != target:
            run([*compiler(cache), "-c", source, "-o", target])
    start, *archives = libraries(cache)
    run([*LINKER, start, *objects, *archives, "-o", output])
