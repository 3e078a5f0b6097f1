//! Legal vector code that AArch64 has better instructions for.

use super::legal::{G_BSP, is_vector};
use crate::rewrite::Builder;
use bittracker::mir::VReg;
use bittracker::semantics::low_mask;
use bittracker::target::Type;
use bittracker::target::generic::*;

pub(super) fn select_bits(b: &Builder) -> Option<VReg> {
    if !b.is_legalized() || !is_vector(b.ty) {
        return None;
    }
    let [first, second] = b.inputs()?;
    let ([x, mask], [y, rest]) = (b.single_use(first, G_AND)?, b.single_use(second, G_AND)?);
    let is_inverse = |(mask, rest): (u64, u64)| mask ^ rest == low_mask(b.width());
    std::iter::zip(b.constants(mask)?, b.constants(rest)?).all(is_inverse).then(|| b.op(G_BSP, &[mask, x, y]))
}

/// The two stores become a pair, which needs no register to be cleared.
pub(super) fn store_zeros(b: &Builder) -> Option<()> {
    if b.ty.bits() != 128 || !b.is_legalized() || b.constant(b.result) != Some(0) || !b.has_one_use(b.result)
    {
        return None;
    }
    let store = b.memory_op(b.inst).filter(|store| store.is_plain && store.bits == 128)?;
    // A pair takes seven bits of offset, in units of its halves.
    let (base, offset) = b.step(store.pointer).unwrap_or((store.pointer, 0));
    if offset % 8 != 0 || !(-64..64).contains(&(offset / 8)) {
        return None;
    }
    let word = Type::scalar(64);
    let zero = b.int(word, 0);
    for (pointer, distance) in [(store.pointer, 0), (b.advanced(base, offset + 8), 8)] {
        let access = store.access.moved(distance, word);
        if !b.target().is_fast(b.function, b.type_of(base), access) {
            return None;
        }
        b.store(zero, pointer, (store.inst, access));
    }
    Some(())
}
