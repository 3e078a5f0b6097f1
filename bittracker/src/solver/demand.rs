//! Demanded bits, as a client of the backward solver.

use super::{Analysis, Backward, BackwardSolution, Facts, backward};
use crate::lattice::Transfer;
use crate::mir::{Cfg, Function, Inst, VReg, Value};
use crate::semantics::{Definition, Goal, Operation, low_mask};
use bitvec::vec::BitVec;

/// The analysis behind [`Demand`]. Its value is a mask.
struct DemandedBits<'a> {
    function: &'a Function,
    facts: &'a Facts,
    transfer: &'a mut Transfer,
}

impl Analysis for DemandedBits<'_> {
    type Value = u64;

    fn unvisited(&self, _width: u32) -> u64 {
        0
    }

    fn unknown(&self, width: u32) -> u64 {
        low_mask(width)
    }

    fn meet(&self, a: &u64, b: &u64) -> u64 {
        a | b
    }
}

impl Backward for DemandedBits<'_> {
    #[inline]
    fn transfer(&self, operation: &Operation, result: &u64) -> [u64; 3] {
        self.transfer.demands(operation, *result)
    }

    #[inline]
    fn prepare(&mut self, inst: Inst, definition: &Definition) {
        let Self { function, facts, .. } = *self;
        let operands = function.operands(inst);
        let known = |position: usize, width| facts.operand(function, &operands[position], width);
        self.transfer.evaluate(definition, Goal::Controls, known);
    }
}

/// The bits of each register on which the function's behaviour can depend.
///
/// If any set of other bits changes at once, every demanded bit keeps its value. Debug information demands
/// nothing. Code behind a dead edge demands its inputs like any other, and so does a decided branch.
#[derive(Clone)]
pub struct Demand {
    solution: BackwardSolution<u64>,
    transfer: Transfer,
}

impl Demand {
    /// Solves `function`, whose forward analysis gave `facts`.
    pub fn new(function: &Function, cfg: &Cfg, facts: &Facts) -> Self {
        let mut transfer = Transfer::default();
        let analysis = &mut DemandedBits { function, facts, transfer: &mut transfer };
        Self { solution: BackwardSolution::new(analysis, function, cfg), transfer }
    }

    /// Brings the demand up to date after edits, once `facts` are. `edited` lists each instruction that is new or erased,
    /// or has an input that is new or has a new cell, as [`Facts::revisited`] does. `released` lists each register that
    /// has lost a use to another.
    ///
    /// Every bit that is newly demanded is found. Bits that are no longer demanded are followed only for a bounded
    /// distance, and not round a loop.
    pub fn update(
        &mut self,
        function: &Function,
        facts: &Facts,
        edited: impl IntoIterator<Item = Inst>,
        released: impl IntoIterator<Item = VReg>,
    ) {
        let analysis = &mut DemandedBits { function, facts, transfer: &mut self.transfer };
        self.solution.update(analysis, function, edited, released);
    }

    /// The registers whose demand the last update changed. One may be listed more than once.
    pub fn changed(&self) -> &[VReg] {
        self.solution.changed()
    }

    /// Passes `demand` the position of each input of `inst` and the bits of it that matter, given the bits
    /// that `results` wants of each result. A position may come more than once.
    pub fn of_inputs(
        function: &Function,
        facts: &Facts,
        transfer: &mut Transfer,
        inst: Inst,
        results: impl Fn(VReg) -> u64,
        mut demand: impl FnMut(usize, u64),
    ) {
        let mut nodes = std::mem::take(&mut transfer.masks);
        let analysis = &mut DemandedBits { function, facts, transfer };
        backward::requirements(analysis, function, inst, &mut nodes, results, |_, position, width, mask| {
            demand(position, mask & low_mask(width));
        });
        transfer.masks = nodes;
    }

    /// The demanded bits of `reg`, one for each tracked bit. Those of a register that is newer than this
    /// analysis are all set.
    #[inline]
    pub fn mask(&self, reg: VReg) -> u64 {
        self.solution.value(reg).copied().unwrap_or(u64::MAX)
    }

    /// The demanded bits of a register or subregister.
    pub fn of_value(&self, function: &Function, value: Value) -> u64 {
        let (low, width) = function.span(value);
        self.mask(value.reg) >> low & low_mask(width)
    }

    /// The demanded bits of `reg` at its real width, which for a vector is far more than a word.
    pub fn bits(&self, function: &Function, reg: VReg) -> BitVec<u64> {
        let granule = function.granule(reg);
        (0..function.width(reg) * granule).map(|bit| self.mask(reg) >> (bit / granule) & 1 != 0).collect()
    }
}
