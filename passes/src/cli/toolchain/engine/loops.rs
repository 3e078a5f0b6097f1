//! Answers the plugin's question about the loops that one of LLVM's passes has changed.

use super::names::Names;
use super::request;
use super::wire::{self, Fault, Reader, Writer};
use crate::cli::report::LoopVerdict;
use bitopt::verify::loops::{self, Flaw};
use bittracker::mir::{Function, Inst};
use rustc_hash::{FxHashMap, FxHashSet};

/// By the plugin's number: the name of the check, and of the pass of LLVM's that it follows.
const PASSES: [(&str, &str); 2] =
    [("loop-check-hwloops", "hwloops"), ("loop-check-pipeliner", "the pipeliner")];

pub fn check(
    message: &mut Reader,
    answer: &mut Writer,
    names: &Names,
    mut report: impl FnMut(LoopVerdict),
) -> Result<(), Fault> {
    let name = Reader(message.0).string()?;
    let (before, _) = request::read_unchecked(message, names)?;
    let (after, _) = request::read_unchecked(message, names)?;
    let (pass, theirs) = *wire::entry(&PASSES, message.word()?)?;
    let changed = message.list(Reader::word)?;
    let apart = message.list(|message| Ok(Inst::new(message.word()? as usize)))?;
    let apart = FxHashSet::from_iter(apart.chunks_exact(2).map(|pair| (pair[0], pair[1])));
    let flaws = match (before.finish(), after.finish()) {
        (Ok(before), Ok(after)) => flaws(&before, &after, &changed, &apart),
        (Err(error), _) => Err(format!("the function was not valid before: {error}")),
        (_, Err(error)) => Err(format!("the function is no longer valid: {error}")),
    };
    for block in changed {
        let flaw = match &flaws {
            Ok(flaws) => flaws.get(&block).cloned(),
            Err(reason) => Some(Flaw::Undecided(reason.clone())),
        };
        let (outcome, judgement) = match flaw {
            None => ("kept", ""),
            Some(Flaw::Refuted(_)) => ("refuted", "differs from it"),
            Some(Flaw::Undecided(_)) => ("undecided", "is not shown right"),
        };
        let remark = flaw.map(|flaw| {
            let reason = flaw.reason();
            format!(
                "the loop at bb.{block} was put back, since what {theirs} made of it {judgement}: {reason}"
            )
        });
        answer.string(remark.as_deref().unwrap_or_default());
        report(LoopVerdict { function: &name, pass, outcome, remark });
    }
    Ok(())
}

/// The flaws by block number, or the reason to put all the changed loops back.
fn flaws(
    before: &Function,
    after: &Function,
    changed: &[u32],
    apart: &FxHashSet<(Inst, Inst)>,
) -> Result<FxHashMap<u32, Flaw>, String> {
    let checks = loops::check(before, after, &|a, b| apart.contains(&(a.min(b), a.max(b))))?;
    let flaws = checks.into_iter().filter_map(|check| Some((before.block_number(check.block), check.flaw?)));
    let (flaws, changed) = (FxHashMap::from_iter(flaws), FxHashSet::from_iter(changed));
    match flaws.keys().filter(|block| !changed.contains(block)).min() {
        Some(other) => Err(format!("the branch of bb.{other} has changed too")),
        None => Ok(flaws),
    }
}
