//! The generic instructions that AArch64's selector takes, and those that its legalizer can turn into such.
//! Each list is a part of what LLVM takes, never more.

use super::AArch64;
use crate::generic::FloatUnit;
use bittracker::mir::{Access, Function};
use bittracker::target::aarch64::{AARCH64, CSSC, NO_NEON};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

pub(super) const G_UMULL: Opcode = own("G_UMULL");
pub(super) const G_SMULL: Opcode = own("G_SMULL");
/// The bits of the second input where the first has ones, and elsewhere those of the third.
pub(super) const G_BSP: Opcode = own("G_BSP");

/// The sums of all lanes in twice their width, unsigned and signed. The sum is in the first lane of the result.
pub(super) const LONG_SUMS: [Opcode; 2] = [own("G_UADDLV"), own("G_SADDLV")];
/// The sums of products of bytes, likewise. The first input is added too.
pub(super) const DOT_PRODUCTS: [Opcode; 2] = [own("G_UDOT"), own("G_SDOT")];

const fn own(name: &str) -> Opcode {
    AARCH64.opcode(name).expect("AArch64 has it")
}

const S32: Type = Type::scalar(32);
const S64: Type = Type::scalar(64);

pub(super) fn is_legal(function: &Function, opcode: Opcode, types: &[Type], access: Option<Access>) -> bool {
    let attributes = function.attributes();
    AArch64
        .float_legality(function, opcode, types)
        .unwrap_or_else(|| allows(attributes.legalized, attributes.cpu.features, opcode, types, access))
}

pub(super) fn allows(
    is_legalized: bool,
    features: u64,
    opcode: Opcode,
    types: &[Type],
    access: Option<Access>,
) -> bool {
    if features & NO_NEON != 0 && types.iter().any(|ty| ty.is_vector()) {
        return false;
    }
    if let (G_TRUNC_SSAT_S | G_TRUNC_SSAT_U | G_TRUNC_USAT_U, &[to, from]) = (opcode, types) {
        return is_vector(to) && is_vector(from) && from.bits() == 2 * to.bits();
    }
    match access {
        Some(access) => is_access(is_legalized, opcode, types, access),
        None if is_legalized => is_selectable(features, opcode, types),
        None => can_be_legalized(opcode, types),
    }
}

pub(super) fn is_word(ty: Type) -> bool {
    ty == S32 || ty == S64
}

fn is_integer(ty: Type) -> bool {
    ty.is_scalar() && matches!(ty.bits(), 8 | 16 | 32 | 64)
}

fn is_pointer(ty: Type) -> bool {
    !ty.is_vector() && ty.address_space() == Some(0)
}

/// Whether it fills a D or Q register with integers.
pub(super) fn is_vector(ty: Type) -> bool {
    ty.is_vector() && matches!(ty.bits(), 64 | 128) && is_integer(ty.lane())
}

/// Whether it is such a vector, with lanes that every vector operation takes.
fn has_short_lanes(ty: Type) -> bool {
    is_vector(ty) && ty.lane_bits() < 64
}

fn is_storable(ty: Type) -> bool {
    is_integer(ty) || is_pointer(ty) || is_vector(ty)
}

fn is_access(is_legalized: bool, opcode: Opcode, types: &[Type], access: Access) -> bool {
    let (ty, pointer) = match (opcode, types) {
        (G_INDEXED_STORE, &[pointer, ty, S64]) | (_, &[ty, pointer] | &[ty, pointer, S64]) => (ty, pointer),
        _ => return false,
    };
    let (Some(memory), true) = (access.ty, is_pointer(pointer)) else { return false };
    let is_whole = memory == ty && is_storable(ty);
    let is_part = is_word(ty) && is_integer(memory) && memory.bits() < ty.bits();
    let is_widened = !is_legalized && ty == Type::scalar(16) && memory == Type::scalar(8);
    match opcode {
        _ if access.is_atomic => matches!(opcode, G_LOAD | G_ZEXTLOAD) && is_part && ty == S32,
        G_LOAD => is_whole || is_part && ty == S32,
        G_STORE => is_whole || is_part,
        G_ZEXTLOAD | G_SEXTLOAD => is_part || is_widened,
        G_INDEXED_LOAD | G_INDEXED_STORE => is_legalized && (is_whole || is_part && ty == S32),
        G_INDEXED_ZEXTLOAD | G_INDEXED_SEXTLOAD => is_legalized && is_part,
        _ => false,
    }
}

