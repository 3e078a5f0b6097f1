//! Csmith programs under QEMU. Each must print the same with bitopt's passes as with none.

mod aarch64;
mod hexagon;

pub use aarch64::{Combiners, LINK as AARCH64_LINK, STAGES as AARCH64_STAGES};

use crate::campaign::{Campaign, Fault, Tally, save, wants_reduction};
use crate::folder::{BITOPT, Folder, PACKAGE, text};
use crate::stage::Stage;
use crate::{reduce, require};
use bitopt::Pipeline;
use fastrand::Rng;
use std::path::Path;
use std::process::Output;

/// Small programs cost the least for each instruction that reaches the passes.
const CSMITH: &str = "csmith --concise --no-argc --max-funcs 3 --max-block-depth 3 --max-expr-complexity 8 \
                      --max-array-dim 2 --max-array-len-per-dim 4 --max-struct-fields 6 --seed";
/// A shorter program does next to nothing, and a longer one compiles slowly. In bytes.
const SOURCE_SIZES: std::ops::Range<usize> = 5000..18_000;
/// Csmith's endless loops must not count as undefined.
const CLANG: &str = "-fno-pic -ffreestanding -w -idirafter /usr/include -fno-finite-loops";

const UNUSABLE: [&str; 2] = ["that LLVM cannot build", "that do not end normally without the passes"];

/// One way to build `program.c` and run it.
pub trait Toolchain {
    fn csmith_flags(&self) -> &'static str;

    /// Compiles it without the passes, and says whether that worked.
    fn compile_plain(&self, folder: &Folder) -> bool;

    /// Compiles it with the passes and this option of bitopt's. The plain build has come first.
    fn compile(&self, folder: &Folder, option: &str) -> Output;

    /// Links and runs what was compiled last.
    fn execute(&self, folder: &Folder) -> Option<Output>;

    /// The command that puts `source` through the passes.
    fn recipe(&self, source: &Path) -> String;
}

impl Folder {
    /// Leaves a file that is named after `source`.
    fn compile(&self, compiler: &[&str], flags: &str, source: &str) -> Output {
        let (flags, headers) = (format!("{CLANG} {flags}"), format!("-I{PACKAGE}/tests/fuzz"));
        self.run(compiler.iter().copied().chain(flags.split(' ')).chain([&headers, source]))
    }
}

struct Workshop<T> {
    folder: Folder,
    toolchain: T,
}

impl<T: Toolchain> Workshop<T> {
    /// What the program that was compiled last prints, if it ends normally.
    fn execute(&self) -> Option<String> {
        self.toolchain.execute(&self.folder).filter(|it| it.status.success()).map(|it| text(&it.stdout))
    }

    /// Makes `source` the present program, and gives what it must print, or why it is of no use.
    fn take(&self, source: &str) -> Result<String, &'static str> {
        self.folder.write("program.c", source);
        if !self.toolchain.compile_plain(&self.folder) {
            return Err(UNUSABLE[0]);
        }
        self.execute().ok_or(UNUSABLE[1])
    }

    /// Builds the program with the passes and runs it. Gives the compiler's messages.
    fn check(&self, option: &str, expected: &str) -> Result<String, Fault> {
        let output = self.toolchain.compile(&self.folder, option);
        let messages = text(&output.stderr);
        // The plugin warns when it falls back to the unchanged code.
        require!(output.status.success() && !messages.contains("warning"), "compile", "{messages}");
        let printed = self.execute();
        require!(printed.as_deref() == Some(expected), "behaviour", "prints {printed:?}, not {expected:?}");
        Ok(messages)
    }

    /// The first step of the passes after which the program is wrong, as `--opt-bisect-limit` numbers them.
    fn bisect(&self, expected: &str) -> String {
        let flag = |limit| format!("opt-bisect-limit={limit}");
        let all = text(&self.toolchain.compile(&self.folder, &flag(-1)).stderr);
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
        if !wants_reduction() {
            return self.toolchain.recipe(&whole);
        }
        let small = reduce::c_program(source, |source| {
            let outcome = self.take(source).map(|expected| self.check("stats", &expected));
            matches!(outcome, Ok(Err(other)) if other.check == fault.check)
        });
        let step = self.take(&small).map(|expected| self.bisect(&expected));
        self.toolchain.recipe(&save(&format!("csmith-{seed}.c"), &small)) + &step.unwrap_or_default()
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
fn check_seed<T: Toolchain>(seed: u64, choose: impl Fn(u64, &mut Rng) -> T, tally: &mut Tally) {
    let mut rng = Rng::with_seed(seed);
    let workshop = Workshop { folder: Folder::new(), toolchain: choose(seed, &mut rng) };
    for _ in 0..200 {
        let csmith = format!("{CSMITH} {} {}", rng.u32(..), workshop.toolchain.csmith_flags());
        let source = text(&workshop.folder.run(csmith.split(' ')).stdout);
        if !SOURCE_SIZES.contains(&source.len()) {
            continue;
        }
        match workshop.take(&source).map(|expected| workshop.check("stats", &expected)) {
            Err(reason) => tally.add(reason, 1),
            Ok(Ok(statistics)) => return count_rules(&statistics, tally),
            Ok(Err(fault)) => return tally.fail(seed, &fault, &workshop.describe(seed, &source, &fault)),
        }
    }
    panic!("no program of seed {seed} is usable: {:?}", tally.counts);
}

/// `choose` gives the toolchain of a seed, which runs the passes of one of `stages`.
pub fn run<T: Toolchain>(campaign: &Campaign, choose: impl Fn(u64, &mut Rng) -> T + Sync, stages: &[&Stage]) {
    let tally = campaign.run(|seeds, tally| check_seed(seeds.start, &choose, tally));
    for reason in UNUSABLE {
        println!("{} more {reason} were set aside", tally.count(reason));
    }
    tally.print_rules(stages);
    let has_fired = Pipeline::rules().iter().any(|rule| tally.count(rule.0) > 0);
    assert!(has_fired || campaign.count() < campaign.short, "the passes changed no program");
}
