//! Ranges, as a client of the forward solver.

use super::{Analysis, Facts, Forward, ForwardSolution, Phi};
use crate::lattice::Range;
use crate::mir::{Block, Cfg, Function, VReg, Value};
use crate::semantics::{Operation, Relation};

/// After this many descents, a bound of a PHI no longer stops at what the loop compares it with.
const PATIENCE: u32 = 5;

/// The analysis behind [`Ranges`].
struct Intervals<'f> {
    /// Absent once the solution is only read.
    known: Option<(&'f Function, &'f Facts)>,
}

impl Analysis for Intervals<'_> {
    type Value = Range;

    fn unvisited(&self, width: u32) -> Range {
        Range::empty(width)
    }

    fn unknown(&self, width: u32) -> Range {
        Range::full(width)
    }

    fn meet(&self, a: &Range, b: &Range) -> Range {
        a.union(b)
    }
}

impl Forward for Intervals<'_> {
    const READS_EVERY_ARGUMENT: bool = false;
    const REFINES: bool = true;

    fn transfer(&self, operation: &Operation, args: &[&Range]) -> Range {
        Range::transfer(operation, args)
    }

    fn decide(&self, condition: &Range) -> Option<bool> {
        condition.as_constant().map(|value| value != 0)
    }

    fn refine(&self, range: &mut Range, relation: Relation, other: &Range) {
        tighten(range, range.refined(relation, other));
    }

    fn assign(&self, reg: VReg, _low: u32, range: &mut Range) {
        if let Some((function, facts)) = self.known
            && function.width(reg) <= 64
        {
            tighten(range, range.within(facts.cell(reg)));
        }
    }

    fn widen(&self, phi: &Phi<Range>, old: Option<&Range>, new: Range) -> Range {
        let (Some(old), 1..) = (old, phi.descents) else { return new };
        let mut widened = new.widened(old, if phi.descents < PATIENCE { phi.thresholds } else { &[] });
        self.assign(phi.reg, phi.low, &mut widened);
        widened
    }
}

/// If no value is left, the code cannot run, and any range is true of it. But no transfer is ever given an empty one.
fn tighten(range: &mut Range, tighter: Range) {
    if tighter.unsigned().is_some() {
        *range = tighter;
    }
}

/// A [`Range`] for every virtual register of at most 64 bits, and the edges that can be taken.
///
/// Each is tightened by the register's known bits, and each read of a register by the branches that dominate it.
/// [`Facts::with_ranges`] carries the gain back to the known bits. Nothing solves ranges unless it asks for them.
#[derive(Clone)]
pub struct Ranges {
    solution: ForwardSolution<Range>,
}

impl Ranges {
    /// Solves `function`, whose known bits are `facts`.
    pub fn new(function: &Function, cfg: &Cfg, facts: &Facts) -> Self {
        Self { solution: ForwardSolution::new(&Intervals { known: Some((function, facts)) }, function, cfg) }
    }

    /// The values that `reg` can have, wherever it is read. A wider register has the full range of a word.
    pub fn range(&self, reg: VReg) -> Range {
        *self.solution.value(reg)
    }

    /// The values that a register or subregister of at most 64 bits can have in `block`.
    pub fn range_in(&self, function: &Function, value: Value, block: Block) -> Range {
        self.solution.view(&Intervals { known: None }, function).value_in(value, block)
    }

    /// Whether control can pass along the edge from `from` to its successor `to`.
    pub fn is_edge_live(&self, from: Block, to: Block) -> bool {
        self.solution.is_edge_live(from, to)
    }
}

impl Facts {
    /// Solves `function` again, with the bits that `ranges` show to be constant. An [update](Facts::update) does not
    /// renew those.
    pub fn with_ranges(function: &Function, cfg: &Cfg, ranges: &Ranges) -> Self {
        Self::assuming(function, cfg, Some(&|reg| ranges.range(reg).known_bits()))
    }
}
