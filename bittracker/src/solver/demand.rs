//! Demanded bits, backward through the whole function.

use super::Facts;
use crate::mir::{Cfg, Function, Inst, Operand, VReg, Value};
use crate::semantics::{Transfer, low_mask};
use crate::target::Role;
use bitvec::vec::BitVec;
use fixedbitset::FixedBitSet;

/// The bits of each register on which the function's behaviour can depend.
///
/// If any set of other bits changes at once, every demanded bit keeps its value. Debug information demands
/// nothing. Code behind a dead edge demands its inputs like any other, and so does a decided branch.
#[derive(Clone)]
pub struct Demand {
    masks: Vec<u64>,
}

impl Demand {
    /// Solves `function`, whose forward analysis gave `facts`.
    pub fn new(function: &Function, cfg: &Cfg, facts: &Facts) -> Self {
        let mut demand = Self { masks: vec![0; function.regs().len()] };
        let mut transfer = Transfer::default();
        let mut settled = FixedBitSet::with_capacity(function.inst_count());
        // Masks only grow, so each definition returns to this stack at most 64 times.
        let mut again: Vec<Inst> = Vec::new();
        let unreachable = function.blocks().filter(|&block| cfg.rank(block).is_none());
        let blocks = unreachable.chain(cfg.reverse_postorder().iter().rev().copied());
        let mut first_visits = blocks.flat_map(|block| function.insts_backward(block));
        let mut raised = Vec::new();
        while let Some(inst) = first_visits.next().or_else(|| again.pop()) {
            settled.insert(inst.index());
            let operands = function.operands(inst);
            let results = |reg| demand.mask(reg);
            Self::of_inputs(function, facts, &mut transfer, inst, results, |position, mask| {
                raised.extend(operands[position].input().map(|value| (value, mask)));
            });
            for (value, mask) in raised.drain(..) {
                if demand.raise(function, value, mask)
                    && let Some(def) = function.def(value.reg).filter(|def| settled.contains(def.index()))
                {
                    settled.remove(def.index());
                    again.push(def);
                }
            }
        }
        demand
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
        let operands = function.operands(inst);
        let wanted = |result: &Operand| result.defined().map_or(u64::MAX, &results);
        let (mut rest, mut explained) = (u64::MAX, 0);
        match (function.definition(inst), function.role(inst)) {
            (_, Role::Debug) => return,
            (Some(definition), role) => {
                let cell = |position: usize, width| facts.operand(function, &operands[position], width);
                transfer.backward(definition, cell, operands.iter().map(wanted), &mut demand);
                // Implicit operands are not part of the definition.
                let is_implicit = |operand: &Operand| matches!(operand, Operand::Reg { flags, .. } if flags.has(crate::mir::RegFlags::IMPLICIT));
                explained = match role {
                    Role::Ordinary if !function.opcode(inst).is_generic() => {
                        function.info(inst).operands.len()
                    }
                    _ => operands.iter().position(is_implicit).unwrap_or(operands.len()),
                };
            }
            (None, Role::Phi) => rest = operands.first().map_or(0, wanted),
            (None, _) => {}
        }
        for (position, operand) in operands.iter().enumerate().skip(explained) {
            if let Some(value) = operand.input() {
                demand(position, rest & low_mask(function.width(value)));
            }
        }
    }

    /// The demanded bits of `reg`, one for each tracked bit. Those of a register that is newer than this
    /// analysis are all set.
    pub fn mask(&self, reg: VReg) -> u64 {
        self.masks.get(reg.index()).copied().unwrap_or(u64::MAX)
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

    /// Returns whether the demand grew.
    fn raise(&mut self, function: &Function, value: Value, mask: u64) -> bool {
        let (low, width) = function.span(value);
        let (old, added) = (&mut self.masks[value.reg.index()], (mask & low_mask(width)) << low);
        let grew = added & !*old != 0;
        *old |= added;
        grew
    }
}
