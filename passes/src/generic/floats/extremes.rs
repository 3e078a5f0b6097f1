//! Minima and maxima.

use super::super::Draft;
use super::EXTREMES;
use bittracker::mir::{Marks, VReg};
use bittracker::target::generic::*;

pub(super) fn of_nan(d: &Draft) -> Option<VReg> {
    let format = d.format(d.result)?;
    d.either_way(|other, constant| {
        let nan = d.constant(constant).filter(|&bits| format.is_nan(bits))?;
        let passes = match d.opcode {
            G_FMINIMUM | G_FMAXIMUM => return Some(d.float(d.ty, nan | format.quiet())),
            // These two do not promise to make a NaN quiet.
            G_FMINNUM | G_FMAXNUM => d.keeps_denormals(format) || d.is_canonical(other),
            _ => d.is_canonical(other),
        };
        (passes && nan & format.quiet() != 0).then_some(other)
    })
}

/// A select passes its input on untouched. A minimum would quiet a NaN, flush a denormal and prefer -0 to +0.
pub(super) fn of_select(d: &Draft) -> Option<VReg> {
    let ([condition, taken, other], format) = (d.inputs()?, d.format(d.result)?);
    let compare = d.def_by(condition, G_FCMP).filter(|_| d.has_one_use(condition))?;
    let predicate = match d.inputs_of(compare)? {
        inputs if inputs == [taken, other] => d.predicate(compare)?,
        inputs if inputs == [other, taken] => d.predicate(compare)?.swapped(),
        _ => return None,
    };
    let is_maximum = predicate.has(Predicate::GREATER);
    let zeros_agree = d.marks().has(Marks::NSZ) || d.is_never_zero(taken) || d.is_never_zero(other);
    if is_maximum == predicate.has(Predicate::LESS) || !zeros_agree || !d.keeps_denormals(format) {
        return None;
    }
    let is_number = |reg| d.function.marks(compare).has(Marks::NNAN) || d.is_never_nan(reg);
    let (if_unordered, loser) =
        if predicate.has(Predicate::UNORDERED) { (taken, other) } else { (other, taken) };
    // The last pair yields a NaN that it reads, and the others yield the number beside it.
    let pairs = match (is_number(if_unordered), is_number(loser)) {
        (true, true) => &EXTREMES[..],
        (true, false) if d.is_never_signalling(loser) => &EXTREMES[..3],
        (false, true) if d.is_never_signalling(if_unordered) => &EXTREMES[3..],
        _ => return None,
    };
    let opcode = pairs.iter().map(|pair| pair[usize::from(is_maximum)]).find(|&it| d.is_native(it, d.ty))?;
    Some(d.marked(d.op(opcode, &[taken, other]), d.marks().common(Marks::NSZ)))
}
