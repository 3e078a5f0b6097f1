//! The median of three.
//!
//! The instruction yields the *minimum* of the other two inputs if one is a NaN. It finds the largest input
//! by a compare that takes -0 for +0, so it may yield either of two zeros.

use super::{HALVES, MEDIAN, PAIRS, version};
use crate::generic::floats::Format;
use crate::rewrite::Builder;
use bittracker::mir::{Inst, MiFlags, VReg};
use bittracker::target::generic::*;

/// Whether `median` is poison if its `input` is a NaN.
pub(super) fn reads_number(b: &Builder, median: Inst, input: VReg) -> bool {
    b.function.mi_flags(median).intersects(MiFlags::NNAN) || b.is_never_nan(input)
}

pub(super) fn has_no_tie_of_zeros(b: &Builder, inputs: &[VReg]) -> bool {
    inputs.iter().filter(|&&input| !b.is_never_zero(input)).count() <= 1
}

/// A single that a half can hold.
#[derive(Clone, Copy)]
enum Half {
    Widened(VReg),
    Constant(u64),
}

impl Half {
    fn of(b: &Builder, single: VReg) -> Option<Self> {
        if let Some([half]) = b.made_by(single, G_FPEXT) {
            return (b.type_of(half) == b.ty).then_some(Self::Widened(half));
        }
        let bits = b.constant(single)?;
        let half = Format::SINGLE.converted(bits, Format::HALF)?;
        (Format::HALF.converted(half, Format::SINGLE) == Some(bits)).then_some(Self::Constant(half))
    }
}

/// `min(max(a, y), max(min(a, y), c))`, where there are halves but not their median. That treats a NaN as the
/// instruction does only if it is `c`, and quiet.
pub(super) fn of_halves(b: &Builder) -> Option<VReg> {
    let is_apt = b.format(b.result)? == Format::HALF
        && b.keeps_denormals(Format::HALF)
        && (HALVES..PAIRS).contains(&version(b.function));
    if !is_apt {
        return None;
    }
    let [wide] = b.inputs()?;
    let (median, mut inputs) = (b.def_by(wide, MEDIAN)?, b.single_use::<3>(wide, MEDIAN)?);
    let is_number = |input| reads_number(b, median, input);
    inputs.sort_by_key(|&input| (!is_number(input), b.constant(input).is_none()));
    let ignores_zeros = b.flags().union(b.function.mi_flags(median)).intersects(MiFlags::NSZ);
    if !is_number(inputs[1]) || !ignores_zeros && !has_no_tie_of_zeros(b, &inputs) {
        return None;
    }
    let [x, y, c] = [Half::of(b, inputs[0])?, Half::of(b, inputs[1])?, Half::of(b, inputs[2])?];
    let reg = |half| match half {
        Half::Widened(reg) => reg,
        Half::Constant(bits) => b.float(b.ty, bits),
    };
    let c = match c {
        // The widening made it quiet. That is worth an instruction only if those on constants fold away.
        Half::Widened(half) if !is_number(inputs[2]) && !b.is_never_signalling(half) => {
            let Half::Constant(_) = y else { return None };
            b.op(G_FCANONICALIZE, &[half])
        }
        _ => reg(c),
    };
    let pair = [reg(x), reg(y)];
    let above = b.op(G_FMAXNUM_IEEE, &[b.op(G_FMINNUM_IEEE, &pair), c]);
    Some(b.op(G_FMINNUM_IEEE, &[b.op(G_FMAXNUM_IEEE, &pair), above]))
}
