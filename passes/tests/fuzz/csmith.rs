//! Csmith programs under QEMU: built by `bitopt cc`, and by the same clang with no bit passes at all.

use crate::campaign::{Campaign, Fault, Tally, save, wants_reduction};
use crate::numbers::one_of;
use crate::{reduce, require};
use bitopt::Pipeline;
use fastrand::Rng;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
const BITOPT_CC: [&str; 2] = [env!("CARGO_BIN_EXE_bitopt"), "cc"];
const RUNTIME: &str = "../testdata/toolchain/Inputs/runtime.c";

/// Small programs cost the least for each instruction that reaches the passes.
const CSMITH: &str = "csmith --concise --no-argc --max-funcs 3 --max-block-depth 3 --max-expr-complexity 8 \
                      --max-array-dim 2 --max-array-len-per-dim 4 --max-struct-fields 6 --seed";
/// A shorter program does next to nothing, and a longer one compiles slowly. In bytes.
const SOURCE_SIZES: std::ops::Range<usize> = 5000..18_000;
/// The software pipeliner miscompiles by itself, lld cannot link small data, and Csmith's endless loops must
/// not count as undefined.
const CLANG: &str = "--target=hexagon-unknown-linux-musl -fno-pic -ffreestanding -w -idirafter /usr/include \
                     -fno-finite-loops -mllvm -enable-pipeliner=false -mllvm -hexagon-small-data-threshold=0 -c";
/// Nearly every program ends in a few milliseconds of CPU or never. `csmith.h` sets the limit.
const NO_PASSES: &str = "-mllvm -hexagon-bit=false -mllvm -hexagon-loop-resched=false -DCPU_MILLISECONDS=50";

const UNUSABLE: [&str; 2] = ["that clang cannot build", "that do not end normally without the passes"];

/// A scratch folder in which one program after another is built.
struct Workshop<'a> {
    folder: TempDir,
    runtime: &'a Path,
    /// The optimisation level and the processor.
    flags: String,
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The one way to start a program here, since Csmith and QEMU leave files in their working directory.
fn run<'w>(folder: &TempDir, words: impl IntoIterator<Item = &'w str>) -> Output {
    let words: Vec<_> = words.into_iter().collect();
    let outcome = Command::new(words[0]).args(&words[1..]).current_dir(folder).output();
    outcome.unwrap_or_else(|error| panic!("cannot run {}: {error}", words[0]))
}

/// Leaves an object that is named after `source`.
fn compile(folder: &TempDir, compiler: &[&str], flags: &str, source: &str) -> Output {
    let (flags, headers) = (format!("{CLANG} {flags}"), format!("-I{PACKAGE}/tests/fuzz"));
    run(folder, compiler.iter().copied().chain(flags.split(' ')).chain([&headers, source]))
}

