//! The generic instructions that AArch64's selector takes. The list is a part of what it takes, never more.

use bittracker::mir::{Access, Function};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

pub(super) fn is_legal(function: &Function, opcode: Opcode, types: &[Type], _access: Option<Access>) -> bool {
    let is_word = |ty: Type| ty.is_scalar() && matches!(ty.bits(), 32 | 64);
    let is_vector = |ty: Type| {
        ty.is_vector() && matches!(ty.bits(), 64 | 128) && matches!(ty.lane_bits(), 8 | 16 | 32 | 64)
    };
    let is_small = |ty: Type| ty.is_scalar() && matches!(ty.bits(), 8 | 16);
    match (opcode, types) {
        (G_UBFX | G_SBFX | G_ROTR, &[ty, amount]) => {
            is_word(ty) && amount == if opcode == G_ROTR { Type::scalar(64) } else { ty }
        }
        (G_FCANONICALIZE, _) => false,
        _ if !function.attributes().legalized => true,
        (G_CONSTANT | G_IMPLICIT_DEF, &[ty]) => {
            is_word(ty) || is_small(ty) || ty.lanes() == 1 && ty.bits() == 64
        }
        (G_ADD | G_SUB | G_AND | G_OR | G_XOR, &[ty]) => is_word(ty) || is_vector(ty),
        (G_MUL | G_UDIV | G_SDIV | G_SEXT_INREG | G_BSWAP, &[ty]) => is_word(ty),
        (G_UMULH | G_SMULH, &[ty]) => ty == Type::scalar(64),
        (G_SHL | G_LSHR | G_ASHR, &[ty, amount]) => {
            is_word(ty) && is_word(amount) && amount.bits() >= ty.bits()
        }
        (G_ZEXT | G_SEXT | G_ANYEXT, &[to, from]) | (G_TRUNC, &[from, to]) => {
            is_word(to) && (is_word(from) || is_small(from))
        }
        (G_ICMP, &[result, ty]) | (G_SELECT, &[ty, result]) => result == Type::scalar(32) && is_word(ty),
        _ => false,
    }
}
