//! Csmith programs for AArch64: built by `bitopt cc`, most with GlobalISel, and by the same clang at its defaults.

use super::{BITOPT, CLANG, Folder, PACKAGE, Toolchain};
use crate::numbers::one_of;
use crate::stage::{GENERIC, SELECTED, Stage};
use fastrand::Rng;
use std::path::Path;
use std::process::Output;

/// Fused arithmetic would round in another way.
const TARGET: &str = "--target=aarch64-linux-gnu -ffp-contract=off -c";
/// clang's flags that link `program` with the C library.
pub const LINK: &str = "--target=aarch64-linux-gnu -static --ld-path=ld.lld-22 -Wl,--threads=1 -o program";

pub static STAGES: [&Stage; 3] = [&GENERIC[0], &GENERIC[1], &SELECTED];

pub struct Combiners {
    level: &'static str,
    /// The flag that brings bitopt's passes in.
    switch: &'static str,
    has_floats: bool,
    /// Whether the last build was bitopt's.
    is_combined: std::cell::Cell<bool>,
}

impl Combiners {
    pub fn new(seed: u64, rng: &mut Rng) -> Self {
        let level = one_of(rng, &["-O1", "-O2", "-O2", "-O3", "-Os"]);
        let switch = if seed % 5 == 4 { "--bitopt-machine-combiner" } else { "-fglobal-isel" };
        Self { level, switch, has_floats: rng.u8(..3) == 0, is_combined: false.into() }
    }

    fn flags(&self) -> String {
        format!("{TARGET} {} {} -mllvm -verify-machineinstrs", self.level, self.switch)
    }
}

impl Toolchain for Combiners {
    fn csmith_flags(&self) -> &'static str {
        if self.has_floats { "--float" } else { "--no-float" }
    }

    fn compile_plain(&self, folder: &Folder) -> bool {
        self.is_combined.set(false);
        folder.compile(&["clang-22"], &format!("{TARGET} {}", self.level), "program.c").status.success()
    }

    fn compile(&self, folder: &Folder, option: &str) -> Output {
        self.is_combined.set(true);
        folder.compile(&[BITOPT, "cc"], &format!("{} --bitopt-{option}", self.flags()), "program.c")
    }

    fn execute(&self, folder: &Folder) -> Option<Output> {
        // Nearly every program ends in a few milliseconds of CPU or never. `csmith.h` reads the limit.
        let limit = if self.is_combined.get() { 950 } else { 100 };
        let clang = format!("clang-22 program.o -lm -Wl,--defsym=cpu_milliseconds={limit} {LINK}");
        let linked = folder.run(clang.split(' '));
        linked.status.success().then(|| folder.run(["qemu-aarch64", "program"]))
    }

    fn recipe(&self, source: &Path) -> String {
        format!("bitopt cc {CLANG} {} -I{PACKAGE}/tests/fuzz {}\n", self.flags(), source.display())
    }
}
