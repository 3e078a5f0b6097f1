//! Minima and maxima.

use crate::generic::opcodes::EXTREMES;
use crate::rewrite::Builder;
use bittracker::mir::{MiFlags, VReg};
use bittracker::target::generic::*;

pub(super) fn of_nan(b: &Builder) -> Option<VReg> {
    let format = b.format(b.result)?;
    b.either_way(|other, constant| {
        let nan = b.constant(constant).filter(|&bits| format.is_nan(bits))?;
        let passes = match b.opcode {
            G_FMINIMUM | G_FMAXIMUM => return Some(b.float(b.ty, nan | format.quiet())),
            // These two do not promise to make a NaN quiet.
            G_FMINNUM | G_FMAXNUM => b.keeps_denormals(format) || b.is_canonical(other),
            _ => b.is_canonical(other),
        };
        (passes && nan & format.quiet() != 0).then_some(other)
    })
}

/// A select passes its input on untouched. A minimum would quiet a NaN, flush a denormal and prefer -0 to +0.
pub(super) fn of_select(b: &Builder) -> Option<VReg> {
    let [condition, taken, other] = b.inputs()?;
    let compare = b.def_by(condition, G_FCMP)?;
    if !b.has_one_use(condition) {
        return None;
    }

    let predicate = match b.inputs_of(compare)? {
        inputs if inputs == [taken, other] => b.predicate(compare)?,
        inputs if inputs == [other, taken] => b.predicate(compare)?.swapped(),
        _ => return None,
    };
    let format = b.format(b.result)?;
    let is_maximum = predicate.intersects(Predicate::GREATER);
    let zeros_agree = b.flags().intersects(MiFlags::NSZ) || b.is_never_zero(taken) || b.is_never_zero(other);
    if is_maximum == predicate.intersects(Predicate::LESS) || !zeros_agree || !b.keeps_denormals(format) {
        return None;
    }
    let is_number = |reg| b.function.mi_flags(compare).intersects(MiFlags::NNAN) || b.is_never_nan(reg);
    let (if_unordered, loser) =
        if predicate.intersects(Predicate::UNORDERED) { (taken, other) } else { (other, taken) };
    // The last pair yields a NaN that it reads, and the others yield the number beside it.
    let pairs = match (is_number(if_unordered), is_number(loser)) {
        (true, true) => &EXTREMES[..],
        (true, false) if b.is_never_signalling(loser) => &EXTREMES[..3],
        (false, true) if b.is_never_signalling(if_unordered) => &EXTREMES[3..],
        _ => return None,
    };
    let opcode = pairs.iter().map(|pair| pair[usize::from(is_maximum)]).find(|&it| b.is_native(it, b.ty))?;
    Some(b.with_flags(b.op(opcode, &[taken, other]), b.flags().intersection(MiFlags::NSZ)))
}
