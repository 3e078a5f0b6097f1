//! `bitopt verify`.

mod loops;
mod tables;

use super::input::{Input, TargetArgs};
use super::proof::{DEFAULT_SECONDS, DIFFERS, difference, verify};
use super::{Failure, output};
use bitopt::verify::{Solver, Verdict};
use bittracker::mir::text::Module;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

const UNDECIDED: u8 = 4;

const HELP: &str = "\
Exit status: 0 if every function is proved, 3 if one differs, or else 4 if one is undecided.

Example:
  bitopt f.mir -o better.mir && bitopt verify f.mir better.mir";

/// Prove that each function of AFTER does what its namesake in BEFORE does
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The original MIR, or - for standard input
    #[arg(value_name = "BEFORE.mir")]
    before: PathBuf,
    /// The rewritten MIR, or - for standard input
    #[arg(value_name = "AFTER.mir")]
    after: PathBuf,
    /// Check only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// The SMT solver to run
    #[arg(long, value_name = "NAME", default_value = "z3", value_parser = ["z3", "cvc5"])]
    solver: String,
    /// How long the proof of one function may take, and then the search for a counterexample
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// How many functions to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    target: TargetArgs,
}

pub fn main(args: Args) -> Result<ExitCode, Failure> {
    if args.before == *"-" && args.after == *"-" {
        return Err(Failure::usage("only one of the two files can be standard input"));
    }
    let inputs = [Input::read(&args.before)?, Input::read(&args.after)?];
    let modules = [inputs[0].module(&args.target)?, inputs[1].module(&args.target)?];
    let files = Files {
        args: &args,
        inputs: &inputs,
        modules: &modules,
        positions: modules.each_ref().map(positions),
        aliasing: loops::Aliasing::new(&inputs[0].text),
    };
    let names = files.names()?;
    let progress = Progress { done: AtomicUsize::new(0), count: names.len() };
    let jobs = args.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(jobs.min(names.len())).build().map_err(Failure::input)?;
    let judge = |&name: &&str| progress.during(name, || files.judge(name));
    let verdicts: Vec<_> = pool.install(|| names.par_iter().with_max_len(1).map(judge).collect());
    progress.show("");
    report(&names, &verdicts.into_iter().collect::<Result<Vec<_>, _>>()?)
}

fn positions<'m>(module: &'m Module) -> FxHashMap<&'m str, usize> {
    module.names().zip(0..).collect()
}

/// What is reported of one function.
enum Answer {
    Unchanged,
    Proved,
    /// With the whole message.
    Differs(String),
    /// With the reason.
    Undecided(String),
}

/// Both files, the original first.
struct Files<'a> {
    args: &'a Args,
    inputs: &'a [Input; 2],
    modules: &'a [Module<'a>; 2],
    positions: [FxHashMap<&'a str, usize>; 2],
    aliasing: loops::Aliasing<'a>,
}

impl<'a> Files<'a> {
    /// The functions to check.
    fn names(&self) -> Result<Vec<&'a str>, Failure> {
        let wanted = self.args.function.as_deref();
        if wanted.is_some() {
            self.inputs[0].choose(&self.modules[0], wanted)?;
        }
        let mut seen = FxHashSet::default();
        let all = self.modules.iter().flat_map(Module::names);
        Ok(all.filter(|&name| wanted.is_none_or(|wanted| wanted == name) && seen.insert(name)).collect())
    }

    fn judge(&self, name: &str) -> Result<Answer, Failure> {
        let [old, new] = [0, 1].map(|side| {
            let parse = |&index| self.inputs[side].parse(&self.modules[side], index);
            self.positions[side].get(name).map(parse).transpose()
        });
        let missing =
            |side: usize| Answer::Undecided(format!("{} has no such function", self.inputs[side].name));
        let solver = if self.args.solver == "cvc5" { Solver::Cvc5 } else { Solver::Z3 };
        Ok(match (old?, new?) {
            (Some(old), Some(new)) if old.1.text() == new.1.text() => Answer::Unchanged,
            (Some((before, old)), Some((mut after, new))) => {
                let texts = [old.text(), new.text()];
                if let Some(part) = tables::difference([&before, &after], texts) {
                    return Ok(Answer::Undecided(format!("the {part} differ")));
                }
                tables::renumber_fixed_objects(&mut after, texts);
                if bitopt::verify::loops::applies(&before, &after) {
                    return Ok(loops::judge(&before, &after, &self.aliasing));
                }
                match verify(solver, self.args.timeout, &before, &after) {
                    Verdict::Proved => Answer::Proved,
                    Verdict::Differs(found) => Answer::Differs(difference(name, &found)),
                    Verdict::Undecided(reason) => Answer::Undecided(reason),
                }
            }
            (old, _) => missing(old.is_some().into()),
        })
    }
}

/// One line on a terminal, written over again and again.
struct Progress {
    done: AtomicUsize,
    count: usize,
}

impl Progress {
    fn during<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let name: String = name.chars().filter(|c| !c.is_control()).take(50).collect();
        self.show(&format!("{} of {} done; now {name}", self.done.load(Ordering::Relaxed), self.count));
        let result = work();
        self.done.fetch_add(1, Ordering::Relaxed);
        result
    }

    fn show(&self, line: &str) {
        if io::stderr().is_terminal() {
            let _ = io::stderr().write_all(format!("\r\x1b[K{line}").as_bytes());
        }
    }
}

fn report(names: &[&str], verdicts: &[Answer]) -> Result<ExitCode, Failure> {
    let mut text = String::new();
    let [mut proved, mut differ, mut undecided, mut unchanged] = [0; 4];
    for (name, verdict) in names.iter().zip(verdicts) {
        match verdict {
            Answer::Unchanged => unchanged += 1,
            Answer::Proved => proved += 1,
            Answer::Differs(description) => {
                differ += 1;
                text += &format!("{description}\n");
            }
            Answer::Undecided(reason) => {
                undecided += 1;
                text += &format!("{name}: undecided: {reason}\n");
            }
        }
    }
    output::print(format!(
        "{text}{proved} proved, {differ} differ, {undecided} undecided, {unchanged} unchanged\n"
    ))?;
    Ok(ExitCode::from(match (differ, undecided) {
        (0, 0) => 0,
        (0, _) => UNDECIDED,
        _ => DIFFERS,
    }))
}
