"""A C library for Hexagon Linux. Debian has none; the Python package of Zig carries musl, and builds it on first use."""

import sys
from collections.abc import Sequence
from pathlib import Path

from commands import progress, run

VERSION = "0.16.0"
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


def link(cache: Path, inputs: Sequence[Path], output: Path) -> None:
    run(
        [
            install(cache) / "zig",
            "cc",
            "-target",
            "hexagon-linux-musl",
            "-O2",
            "-static",
            *inputs,
            "-o",
            output,
        ]
    )
