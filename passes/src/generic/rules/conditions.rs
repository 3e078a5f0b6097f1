//! What the rules ask after `when`. These say only whether a rewrite is wanted: it is proved without them.

use crate::generic::opcodes::EXTREMES;
use crate::rewrite::Builder;
use bittracker::mir::VReg;
use bittracker::target::Type;
use bittracker::target::generic::*;

pub(super) fn is_legalized(b: &Builder) -> bool {
    b.is_legalized()
}

/// Whether `reg` is a constant, even one whose lanes differ or that must not be folded.
#[inline]
pub(super) fn is_constant(b: &Builder, reg: VReg) -> bool {
    match b.defining_opcode(reg) {
        G_CONSTANT | G_FCONSTANT | G_CONSTANT_FOLD_BARRIER => true,
        G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC => b.constants(reg).is_some(),
        _ => false,
    }
}

pub(super) fn is_in_this_block(b: &Builder, reg: VReg) -> bool {
    b.function.def(reg).is_some_and(|def| b.function.block_of(def) == b.function.block_of(b.inst))
}

/// A product of such a vector may become one that widens its inputs.
pub(super) fn is_extended_vector(b: &Builder, reg: VReg) -> bool {
    b.ty.is_vector() && b.extension(reg).is_some()
}

pub(super) fn is_wider_than_word(b: &Builder) -> bool {
    b.width() > b.target().word_bits()
}

/// Whether it costs nothing to compute the root's 32 low bits and to zero-extend them.
pub(super) fn low_half_is_free(b: &Builder) -> bool {
    b.target().narrows_freely(b.ty, Type::scalar(32))
}

/// Whether the root's type is had from that of `wide` for nothing. An operation on `wide` can then only cost more.
pub(super) fn narrows_freely(b: &Builder, wide: VReg) -> bool {
    b.target().narrows_freely(b.type_of(wide), b.ty)
}

/// Whether the root's one user would shift its input for nothing.
pub(super) fn user_shifts_freely(b: &Builder) -> bool {
    let shifts = |user| {
        matches!(b.function.opcode(user), G_ADD | G_SUB | G_AND | G_OR | G_XOR)
            && !b.reads(user).any(|input| is_constant(b, input))
    };
    b.has_one_use(b.result) && b.function.real_uses(b.result).any(|at| shifts(at.inst))
}

pub(super) fn selects_constants(b: &Builder) -> bool {
    b.target().selects_constants()
}

pub(super) fn canonicalizes_natively(b: &Builder) -> bool {
    b.is_native(G_FCANONICALIZE, b.ty)
}

pub(super) fn has_multiply_subtract(b: &Builder) -> bool {
    b.target().has_multiply_subtract()
}

/// Whether `input` will do for the root's result, which is the same number made canonical. A `G_FCANONICALIZE` of that
/// result may have been erased already, and a minimum may have been chosen for a NaN that is quiet.
pub(super) fn may_stand_for_result(b: &Builder, input: VReg) -> bool {
    let Some((format, uses)) = b.format(b.result).zip(b.few_uses(b.result)) else { return false };
    let mut users = uses.iter().map(|at| b.function.opcode(at.inst));
    let passes_on =
        |user| matches!(user, G_SELECT | G_FNEG | G_FABS) || EXTREMES.as_flattened().contains(&user);
    b.is_canonical(input)
        || b.keeps_denormals(format) && !b.target().erases_canonicalize() && !users.any(passes_on)
}

pub(super) fn erases_canonicalize(b: &Builder) -> bool {
    b.target().erases_canonicalize()
}
