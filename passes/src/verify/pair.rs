//! The two versions of a function, and what every attempt on them shares.

use super::pairing::partners;
use super::side::UndefinedName;
use bittracker::interpreter::{Place, Program, Step};
use bittracker::mir::{Block, Cfg, Function, Inst};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// The positions of the two versions in every array of two.
pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

/// How many instructions one is taken to stand for.
const REPLACED: usize = 8;

/// Two functions with one control-flow graph.
pub struct Pair<'p> {
    pub programs: [&'p Program<'p>; 2],
    pub cfg: Cfg,
    partners: Vec<Option<Inst>>,
    /// The instructions of the original that have no partner.
    replaced: FxHashSet<Inst>,
    /// Those with results, by the name of each.
    replaced_by_name: FxHashMap<String, Inst>,
}

impl<'p> Pair<'p> {
    pub fn new(programs: [&'p Program<'p>; 2]) -> Self {
        let [before, after] = programs.map(Program::function);
        let partners = partners(before, after);
        let mut replaced: FxHashSet<Inst> = before.blocks().flat_map(|block| before.insts(block)).collect();
        partners.iter().flatten().for_each(|inst| _ = replaced.remove(inst));
        let names =
            |&inst: &Inst| before.results(inst).map(move |reg| (before.reg_name(reg).to_string(), inst));
        let replaced_by_name = replaced.iter().flat_map(names).collect();
        Self { programs, cfg: Cfg::new(before), partners, replaced, replaced_by_name }
    }

    pub fn function(&self, side: usize) -> &'p Function {
        self.programs[side].function()
    }

    /// The instruction of the original that `inst` of the rewritten function seems to continue.
    pub fn partner(&self, inst: Inst) -> Option<Inst> {
        self.partners[inst.index()]
    }

    /// Whether `inst` of the original has no partner.
    pub fn is_replaced(&self, inst: Inst) -> bool {
        self.replaced.contains(&inst)
    }

    /// Whether the original has vectors of more than two words.
    pub fn has_wide_registers(&self) -> bool {
        let before = self.function(BEFORE);
        before.regs().any(|reg| before.width(reg) > 128)
    }

    /// The instructions that `inst` of the rewritten function seems to stand for: the one that had its
    /// result, and the nearest of those that fed that one and are gone too.
    pub fn replaced_by(&self, inst: Inst) -> Vec<Inst> {
        let [before, after] = [BEFORE, AFTER].map(|side| self.function(side));
        let root =
            after.results(inst).find_map(|reg| self.replaced_by_name.get(&after.reg_name(reg).to_string()));
        let (mut waiting, mut found) = (VecDeque::from_iter(root.copied()), Vec::new());
        while found.len() < REPLACED
            && let Some(inst) = waiting.pop_front()
        {
            found.push(inst);
            let inputs = before.operands(inst).iter().filter_map(|operand| before.def(operand.input()?.reg));
            waiting.extend(inputs.filter(|def| self.replaced.contains(def) && !found.contains(def)));
        }
        found
    }

    /// Partners share their undefined values: the original may choose whichever the other version has.
    pub fn undefined_name(&self, side: usize, step: &Step) -> UndefinedName {
        let [side, inst] = self.owner(side, step.inst);
        [side, inst, step.index, 0]
    }

    /// The same for the PHI of `place`, on the edge that leaves the visit `from`.
    pub fn undefined_input(&self, side: usize, place: Place, from: usize) -> UndefinedName {
        let [side, inst] = self.owner(side, place.reg.and_then(|reg| self.function(side).def(reg)));
        [side, inst, place.word.into(), from as u32]
    }

    fn owner(&self, side: usize, inst: Option<Inst>) -> [u32; 2] {
        let partner = inst.filter(|_| side == AFTER).and_then(|inst| self.partner(inst));
        let (side, inst) = if partner.is_some() { (BEFORE, partner) } else { (side, inst) };
        [side as u32, inst.map_or(0, Inst::index) as u32]
    }

    /// `block` as the original labels it.
    pub fn label(&self, block: Block) -> String {
        format!("bb.{}", self.function(BEFORE).block_number(block))
    }
}
