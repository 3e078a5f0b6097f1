//! Demanded bits, as a client of the backward solver.

use super::{Analysis, Backward, BackwardSolution, Facts, backward};
use crate::lattice::Transfer;
use crate::mir::{Cfg, Function, Inst, VReg, Value};
use crate::semantics::{Computation, Goal, Op, OperandWord, Operation, low_mask, word_count, word_width};
use crate::target::generic::G_SELECT;
use bitvec::vec::BitVec;

/// The analysis behind [`Demand`]. Its value is a mask.
struct DemandedBits<'a> {
    function: &'a Function,
    facts: &'a Facts,
    transfer: &'a mut Transfer,
    /// Whether the instruction at hand may keep the poison of one input from its result.
    hides_poison: bool,
}

impl<'a> DemandedBits<'a> {
    fn new(function: &'a Function, facts: &'a Facts, transfer: &'a mut Transfer) -> Self {
        Self { function, facts, transfer, hides_poison: false }
    }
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
        let mut demands = self.transfer.demands(operation, *result);
        // Poison spreads through bits that nobody reads, so the choice matters even then.
        if self.hides_poison && operation.op == Op::Select {
            demands[0] = 1;
        }
        demands
    }

    #[inline]
    fn prepare(&mut self, inst: Inst, computation: Computation) {
        let Self { function, facts, .. } = *self;
        self.hides_poison = function.opcode(inst) == G_SELECT;
        let known = |index: usize, width| facts.input(function, inst, computation.input(index), width);
        self.transfer.evaluate(computation.definition, Goal::Controls, known);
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
        let analysis = &mut DemandedBits::new(function, facts, &mut transfer);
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
        let analysis = &mut DemandedBits::new(function, facts, &mut self.transfer);
        self.solution.update(analysis, function, edited, released);
    }

    /// The registers whose demand the last update changed. One may be listed more than once.
    pub fn changed(&self) -> &[VReg] {
        self.solution.changed()
    }

    /// Passes `demand` the position of each input of `inst` and the bits of it that matter, given the bits
    /// of each result that `results` gives as demanded. A position may come more than once. The mask of a wide register is as
    /// [`Demand::mask`] has it.
    pub fn of_inputs(
        function: &Function,
        facts: &Facts,
        transfer: &mut Transfer,
        inst: Inst,
        results: impl Fn(VReg) -> u64,
        mut demand: impl FnMut(usize, u64),
    ) {
        let mut nodes = std::mem::take(&mut transfer.masks);
        let analysis = &mut DemandedBits::new(function, facts, transfer);
        let result = |reg, _| results(reg);
        backward::requirements(analysis, function, inst, &mut nodes, result, |_, place, width, &mask| {
            let input = function.operands(inst)[place.operand].input();
            let is_wide = input.is_some_and(|input| function.width(input) > 64);
            demand(place.operand, if is_wide && mask != 0 { u64::MAX } else { mask & low_mask(width) });
        });
        transfer.masks = nodes;
    }

    /// The bits that `inst` demands of the words of the whole registers that it reads. A word may come more than once.
    pub(crate) fn of_reads(&self, function: &Function, facts: &Facts, inst: Inst) -> Vec<(OperandWord, u64)> {
        let (mut reads, mut transfer) = (Vec::new(), Transfer::default());
        let analysis = &mut DemandedBits::new(function, facts, &mut transfer);
        let result = |reg: VReg, index| self.word(function, reg.into(), index);
        backward::requirements(
            analysis,
            function,
            inst,
            &mut Vec::new(),
            result,
            |analysis, place, width, mask| {
                if let Some(input) = function.operands(inst)[place.operand].input() {
                    backward::of_register(
                        analysis,
                        function,
                        input,
                        (place.word, width),
                        mask,
                        |word, mask| {
                            reads.push((OperandWord { word, ..place }, mask));
                        },
                    );
                }
            },
        );
        reads
    }

    /// The demanded bits of `reg`. They are all set for a register that is newer than this analysis, and for one of more
    /// than 64 bits of which any is demanded.
    #[inline]
    pub fn mask(&self, reg: VReg) -> u64 {
        self.solution.value(reg).copied().unwrap_or(u64::MAX)
    }

    /// The same for a register or subregister.
    #[inline]
    pub fn of_value(&self, function: &Function, value: Value) -> u64 {
        match function.width(value) {
            width if value.sub.is_none() => self.mask(value.reg) & low_mask(width),
            ..=64 => self.word(function, value, 0),
            _ => self.mask(value.reg),
        }
    }

    /// The demanded bits of the 64-bit word at `index` of a register or subregister of any width.
    pub fn word(&self, function: &Function, value: Value, index: u32) -> u64 {
        let (low, width) = function.span(value);
        let mask = match self.solution.words(function, value.reg) {
            Some(words) if function.is_tracked(value) => {
                words.get((low / 64 + index) as usize).map_or(0, |word| word >> (low % 64))
            }
            _ => u64::MAX,
        };
        mask & low_mask(word_width(width, index))
    }

    /// The demanded bits of `reg`, whatever its width.
    pub fn bits(&self, function: &Function, reg: VReg) -> BitVec<u64> {
        let width = function.width(reg);
        let mut bits = BitVec::from_vec(
            (0..word_count(width)).map(|index| self.word(function, reg.into(), index)).collect(),
        );
        bits.truncate(width as usize);
        bits
    }
}
