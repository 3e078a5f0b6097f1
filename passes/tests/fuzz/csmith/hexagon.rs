//! Csmith programs for Hexagon: built by `bitopt cc`, and by the same clang with no bit passes at all.

use super::{BITOPT, CLANG, Folder, PACKAGE, Toolchain, text};
use crate::campaign::Campaign;
use crate::numbers::one_of;
use crate::stage::HEXAGON_BITS;
use fastrand::Rng;
use std::path::{Path, PathBuf};
use std::process::Output;

const RUNTIME: &str = "../testdata/toolchain/Inputs/runtime.c";

/// The software pipeliner miscompiles by itself, and lld cannot link small data.
const TARGET: &str = "--target=hexagon-unknown-linux-musl -mllvm -enable-pipeliner=false \
                      -mllvm -hexagon-small-data-threshold=0 -c";
/// Nearly every program ends in a few milliseconds of CPU or never. `csmith.h` sets the limit.
const NO_PASSES: &str = "-mllvm -hexagon-bit=false -mllvm -hexagon-loop-resched=false -DCPU_MILLISECONDS=50";

struct Plugin {
    runtime: PathBuf,
    /// The optimisation level and the processor.
    flags: String,
}

impl Toolchain for Plugin {
    fn csmith_flags(&self) -> &'static str {
        "--no-float"
    }

    fn compile_plain(&self, folder: &Folder) -> bool {
        let flags = format!("{TARGET} {} {NO_PASSES}", self.flags);
        folder.compile(&["clang-22"], &flags, "program.c").status.success()
    }

    fn compile(&self, folder: &Folder, option: &str) -> Output {
        folder.compile(&[BITOPT, "cc"], &format!("{TARGET} {} --bitopt-{option}", self.flags), "program.c")
    }

    fn execute(&self, folder: &Folder) -> Option<Output> {
        let lld = "ld.lld-22 -static --threads=1 -o program program.o".split(' ');
        folder
            .run(lld.chain(self.runtime.to_str()))
            .status
            .success()
            .then(|| folder.run(["qemu-hexagon", "program"]))
    }

    fn recipe(&self, source: &Path) -> String {
        format!("bitopt cc {CLANG} {TARGET} {} -I{PACKAGE}/tests/fuzz {}\n", self.flags, source.display())
    }
}

#[test]
fn csmith_programs() {
    let folder = Folder::new();
    let built =
        folder.compile(&["clang-22"], &format!("{TARGET} -O0 -mv60"), &format!("{PACKAGE}/{RUNTIME}"));
    assert!(built.status.success(), "{}", text(&built.stderr));
    let choose = |_, rng: &mut Rng| {
        let level = one_of(rng, &["-O2", "-O2", "-O2", "-Os"]);
        let flags = format!("{level} {}", one_of(rng, &["-mv60", "-mv67t", "-mv68", "-mv68", "-mv73"]));
        Plugin { runtime: folder.path("runtime.o"), flags }
    };
    super::run(&Campaign { target: "fuzz-csmith", short: 8, batch: 1 }, choose, &[&HEXAGON_BITS]);
}
