//! Negations that an operation can do without.

use crate::rewrite::Builder;
use bittracker::mir::VReg;
use bittracker::target::generic::*;

pub(super) fn negated_inputs(b: &Builder) -> Option<VReg> {
    b.format(b.result)?;
    let sum = |opcode, x, y| {
        let y = b.float_negation(y)?;
        b.is_native(opcode, b.ty).then(|| b.op(opcode, &[x, y]))
    };
    let result = match b.opcode {
        G_FADD => b.either_way(|x, y| sum(G_FSUB, x, y))?,
        G_FSUB => b.inputs().and_then(|[x, y]| sum(G_FADD, x, y))?,
        G_FMUL | G_FDIV => {
            let [x, y] = b.inputs()?;
            b.op(b.opcode, &[b.float_negation(x)?, b.float_negation(y)?])
        }
        _ => {
            let [x, y, addend] = b.inputs()?;
            b.op(b.opcode, &[b.float_negation(x)?, b.float_negation(y)?, addend])
        }
    };
    Some(b.with_flags(result, b.flags()))
}
