//! Operations on constants. What reads or makes a NaN is left to the processor, and so is a denormal that it
//! might flush.

use super::Format;
use super::format::in_format;
use crate::generic::opcodes::EXTREMES;
use crate::rewrite::Builder;
use bittracker::mir::VReg;
use bittracker::target::Opcode;
use bittracker::target::generic::*;
use rustc_apfloat::{Float, Status};
use smallvec::SmallVec;

pub(super) fn arithmetic(b: &Builder) -> Option<VReg> {
    let inputs = b.reads(b.inst).map(|input| number(b, input)).collect::<Option<SmallVec<[u64; 3]>>>()?;
    Some(b.float(b.ty, folded(b, &inputs)?))
}

/// An operation on a constant and on a choice between two.
pub(super) fn into_select(b: &Builder) -> Option<VReg> {
    let inputs: [VReg; 2] = b.inputs()?;
    (0..2).find_map(|side| {
        let ([condition, x, y], other) =
            (b.single_use(inputs[side], G_SELECT)?, number(b, inputs[1 - side])?);
        let choice = |reg| {
            let mut numbers = [other; 2];
            numbers[side] = number(b, reg)?;
            Some(b.float(b.ty, folded(b, &numbers)?))
        };
        Some(b.typed(G_SELECT, b.ty, &[condition, choice(x)?, choice(y)?]))
    })
}

/// What the root's opcode makes of `inputs`.
fn folded(b: &Builder, inputs: &[u64]) -> Option<u64> {
    let format = b.format(b.result)?;
    let (bits, status) = if b.opcode == G_FSQRT {
        // A double has over twice the digits of a single, so rounding to it first never changes a root.
        (format.rounded(f64::from_bits(format.converted(inputs[0], Format::DOUBLE)?).sqrt())?, Status::OK)
    } else {
        in_format!(format, F => evaluate::<F>(b.opcode, inputs)?)
    };
    is_dependable(b, format, bits, status).then_some(bits)
}

fn evaluate<F: Float>(opcode: Opcode, inputs: &[u64]) -> Option<(u64, Status)> {
    let inputs: SmallVec<[F; 3]> = inputs.iter().map(|&bits| F::from_bits(bits.into())).collect();
    let result = match (opcode, &inputs[..]) {
        (G_FADD, &[x, y]) => x + y,
        (G_FSUB, &[x, y]) => x - y,
        (G_FMUL, &[x, y]) => x * y,
        (G_FDIV, &[x, y]) => x / y,
        (G_FREM, &[x, y]) => x % y,
        (G_FMA, &[x, y, z]) => x.mul_add(y, z),
        (_, &[x, y]) if EXTREMES.iter().any(|pair| pair[0] == opcode) => Status::OK.and(x.minimum(y)),
        (_, &[x, y]) => Status::OK.and(x.maximum(y)),
        _ => return None,
    };
    Some((result.value.to_bits() as u64, result.status))
}

pub(super) fn cast(b: &Builder) -> Option<VReg> {
    let [input] = b.inputs()?;
    let bits = match b.opcode {
        G_FPEXT | G_FPTRUNC => {
            let (from, to, old) = (b.format(input)?, b.format(b.result)?, number(b, input)?);
            let new = from.converted(old, to)?;
            let status = if old & !from.sign() == 0 { Status::OK } else { Status::INEXACT };
            is_dependable(b, to, new, status).then_some(new)?
        }
        G_UITOFP => {
            in_format!(b.format(b.result)?, F => F::from_u128(b.constant(input)?.into()).value.to_bits() as u64)
        }
        G_SITOFP => {
            in_format!(b.format(b.result)?, F => F::from_i128(b.signed(input)?.into()).value.to_bits() as u64)
        }
        _ => {
            let (bits, width) = (number(b, input)?.into(), b.width() as usize);
            let integer = in_format!(b.format(input)?, F => match b.opcode {
                G_FPTOSI => F::from_bits(bits).to_i128(width.min(64)).map(|it| it as u64),
                _ => F::from_bits(bits).to_u128(width.min(64)).map(|it| it as u64),
            });
            return (width <= 64 && !integer.status.intersects(Status::INVALID_OP))
                .then(|| b.int(b.ty, integer.value));
        }
    };
    Some(b.float(b.ty, bits))
}

/// The bits of the number that arithmetic reads in every lane of `reg`.
fn number(b: &Builder, reg: VReg) -> Option<u64> {
    let (bits, format) = (b.constant(reg)?, b.format(reg)?);
    (!format.is_nan(bits) && (b.keeps_denormals(format) || !format.is_denormal(bits))).then_some(bits)
}

/// Whether the processor would give `bits` too. The smallest normal number may have been rounded up from below, and an
/// inexact zero down from a denormal.
fn is_dependable(b: &Builder, format: Format, bits: u64, status: Status) -> bool {
    let size = bits & !format.sign();
    let is_tiny = size <= format.fraction() + 1 && (size != 0 || status.intersects(Status::INEXACT));
    !format.is_nan(bits) && (b.keeps_denormals(format) || !is_tiny)
}