impl Workshop<'_> {
    fn compile(&self, compiler: &[&str], flags: &str) -> Output {
        compile(&self.folder, compiler, &format!("{} {flags}", self.flags), "program.c")
    }

    /// Links and runs what was compiled last, and gives what it prints if it ends normally.
    fn execute(&self) -> Option<String> {
        let lld = "ld.lld-22 -static --threads=1 -o program program.o".split(' ');
        run(&self.folder, lld.chain(self.runtime.to_str())).status.success().then_some(())?;
        let output = run(&self.folder, ["qemu-hexagon", "program"]);
        output.status.success().then(|| text(&output.stdout))
    }

    /// Makes `source` the present program, and gives what it must print, or why it is of no use.
    fn take(&self, source: &str) -> Result<String, &'static str> {
        fs::write(self.folder.path().join("program.c"), source).unwrap();
        if !self.compile(&["clang-22"], NO_PASSES).status.success() {
            return Err(UNUSABLE[0]);
        }
        self.execute().ok_or(UNUSABLE[1])
    }

    /// Builds the program with the passes and runs it. Gives the compiler's messages.
    fn check(&self, flag: &str, expected: &str) -> Result<String, Fault> {
        let output = self.compile(&BITOPT_CC, flag);
        let messages = text(&output.stderr);
        // The plugin warns when it falls back to the unchanged code.
        require!(output.status.success() && !messages.contains("warning"), "compile", "{messages}");
        let printed = self.execute();
        require!(printed.as_deref() == Some(expected), "behaviour", "prints {printed:?}, not {expected:?}");
        Ok(messages)
    }

    /// The first step of the passes after which the program is wrong, as `--opt-bisect-limit` numbers them.
    fn bisect(&self, expected: &str) -> String {
        let flag = |limit| format!("--bitopt-opt-bisect-limit={limit}");
        let all = text(&self.compile(&BITOPT_CC, &flag(-1)).stderr);
        let lines: Vec<_> = all.lines().filter(|line| line.starts_with("BISECT")).collect();
        let limits: Vec<_> = (0..=lines.len() as i64).collect();
        let first_wrong = limits.partition_point(|&limit| self.check(&flag(limit), expected).is_ok());
        match first_wrong.checked_sub(1).and_then(|at| lines.get(at)) {
            Some(line) => format!("the first wrong step is\n{line}"),
            None => "no one step is at fault".to_owned(),
        }
    }

    /// Saves a failing program and a reduced one, and says how to build that and which step is wrong.
    fn describe(&self, seed: u64, source: &str, fault: &Fault) -> String {
        let whole = save(&format!("csmith-{seed}-whole.c"), source);
        let command = |path: &Path| {
            format!("bitopt cc {CLANG} {} -I{PACKAGE}/tests/fuzz {}\n", self.flags, path.display())
        };
        if !wants_reduction() {
            return command(&whole);
        }
        let small = reduce::c_program(source, |source| {
            let outcome = self.take(source).map(|expected| self.check("--bitopt-stats", &expected));
            matches!(outcome, Ok(Err(other)) if other.check == fault.check)
        });
        let step = self.take(&small).map(|expected| self.bisect(&expected));
        command(&save(&format!("csmith-{seed}.c"), &small)) + &step.unwrap_or_default()
    }
}

/// Adds the rows of `--stats`, each of which reads `COUNT PASS - RULE`.
fn count_rules(statistics: &str, tally: &mut Tally) {
    let rules = Pipeline::rules();
    for line in statistics.lines() {
        if let [count, _, "-", name] = line.split_whitespace().collect::<Vec<_>>()[..]
            && let Some((rule, _)) = rules.iter().find(|rule| rule.0 == name)
        {
            tally.add(rule, count.parse().unwrap());
        }
    }
}

/// Tries Csmith seeds that follow from `seed` until one gives a usable program, and checks that.
fn check_seed(seed: u64, runtime: &Path, tally: &mut Tally) {
    let mut rng = Rng::with_seed(seed);
    let level = one_of(&mut rng, &["-O2", "-O2", "-O2", "-Os"]);
    let flags = format!("{level} {}", one_of(&mut rng, &["-mv60", "-mv67t", "-mv68", "-mv68", "-mv73"]));
    let workshop = Workshop { folder: TempDir::new().unwrap(), runtime, flags };
    for _ in 0..200 {
        let source = text(&run(&workshop.folder, format!("{CSMITH} {}", rng.u32(..)).split(' ')).stdout);
        if !SOURCE_SIZES.contains(&source.len()) {
            continue;
        }
        match workshop.take(&source).map(|expected| workshop.check("--bitopt-stats", &expected)) {
            Err(reason) => tally.add(reason, 1),
            Ok(Ok(statistics)) => return count_rules(&statistics, tally),
            Ok(Err(fault)) => return tally.fail(seed, &fault, &workshop.describe(seed, &source, &fault)),
        }
    }
    panic!("no program of seed {seed} is usable: {:?}", tally.counts);
}

#[test]
fn csmith_programs() {
    let folder = TempDir::new().unwrap();
    let built = compile(&folder, &["clang-22"], "-O0 -mv60", &format!("{PACKAGE}/{RUNTIME}"));
    assert!(built.status.success(), "{}", text(&built.stderr));
    let runtime = folder.path().join("runtime.o");
    let campaign = Campaign { target: "fuzz-csmith", short: 8, batch: 1 };
    let tally = campaign.run(|seeds, tally| check_seed(seeds.start, &runtime, tally));
    for reason in UNUSABLE {
        println!("{} more {reason} were set aside", tally.count(reason));
    }
    let has_fired = tally.print_rules().len() < Pipeline::rules().len();
    assert!(has_fired || campaign.count() < campaign.short, "the passes changed no program");
}
