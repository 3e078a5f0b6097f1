//! Negations, and operations that change nothing else.

use super::super::Draft;
use bittracker::mir::{Marks, VReg};
use bittracker::target::generic::*;

pub(super) fn negated_inputs(d: &Draft) -> Option<VReg> {
    d.format(d.result)?;
    let sum = |opcode, a, b| {
        let b = d.float_negation(b)?;
        d.is_native(opcode, d.ty).then(|| d.op(opcode, &[a, b]))
    };
    let result = match d.opcode {
        G_FADD => {
            let [a, b] = d.inputs()?;
            sum(G_FSUB, a, b).or_else(|| sum(G_FSUB, b, a))?
        }
        G_FSUB => d.inputs().and_then(|[a, b]| sum(G_FADD, a, b))?,
        G_FMUL | G_FDIV => {
            let [a, b] = d.inputs()?;
            d.op(d.opcode, &[d.float_negation(a)?, d.float_negation(b)?])
        }
        _ => {
            let [a, b, addend] = d.inputs()?;
            d.op(d.opcode, &[d.float_negation(a)?, d.float_negation(b)?, addend])
        }
    };
    Some(d.marked(result, d.marks()))
}

/// The subtraction also makes its input canonical, which a negation does not.
pub(super) fn subtracted_from_zero(d: &Draft) -> Option<VReg> {
    let ([zero, input], format) = (d.inputs()?, d.format(d.result)?);
    d.constant(zero).filter(|&bits| bits == format.sign() || bits == 0 && d.marks().has(Marks::NSZ))?;
    if d.is_canonical(input) {
        return Some(d.float_negated(input));
    }
    d.is_native(G_FCANONICALIZE, d.ty).then(|| d.op(G_FNEG, &[d.op(G_FCANONICALIZE, &[input])]))
}

pub(super) fn already_canonical(d: &Draft) -> Option<VReg> {
    let [input] = d.inputs()?;
    d.is_canonical(input).then_some(input)
}
