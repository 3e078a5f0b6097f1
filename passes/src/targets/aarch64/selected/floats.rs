//! Floating-point multiplies that take over a broadcast or a negation.

use super::opcodes::named;
use super::profit::{Aim, BOTH_SIDES, attempt};
use super::shapes::{FLOAT_VECTORS, FLOATS};
use super::tree::{allows, finish, fused_flags, inputs, producer, sides};
use crate::rewrite::{Builder, Rule};
use bittracker::mir::{MiFlags, Operand};
use bittracker::target::{Opcode, Role};
use std::sync::LazyLock;

pub(super) const RULES: &[Rule] = &[
    Rule::new("multiply-by-lane", "the factor repeats one lane of a vector")
        .canonicalising("fewer multiplies read a broadcast")
        .when(|opcode, _| BY_LANE.iter().any(|row| row[0] == opcode))
        .edits(|editor, rule, root| {
            attempt(editor, rule, root, Aim::Throughput, BOTH_SIDES, multiply_by_lane)
        }),
    Rule::new("negated-multiply-add", "only the sign of a zero could show where the negation is done")
        .when(|opcode, _| NEGATED.iter().any(|row| row[0] == opcode))
        .edits(|editor, rule, root| attempt(editor, rule, root, Aim::Size, &[0], negate_fused)),
];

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

/// The broadcast may be in any block, and stays if it has other users.
fn multiply_by_lane(b: &Builder, side: usize) -> Option<()> {
    let function = b.function;
    let &[_, broadcast, opcode] = BY_LANE.iter().find(|row| row[0] == b.opcode)?;
    let [operand, other] = sides(b, side)?;
    let whole_def = |operand: &Operand| function.def(operand.input().filter(|it| it.sub.is_none())?.reg);
    let mut def = whole_def(&operand)?;
    if function.role(def) == Role::Copy {
        def = whole_def(function.operands(def).get(1)?)?;
    }
    let &[vector @ Operand::Reg { .. }, lane] = inputs(function, def) else { return None };
    if function.opcode(def) != broadcast {
        return None;
    }
    finish(b, opcode, &[other, vector, lane]);
    b.set_flags(function.mi_flags(b.inst));
    Some(())
}

fn negate_fused(b: &Builder, side: usize) -> Option<()> {
    let function = b.function;
    let &[_, fused, opcode] = NEGATED.iter().find(|row| row[0] == b.opcode)?;
    let inner = producer(b, *inputs(function, b.inst).get(side)?)?;
    let is_loose = |inst| allows(b, inst, MiFlags::CONTRACT.union(MiFlags::NSZ));
    if function.opcode(inner) != fused || !is_loose(b.inst) || !is_loose(inner) {
        return None;
    }
    finish(b, opcode, inputs(function, inner));
    // A negation raises no exception, marked or not.
    b.set_flags(fused_flags(b, inner).union(function.mi_flags(inner).intersection(MiFlags::NO_FP_EXCEPT)));
    b.fuse_with(inner);
    Some(())
}
