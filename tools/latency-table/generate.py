"""Prints the latencies of each AArch64 processor as Rust, from what llvm-mca reads in LLVM's scheduling models."""

import json
import re
import subprocess

# One instruction for each variant of `Kind` in the machine combiner's latency.rs, in that order.
SAMPLES = [
    "fdiv s0, s1, s2",
    "sdiv w0, w1, w2",
    "madd x0, x1, x2, x3",
    "madd w0, w1, w2, w3",
    "mul v0.4s, v1.4s, v2.4s",
    "fmadd s0, s1, s2, s3",
    "fmul s0, s1, s2",
    "fadd s0, s1, s2",
    "fcvt d0, s1",
    "fneg s0, s1",
    "ldr x0, [x1]",
    "add v0.4s, v1.4s, v2.4s",
]


def processors() -> list[str]:
    listing = subprocess.run(
        ["llc-22", "-mtriple=aarch64", "-mcpu=help"], input="", capture_output=True, text=True, check=True
    )
    return re.findall(r"Select the (\S+) processor", listing.stderr)


def latencies(processor: str) -> tuple[int, ...]:
    """A processor whose model is missing or incomplete gets that of `generic`."""
    command = [
        "llvm-mca-22",
        "-mtriple=aarch64",
        f"-mcpu={processor}",
        "-mattr=+neon",
        "-iterations=1",
        "-json",
    ]
    report = subprocess.run(command, input="\n".join(SAMPLES), capture_output=True, text=True, check=False)
    if re.search("unable to find instruction-level|unsupported instruction", report.stderr):
        return latencies("generic")
    report.check_returncode()
    rows = json.loads(report.stdout)["CodeRegions"][0]["InstructionInfoView"]["InstructionList"]
    return tuple(row["Latency"] for row in rows)


def main() -> None:
    models: dict[tuple[int, ...], list[str]] = {}
    for processor in sorted(processors(), key=lambda name: name != "generic"):
        models.setdefault(latencies(processor), []).append(processor)
    print("//! Generated from LLVM's scheduling models by `make latency-table`. Do not edit.\n")
    print("/// Some processors, and their cycles for each kind of instruction. The first row has `generic`.")
    print(f"pub(super) const MODELS: &[(&[&str], [u8; {len(SAMPLES)}])] = &[")
    for cycles, names in models.items():
        print(f"    (&{json.dumps(names)}, {list(cycles)}),")
    print("];")


if __name__ == "__main__":
    main()
