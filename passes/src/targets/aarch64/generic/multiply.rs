//! Products that AArch64 has better instructions for, once the code is legal.

use super::legal::{is_vector, is_word};
use crate::generic::Draft;
use bittracker::mir::VReg;
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::aarch64::AARCH64;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

pub(super) const G_UMULL: Opcode = AARCH64.opcode("G_UMULL").expect("AArch64 has it");
pub(super) const G_SMULL: Opcode = AARCH64.opcode("G_SMULL").expect("AArch64 has it");

/// A sum or difference can shift its second input. That takes the place of a constant and a multiply.
pub(super) fn by_constant(d: &Draft) -> Option<VReg> {
    let [input, factor] = d.inputs().filter(|_| d.is_legalized() && is_word(d.ty))?;
    let factor = d.signed(factor).filter(|&factor| factor != 0)?;
    let (zeros, odd) = (factor.trailing_zeros(), factor >> factor.trailing_zeros());
    let shifted = |power: i64| {
        let power =
            power.checked_ilog2().filter(|&log| power == 1 << log && (1..d.width()).contains(&log))?;
        Some(d.shift(G_SHL, input, power))
    };
    let sum = || Some(d.op(G_ADD, &[shifted(odd.wrapping_sub(1)).filter(|_| odd > 0)?, input]));
    let difference = || Some(d.op(G_SUB, &[input, shifted(1i64.wrapping_sub(odd))?]));
    let product = sum().or_else(difference);
    // The multiply can extend its input and add to its result, which two instructions cannot beat.
    let is_extended = d.has_one_use(input) && matches!(d.def(input), Some((_, G_ZEXT | G_SEXT)));
    let is_added = d.has_one_use(d.result)
        && d.function
            .real_uses(d.result)
            .all(|at| matches!(d.function.opcode(at.inst), G_ADD | G_SUB | G_PTR_ADD));
    match product {
        Some(product) if zeros == 0 && !(is_extended && is_added) => Some(product),
        _ if is_extended || is_added => None,
        Some(product) => Some(d.shift(G_SHL, product, zeros)),
        None => Some(d.op(G_SUB, &[shifted(factor.wrapping_add(1))?, input])),
    }
}

/// `wide` in lanes of half the size, if the `extension` of that gives it back.
fn halved(d: &Draft, wide: VReg, extension: Opcode, half: Type) -> Option<VReg> {
    let bits = half.lane_bits();
    let is_signed = extension == G_SEXT;
    let restores = |value: u64| {
        let back = if is_signed { sign_extend(value, bits) as u64 } else { value & low_mask(bits) };
        (back ^ value) & low_mask(2 * bits) == 0
    };
    let narrow =
        |reg: VReg| d.made_by(reg, extension).filter(|&[narrow]| d.type_of(narrow).lane_bits() == bits);
    let lane = |reg: VReg| match d.constant(reg) {
        Some(value) => restores(value).then(|| d.int(half.lane(), value)),
        None => narrow(reg).map(|[narrow]| narrow),
    };
    let shift = if is_signed { G_ASHR } else { G_LSHR };
    match d.def(wide)? {
        (inst, G_BUILD_VECTOR) => {
            Some(d.typed(G_BUILD_VECTOR, half, &d.reads(inst).map(lane).collect::<Option<Vec<_>>>()?))
        }
        (_, G_AND) if !is_signed => {
            let (input, mask) = d.made_with(wide, G_AND).filter(|found| restores(found.1))?;
            Some(d.typed(G_TRUNC, half, &[if mask == low_mask(bits) { input } else { wide }]))
        }
        (_, opcode) if opcode == shift => {
            (d.made_with(wide, shift)?.1 >= bits.into()).then(|| d.typed(G_TRUNC, half, &[wide]))
        }
        _ => narrow(wide).map(|[narrow]| narrow),
    }
}

/// The selector finds the cases with shorter lanes by itself. For these it has no multiply at all.
pub(super) fn widening(d: &Draft) -> Option<VReg> {
    let [a, b] = d.inputs().filter(|_| d.is_legalized() && is_vector(d.ty) && d.width() == 64)?;
    let half = d.ty.with_lane_bits(32);
    [(G_ZEXT, G_UMULL), (G_SEXT, G_SMULL)].into_iter().find_map(|(extension, opcode)| {
        Some(d.typed(opcode, d.ty, &[halved(d, a, extension, half)?, halved(d, b, extension, half)?]))
    })
}
