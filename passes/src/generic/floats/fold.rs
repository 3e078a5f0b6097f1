//! Operations on constants. What reads or makes a NaN is left to the processor, and so is a denormal that it
//! might flush.

use super::Format;
use crate::generic::opcodes::EXTREMES;
use crate::rewrite::Builder;
use bittracker::mir::VReg;
use bittracker::semantics::sign_extend;
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// A double has over twice the digits of a single, so rounding to it first never changes these results.
pub(super) fn arithmetic(b: &Builder) -> Option<VReg> {
    let inputs = b.reads(b.inst).map(|input| value(b, input)).collect::<Option<SmallVec<[f64; 2]>>>()?;
    let is_minimum = || EXTREMES.iter().any(|pair| pair[0] == b.opcode);
    let result = match (b.opcode, &inputs[..]) {
        (G_FSQRT, &[x]) => x.sqrt(),
        (G_FADD, &[x, y]) => x + y,
        (G_FSUB, &[x, y]) => x - y,
        (G_FMUL, &[x, y]) => x * y,
        (G_FDIV, &[x, y]) => x / y,
        (G_FREM, &[x, y]) => x % y,
        (_, &[x, y]) if x.total_cmp(&y).is_lt() == is_minimum() => x,
        (_, &[_, y]) => y,
        _ => return None,
    };
    constant(b, result)
}

pub(super) fn cast(b: &Builder) -> Option<VReg> {
    let [input] = b.inputs()?;
    match b.opcode {
        G_FPEXT | G_FPTRUNC => constant(b, value(b, input)?),
        G_UITOFP => Some(b.float(b.ty, b.format(b.result)?.nearest(false, b.constant(input)?, 0))),
        G_SITOFP => {
            let integer = b.signed(input)?;
            Some(b.float(b.ty, b.format(b.result)?.nearest(integer < 0, integer.unsigned_abs(), 0)))
        }
        _ => {
            let (integer, width) = (value(b, input)? as i128, Some(b.width()).filter(|&bits| bits <= 64)?);
            let fits = match b.opcode {
                G_FPTOSI => i128::from(sign_extend(integer as u64, width)) == integer,
                _ => integer >> width == 0,
            };
            fits.then(|| b.int(b.ty, integer as u64))
        }
    }
}

/// The number that arithmetic reads in every lane of `reg`.
fn value(b: &Builder, reg: VReg) -> Option<f64> {
    let (format, bits) = (b.format(reg)?, b.constant(reg)?);
    if format.is_denormal(bits) && !b.keeps_denormals(format) {
        return None;
    }
    format.value(bits)
}

/// The root's result, if it computes `value`.
fn constant(b: &Builder, value: f64) -> Option<VReg> {
    let format: Format = b.format(b.result)?;
    // The smallest normal number may have been rounded up from below, and a zero down from a denormal.
    let is_tiny = |bits: u64| bits & !format.sign() <= format.fraction() + 1 && (value != 0.0 || bits != 0);
    Some(b.float(b.ty, format.rounded(value).filter(|&bits| b.keeps_denormals(format) || !is_tiny(bits))?))
}
