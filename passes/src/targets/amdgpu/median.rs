//! The median of three.
//!
//! The instruction yields the *minimum* of the other two inputs if one is a NaN. It finds the largest input
//! by a compare that takes -0 for +0, so it may yield either of two zeros.

use super::{HALVES, MEDIAN, PAIRS, version};
use crate::generic::Draft;
use crate::generic::floats::Format;
use bittracker::mir::{Inst, Marks, VReg};
use bittracker::target::generic::*;

/// Whether `median` is poison if its `input` is a NaN.
pub(super) fn reads_number(d: &Draft, median: Inst, input: VReg) -> bool {
    d.function.marks(median).has(Marks::NNAN) || d.is_never_nan(input)
}

pub(super) fn has_no_tie_of_zeros(d: &Draft, inputs: &[VReg]) -> bool {
    inputs.iter().filter(|&&input| !d.is_never_zero(input)).count() <= 1
}

/// A single that a half can hold.
#[derive(Clone, Copy)]
enum Half {
    Widened(VReg),
    Constant(u64),
}

impl Half {
    fn of(d: &Draft, single: VReg) -> Option<Self> {
        if let Some([half]) = d.made_by(single, G_FPEXT) {
            return (d.type_of(half) == d.ty).then_some(Self::Widened(half));
        }
        let bits = d.constant(single)?;
        let half = Format::SINGLE.converted(bits, Format::HALF)?;
        (Format::HALF.converted(half, Format::SINGLE) == Some(bits)).then_some(Self::Constant(half))
    }
}

/// `min(max(a, b), max(min(a, b), c))`, where there are halves but not their median. That treats a NaN as the
/// instruction does only if it is `c`, and quiet.
pub(super) fn of_halves(d: &Draft) -> Option<VReg> {
    let is_apt = d.format(d.result)? == Format::HALF
        && d.keeps_denormals(Format::HALF)
        && (HALVES..PAIRS).contains(&version(d.function));
    let [wide] = d.inputs().filter(|_| is_apt)?;
    let (median, mut inputs) = (d.def_by(wide, MEDIAN)?, d.private::<3>(wide, MEDIAN)?);
    let is_number = |input| reads_number(d, median, input);
    inputs.sort_by_key(|&input| (!is_number(input), d.constant(input).is_none()));
    let ignores_zeros = d.marks().with(d.function.marks(median)).has(Marks::NSZ);
    if !is_number(inputs[1]) || !ignores_zeros && !has_no_tie_of_zeros(d, &inputs) {
        return None;
    }
    let [a, b, c] = [Half::of(d, inputs[0])?, Half::of(d, inputs[1])?, Half::of(d, inputs[2])?];
    let reg = |half| match half {
        Half::Widened(reg) => reg,
        Half::Constant(bits) => d.float(d.ty, bits),
    };
    let c = match c {
        // The widening made it quiet. That is worth an instruction only if those on constants fold away.
        Half::Widened(half) if !is_number(inputs[2]) && !d.is_never_signalling(half) => {
            matches!(b, Half::Constant(_)).then(|| d.op(G_FCANONICALIZE, &[half]))?
        }
        _ => reg(c),
    };
    let pair = [reg(a), reg(b)];
    let above = d.op(G_FMAXNUM_IEEE, &[d.op(G_FMINNUM_IEEE, &pair), c]);
    Some(d.op(G_FMINNUM_IEEE, &[d.op(G_FMAXNUM_IEEE, &pair), above]))
}
