//! The value of a PHI.
//!
//! A PHI keeps the entries that its live inputs share, and the knowledge that a bit repeats the one below
//! it. A name whose definition does not strictly dominate the PHI's block may mean an earlier iteration,
//! so it says which bits of that one input are equal, and no more.

use super::Facts;
use crate::lattice::Cell;
use crate::mir::{Cfg, Function, Inst, Operand, VReg};
use crate::semantics::{Op, low_mask};

/// After this many descents, a PHI loses whole bytes at a time.
const PATIENCE: u8 = 3;

pub(super) struct Phi<'f> {
    pub function: &'f Function,
    pub cfg: &'f Cfg,
    pub facts: &'f Facts,
    pub inst: Inst,
    pub reg: VReg,
}

impl Phi<'_> {
    /// The cell of a PHI that no back edge leads to.
    pub fn merged(&self) -> Cell {
        self.meet(None, u64::MAX)
    }

    /// The first cell of a PHI that closes a loop. A counter would lose one bit in each round, so it starts
    /// without the bits that its step reaches.
    pub fn first_guess(&self) -> Cell {
        let steps = self.function.phi_inputs(self.inst).filter_map(|(input, _)| self.step(input));
        self.meet(None, low_mask(steps.map(i64::trailing_zeros).min().unwrap_or(64)))
    }

    /// The next cell of a PHI that closes a loop and has already descended `descents` times. It is never
    /// above the present one, which is what makes the solver stop.
    pub fn lowered(&self, descents: u8) -> Cell {
        let old = self.facts.cell(self.reg);
        let new = self.meet(Some(old), u64::MAX);
        let lost = new.naming(self.reg) & !old.naming(self.reg);
        if lost == 0 || descents == 0 {
            return new;
        }
        let from_lowest_lost = !low_mask(lost.trailing_zeros());
        let doomed = if self.is_carried_into(lost) {
            from_lowest_lost
        } else if descents >= PATIENCE {
            u64::from_le_bytes(lost.to_le_bytes().map(|byte| if byte == 0 { 0 } else { 0xff }))
                & !low_mask(new.naming(self.reg).trailing_zeros())
        } else {
            return new;
        };
        self.meet(Some(old), !doomed)
    }

    /// What the live inputs and `start` share, at the positions in `keep`.
    fn meet(&self, start: Option<&Cell>, keep: u64) -> Cell {
        let Self { function, cfg, facts, .. } = *self;
        let (block, width) = (function.block_of(self.inst), function.width(self.reg));
        let mut shared = start.cloned();
        let mut repeats = start.map_or(u64::MAX, Cell::repeats) & keep;
        for (input, _) in function.phi_inputs(self.inst).filter(|input| facts.is_edge_live(input.1, block)) {
            let cell = facts.operand(function, input, width);
            if repeats != 0 {
                repeats &= cell.repeats();
            }
            shared = Some(match shared {
                Some(shared) => shared.meet(&cell),
                None => cell,
            });
        }
        let Some(mut cell) = shared else { return Cell::unknown(self.reg, width) };
        cell.retain_names(|name| {
            function.def(name).is_some_and(|def| cfg.inst_dominates_block(function, def, block))
        });
        if keep != u64::MAX {
            cell = cell.restricted(keep);
        }
        cell.name_rest(self.reg, repeats);
        cell
    }

    /// The number that `input` adds to this PHI, if that is how it is made.
    fn step(&self, input: &Operand) -> Option<i64> {
        let reg = input.input()?.reg;
        let def = self.function.def(reg)?;
        let (definition, operands) = (self.function.definition(def)?, self.function.operands(def));
        let result = operands.iter().position(|operand| operand.defined() == Some(reg))?;
        let sum = definition.node(*definition.results().get(result)?);
        let operand = |arg: usize| match definition.node(sum.args()[arg]).op {
            Op::Operand(position) => Some(operands[usize::from(position)]),
            _ => None,
        };
        (sum.op == Op::Add && operand(0)?.input()? == self.reg.into()).then(|| operand(1)?.imm())?
    }

    /// Whether a back edge brings bits at `positions` that its input computes itself, as a sum does. The
    /// next round would then lose the next bit up.
    fn is_carried_into(&self, positions: u64) -> bool {
        let block = self.function.block_of(self.inst);
        let looping =
            self.function.phi_inputs(self.inst).filter(|input| self.cfg.is_back_edge(input.1, block));
        let mut inputs = looping.filter_map(|(input, _)| input.input());
        inputs.any(|input| self.facts.cell(input.reg).naming(input.reg) & positions != 0)
    }
}
