//! What the branch into a block says of a register.

use crate::rewrite::{Builder, Rule};
use bittracker::mir::{Operand, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::generic::*;

pub(super) const RULES: &[Rule] =
    &[Rule::new("cleared-by-branch", "the branch into the block has shown the upper bits to be zero")
        .on(&[G_ZEXT, G_AND])
        .builds(cleared)];

/// The predicate and the inputs of a compare that holds whenever the root's block is entered.
fn entry_condition(b: &Builder) -> Option<(Predicate, [VReg; 2])> {
    let (function, block) = (b.function, b.function.block_of(b.inst));
    let &[from] = function.predecessors(block) else { return None };
    if function.successors(from).len() != 2 || function.is_entered_indirectly(block) || from == block {
        return None;
    }
    let branch = function.terminators_backward(from).last().filter(|&it| function.opcode(it) == G_BRCOND)?;
    let compare = b.def_by(b.inputs_of::<1>(branch)?[0], G_ICMP)?;
    let (predicate, is_taken) = (b.predicate(compare)?, function.operands(branch)[1].block()? == block);
    Some((if is_taken { predicate } else { predicate.inverse() }, b.inputs_of(compare)?))
}

/// The bits of `reg` that the entry condition shows to be zero.
fn zeros_on_entry(b: &Builder, reg: VReg) -> Option<u64> {
    let (predicate, [tested, bound]) = entry_condition(b)?;
    let bound = b.literal(bound)?;
    if predicate == Predicate::EQ && bound == 0 {
        return b.made_with(tested, G_AND).filter(|masked| masked.0 == reg).map(|masked| masked.1);
    }
    if tested != reg || predicate.intersects(Predicate::GREATER | Predicate::SIGNED) {
        return None;
    }
    let most = bound.checked_sub(u64::from(!predicate.intersects(Predicate::EQUAL)))?;
    Some(!low_mask(64 - most.leading_zeros()))
}

fn cleared(b: &Builder) -> Option<VReg> {
    let (whole, kept) = if b.opcode == G_AND {
        b.made_with(b.result, G_AND)?
    } else {
        let [narrow] = b.inputs()?;
        (b.made_by::<1>(narrow, G_TRUNC)?[0], low_mask(b.type_of(narrow).bits().min(64)))
    };
    if !b.ty.is_scalar()
        || b.width() > 64
        || b.type_of(whole) != b.ty
        || kept == 0
        || kept != low_mask(kept.count_ones())
    {
        return None;
    }
    let is_clear = (zeros_on_entry(b, whole)? | b.known(whole).zeros | kept) & low_mask(b.width())
        == low_mask(b.width());
    is_clear
        .then(|| b.make(G_ASSERT_ZEXT, b.ty, [Operand::read(whole), Operand::Imm(kept.count_ones().into())]))
}
