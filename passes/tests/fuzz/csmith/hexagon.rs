//! Csmith programs for Hexagon: built by `bitopt cc` at its defaults, and by the same clang with no bit passes
//! and no loop passes.

use super::{CLANG, Toolchain};
use crate::campaign::Campaign;
use crate::folder::{BITOPT, Folder, HEXAGON, PACKAGE, REFERENCE};
use crate::numbers::one_of;
use crate::stage::HEXAGON_BITS;
use fastrand::Rng;
use std::path::Path;
use std::process::Output;

/// Nearly every program ends in a few milliseconds of CPU or never. `csmith.h` sets the limit.
const SHORT_LIMIT: &str = "-DCPU_MILLISECONDS=50";

struct Plugin {
    runtime: String,
    /// The optimisation level, the processor and the relocation model.
    flags: String,
}

impl Toolchain for Plugin {
    fn csmith_flags(&self) -> &'static str {
        "--no-float"
    }

    fn compile_plain(&self, folder: &Folder) -> bool {
        let flags = format!("{HEXAGON} {} {REFERENCE} {SHORT_LIMIT}", self.flags);
        folder.compile(&["clang-22"], &flags, "program.c").status.success()
    }

    fn compile(&self, folder: &Folder, option: &str) -> Output {
        folder.compile(&[BITOPT, "cc"], &format!("{HEXAGON} {} --bitopt-{option}", self.flags), "program.c")
    }

    fn execute(&self, folder: &Folder) -> Option<Output> {
        let lld = "ld.lld-22 -static --threads=1 -o program program.o".split(' ');
        folder
            .run(lld.chain([&*self.runtime]))
            .status
            .success()
            .then(|| folder.run(["qemu-hexagon", "program"]))
    }

    fn recipe(&self, source: &Path) -> String {
        format!("bitopt cc {CLANG} {HEXAGON} {} -I{PACKAGE}/tests/fuzz {}\n", self.flags, source.display())
    }
}

#[test]
fn csmith_programs() {
    let folder = Folder::new();
    let runtime = folder.runtime();
    let choose = |_, rng: &mut Rng| {
        let level = one_of(rng, &["-O1", "-O2", "-O2", "-O3", "-Os"]);
        let processor = one_of(rng, &["-mv60", "-mv67t", "-mv68", "-mv68", "-mv73"]);
        let model = one_of(rng, &["-fno-pic", "-fno-pic", "-fPIC"]);
        Plugin { runtime: runtime.clone(), flags: format!("{level} {processor} {model}") }
    };
    super::run(&Campaign { target: "fuzz-csmith", short: 8, batch: 1 }, choose, &[&HEXAGON_BITS]);
}
