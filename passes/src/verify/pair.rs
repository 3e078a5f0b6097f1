//! The two versions of a function, and what every attempt on them shares.

use super::pairing::partners;
use super::side::UndefinedName;
use bittracker::interpreter::Program;
use bittracker::mir::{Block, Cfg, Function, Inst, VReg};

/// The positions of the two versions in every array of two.
pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

/// Two functions with one control-flow graph.
pub struct Pair<'p> {
    pub programs: [&'p Program<'p>; 2],
    pub cfg: Cfg,
    partners: Vec<Option<Inst>>,
}

impl<'p> Pair<'p> {
    pub fn new(programs: [&'p Program<'p>; 2]) -> Self {
        let [before, after] = programs.map(Program::function);
        Self { programs, cfg: Cfg::new(before), partners: partners(before, after) }
    }

    pub fn function(&self, side: usize) -> &'p Function {
        self.programs[side].function()
    }

    /// The instruction of the original that `inst` of the rewritten function seems to continue.
    pub fn partner(&self, inst: Inst) -> Option<Inst> {
        self.partners[inst.index()]
    }

    /// Partners share their undefined values: the original may choose whichever the other version has.
    pub fn undefined_name(&self, side: usize, inst: Option<Inst>) -> UndefinedName {
        let partner = inst.filter(|_| side == AFTER).and_then(|inst| self.partner(inst));
        let (side, inst) = if partner.is_some() { (BEFORE, partner) } else { (side, inst) };
        [side as u32, inst.map_or(0, Inst::index) as u32, 0]
    }

    /// The same for the PHI of `reg`, on the edge that leaves the visit `from`.
    pub fn undefined_input(&self, side: usize, reg: VReg, from: usize) -> UndefinedName {
        let [side, inst, _] = self.undefined_name(side, self.function(side).def(reg));
        [side, inst, from as u32]
    }

    /// `block` as the original labels it.
    pub fn label(&self, block: Block) -> String {
        format!("bb.{}", self.function(BEFORE).block_number(block))
    }
}
