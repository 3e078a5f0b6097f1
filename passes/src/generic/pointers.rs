//! Arithmetic on pointers. A constant offset is brought to the end of a sum, where an access can take it.

use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::{Marks, Use, VReg};
use bittracker::semantics::sign_extend;
use bittracker::target::Type;
use bittracker::target::generic::*;

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(Rule::new("constant-base", "the pointer is a known number"), &[G_PTR_ADD], constant_base),
    Pattern::new(
        Rule::new("sum-offsets", "two constant offsets add up").enabling(),
        &[G_PTR_ADD],
        sum_offsets,
    ),
    Pattern::new(
        Rule::new("offset-last", "the accesses can add the constant themselves").enabling(),
        &[G_PTR_ADD],
        offset_last,
    ),
    Pattern::new(
        Rule::new("pointer-round-trip", "the second cast undoes the first").enabling(),
        &[G_INTTOPTR, G_PTRTOINT],
        round_trip,
    ),
    Pattern::new(
        Rule::new("add-to-pointer", "one of the terms is a pointer").enabling(),
        &[G_ADD],
        add_to_pointer,
    ),
];

/// Whether `number` has all the bits of `pointer` and no more, and those are all that there is to a pointer.
fn is_image(d: &Draft, number: Type, pointer: Type) -> bool {
    number.lane_bits() == pointer.lane_bits() && d.selector.is_integral(pointer.lane())
}

fn constant_base(d: &Draft) -> Option<VReg> {
    let [base, offset] = d.inputs()?;
    let start = d.constant(base).filter(|_| is_image(d, d.type_of(offset), d.ty))?;
    match d.constant(offset) {
        Some(offset) => Some(d.int(d.ty, start.wrapping_add(offset))),
        None => (start == 0).then(|| d.typed(G_INTTOPTR, d.ty, &[offset])),
    }
}

fn sum_offsets(d: &Draft) -> Option<VReg> {
    let ((middle, second), distance) = (d.step(d.result)?, d.type_of(d.inputs::<2>()?[1]));
    let (base, first) = d.step(middle).filter(|_| distance.lane_bits() == d.width())?;
    let sum = sign_extend(first.wrapping_add(second) as u64, d.width());
    if sum == 0 {
        return Some(base);
    }
    let still_folds = |&at: &Use| d.folds(at, sum) != Some(false) || d.folds(at, second) != Some(true);
    if !d.few_uses(d.result)?.iter().all(still_folds) {
        return None;
    }
    // Two steps in one direction that do not wrap make one that does not.
    let is_straight = first.signum() == second.signum() && first.signum() == sum.signum();
    let marks = d.marks().common(d.function.marks(d.def(middle)?.0));
    Some(d.marked(d.advanced(base, sum), if is_straight { marks } else { Marks::NONE }))
}

fn offset_last(d: &Draft) -> Option<VReg> {
    let [base, index] = d.inputs().filter(|&[_, index]| d.constants(index).is_none())?;
    let in_base = || d.step(base).filter(|_| d.has_one_use(base)).map(|(base, offset)| (base, index, offset));
    let in_index = || {
        let [index, offset] = d.private(index, G_ADD)?;
        Some((base, index, d.signed(offset)?))
    };
    let (base, index, offset) = in_base().or_else(in_index)?;
    let folds = |&at: &Use| d.folds(at, offset) != Some(false);
    (d.type_of(index).lane_bits() == d.width() && d.few_uses(d.result)?.iter().all(folds))
        .then(|| d.advanced(d.op(G_PTR_ADD, &[base, index]), offset))
}

fn round_trip(d: &Draft) -> Option<VReg> {
    let [middle] = d.inputs()?;
    let [source] = d.made_by(middle, if d.opcode == G_INTTOPTR { G_PTRTOINT } else { G_INTTOPTR })?;
    let (from, through) = (d.type_of(source), d.type_of(middle).lane_bits());
    match d.opcode {
        G_INTTOPTR => (from == d.ty && through >= d.width()).then_some(source),
        _ => (through >= from.lane_bits().min(d.width())).then(|| d.resized(G_ZEXT, d.ty, source)),
    }
}

fn add_to_pointer(d: &Draft) -> Option<VReg> {
    d.either_way(|number, offset| {
        let [pointer] = d.private(number, G_PTRTOINT)?;
        is_image(d, d.ty, d.type_of(pointer))
            .then(|| d.typed(G_PTRTOINT, d.ty, &[d.op(G_PTR_ADD, &[pointer, offset])]))
    })
}
