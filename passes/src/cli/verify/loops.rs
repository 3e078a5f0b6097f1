//! `bitopt verify` on a function from before and after one of LLVM's loop passes.

use super::Answer;
use crate::cli::toolchain::{ApartPairs, apart_accesses};
use bitopt::verify::loops::{self, Change, Flaw, LoopCheck};
use bittracker::mir::Function;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// What LLVM's alias analysis says of the first file. It is asked only when addresses alone do not do.
pub struct Aliasing<'a> {
    mir: &'a str,
    answer: OnceLock<Result<FxHashMap<String, ApartPairs>, String>>,
}

impl<'a> Aliasing<'a> {
    pub fn new(mir: &'a str) -> Self {
        Self { mir, answer: OnceLock::new() }
    }
}

pub fn judge(before: &Function, after: &Function, aliasing: &Aliasing) -> Answer {
    let mut outcome = loops::check(before, after, &|_, _| false);
    let mut trouble = String::new();
    if outcome.iter().flatten().any(|check| check.change == Change::Pipelined && check.flaw.is_some()) {
        match aliasing.answer.get_or_init(|| apart_accesses(aliasing.mir).map_err(|failure| failure.message))
        {
            Ok(functions) => {
                let pairs = functions.get(before.name());
                outcome = loops::check(before, after, &|a, b| {
                    pairs.is_some_and(|it| it.contains(&(a.min(b), a.max(b))))
                });
            }
            Err(message) => trouble = format!("\n  there is no alias information: {message}"),
        }
    }
    let checks = match outcome {
        Ok(checks) => checks,
        Err(difference) => {
            return Answer::Undecided(format!("the control-flow graphs differ, and {difference}"));
        }
    };
    let describe = |check: &LoopCheck| {
        let kind = if check.change == Change::Pipelined { "pipelined loop" } else { "loop" };
        Some(format!(
            "the {kind} at bb.{}: {}",
            before.block_number(check.block),
            check.flaw.as_ref()?.reason()
        ))
    };
    let flaws = Vec::from_iter(checks.iter().filter_map(describe)).join("\n  ");
    if flaws.is_empty() {
        Answer::Proved
    } else if checks.iter().any(|check| matches!(check.flaw, Some(Flaw::Refuted(_)))) {
        Answer::Differs(format!("{}: differs\n  {flaws}{trouble}", before.name()))
    } else {
        Answer::Undecided(flaws + &trouble)
    }
}
