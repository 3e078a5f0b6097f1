//! Arithmetic on pointers. A constant offset is brought to the end of a sum, where an access can take it.

use crate::rewrite::{Builder, Rule};
use bittracker::mir::{MiFlags, Use, VReg};
use bittracker::semantics::sign_extend;
use bittracker::target::Type;
use bittracker::target::generic::*;

pub(super) const RULES: &[Rule] = &[
    Rule::new("constant-base", "the pointer is a known number").on(&[G_PTR_ADD]).builds(constant_base),
    Rule::new("sum-offsets", "two constant offsets add up")
        .canonicalising("the depth of the address")
        .on(&[G_PTR_ADD])
        .builds(sum_offsets),
    Rule::new("offset-last", "the accesses can add the constant themselves")
        .canonicalising("the number of operations after the constant")
        .on(&[G_PTR_ADD])
        .builds(offset_last),
    Rule::new("pointer-round-trip", "the second cast undoes the first")
        .canonicalising("the depth of the result")
        .on(&[G_INTTOPTR, G_PTRTOINT])
        .builds(round_trip),
    Rule::new("add-to-pointer", "one of the terms is a pointer")
        .canonicalising("the number of sums of integers")
        .on(&[G_ADD])
        .builds(add_to_pointer),
];

/// Whether `number` has all the bits of `pointer` and no more, and those are all that there is to a pointer.
fn is_image(b: &Builder, number: Type, pointer: Type) -> bool {
    number.lane_bits() == pointer.lane_bits() && b.target().is_integral(pointer.lane())
}

fn constant_base(b: &Builder) -> Option<VReg> {
    let [base, offset] = b.inputs()?;
    let start = b.constant(base)?;
    if !is_image(b, b.type_of(offset), b.ty) {
        return None;
    }

    match b.constant(offset) {
        Some(offset) => Some(b.int(b.ty, start.wrapping_add(offset))),
        None => (start == 0).then(|| b.typed(G_INTTOPTR, b.ty, &[offset])),
    }
}

fn sum_offsets(b: &Builder) -> Option<VReg> {
    let [middle, distance] = b.inputs()?;
    let ((base, first), second) = (b.step(middle)?, b.signed(distance)?);
    if b.type_of(distance).lane_bits() != b.width() {
        return None;
    }
    let sum = sign_extend(first.wrapping_add(second) as u64, b.width());
    if sum == 0 {
        return Some(base);
    }
    let still_folds = |&at: &Use| b.folds(at, sum) != Some(false) || b.folds(at, second) != Some(true);
    // `near-base` has shared the inner sum among accesses that can then make pairs.
    let loses_pair = |&at: &Use| {
        b.addressed(at).is_some_and(|op| {
            b.target().pair_folds_offset(op.access, second) && !b.target().pair_folds_offset(op.access, sum)
        })
    };
    let uses = b.few_uses(b.result)?;
    if !uses.iter().all(still_folds)
        || b.is_legalized() && !b.has_one_use(middle) && uses.iter().any(loses_pair)
    {
        return None;
    }
    // Two steps in one direction that do not wrap make one that does not.
    let is_straight = first.signum() == second.signum() && first.signum() == sum.signum();
    let flags = b.flags().intersection(b.function.mi_flags(b.def(middle)?.0));
    Some(b.with_flags(b.advanced(base, sum), if is_straight { flags } else { MiFlags::empty() }))
}

fn offset_last(b: &Builder) -> Option<VReg> {
    let [base, index] = b.inputs()?;
    if b.defining_opcode(index) == G_CONSTANT {
        return None;
    }
    let (base, index, offset) = if b.has_one_use(base)
        && let Some((base, offset)) = b.step(base)
    {
        (base, index, offset)
    } else {
        let [index, offset] = b.single_use(index, G_ADD)?;
        (base, index, b.signed(offset)?)
    };
    if b.constants(index).is_some() {
        return None;
    }
    let folds = |&at: &Use| b.folds(at, offset) != Some(false);
    (b.type_of(index).lane_bits() == b.width() && b.few_uses(b.result)?.iter().all(folds))
        .then(|| b.advanced(b.op(G_PTR_ADD, &[base, index]), offset))
}

fn round_trip(b: &Builder) -> Option<VReg> {
    let [middle] = b.inputs()?;
    let [source] = b.made_by(middle, if b.opcode == G_INTTOPTR { G_PTRTOINT } else { G_INTTOPTR })?;
    let (from, through) = (b.type_of(source), b.type_of(middle).lane_bits());
    match b.opcode {
        G_INTTOPTR => (from == b.ty && through >= b.width()).then_some(source),
        _ => (through >= from.lane_bits().min(b.width())).then(|| b.resized(G_ZEXT, b.ty, source)),
    }
}

fn add_to_pointer(b: &Builder) -> Option<VReg> {
    b.either_way(|number, offset| {
        let [pointer] = b.single_use(number, G_PTRTOINT)?;
        is_image(b, b.ty, b.type_of(pointer))
            .then(|| b.typed(G_PTRTOINT, b.ty, &[b.op(G_PTR_ADD, &[pointer, offset])]))
    })
}
