//! Operations on constants. What reads or makes a NaN is left to the processor, and so is a denormal that it
//! might flush.

use super::super::Draft;
use super::{EXTREMES, Format};
use bittracker::mir::VReg;
use bittracker::semantics::sign_extend;
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// A double has over twice the digits of a single, so rounding to it first never changes these results.
pub(super) fn arithmetic(d: &Draft) -> Option<VReg> {
    let inputs = d.reads(d.inst).map(|input| value(d, input)).collect::<Option<SmallVec<[f64; 2]>>>()?;
    let is_minimum = || EXTREMES.iter().any(|pair| pair[0] == d.opcode);
    let result = match (d.opcode, &inputs[..]) {
        (G_FSQRT, &[a]) => a.sqrt(),
        (G_FADD, &[a, b]) => a + b,
        (G_FSUB, &[a, b]) => a - b,
        (G_FMUL, &[a, b]) => a * b,
        (G_FDIV, &[a, b]) => a / b,
        (G_FREM, &[a, b]) => a % b,
        (_, &[a, b]) if a.total_cmp(&b).is_lt() == is_minimum() => a,
        (_, &[_, b]) => b,
        _ => return None,
    };
    constant(d, result)
}

pub(super) fn cast(d: &Draft) -> Option<VReg> {
    let [input] = d.inputs()?;
    match d.opcode {
        G_FPEXT | G_FPTRUNC => constant(d, value(d, input)?),
        G_UITOFP => Some(d.float(d.ty, d.format(d.result)?.nearest(false, d.constant(input)?, 0))),
        G_SITOFP => {
            let integer = d.signed(input)?;
            Some(d.float(d.ty, d.format(d.result)?.nearest(integer < 0, integer.unsigned_abs(), 0)))
        }
        _ => {
            let (integer, width) = (value(d, input)? as i128, Some(d.width()).filter(|&bits| bits <= 64)?);
            let fits = match d.opcode {
                G_FPTOSI => i128::from(sign_extend(integer as u64, width)) == integer,
                _ => integer >> width == 0,
            };
            fits.then(|| d.int(d.ty, integer as u64))
        }
    }
}

pub(super) fn constant_right(d: &Draft) -> Option<VReg> {
    let ([a, b], _) = (d.inputs()?, d.format(d.result)?);
    (d.constants(a).is_some() && d.constants(b).is_none())
        .then(|| d.marked(d.op(d.opcode, &[b, a]), d.marks()))
}

/// The number that arithmetic reads in every lane of `reg`.
fn value(d: &Draft, reg: VReg) -> Option<f64> {
    let (format, bits) = (d.format(reg)?, d.constant(reg)?);
    format.value(bits).filter(|_| d.keeps_denormals(format) || !format.is_denormal(bits))
}

/// The root's result, if it computes `value`.
fn constant(d: &Draft, value: f64) -> Option<VReg> {
    let format: Format = d.format(d.result)?;
    // The smallest normal number may have been rounded up from below, and a zero down from a denormal.
    let is_tiny = |bits: u64| bits & !format.sign() <= format.fraction() + 1 && (value != 0.0 || bits != 0);
    Some(d.float(d.ty, format.rounded(value).filter(|&bits| d.keeps_denormals(format) || !is_tiny(bits))?))
}
