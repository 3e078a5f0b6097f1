//! A product with a power of two is an `ldexp`, whose exponent is a small integer.

use super::float_unit::is_inline;
use super::uniformity::is_vector_float;
use crate::generic::floats::Format;
use crate::rewrite::Builder;
use bittracker::mir::VReg;
use bittracker::target::generic::*;

/// Two exponents fit in the select's own encoding, where the factors would each need a register or two.
pub(super) fn by_select(b: &Builder) -> Option<VReg> {
    let format = b.format(b.result)?;
    b.either_way(|input, factor| {
        let [condition, x, y] = b.single_use(factor, G_SELECT)?;
        let [x, y] = [b.constant(x)?, b.constant(y)?];
        let are_free =
            format == Format::SINGLE && [x, y].iter().all(|&bits| is_inline(b.function, format, bits));
        let exponents = [format.log2(x)?, format.log2(y)?];
        if are_free || (x ^ y) & format.sign() != 0 || !is_vector_float(b) {
            return None;
        }
        let ty = b.ty.with_lane_bits(if b.is_legalized() { format.bits.min(32) } else { 32 });
        let [first, second] = exponents.map(|exponent| b.int(ty, exponent as u64));
        let exponent = b.typed(G_SELECT, ty, &[condition, first, second]);
        let input = if x & format.sign() == 0 { input } else { b.float_negated(input) };
        Some(b.with_flags(b.op(G_FLDEXP, &[input, exponent]), b.flags()))
    })
}

/// The factor is a biased exponent, shifted into its field. The bias joins a constant that was added anyway.
pub(super) fn by_field(b: &Builder) -> Option<VReg> {
    let format = b.format(b.result).filter(|format| format.bits <= 32)?;
    b.either_way(|input, factor| {
        let (term, constant) = field(b, format, factor)?;
        let (known, mask) = (b.known(term), format.sign() | (format.sign() - 1));
        let (least, most) = (known.ones + constant, (!known.zeros & mask) + constant);
        if least == 0 || most >= format.infinity() >> format.fraction_bits || !is_vector_float(b) {
            return None;
        }
        let exponent = match constant.wrapping_sub(format.bias() as u64) {
            0 => term,
            rest => b.with_constant(G_ADD, term, rest),
        };
        Some(b.with_flags(b.op(G_FLDEXP, &[input, exponent]), b.flags()))
    })
}

/// The term and the constant whose sum is shifted into the exponent of `factor`, which has no other bits. The
/// constant may have been shifted on its own.
fn field(b: &Builder, format: Format, factor: VReg) -> Option<(VReg, u64)> {
    let unshifted =
        |reg| Some(b.made_with(reg, G_SHL).filter(|it| it.1 == u64::from(format.fraction_bits))?.0);
    let is_disjoint = |&(term, constant): &(VReg, u64)| constant & !b.known(term).zeros == 0;
    let sum = |reg| b.made_with(reg, G_ADD).or_else(|| b.made_with(reg, G_OR).filter(is_disjoint));
    unshifted(factor).and_then(sum).or_else(|| {
        let (term, constant) = sum(factor).filter(|sum| sum.1 & format.fraction() == 0)?;
        Some((unshifted(term)?, constant >> format.fraction_bits))
    })
}
