//! The known bits of a PHI.

use super::KnownBits;
use crate::lattice::{Cell, is_temporary};
use crate::mir::{Function, Operand, Value};
use crate::semantics::{Op, low_mask};
use crate::solver::Phi;
use crate::target::Role;

/// After this many descents, a PHI loses whole bytes at a time.
const PATIENCE: u32 = 3;

impl KnownBits<'_> {
    /// A name whose definition does not strictly dominate the PHI's block may mean an earlier iteration, so it says which
    /// bits are equal, and no more.
    pub(super) fn keep_dominating_names(&self, phi: &Phi<Cell>, cell: &mut Cell) {
        let (function, block) = (phi.function, phi.block());
        let repeats = cell.repeats();
        cell.retain_names(|name| {
            !is_temporary(name)
                && function.def(name).is_some_and(|def| phi.cfg.inst_dominates_block(function, def, block))
        });
        self.name_rest(phi, cell, repeats);
    }

    /// `cell` must not yet name the PHI.
    fn name_rest(&self, phi: &Phi<Cell>, cell: &mut Cell, repeats: u64) {
        self.add_assumed(phi.reg, cell);
        cell.name_rest(phi.reg, repeats);
        if phi.low != 0 {
            cell.move_names(phi.low, |name| name == phi.reg);
        }
    }

    pub(super) fn widened(&self, phi: &Phi<Cell>, old: Option<&Cell>, mut new: Cell) -> Cell {
        let doomed = match old {
            // A counter would lose one bit in each round, so it starts without the bits that its step reaches.
            None => {
                let steps = phi.looping_inputs().filter_map(|input| zeros_of_step(phi, input));
                !low_mask(steps.min().unwrap_or(64))
            }
            Some(old) => next_to_go(phi, new.naming(phi.reg), old.naming(phi.reg)),
        };
        if doomed != 0 {
            let repeats = new.repeats() & !doomed;
            new = new.restricted(!doomed & !new.naming(phi.reg));
            self.name_rest(phi, &mut new, repeats);
        }
        new
    }
}

/// The bits that later rounds would probably lose, given those that are unknown now and were before.
fn next_to_go(phi: &Phi<Cell>, unknown: u64, unknown_before: u64) -> u64 {
    let lost = unknown & !unknown_before;
    if lost == 0 || phi.descents == 0 {
        return 0;
    }
    // If an input computes such a bit itself, as a sum does, the next round would lose the next bit up.
    let is_carried_into = |input: Value| phi.values[input.reg.index()].naming(input.reg) & lost != 0;
    if phi.looping_inputs().any(is_carried_into) {
        !low_mask(lost.trailing_zeros())
    } else if phi.descents >= PATIENCE {
        let bytes = u64::from_le_bytes(lost.to_le_bytes().map(|byte| if byte == 0 { 0 } else { 0xff }));
        bytes & !low_mask(unknown.trailing_zeros())
    } else {
        0
    }
}

/// If `input` is the PHI plus or minus a step whose bits are known by now: how many of the low ones are zero.
fn zeros_of_step(phi: &Phi<Cell>, input: Value) -> Option<u32> {
    let (function, reg) = (phi.function, original(phi.function, input).reg);
    let def = function.def(reg)?;
    let (definition, operands) = (function.definition(def)?, function.operands(def));
    let result = operands.iter().position(|operand| operand.defined() == Some(reg))?;
    let mut sum = definition.node(*definition.results().get(result)?);
    while sum.op == Op::Promise {
        sum = definition.node(sum.args()[0]);
    }
    let operand = |arg: usize| match definition.node(sum.args()[arg]).op {
        Op::Operand(position) => Some(operands[usize::from(position)]),
        _ => None,
    };
    if !matches!(sum.op, Op::Add | Op::Sub) || original(function, operand(0)?.input()?) != phi.reg.into() {
        return None;
    }
    match operand(1)? {
        Operand::Imm(step) => Some(step.trailing_zeros()),
        other => {
            let step = &phi.values[other.input().filter(|step| step.sub.is_none())?.reg.index()];
            (step.valued() != 0).then(|| step.zeros().trailing_ones())
        }
    }
}

/// What `value` is a copy of, or else itself.
fn original(function: &Function, value: Value) -> Value {
    match function.def(value.reg) {
        Some(def) if function.role(def) == Role::Copy && value.sub.is_none() => {
            function.operands(def)[1].input().unwrap_or(value)
        }
        _ => value,
    }
}
