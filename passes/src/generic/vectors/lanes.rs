//! Extensions and truncations, moved between a vector and its lanes.

use crate::generic::Draft;
use bittracker::mir::{Operand, VReg};
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// The most lanes that are followed one by one.
const LANES: u32 = 16;

/// Casts each lane before the vector is built, where that takes at most one instruction.
pub(super) fn cast_build(d: &Draft) -> Option<VReg> {
    let [narrow] = d.inputs().filter(|_| d.ty.lanes() <= LANES)?;
    let build = d.def_by(narrow, G_BUILD_VECTOR)?;
    let mut defined = d.reads(build).filter(|&lane| !d.is_undefined(lane));
    let first = defined.next()?;
    let is_splat = defined.all(|lane| lane == first);
    let is_free = matches!(d.opcode, G_ANYEXT | G_TRUNC);
    (is_splat || is_free && d.has_one_use(narrow)).then_some(())?;
    let cast = |lane| d.typed(d.opcode, d.ty.lane(), &[lane]);
    let (same, filler) = (cast(first), d.undefined(d.ty.lane()));
    let lane = |lane| match () {
        () if lane == first => same,
        () if d.is_undefined(lane) && is_free => filler,
        () if d.is_undefined(lane) => d.int(d.ty.lane(), 0),
        () => cast(lane),
    };
    Some(d.make(G_BUILD_VECTOR, d.ty, d.reads(build).map(lane).map(Operand::read)))
}

/// Extends the first lanes of a vector where they are, instead of taking each out and putting it back.
pub(super) fn extend_in_place(d: &Draft) -> Option<VReg> {
    let (extension, _) = d.extension(d.reads(d.inst).next()?)?;
    let source = |(at, lane): (usize, VReg)| {
        let [narrow] = d.made_by(lane, extension)?;
        let cut = d.function.def(narrow)?;
        let (vector, index) = match d.function.opcode(cut) {
            G_UNMERGE_VALUES => (
                d.inputs_of::<1>(cut)?[0],
                d.function.results(cut).take(at + 1).position(|it| it == narrow)? as u64,
            ),
            _ => d.made_with(narrow, G_EXTRACT_VECTOR_ELT)?,
        };
        (index == at as u64 && d.type_of(vector).lane() == d.type_of(narrow)).then_some(vector)
    };
    (d.ty.lanes() <= LANES).then_some(())?;
    let sources: SmallVec<[VReg; 8]> = d.reads(d.inst).enumerate().map(source).collect::<Option<_>>()?;
    let mut vector = sources.iter().all(|&source| source == sources[0]).then_some(sources[0])?;
    // Each step drops the upper lanes or doubles the size of each, so that no vector outgrows both ends.
    loop {
        let ty = d.type_of(vector);
        let can_halve = ty.lanes().is_multiple_of(2 * d.ty.lanes());
        let can_double = d.width().is_multiple_of(2 * ty.lane_bits());
        vector = if can_halve && (ty.bits() > 64 || !can_double) {
            let halves = [(); 2].map(|()| d.new_reg(ty.with_lanes(ty.lanes() / 2)));
            d.push(
                G_UNMERGE_VALUES,
                &[Operand::write(halves[0]), Operand::write(halves[1]), Operand::read(vector)],
            );
            halves[0]
        } else if can_double {
            d.typed(extension, ty.with_lane_bits(2 * ty.lane_bits()), &[vector])
        } else {
            return (ty == d.ty).then_some(vector);
        };
    }
}
