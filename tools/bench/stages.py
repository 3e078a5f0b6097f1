"""The places in llc where a combiner runs, and the MIR that reaches each from the measured programs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cache
from commands import LLC, Command, Failure, Setup, progress, run
from programs import WORKLOADS

# Debian's stb and xxhash lie among the host's headers, so those come after the target's.
AARCH64_CLANG = [
    "clang-22",
    "--target=aarch64-linux-gnu",
    "-O2",
    "-nostdlibinc",
    "-isystem/usr/aarch64-linux-gnu/include",
    "-idirafter/usr/include",
]
AMDGPU_CLANG = ["clang-22", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-O2", "-cl-no-signed-zeros"]


@dataclass(frozen=True)
class Library:
    header: str
    flags: str
    # What its workload, workloads/NAME.c, reads on standard input.
    data: Path | None = None
    # Flags without which GlobalISel cannot compile it.
    global_isel_flags: str = ""


LIBRARIES = {
    "stb_image": Library(
        "stb/stb_image.h",
        "-DSTB_IMAGE_IMPLEMENTATION -DSTBI_NO_THREAD_LOCALS",
        global_isel_flags="-fno-vectorize -fno-slp-vectorize",
    ),
    "stb_truetype": Library(
        "stb/stb_truetype.h",
        "-DSTB_TRUETYPE_IMPLEMENTATION",
        Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"),
    ),
    "stb_vorbis": Library("stb/stb_vorbis.h", "", Path("/usr/share/sounds/freedesktop/stereo/complete.oga")),
    "stb_sprintf": Library("stb/stb_sprintf.h", "-DSTB_SPRINTF_IMPLEMENTATION"),
    "xxhash": Library("xxhash.h", "-DXXH_STATIC_LINKING_ONLY -DXXH_IMPLEMENTATION"),
}


@dataclass(frozen=True)
class Stage:
    title: str
    pass_name: str
    level: str = "-O2"
    # An AMDGPU processor. Without one the target is AArch64.
    gpu: str | None = None

    @property
    def global_isel(self) -> bool:
        return self.pass_name != "machine-combiner"

    @property
    def llc(self) -> list[str]:
        selector = ["-global-isel"] if self.global_isel else []
        return [LLC, self.level, *selector, *([f"-mcpu={self.gpu}"] if self.gpu else [])]

    def filters(self, setup: Setup) -> dict[str, Command]:
        choice = f"-run-pass={self.pass_name}"
        return {"llvm": [*self.llc, choice], "bitopt": [setup.bitopt, "-j", "1", self.level, choice]}


STAGES = {
    "prelegalizer": Stage("Pre-legalizer", "aarch64-prelegalizer-combiner"),
    "postlegalizer": Stage("Post-legalizer", "aarch64-postlegalizer-combiner"),
    "machine-O2": Stage("Machine, `-O2`", "machine-combiner"),
    "machine-O3": Stage("Machine, `-O3`", "machine-combiner", "-O3"),
    **{
        f"{gpu}-{side}legalizer": Stage(
            f"{side.title()}-legalizer, {gpu}", f"amdgpu-{side}legalizer-combiner", gpu=gpu
        )
        for side in ("pre", "post")
        for gpu in ("gfx803", "gfx900")
    },
}


def compiled(setup: Setup, clang: list[str], source: Path, *output_flags: str) -> Path:
    # The names of headers would tie the recipe to one checkout.
    text = run([*clang, "-E", "-P", source.name], cwd=source.parent).stdout
    recipe = (clang, output_flags, text, cache.version(clang[0]).encode())
    return cache.file(
        setup, recipe, lambda to: run([*clang, *output_flags, source.name, "-o", to], cwd=source.parent)
    )


def sources(setup: Setup, stage: Stage) -> Iterator[tuple[str, list[str], Path]]:
    if stage.gpu:
        for file in [WORKLOADS / "kernels.cl", *([setup.kernels] if setup.kernels else [])]:
            yield file.name, [*AMDGPU_CLANG, f"-mcpu={stage.gpu}"], file
        return
    for name, library in LIBRARIES.items():
        flags = f"-xc {library.flags} {library.global_isel_flags if stage.global_isel else ''}"
        # llc cannot read MIR back if an alloca has no name.
        clang = [*AARCH64_CLANG, "-fno-discard-value-names", *flags.split()]
        yield name, clang, Path("/usr/include", library.header)


def stop_before(setup: Setup, stage: Stage, ir: Path) -> Path:
    command = [*stage.llc, f"-stop-before={stage.pass_name}"]
    return cache.file(setup, (command, ir.name), lambda to: run([*command, ir, "-o", to]))


def inputs(setup: Setup, part: str) -> Iterator[tuple[str, str, Path]]:
    """Each chosen stage and program, by name, with the MIR that reaches the pass."""
    if setup.kernels and setup.kernels.name == "kernels.cl":
        raise Failure("the standard kernels are called kernels.cl; give yours another name")
    for key in setup.stages or STAGES:
        for name, clang, source in sources(setup, STAGES[key]):
            progress(f"{part}: {key}, {name}")
            if not source.is_file():
                raise Failure(f"there is no {source}")
            ir = compiled(setup, clang, source, "-S", "-emit-llvm")
            yield key, name, stop_before(setup, STAGES[key], ir)


def without_stale_live_ins(mir: str) -> str:
    """LLVM's combiner deletes the copies of unused arguments but still lists them, and llc then crashes."""

    def mend(function: str) -> str:
        defined = set(re.findall(r"^ +(%\d+):\S+ = ", function, re.MULTILINE))
        return re.sub(
            r"virtual-reg: '(%\d+)'", lambda m: m[0] if m[1] in defined else "virtual-reg: ''", function
        )

    return "\n---\n".join(map(mend, mir.split("\n---\n")))
