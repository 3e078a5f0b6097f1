//! Floating-point multiplies that take over a broadcast or a negation.

use super::opcodes::named;
use super::shapes::{FLOAT_VECTORS, FLOATS};
use super::site::{Aim, Proposal, Site};
use crate::{Rule, Sequence};
use bittracker::mir::{Marks, Operand};
use bittracker::target::{Opcode, Role};
use std::sync::LazyLock;

pub(super) const LANE_MULTIPLY: Rule =
    Rule::new("multiply-by-lane", "the factor repeats one lane of a vector");
pub(super) const NEGATED_FUSED: Rule =
    Rule::new("negated-multiply-add", "only the sign of a zero could show where the negation is done");

/// A multiply, the broadcast of a lane, and the multiply by a lane.
static BY_LANE: LazyLock<[[Opcode; 3]; 5]> = LazyLock::new(|| {
    FLOAT_VECTORS.map(|(shape, lane)| {
        [format!("FMUL{shape}"), format!("DUP{lane}lane"), format!("FMUL{lane}_indexed")].map(|it| named(&it))
    })
});

/// A negation, a multiply-add, and the two in one.
static NEGATED: LazyLock<[[Opcode; 3]; 3]> = LazyLock::new(|| {
    FLOATS.map(|(size, _)| {
        [format!("FNEG{size}r"), format!("FMADD{size}rrr"), format!("FNMADD{size}rrr")].map(|it| named(&it))
    })
});

/// The broadcast may be in any block, and stays if it has other readers.
pub(super) fn multiply_by_lane(site: &Site, side: usize) -> Option<Proposal> {
    let function = site.function();
    let &[_, broadcast, opcode] = BY_LANE.iter().find(|row| row[0] == function.opcode(site.root))?;
    let [operand, other] = site.sides(side)?;
    let whole_def = |operand: &Operand| function.def(operand.input().filter(|it| it.sub.is_none())?.reg);
    let mut def = whole_def(&operand)?;
    if function.role(def) == Role::Copy {
        def = whole_def(function.operands(def).get(1)?)?;
    }
    let &[vector @ Operand::Reg { .. }, lane] = site.inputs(def) else { return None };
    let mut sequence = (function.opcode(def) == broadcast).then(|| Sequence::new(function))?;
    site.finish(&mut sequence, opcode, &[other, vector, lane]);
    sequence.mark(function.marks(site.root));
    Some(Proposal { rule: &LANE_MULTIPLY, aim: Aim::Throughput, sequence, absorbed: None })
}

pub(super) fn negate_fused(site: &Site, side: usize) -> Option<Proposal> {
    let function = site.function();
    let &[_, fused, opcode] = NEGATED.iter().find(|row| row[0] == function.opcode(site.root))?;
    let inner =
        site.producer(*site.inputs(site.root).get(side)?).filter(|&it| function.opcode(it) == fused)?;
    let is_allowed =
        [site.root, inner].iter().all(|&inst| site.allows(inst, Marks::CONTRACT.with(Marks::NSZ)));
    let mut sequence = is_allowed.then(|| Sequence::new(function))?;
    site.finish(&mut sequence, opcode, site.inputs(inner));
    // A negation raises no exception, marked or not.
    sequence.mark(site.fused_marks(inner).with(function.marks(inner).common(Marks::NO_FP_EXCEPT)));
    Some(Proposal { rule: &NEGATED_FUSED, aim: Aim::Size, sequence, absorbed: Some(inner) })
}
