//! Extensions and truncations, moved between a vector and its lanes.

use crate::rewrite::Builder;
use bittracker::mir::{Operand, VReg};
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// The most lanes that are followed one by one.
const LANES: u32 = 16;

/// Casts each lane before the vector is built, where that takes at most one instruction.
pub(super) fn cast_build(b: &Builder) -> Option<VReg> {
    if !(2..=LANES).contains(&b.ty.lanes()) {
        return None;
    }
    let [narrow] = b.inputs()?;
    let build = b.def_by(narrow, G_BUILD_VECTOR)?;
    let mut defined = b.reads(build).filter(|&lane| !b.is_undefined(lane));
    let first = defined.next()?;
    let is_splat = defined.all(|lane| lane == first);
    let is_free = matches!(b.opcode, G_ANYEXT | G_TRUNC);
    if !(is_splat || is_free && b.has_one_use(narrow)) {
        return None;
    }
    let cast = |lane| match b.literal(lane) {
        Some(bits) if b.width() <= 64 && b.opcode != G_SEXT => b.int(b.ty.lane(), bits),
        _ => b.typed(b.opcode, b.ty.lane(), &[lane]),
    };
    let (same, filler) = (cast(first), b.undefined(b.ty.lane()));
    let lane = |lane| match () {
        () if lane == first => same,
        () if b.is_undefined(lane) && is_free => filler,
        () if b.is_undefined(lane) => b.int(b.ty.lane(), 0),
        () => cast(lane),
    };
    Some(b.make(G_BUILD_VECTOR, b.ty, b.reads(build).map(lane).map(Operand::read)))
}

/// Extends the first lanes of a vector where they are, instead of taking each out and putting it back.
pub(super) fn extend_in_place(b: &Builder) -> Option<VReg> {
    let (extension, _) = b.extension(b.reads(b.inst).next()?)?;
    let source = |(at, lane): (usize, VReg)| {
        let [narrow] = b.made_by(lane, extension)?;
        let cut = b.function.def(narrow)?;
        let (vector, index) = match b.function.opcode(cut) {
            G_UNMERGE_VALUES => (
                b.inputs_of::<1>(cut)?[0],
                b.function.results(cut).take(at + 1).position(|it| it == narrow)? as u64,
            ),
            _ => b.made_with(narrow, G_EXTRACT_VECTOR_ELT)?,
        };
        (index == at as u64 && b.type_of(vector).lane() == b.type_of(narrow)).then_some(vector)
    };
    if b.ty.lanes() > LANES {
        return None;
    }
    let sources: SmallVec<[VReg; 8]> = b.reads(b.inst).enumerate().map(source).collect::<Option<_>>()?;
    let mut vector = sources[0];
    if sources.iter().any(|&source| source != vector) {
        return None;
    }

    // Each step drops the upper lanes or doubles the size of each, so that no vector outgrows both ends.
    loop {
        let ty = b.type_of(vector);
        let can_halve = ty.lanes().is_multiple_of(2 * b.ty.lanes());
        let can_double = b.width().is_multiple_of(2 * ty.lane_bits());
        vector = if can_halve && (ty.bits() > 64 || !can_double) {
            let halves = [(); 2].map(|()| b.new_reg(ty.with_lanes(ty.lanes() / 2)));
            b.push(
                G_UNMERGE_VALUES,
                &[Operand::write(halves[0]), Operand::write(halves[1]), Operand::read(vector)],
            );
            halves[0]
        } else if can_double {
            b.typed(extension, ty.with_lane_bits(2 * ty.lane_bits()), &[vector])
        } else {
            return (ty == b.ty).then_some(vector);
        };
    }
}
