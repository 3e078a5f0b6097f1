//! Runs of neighbouring accesses that are too far from their base to be paired. One addition brings a base near.

use super::MemoryOp;
use crate::rewrite::Builder;
use bittracker::mir::{Function, Inst, VReg};
use bittracker::target::Role;

/// How many instructions may stand between two accesses of a run.
const GAP: usize = 12;

/// With fewer accesses than this, the pairs would not pay for the addition.
const SHORTEST_RUN: usize = 4;

/// The like access that touches `op` from above or from below, and stands shortly after it or before it.
fn neighbour(b: &Builder, op: MemoryOp, is_above: bool) -> Option<MemoryOp> {
    let step = if is_above { Function::next_inst } else { Function::previous_inst };
    let ((base, offset), size) = (b.address(op.pointer), i64::from(op.bits / 8));
    let place = (base, offset.checked_add(if is_above { size } else { -size })?);
    let nearby = std::iter::successors(step(b.function, op.inst), |&inst| step(b.function, inst));
    let real = nearby.filter(|&inst: &Inst| b.function.role(inst) != Role::Debug).take(GAP);
    real.filter(|&inst| b.function.opcode(inst) == op.opcode)
        .filter_map(|inst| b.memory_op(inst))
        .find(|other| other.is_plain && other.bits == op.bits && b.address(other.pointer) == place)
}

pub(super) fn near_base(b: &Builder) -> Option<VReg> {
    if !b.is_legalized() || !b.has_one_use(b.result) {
        return None;
    }
    let op = b.addressed(b.function.real_uses(b.result).next()?)?;
    let ((base, offset), size) = (b.step(b.result)?, i64::from(op.bits / 8));
    let is_near = |offset| b.target().pair_folds_offset(op.access, offset);
    if !op.is_plain || !is_near(size) || is_near(offset) {
        return None;
    }
    let below = neighbour(b, op, false)?;
    match b.step(below.pointer) {
        Some((near, distance)) if is_near(distance) && is_near(distance + size) && near != base => {
            Some(b.advanced(near, distance + size))
        }
        Some((_, distance)) if is_near(distance) => None,
        _ => {
            let mut run = std::iter::successors(Some(op), |&op| neighbour(b, op, true));
            run.nth(SHORTEST_RUN - 2).map(|_| b.advanced(below.pointer, size))
        }
    }
}
