//! Products that AArch64 has better instructions for, once the code is legal.

use super::legal::{G_SMULL, G_UMULL, is_vector, is_word};
use crate::rewrite::Builder;
use bittracker::lattice::Cell;
use bittracker::mir::VReg;
use bittracker::semantics::low_mask;
use bittracker::target::Opcode;
use bittracker::target::generic::*;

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

/// Whether each lane of `reg` is the `extension` of its lower half.
fn fits_half(b: &Builder, reg: VReg, extension: Opcode) -> bool {
    let bits = b.type_of(reg).lane_bits();
    let fits = |lane: Cell| match extension {
        G_SEXT => lane.sign_bits() > bits / 2,
        _ => (lane.zeros() | low_mask(bits / 2)) == lane.mask(),
    };
    b.editor
        .trusted_words(reg)
        .all(|word| (0..word.width()).step_by(bits as usize).all(|low| fits(word.slice(low, bits))))
}

/// The lower half of each lane of `wide`.
fn halved(b: &Builder, wide: VReg) -> VReg {
    let half = b.type_of(wide).with_lane_bits(b.width() / 2);
    let is_low_mask = |found: &(VReg, u64)| found.1 == low_mask(half.lane_bits());
    match (b.def(wide), b.extension(wide)) {
        (_, Some((_, narrow))) if b.type_of(narrow) == half => narrow,
        (Some((inst, G_BUILD_VECTOR)), _) => {
            let lanes: Vec<_> = b.reads(inst).collect();
            let runs = lanes.chunk_by(|x, y| x == y).flat_map(|run| vec![halved(b, run[0]); run.len()]);
            b.typed(G_BUILD_VECTOR, half, &runs.collect::<Vec<_>>())
        }
        _ if let Some(value) = b.constant(wide) => b.int(half, value),
        _ => b.typed(
            G_TRUNC,
            half,
            &[b.made_with(wide, G_AND).filter(is_low_mask).map_or(wide, |found| found.0)],
        ),
    }
}

pub(super) fn widening(b: &Builder) -> Option<VReg> {
    if !b.is_legalized() || !is_vector(b.ty) || b.ty.bits() != 128 || b.width() == 8 {
        return None;
    }
    let inputs = b.inputs::<2>()?;
    let fits =
        |&(extension, _): &(Opcode, Opcode)| inputs.iter().all(|&input| fits_half(b, input, extension));
    let (_, opcode) = [(G_ZEXT, G_UMULL), (G_SEXT, G_SMULL)].into_iter().find(fits)?;
    Some(b.typed(opcode, b.ty, &inputs.map(|input| halved(b, input))))
}
