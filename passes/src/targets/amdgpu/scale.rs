//! A product with a power of two is an `ldexp`, whose exponent is a small integer.

use super::float_unit::is_inline;
use crate::generic::Draft;
use crate::generic::floats::Format;
use bittracker::mir::VReg;
use bittracker::target::generic::*;

/// Two exponents fit in the select's own encoding, where the factors would each need a register or two.
pub(super) fn by_select(d: &Draft) -> Option<VReg> {
    let format = d.format(d.result)?;
    d.either_way(|input, factor| {
        let [condition, a, b] = d.private(factor, G_SELECT)?;
        let [a, b] = [d.constant(a)?, d.constant(b)?];
        let are_free =
            format == Format::SINGLE && [a, b].iter().all(|&bits| is_inline(d.function, format, bits));
        let exponents = [format.log2(a)?, format.log2(b)?];
        if are_free || (a ^ b) & format.sign() != 0 {
            return None;
        }
        let ty = d.ty.with_lane_bits(if d.is_legalized() { format.bits.min(32) } else { 32 });
        let [first, second] = exponents.map(|exponent| d.int(ty, exponent as u64));
        let exponent = d.typed(G_SELECT, ty, &[condition, first, second]);
        let input = if a & format.sign() == 0 { input } else { d.float_negated(input) };
        Some(d.marked(d.op(G_FLDEXP, &[input, exponent]), d.marks()))
    })
}

/// The factor is a biased exponent, shifted into its field. The bias joins a constant that was added anyway.
pub(super) fn by_field(d: &Draft) -> Option<VReg> {
    let format = d.format(d.result).filter(|format| format.bits <= 32)?;
    d.either_way(|input, factor| {
        let (term, constant) = field(d, format, factor)?;
        let (known, mask) = (d.known(term), format.sign() | (format.sign() - 1));
        let (least, most) = (known.ones + constant, (!known.zeros & mask) + constant);
        if least == 0 || most >= format.infinity() >> format.fraction_bits {
            return None;
        }
        let exponent = match constant.wrapping_sub(format.bias() as u64) {
            0 => term,
            rest => d.with_constant(G_ADD, term, rest),
        };
        Some(d.marked(d.op(G_FLDEXP, &[input, exponent]), d.marks()))
    })
}

/// The term and the constant whose sum is shifted into the exponent of `factor`, which has no other bits. The
/// constant may have been shifted on its own.
fn field(d: &Draft, format: Format, factor: VReg) -> Option<(VReg, u64)> {
    let unshifted =
        |reg| Some(d.made_with(reg, G_SHL).filter(|it| it.1 == u64::from(format.fraction_bits))?.0);
    let is_disjoint = |&(term, constant): &(VReg, u64)| constant & !d.known(term).zeros == 0;
    let sum = |reg| d.made_with(reg, G_ADD).or_else(|| d.made_with(reg, G_OR).filter(is_disjoint));
    unshifted(factor).and_then(sum).or_else(|| {
        let (term, constant) = sum(factor).filter(|sum| sum.1 & format.fraction() == 0)?;
        Some((unshifted(term)?, constant >> format.fraction_bits))
    })
}
