//! Terms for registers, read from their definitions on demand. A PHI, a load or a distant register is a leaf.

use super::instruction::{self, Effect, Instruction};
use super::terms::{Term, Terms};
use super::versions::{Side, Versions};
use bittracker::mir::{Block, Inst, Operand, VReg};
use bittracker::target::Role;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many definitions deep a term goes.
const DEPTH: u32 = 10;

pub struct Reader<'a> {
    pub versions: &'a Versions<'a>,
    pub terms: Terms,
    /// The blocks of `before` whose leaves are varying.
    pub varying: FxHashSet<Block>,
    known: FxHashMap<(Side, VReg), Term>,
}

impl<'a> Reader<'a> {
    pub fn new(versions: &'a Versions<'a>) -> Self {
        Self { versions, terms: Terms::default(), varying: FxHashSet::default(), known: FxHashMap::default() }
    }

    /// Gives a register that has not been read yet this term.
    pub fn define(&mut self, side: Side, reg: VReg, term: Term) {
        self.known.insert(self.canonical(side, reg), term);
    }

    fn canonical(&self, side: Side, reg: VReg) -> (Side, VReg) {
        let old = if side == Side::Before { Some(reg) } else { self.versions.old_reg(reg) };
        old.map_or((side, reg), |old| (Side::Before, self.versions.representative(old)))
    }

    pub fn register(&mut self, side: Side, reg: VReg) -> Term {
        self.register_to_depth(side, reg, DEPTH)
    }

    pub fn operand(&mut self, side: Side, operand: &Operand) -> Term {
        self.operand_to_depth(side, operand, DEPTH)
    }

    pub fn instruction(&mut self, side: Side, inst: Inst) -> Instruction<'a> {
        self.instruction_to_depth(side, inst, DEPTH)
    }

    fn operand_to_depth(&mut self, side: Side, operand: &Operand, depth: u32) -> Term {
        let register = operand.input().map(|value| self.register_to_depth(side, value.reg, depth));
        instruction::operand(&mut self.terms, self.versions.function(side), operand, register)
    }

    fn instruction_to_depth(&mut self, side: Side, inst: Inst, depth: u32) -> Instruction<'a> {
        let function = self.versions.function(side);
        let inputs =
            function.operands(inst).iter().map(|operand| self.operand_to_depth(side, operand, depth));
        Instruction { function, inst, inputs: inputs.collect() }
    }

    fn register_to_depth(&mut self, side: Side, reg: VReg, depth: u32) -> Term {
        let (side, reg) = self.canonical(side, reg);
        if let Some(&term) = self.known.get(&(side, reg)) {
            return term;
        }
        let function = self.versions.function(side);
        let (def, width) = (function.def(reg), instruction::width(function, reg));
        let varies =
            side == Side::Before && def.is_some_and(|def| self.varying.contains(&function.block_of(def)));
        let leaf = match side {
            Side::Before => self.terms.register(reg, width, varies),
            Side::After => self.terms.fresh(width, false),
        };
        let mut term = leaf;
        if let Some(def) = def
            && depth > 0
            && function.role(def) != Role::Phi
            && !instruction::changes_machine(function, def)
        {
            let answer = (instruction::effect(function, def) != Effect::None).then_some(leaf);
            let results = self.instruction_to_depth(side, def, depth - 1).results(&mut self.terms, answer);
            term = results.into_iter().find(|result| result.0 == reg).map_or(leaf, |result| result.1);
        }
        *self.known.entry((side, reg)).or_insert(term)
    }
}
