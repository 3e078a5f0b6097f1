//! Products that AArch64 has better instructions for, once the code is legal.

use super::legal::{G_SMULL, G_UMULL, is_vector, is_word};
use crate::rewrite::Builder;
use bittracker::mir::VReg;
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

/// A sum or difference can shift its second input. That takes the place of a constant and a multiply.
pub(super) fn by_constant(b: &Builder) -> Option<VReg> {
    if !b.is_legalized() || !is_word(b.ty) {
        return None;
    }
    let [input, factor] = b.inputs()?;
    let factor = b.signed(factor).filter(|&factor| factor != 0)?;
    let (zeros, odd) = (factor.trailing_zeros(), factor >> factor.trailing_zeros());
    let shifted = |power: i64| {
        let power =
            power.checked_ilog2().filter(|&log| power == 1 << log && (1..b.width()).contains(&log))?;
        Some(b.shift(G_SHL, input, power))
    };
    let sum = || if odd > 0 { Some(b.op(G_ADD, &[shifted(odd - 1)?, input])) } else { None };
    let difference = || Some(b.op(G_SUB, &[input, shifted(1i64.wrapping_sub(odd))?]));
    let product = sum().or_else(difference);
    // The multiply can extend its input and add to its result, which two instructions cannot beat.
    let is_extended = b.has_one_use(input) && matches!(b.def(input), Some((_, G_ZEXT | G_SEXT)));
    let is_added = b.has_one_use(b.result)
        && b.function
            .real_uses(b.result)
            .all(|at| matches!(b.function.opcode(at.inst), G_ADD | G_SUB | G_PTR_ADD));
    match product {
        Some(product) if zeros == 0 && !(is_extended && is_added) => Some(product),
        _ if is_extended || is_added => None,
        Some(product) => Some(b.shift(G_SHL, product, zeros)),
        None => Some(b.op(G_SUB, &[shifted(factor.wrapping_add(1))?, input])),
    }
}

/// `wide` in lanes of half the size, if the `extension` of that gives it back.
fn halved(b: &Builder, wide: VReg, extension: Opcode, half: Type) -> Option<VReg> {
    let bits = half.lane_bits();
    let is_signed = extension == G_SEXT;
    let restores = |value: u64| {
        let back = if is_signed { sign_extend(value, bits) as u64 } else { value & low_mask(bits) };
        (back ^ value) & low_mask(2 * bits) == 0
    };
    let narrow =
        |reg: VReg| b.made_by(reg, extension).filter(|&[narrow]| b.type_of(narrow).lane_bits() == bits);
    let lane = |reg: VReg| match b.constant(reg) {
        Some(value) => restores(value).then(|| b.int(half.lane(), value)),
        None => narrow(reg).map(|[narrow]| narrow),
    };
    let shift = if is_signed { G_ASHR } else { G_LSHR };
    match b.def(wide)? {
        (inst, G_BUILD_VECTOR) => {
            Some(b.typed(G_BUILD_VECTOR, half, &b.reads(inst).map(lane).collect::<Option<Vec<_>>>()?))
        }
        (_, G_AND) if !is_signed => {
            let (input, mask) = b.made_with(wide, G_AND).filter(|found| restores(found.1))?;
            Some(b.typed(G_TRUNC, half, &[if mask == low_mask(bits) { input } else { wide }]))
        }
        (_, opcode) if opcode == shift => {
            (b.made_with(wide, shift)?.1 >= bits.into()).then(|| b.typed(G_TRUNC, half, &[wide]))
        }
        _ => narrow(wide).map(|[narrow]| narrow),
    }
}

/// The selector finds the cases with shorter lanes by itself. For these it has no multiply at all.
pub(super) fn widening(b: &Builder) -> Option<VReg> {
    if !b.is_legalized() || !is_vector(b.ty) || b.width() != 64 {
        return None;
    }
    let [x, y] = b.inputs()?;
    let half = b.ty.with_lane_bits(32);
    [(G_ZEXT, G_UMULL), (G_SEXT, G_SMULL)].into_iter().find_map(|(extension, opcode)| {
        Some(b.typed(opcode, b.ty, &[halved(b, x, extension, half)?, halved(b, y, extension, half)?]))
    })
}
