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

/// The first lane of the sum of a vector and its shuffle. The selector knows a sum of the first two lanes.
pub(super) fn pairwise_sum(b: &Builder) -> Option<VReg> {
    let (sum, 0) = b.made_with(b.result, G_EXTRACT_VECTOR_ELT)? else { return None };
    let (inst, opcode) = b.def(sum)?;
    if !b.is_legalized() || !b.has_one_use(sum) || !(opcode == G_FADD || opcode == G_ADD && b.width() == 64) {
        return None;
    }
    let [x, y] = b.inputs_of(inst)?;
    let brings_second_lane = |&(vector, shuffled): &(VReg, VReg)| {
        b.def_by(shuffled, G_SHUFFLE_VECTOR)
            .is_some_and(|it| b.reads(it).next() == Some(vector) && b.number(it) == Some(1))
    };
    let (vector, _) = [(x, y), (y, x)].into_iter().find(brings_second_lane)?;
    let lane = |at| b.typed(G_EXTRACT_VECTOR_ELT, b.ty, &[vector, b.int(Type::scalar(64), at)]);
    Some(b.with_flags(b.op(opcode, &[lane(0), lane(1)]), b.function.mi_flags(inst)))
}
