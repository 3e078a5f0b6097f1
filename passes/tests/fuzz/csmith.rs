//! Csmith programs under QEMU: built by `bitopt cc`, and by the same clang with no bit passes at all.

use crate::campaign::{Campaign, Fault, Tally, save};
use crate::numbers::one_of;
use crate::require;
use fastrand::Rng;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
const RUNTIME: &str = "../testdata/toolchain/Inputs/runtime.c";

/// Small programs cost the least for each instruction that reaches the passes.
const CSMITH: &str = "--concise --no-argc --max-funcs 3 --max-block-depth 3 --max-expr-complexity 8 \
                      --max-array-dim 2 --max-array-len-per-dim 4 --max-struct-fields 6";
/// A shorter program does next to nothing, and a longer one compiles slowly. In bytes.
const SOURCE_SIZES: std::ops::Range<usize> = 5000..22_000;
/// The software pipeliner miscompiles by itself, and lld cannot link small data.
const CLANG: &str = "--target=hexagon-unknown-linux-musl -fno-pic -ffreestanding -w -idirafter /usr/include \
                     -mllvm -enable-pipeliner=false -mllvm -hexagon-small-data-threshold=0 -c";
const NO_PASSES: &str = "-mllvm -hexagon-bit=false -mllvm -hexagon-loop-resched=false";

/// Nearly every program ends in a few milliseconds or never. The build under test gets far longer, so that
/// a busy machine cannot make it fail. In seconds.
const REFERENCE_LIMIT: &str = "0.1";
const TESTED_LIMIT: &str = "10";

const UNUSABLE: [&str; 2] = ["that clang cannot build", "that do not end normally without the passes"];

/// A folder that holds the runtime and one program.
struct Workshop<'a> {
    folder: &'a Path,
    runtime: &'a Path,
    /// The optimisation level and the processor.
    flags: String,
}

fn run(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()))
}

fn clang(mut command: Command, flags: &str, source: &Path, object: &Path) -> Output {
    command.args(CLANG.split(' ')).args(flags.split(' ')).arg(format!("-I{PACKAGE}/tests/fuzz"));
    run(command.arg(source).arg("-o").arg(object))
}

impl Workshop<'_> {
    fn compile(&self, command: Command, flags: &str) -> Output {
        let flags = format!("{} {flags}", self.flags);
        clang(command, &flags, &self.folder.join("program.c"), &self.folder.join("program.o"))
    }

    /// Links and runs what was compiled last, and gives what it prints if it ends normally.
    fn execute(&self, limit: &str) -> Option<String> {
        let mut lld = Command::new("ld.lld-22");
        lld.current_dir(self.folder).args(["-static", "--threads=1", "program.o", "-o", "program"]);
        run(lld.arg(self.runtime)).status.success().then_some(())?;
        let output =
            run(Command::new("timeout").current_dir(self.folder).args([limit, "qemu-hexagon", "program"]));
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// What the program must print, or why it is of no use.
    fn reference(&self) -> Result<String, &'static str> {
        if !self.compile(Command::new("clang-22"), NO_PASSES).status.success() {
            return Err(UNUSABLE[0]);
        }
        self.execute(REFERENCE_LIMIT).ok_or(UNUSABLE[1])
    }

    fn compile_with_passes(&self, flags: &str) -> Output {
        let mut bitopt = Command::new(env!("CARGO_BIN_EXE_bitopt"));
        bitopt.arg("cc");
        self.compile(bitopt, flags)
    }

    fn check(&self, expected: &str) -> Result<(), Fault> {
        let output = self.compile_with_passes("--bitopt-stats");
        let messages = String::from_utf8_lossy(&output.stderr);
        // The plugin warns when it falls back to the unchanged code.
        require!(output.status.success() && !messages.contains("warning"), "compile", "{messages}");
        let printed = self.execute(TESTED_LIMIT);
        require!(printed.as_deref() == Some(expected), "behaviour", "prints {printed:?}, not {expected:?}");
        Ok(())
    }

    /// The first step of the passes after which the program is wrong, as `--opt-bisect-limit` numbers them.
    fn bisect(&self, expected: &str) -> String {
        let steps = |limit: i64| {
            let output = self.compile_with_passes(&format!("--bitopt-opt-bisect-limit={limit}"));
            let is_right = output.status.success() && self.execute("1").as_deref() == Some(expected);
            (is_right, String::from_utf8_lossy(&output.stderr).into_owned())
        };
        let (_, all) = steps(-1);
        let lines: Vec<_> = all.lines().filter(|line| line.starts_with("BISECT")).collect();
        let limits: Vec<_> = (0..=lines.len() as i64).collect();
        match limits.partition_point(|&limit| steps(limit).0).checked_sub(1).and_then(|at| lines.get(at)) {
            Some(line) => format!("the first wrong step is\n{line}"),
            None => "no one step is at fault".to_owned(),
        }
    }
}

/// Tries Csmith seeds that follow from `seed` until one gives a usable program, and checks that.
fn check_seed(seed: u64, runtime: &Path, tally: &mut Tally) {
    let (mut rng, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
    let level = one_of(&mut rng, &["-O2", "-O2", "-O2", "-Os"]);
    let flags = format!("{level} {}", one_of(&mut rng, &["-mv60", "-mv67t", "-mv68", "-mv68", "-mv73"]));
    let workshop = Workshop { folder: folder.path(), runtime, flags };
    for _ in 0..200 {
        let mut csmith = Command::new("csmith");
        csmith
            .current_dir(workshop.folder)
            .args(CSMITH.split(' '))
            .args(["--seed", &rng.u32(..).to_string()]);
        let source = String::from_utf8_lossy(&run(&mut csmith).stdout).into_owned();
        if !SOURCE_SIZES.contains(&source.len()) {
            continue;
        }
        fs::write(workshop.folder.join("program.c"), &source).unwrap();
        match workshop.reference() {
            Err(reason) => tally.add(reason, 1),
            Ok(expected) => {
                if let Err(fault) = workshop.check(&expected) {
                    let (path, flags) = (save(&format!("csmith-{seed}.c"), &source), &workshop.flags);
                    let command =
                        format!("bitopt cc {CLANG} {flags} -I{PACKAGE}/tests/fuzz {}", path.display());
                    tally.fail(seed, &fault, &format!("{command}\n{}", workshop.bisect(&expected)));
                }
                return;
            }
        }
    }
    panic!("no program of seed {seed} is usable: {:?}", tally.counts);
}

#[test]
fn csmith_programs() {
    let folder = tempfile::tempdir().unwrap();
    let runtime = folder.path().join("runtime.o");
    let built = clang(Command::new("clang-22"), "-O0 -mv60", &Path::new(PACKAGE).join(RUNTIME), &runtime);
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let campaign = Campaign { target: "fuzz-csmith", short: 8, batch: 1 };
    let tally = campaign.run(|seeds, tally| check_seed(seeds.start, &runtime, tally));
    for reason in UNUSABLE {
        println!("{} more {reason} were set aside", tally.count(reason));
    }
}
