"""Keeps what is slow to make under a hash of all that went into it, so that a second run repeats only what changed."""

import functools
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from commands import LLC, Command, Failure, Setup, run


def digest(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from None


@functools.cache
def version(program: str) -> str:
    return run([program, "--version"]).stdout.decode()


def identity(command: Command) -> object:
    """What decides the output of llc or bitopt. A build of bitopt is known by its bytes, wherever it lies."""
    program, *arguments = command
    if program == LLC:
        return version(LLC), arguments
    engine = os.environ.get("BITOPT_ENGINE")
    settings = [os.environ.get(name) for name in ("BITOPT_FLAGS", "BITOPT_LLVM_CONFIG")]
    return version(LLC), arguments, digest(Path(program)), engine and digest(Path(engine)), settings


def file(setup: Setup, recipe: object, make: Callable[[Path], object]) -> Path:
    """The file that `make` writes, which it does once for each recipe."""
    path = setup.cache / "kept" / hashlib.sha256(repr(recipe).encode()).hexdigest()[:24]
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            make(Path(folder, "part"))
            shutil.move(Path(folder, "part"), path)
    return path


def value(setup: Setup, recipe: object, compute: Callable[[], object]) -> Any:
    """What `compute` returns, as JSON would give it back."""
    return json.loads(file(setup, recipe, lambda to: to.write_text(json.dumps(compute()))).read_text())