fn is_selectable(features: u64, opcode: Opcode, types: &[Type]) -> bool {
    let has_scalar_form = |ty| is_word(ty) && features & CSSC != 0;
    let is_bytes = |ty: Type| is_vector(ty) && ty.lane_bits() == 8;
    let doubles = |wide: Type, narrow: Type| is_vector(wide) && is_vector(narrow) && wide != narrow;
    match (opcode, types) {
        (G_CONSTANT, &[ty]) => is_integer(ty) || is_pointer(ty),
        (G_IMPLICIT_DEF | G_FREEZE, &[ty]) => is_storable(ty),
        (G_PHI, &[ty]) => is_storable(ty) && ty.bits() > 8,
        (G_ADD | G_SUB | G_AND | G_OR | G_XOR, &[ty]) => is_word(ty) || is_vector(ty),
        (G_MUL, &[ty]) => is_word(ty) || has_short_lanes(ty),
        (G_UDIV | G_SDIV | G_SEXT_INREG, &[ty]) => is_word(ty),
        (G_UMULH | G_SMULH, &[ty]) => ty == S64 || has_short_lanes(ty) && ty.bits() == 128,
        (G_SMIN | G_SMAX | G_UMIN | G_UMAX, &[ty]) => has_scalar_form(ty) || has_short_lanes(ty),
        (G_ABS, &[ty]) => has_scalar_form(ty) || is_vector(ty),
        (G_UADDSAT | G_SADDSAT | G_USUBSAT | G_SSUBSAT, &[ty]) => is_vector(ty),
        (G_BSWAP, &[ty]) => is_word(ty) || is_vector(ty) && !is_bytes(ty),
        (G_BITREVERSE, &[ty]) => is_word(ty) || is_bytes(ty),
        (G_CTLZ, &[count, ty]) => count == ty && (is_word(ty) || has_short_lanes(ty)),
        (G_CTPOP, &[count, ty]) => count == ty && (has_scalar_form(ty) || is_bytes(ty)),
        (G_UADDO | G_SADDO | G_USUBO | G_SSUBO, &[ty, S32]) => is_word(ty),
        (G_SHL | G_LSHR | G_ASHR, &[ty, amount]) => {
            is_word(ty) && amount == S64 || ty == amount && (ty == S32 || is_vector(ty))
        }
        (G_ROTR, &[ty, S64]) => is_word(ty),
        (G_UBFX | G_SBFX, &[ty, amount]) => is_word(ty) && amount == ty,
        (G_ZEXT | G_SEXT | G_ANYEXT, &[to, from]) => is_integer(to) && is_integer(from) || doubles(to, from),
        (G_TRUNC, &[to, from]) => is_integer(to) && is_integer(from) || doubles(from, to),
        (G_ICMP, &[result, ty]) => result == S32 && (is_word(ty) || is_pointer(ty)),
        (G_SELECT, &[ty, S32]) => is_word(ty) || is_pointer(ty),
        (G_PTR_ADD | G_PTRMASK | G_INTTOPTR, &[ty, S64]) | (G_PTRTOINT, &[S64, ty]) => is_pointer(ty),
        (G_BITCAST, &[to, from]) => [to, from].iter().all(|&ty| ty == S64 || is_vector(ty)),
        (G_BUILD_VECTOR, &[ty, _]) => is_vector(ty),
        (G_CONCAT_VECTORS, &[ty, half]) | (G_UNMERGE_VALUES, &[half, ty]) => doubles(ty, half),
        (G_BSP, &[ty]) => is_vector(ty),
        (G_UMULL | G_SMULL, &[ty]) => is_vector(ty) && ty.bits() == 128 && !is_bytes(ty),
        (G_EXTRACT_VECTOR_ELT, &[lane, ty, S64]) => is_vector(ty) && lane == ty.lane(),
        _ => false,
    }
}

fn can_be_legalized(opcode: Opcode, types: &[Type]) -> bool {
    let is_short = |ty: Type| ty.is_scalar() && ty.bits() <= 64;
    // The legalizer splits and pads most other vectors, but each opcode has some that it cannot.
    let is_usual = |ty: Type| {
        let is_regular = is_integer(ty.lane()) && ty.lanes().is_power_of_two() && ty.bits() >= 64;
        is_short(ty) || is_pointer(ty) || is_regular
    };
    match (opcode, types) {
        (G_UBFX | G_SBFX, &[ty, amount]) => is_word(ty) && amount == ty,
        // Only `widening-reduction` makes these, and on types that the selector takes.
        _ if LONG_SUMS.contains(&opcode) || DOT_PRODUCTS.contains(&opcode) => true,
        (G_BUILD_VECTOR_TRUNC | G_SSHLSAT | G_USHLSAT, _) => false,
        (G_CONSTANT | G_IMPLICIT_DEF | G_FREEZE | G_PHI | G_BUILD_VECTOR, _) => true,
        (G_ADD | G_SUB | G_MUL | G_AND | G_OR | G_XOR | G_SHL | G_LSHR | G_ASHR, _) => true,
        (G_TRUNC, _) => true,
        (G_CONCAT_VECTORS, &[ty, _]) => is_usual(ty) || ty.lane_bits() == 1 && ty.lanes().is_power_of_two(),
        (G_ZEXT | G_SEXT | G_ANYEXT, &[to, from]) => to.lane_bits() <= 64 || from.lane_bits() >= 32,
        (G_ICMP, &[truth, ty]) | (G_SELECT, &[ty, truth]) => {
            !truth.is_vector() || is_usual(ty) && [1, ty.lane_bits()].contains(&truth.lane_bits())
        }
        (G_UADDO | G_SADDO | G_USUBO | G_SSUBO | G_UMULO | G_SMULO, &[ty, _]) => is_short(ty),
        (G_INTTOPTR, &[ty, number]) => is_pointer(ty) && number == S64,
        _ => types.iter().copied().all(is_usual),
    }
}
