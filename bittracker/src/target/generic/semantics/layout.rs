//! Constants, and the opcodes that join, cut or reorder lanes and pieces.

use super::super::*;
use super::{Form, is_index, reaches};
use crate::semantics::Term;

pub(super) fn define(form: Form<'_>) -> Option<()> {
    let count = form.key.shapes.len();
    if form.opcode() == G_UNMERGE_VALUES {
        form.input(count - 1)?.lanes(form.ty(0)?.bits()).for_each(|piece| form.writer.result(piece));
        return Some(());
    }
    value(form).map(|value| form.writer.result(value))
}

fn value(form: Form<'_>) -> Option<Term<'_>> {
    let (ty, count) = (form.ty(0)?, form.key.shapes.len());
    let inputs = || (1..count).filter_map(|position| form.input(position));
    let lane_bits = ty.lane_bits();
    Some(match form.opcode() {
        G_CONSTANT | G_FCONSTANT | G_FRAME_INDEX | G_GLOBAL_VALUE => form.writer.operand(1, ty.bits()),
        G_BITCAST => form.input(1)?,
        G_MERGE_VALUES | G_CONCAT_VECTORS | G_BUILD_VECTOR => Term::join(inputs()),
        G_BUILD_VECTOR_TRUNC => Term::join(inputs().map(|input| input.slice(0, lane_bits))),
        G_EXTRACT => {
            let (whole, low) = (form.input(1)?, u8::try_from(form.number(2)?).ok()?.into());
            (low + ty.bits() <= whole.width()).then(|| whole.slice(low, ty.bits()))?
        }
        G_INSERT => {
            let (whole, part, low) =
                (form.input(1)?, form.input(2)?, u8::try_from(form.number(3)?).ok()?.into());
            let above = whole.width().checked_sub(low + part.width())?;
            let side = |low, width| (width > 0).then(|| whole.slice(low, width));
            Term::join([side(0, low), Some(part), side(low + part.width(), above)].into_iter().flatten())
        }
        G_EXTRACT_VECTOR_ELT if form.ty(1)?.lane_bits() == ty.bits() => {
            let (vector, index) = (form.input(1)?, form.input(2)?);
            let lanes = (0..).zip(vector.lanes(lane_bits));
            let chosen = lanes
                .fold(vector.lane(0, lane_bits), |rest, (at, lane)| is_index(index, at).select(lane, rest));
            chosen.poison_if(reaches(index, form.ty(1)?.lanes()))
        }
        G_INSERT_VECTOR_ELT if form.ty(2)?.bits() == lane_bits => {
            let (vector, new, index) = (form.input(1)?, form.input(2)?, form.input(3)?);
            let lanes =
                (0..).zip(vector.lanes(lane_bits)).map(|(at, old)| is_index(index, at).select(new, old));
            Term::join(lanes.map(|lane| lane.poison_if(reaches(index, ty.lanes()))))
        }
        G_SHUFFLE_VECTOR => {
            let sources: Vec<_> = inputs().flat_map(|input| input.lanes(lane_bits)).collect();
            let lane = |position| sources.get(usize::try_from(form.number(position)?).ok()?).copied();
            Term::join(
                (3..count).map(|position| lane(position).unwrap_or_else(|| form.writer.undefined(lane_bits))),
            )
        }
        _ => return None,
    })
}
