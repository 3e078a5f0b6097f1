//! Csmith programs for AArch64: llc stops before a combiner and resumes after it, with or without bitopt.

use super::{BITOPT, CLANG, Folder, PACKAGE, Toolchain};
use crate::numbers::one_of;
use crate::stage::{GENERIC, SELECTED, Stage};
use fastrand::Rng;
use std::fs;
use std::path::Path;
use std::process::Output;

/// llc cannot read MIR back if an alloca has no name. Fused arithmetic would round in another way.
const TARGET: &str = "--target=aarch64-linux-gnu -fno-discard-value-names -ffp-contract=off -emit-llvm -c";
/// clang's flags that link `program` with the C library.
pub const LINK: &str = "--target=aarch64-linux-gnu -static --ld-path=ld.lld-22 -Wl,--threads=1 -o program";

pub static STAGES: [&Stage; 3] = [&GENERIC[0], &GENERIC[1], &SELECTED];

pub struct TextRoute {
    stage: &'static Stage,
    level: &'static str,
    has_floats: bool,
}

impl TextRoute {
    /// The seeds take the stages in turn.
    pub fn new(seed: u64, rng: &mut Rng) -> Self {
        let level = one_of(rng, &["-O1", "-O2", "-O2", "-O3", "-Os"]);
        Self { stage: STAGES[seed as usize % STAGES.len()], level, has_floats: rng.u8(..3) == 0 }
    }

    fn llc(&self, edge: &str) -> String {
        format!("llc-22 -O2 -global-isel={} -{edge}={}", self.stage.is_generic, self.stage.passes)
    }

    fn stop(&self, folder: &Folder) -> bool {
        let llc = format!("{} program.bc -o before.mir", self.llc("stop-before"));
        folder.compile(&["clang-22"], &format!("{TARGET} {}", self.level), "program.c").status.success()
            && folder.run(llc.split(' ')).status.success()
    }

    fn resume(&self, folder: &Folder, mir: &str) -> Output {
        folder.run(
            format!("{} -verify-machineinstrs -filetype=obj {mir} -o program.o", self.llc("start-after"))
                .split(' '),
        )
    }
}

impl Toolchain for TextRoute {
    fn csmith_flags(&self) -> &'static str {
        if self.has_floats { "--float" } else { "--no-float" }
    }

    fn compile_plain(&self, folder: &Folder) -> bool {
        _ = fs::remove_file(folder.path("after.mir"));
        self.stop(folder) && self.resume(folder, "before.mir").status.success()
    }

    fn compile(&self, folder: &Folder, option: &str) -> Output {
        let flags = format!("-run-pass={} --{option} before.mir -o after.mir", self.stage.passes);
        let combined = folder.run([BITOPT].into_iter().chain(flags.split(' ')));
        let resumed = combined.status.success().then(|| self.resume(folder, "after.mir"));
        resumed.filter(|it| !it.status.success()).unwrap_or(combined)
    }

    fn execute(&self, folder: &Folder) -> Option<Output> {
        // Nearly every program ends in a few milliseconds of CPU or never. `csmith.h` reads the limit.
        let limit = if folder.path("after.mir").exists() { 950 } else { 100 };
        let clang = format!("clang-22 program.o -lm -Wl,--defsym=cpu_milliseconds={limit} {LINK}");
        let linked = folder.run(clang.split(' '));
        linked.status.success().then(|| folder.run(["qemu-aarch64", "program"]))
    }

    fn recipe(&self, source: &Path) -> String {
        let clang =
            format!("clang-22 {CLANG} {TARGET} {} -I{PACKAGE}/tests/fuzz {}", self.level, source.display());
        format!("{clang} -o - | {} | bitopt -run-pass={}\n", self.llc("stop-before"), self.stage.passes)
    }
}
