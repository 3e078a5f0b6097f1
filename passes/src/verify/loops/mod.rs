//! Translation validation of LLVM's Hexagon loop passes: `hwloops` and the software pipeliner.
//!
//! [`check`] takes a function from before and after one of them, finds the loops that it has changed, and judges
//! each. It needs no solver. Both versions are evaluated on shared terms, in which an instruction without a
//! definition is an uninterpreted function, so HVX and floating point are covered too.
//!
//! A loop that is not accepted is *refuted* if for some trip count its terms or its effects differ from the
//! original's, and *undecided* if it is right only on a condition that could not be shown.

mod bounds;
mod hardware;
mod hexagon;
mod instruction;
mod pipelined;
mod reader;
mod replay;
mod surroundings;
mod terms;
mod trace;
mod trip_count;
mod versions;

use bittracker::mir::{Block, Function, Inst};
use pipelined::Region;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;
use versions::{Exits, Versions};

/// Says whether two accesses in one loop of the first version never touch the same byte, even in different
/// iterations. It is asked only where their addresses do not tell.
pub type Apart<'a> = &'a dyn Fn(Inst, Inst) -> bool;

/// What was done to a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// It has become a hardware loop.
    Hardware,
    /// Its test was rewritten to prepare for that.
    ExitTest,
    /// It was software-pipelined.
    Pipelined,
}

/// Why a changed loop is not accepted. Each has a phrase about the loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It differs from the original.
    Refuted(String),
    /// It could not be shown to do what the original does.
    Undecided(String),
}

impl Flaw {
    /// The phrase.
    pub fn reason(&self) -> &str {
        let (Self::Refuted(reason) | Self::Undecided(reason)) = self;
        reason
    }

    fn within(self, case: impl fmt::Display) -> Self {
        let reason = format!("{case}, {}", self.reason());
        match self {
            Self::Refuted(_) => Self::Refuted(reason),
            Self::Undecided(_) => Self::Undecided(reason),
        }
    }
}

/// The verdict on one changed loop.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoopCheck {
    /// The block of the first version that ends in the loop's branch.
    pub block: Block,
    /// What was done to the loop.
    pub change: Change,
    /// Why it is not accepted, if it is not.
    pub flaw: Option<Flaw>,
}

/// Whether `after` has other blocks or hardware loops than `before`, so that only [`check`] can compare them.
pub fn applies(before: &Function, after: &Function) -> bool {
    let loop_ends = |function: &Function| {
        let insts = function.blocks().flat_map(|block| function.terminators_backward(block));
        insts.filter(|&inst| hexagon::loop_end(function, inst).is_some()).count()
    };
    hexagon::is_hexagon(before)
        && hexagon::is_hexagon(after)
        && (loop_ends(before), before.blocks().len()) != (loop_ends(after), after.blocks().len())
}

/// Judges each loop that differs between two versions of a Hexagon function. If none has a flaw, `after` does
/// what `before` does. Blocks and registers that the pass has left alone must have kept their numbers.
///
/// # Errors
///
/// Describes a difference that belongs to no changed loop.
pub fn check(before: &Function, after: &Function, apart: Apart) -> Result<Vec<LoopCheck>, String> {
    if !hexagon::is_hexagon(before) || !hexagon::is_hexagon(after) {
        return Err("only Hexagon has hardware loops".into());
    }
    check_versions(Versions::new(before, after, false), apart)
        .or_else(|difference| check_versions(Versions::new(before, after, true), apart).or(Err(difference)))
}

fn check_versions(mut versions: Versions, apart: Apart) -> Result<Vec<LoopCheck>, String> {
    let before = versions.before;
    let mut gone = Vec::from_iter(before.blocks().filter(|&block| versions.new_block(block).is_none()));
    // A loop may read the results of an earlier one.
    gone.sort_by_key(|&block| versions.cfg.rank(block));
    let (mut regions, mut checks) = (Vec::new(), Vec::new());
    for block in gone {
        let Some(region) = Region::find(&versions, block) else {
            return Err(format!(
                "bb.{} is gone, and no pipelined loop has its place",
                before.block_number(block)
            ));
        };
        versions.add_entry(region.blocks[0], block);
        let outcome = pipelined::validate(&versions, &region, apart);
        outcome.iter().flatten().for_each(|&(old, new)| versions.add_result(old, new));
        checks.push(LoopCheck { block, change: Change::Pipelined, flaw: outcome.err() });
        regions.push(region);
    }
    let differences = surroundings::compare(&versions, &regions)?;
    let lost: FxHashMap<_, _> = differences
        .lost_results
        .iter()
        .filter_map(|&reg| Some((before.block_of(before.def(reg)?), reg)))
        .collect();
    for check in checks.iter_mut().filter(|check| check.flaw.is_none()) {
        check.flaw = lost.get(&check.block).map(|&reg| {
            Flaw::Refuted(format!("a reader of {} after the loop gets another value", before.reg_name(reg)))
        });
    }
    checks.extend(hardware_loops(&versions, &differences)?);
    Ok(checks)
}

fn hardware_loops(
    versions: &Versions,
    differences: &surroundings::Differences,
) -> Result<Vec<LoopCheck>, String> {
    let Versions { before, after, .. } = *versions;
    let mut setups: FxHashMap<_, _> =
        differences.setups.iter().map(|&setup| ((setup.level, setup.start), setup)).collect();
    let mut old_insts = before.blocks().flat_map(|block| before.terminators_backward(block));
    if !setups.is_empty() && old_insts.any(|inst| hexagon::loop_end(before, inst).is_some()) {
        return Err("there are new hardware loops beside old ones".into());
    }
    let is_ambiguous = setups.len() < differences.setups.len();
    let mut changed_tests = FxHashSet::from_iter(differences.changed_tests.iter().copied());
    let changed_test = || Flaw::Undecided("its rewritten test may differ where the counter wraps".into());
    let mut checks = Vec::new();
    for &block in &differences.converted {
        let ends = versions.new_block(block).into_iter().flat_map(|twin| Exits::of(after, twin).branches);
        let setup =
            ends.filter_map(|inst| hexagon::loop_end(after, inst)).find_map(|end| setups.remove(&end));
        let flaw = match changed_tests.remove(&block) {
            true => Some(changed_test()),
            false => hardware::validate(versions, block, setup).err(),
        };
        checks.push(LoopCheck { block, change: Change::Hardware, flaw });
    }
    if is_ambiguous || !setups.is_empty() {
        return Err("a new setup belongs to no hardware loop".into());
    }
    let unconverted = differences.changed_tests.iter().filter(|block| changed_tests.remove(block));
    checks.extend(unconverted.map(|&block| LoopCheck {
        block,
        change: Change::ExitTest,
        flaw: Some(changed_test()),
    }));
    Ok(checks)
}
