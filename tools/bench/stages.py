"""The compilations in which a combiner runs, and the bitcode of the programs that are measured in each."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cache
import programs
from commands import LLC, Command, Failure, Setup, progress, run
from programs import WORKLOADS
from sources import SOURCES, Source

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
# With these, llc names each function that it leaves to SelectionDAG.
GLOBAL_ISEL = ("-global-isel", "-global-isel-abort=2")
# A compressed table has the same instructions, but could not span code that counts itself.
AARCH64_LLC = ("-relocation-model=pic", "-aarch64-enable-compress-jump-tables=false")
# What a standard program needs on AArch64 besides its portable files.
NEON_FILES = {
    "webp": "src/dsp/alpha_processing_neon.c src/dsp/dec_neon.c src/dsp/lossless_neon.c "
    "src/dsp/upsampling_neon.c src/dsp/yuv_neon.c"
}


@dataclass(frozen=True)
class Library:
    header: str
    flags: str
    # What its workload, workloads/NAME.c, reads on standard input.
    data: Path | None = None


# These are measured on AArch64 beside the standard programs, which have no floats and no variadic function.
LIBRARIES = {
    "stb_image": Library("stb/stb_image.h", "-DSTB_IMAGE_IMPLEMENTATION -DSTBI_NO_THREAD_LOCALS"),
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
    flags: tuple[str, ...]
    # An AMDGPU processor. Without one the target is AArch64.
    gpu: str | None = None

    @property
    def global_isel(self) -> bool:
        return GLOBAL_ISEL[0] in self.flags

    def compiler(self, setup: Setup, who: str) -> Command:
        """`who` is "off", "llvm" or "bitopt"."""
        flags = ["-O2", *self.flags]
        if who == "llvm":
            return [LLC, *flags]
        if self.global_isel:
            return [setup.bitopt, "llc", *flags, *(["--bitopt-passes=none"] if who == "off" else [])]
        if who == "off":
            return [LLC, *flags, "-aarch64-enable-mcr=false"]
        return [setup.bitopt, "llc", *flags, "--bitopt-machine-combiner"]


STAGES = {
    "global-isel": Stage("GlobalISel", (*GLOBAL_ISEL, *AARCH64_LLC)),
    "machine": Stage("Machine combiner", AARCH64_LLC),
    **{
        gpu: Stage(gpu, (*GLOBAL_ISEL, f"-mcpu={gpu}"), gpu)
        for gpu in ("gfx803", "gfx900", "gfx1100", "gfx1200")
    },
}


@dataclass(frozen=True)
class Subject:
    name: str
    bitcode: list[Path]
    # The object that runs its workload, if it is for AArch64.
    driver: Path | None = None
    data: Path | None = None


def compiled(setup: Setup, clang: list[str], source: Path, *output_flags: str) -> Path:
    if not source.is_file():
        raise Failure(f"there is no {source}")
    # The names of headers would tie the recipe to one checkout.
    text = run([*clang, "-E", "-P", source.name], cwd=source.parent).stdout
    recipe = (clang, output_flags, text, cache.version(clang[0]).encode())
    return cache.file(
        setup, recipe, lambda to: run([*clang, *output_flags, source.name, "-o", to], cwd=source.parent)
    )


def standard(setup: Setup, name: str, source: Source) -> Subject:
    if name in NEON_FILES:
        source = replace(source, files=f"{source.files} {NEON_FILES[name]}")
    clang, workload = (
        [*AARCH64_CLANG, "-DNDEBUG", "-I.", "-c", *source.flags.split()],
        WORKLOADS / f"{name}.c",
    )

    def build(folder: Path) -> None:
        folder.mkdir()
        with tempfile.TemporaryDirectory() as unpacked:
            root = programs.unpack(source, Path(unpacked))
            for file in programs.c_files(source, root):
                output = folder / "-".join(file.with_suffix(".bc").parts)
                run([*clang, "-emit-llvm", file, "-o", output], cwd=root)
            run([*clang, workload, "-o", folder / "driver.o"], cwd=root)

    texts = [path.read_text() for path in (workload, WORKLOADS / "workload.h")]
    folder = cache.file(setup, (source, clang, texts, cache.version(clang[0])), build)
    return Subject(name, sorted(folder.glob("*.bc")), folder / "driver.o")


def header_only(setup: Setup, name: str, library: Library) -> Subject:
    clang, header = [*AARCH64_CLANG, "-xc", *library.flags.split()], Path("/usr/include", library.header)
    driver = compiled(setup, AARCH64_CLANG, WORKLOADS / f"{name}.c", "-c")
    return Subject(name, [compiled(setup, clang, header, "-c", "-emit-llvm")], driver, library.data)


def subjects(setup: Setup, stage: Stage) -> Iterator[Subject]:
    if stage.gpu:
        clang = [*AMDGPU_CLANG, f"-mcpu={stage.gpu}"]
        for file in [WORKLOADS / "kernels.cl", *([setup.kernels] if setup.kernels else [])]:
            yield Subject(file.name, [compiled(setup, clang, file, "-c", "-emit-llvm")])
        return
    if unknown := set(setup.programs) - {*SOURCES, *LIBRARIES}:
        raise Failure(f"there is no program '{min(unknown)}' for AArch64")
    for name in setup.programs or [*SOURCES, *LIBRARIES]:
        yield (
            standard(setup, name, SOURCES[name])
            if name in SOURCES
            else header_only(setup, name, LIBRARIES[name])
        )


def inputs(setup: Setup, part: str) -> Iterator[tuple[str, Subject]]:
    """Each chosen stage, by name, with each of its programs."""
    if setup.kernels and setup.kernels.name == "kernels.cl":
        raise Failure("the standard kernels are called kernels.cl; give yours another name")
    for key in setup.stages or STAGES:
        for subject in subjects(setup, STAGES[key]):
            progress(f"{part}: {key}, {subject.name}")
            yield key, subject
