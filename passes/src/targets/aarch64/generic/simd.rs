//! Legal vector code that AArch64 has better instructions for.

use super::legal::is_vector;
use crate::generic::Draft;
use bittracker::mir::VReg;
use bittracker::semantics::low_mask;
use bittracker::target::aarch64::AARCH64;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

/// The bits of the second input where the first has ones, and elsewhere those of the third.
pub(super) const G_BSP: Opcode = AARCH64.opcode("G_BSP").expect("AArch64 has it");

pub(super) fn select_bits(d: &Draft) -> Option<VReg> {
    let [first, second] = d.inputs().filter(|_| d.is_legalized() && is_vector(d.ty))?;
    let ([a, mask], [b, rest]) = (d.private(first, G_AND)?, d.private(second, G_AND)?);
    let is_inverse = |(mask, rest): (u64, u64)| mask ^ rest == low_mask(d.width());
    std::iter::zip(d.constants(mask)?, d.constants(rest)?).all(is_inverse).then(|| d.op(G_BSP, &[mask, a, b]))
}

/// The two stores become a pair, which needs no register to be cleared.
pub(super) fn store_zeros(d: &Draft) -> Option<()> {
    let store = d.transfer(d.inst).filter(|store| store.is_plain && store.bits == 128 && d.is_legalized())?;
    d.constant(store.value).filter(|&value| value == 0 && d.has_one_use(store.value))?;
    // A pair takes seven bits of offset, in units of its halves.
    let (base, offset) = d.step(store.pointer).unwrap_or((store.pointer, 0));
    if offset % 8 != 0 || !(-64..64).contains(&(offset / 8)) {
        return None;
    }
    let word = Type::scalar(64);
    let zero = d.int(word, 0);
    for (pointer, distance) in [(store.pointer, 0), (d.advanced(base, offset + 8), 8)] {
        let access = store.access.moved(distance, word);
        d.selector.is_fast(d.function, d.type_of(base), access).then_some(())?;
        d.store(zero, pointer, (store.inst, access));
    }
    Some(())
}
