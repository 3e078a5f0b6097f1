//! Powers with a constant exponent. LLVM leaves the order of their products open.

use crate::rewrite::Builder;
use bittracker::mir::{MiFlags, VReg};
use bittracker::target::generic::*;

/// Under `optsize`, more products than this are larger than the call.
const FEW: u32 = 5;

pub(super) fn expand(b: &Builder) -> Option<VReg> {
    let [base, exponent] = b.inputs()?;
    let (exponent, _) = (b.signed(exponent)?, b.format(b.result)?);
    let one = || Some(b.float(b.ty, b.float_bits(b.ty, 1.0)?));
    let size = exponent.unsigned_abs();
    let Some(top) = size.checked_ilog2() else { return one() };
    if b.function.attributes().optimize_size && top + size.count_ones() - 1 > FEW {
        return None;
    }
    // A partial product may be infinite where the power is not.
    let flags = b.flags().difference(MiFlags::POISON_GENERATING);
    let product = |x, y| b.with_flags(b.op(G_FMUL, &[x, y]), flags);
    let power = (0..top).rev().fold(base, |power, bit| {
        let square = product(power, power);
        if size >> bit & 1 == 0 { square } else { product(square, base) }
    });
    Some(if exponent < 0 { b.with_flags(b.op(G_FDIV, &[one()?, power]), flags) } else { power })
}
