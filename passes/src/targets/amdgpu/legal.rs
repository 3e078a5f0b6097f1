//! The instructions on integers, vectors and memory that AMDGPU's selector takes, and those that its
//! legalizer can replace. Each list is a part of the truth, never more.

use super::addressing::{CONSTANT, FLAT, GLOBAL, LOCAL, PRIVATE};
use super::{BYTE_TO_FLOAT, HALVES, MAX_LEGACY, MEDIAN, MIN_LEGACY, PAIRS, RECIPROCAL, has_short, version};
use bittracker::mir::{Access, Function};
use bittracker::target::amdgpu::{MULTIPLY_ADD, SIGNED_PRODUCT, UNSIGNED_PRODUCT};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

const BIT: Type = Type::scalar(1);
const HALF: Type = Type::scalar(16);
const WORD: Type = Type::scalar(32);
const DOUBLE: Type = Type::scalar(64);
const PAIR: Type = HALF.with_lanes(2);

pub(super) fn is_legal(function: &Function, opcode: Opcode, types: &[Type], access: Option<Access>) -> bool {
    is_selected(function, opcode, types, access)
        || !function.attributes().legalized && is_legalized(opcode, types)
}

/// Whether `ty` fills one to four registers, with no lane astride two.
fn fills_registers(ty: Type) -> bool {
    matches!(ty.bits(), 32 | 64 | 96 | 128) && (!ty.is_vector() || matches!(ty.lane_bits(), 16 | 32 | 64))
}

fn is_selected(function: &Function, opcode: Opcode, types: &[Type], access: Option<Access>) -> bool {
    let is_short = |ty| has_short(function, ty);
    let is_word_or_two = |ty: Type| !ty.is_vector() && matches!(ty.bits(), 32 | 64);
    match (opcode, types) {
        (G_CONSTANT, &[ty]) => matches!(ty, BIT | HALF) || is_word_or_two(ty),
        (G_IMPLICIT_DEF | G_PHI, &[ty]) => matches!(ty, BIT | HALF) || fills_registers(ty),
        (G_FREEZE, &[ty]) => ty == HALF || fills_registers(ty),
        (G_ADD | G_SUB | G_MUL | G_SMIN | G_SMAX | G_UMIN | G_UMAX | G_ABS, &[ty]) => {
            ty == WORD || is_short(ty)
        }
        (G_AND | G_OR | G_XOR, &[ty]) => {
            matches!(ty, BIT | HALF | WORD | DOUBLE)
                || ty.is_vector() && fills_registers(ty) && ty.bits() <= 64 && ty.address_space().is_none()
        }
        (G_UMULH | G_SMULH | G_BSWAP, &[ty]) => ty == WORD,
        (G_SEXT_INREG | G_BITREVERSE, &[ty]) => matches!(ty, WORD | DOUBLE),
        (G_UADDSAT | G_USUBSAT, &[ty]) => is_short(ty) || ty == WORD && version(function) >= HALVES,
        (G_UADDO | G_USUBO | G_UADDE | G_USUBE, &[WORD, BIT]) | (G_FSHR, &[WORD, WORD]) => true,
        (G_SHL | G_LSHR | G_ASHR | G_UBFX | G_SBFX, &[WORD | DOUBLE, WORD]) => true,
        (G_SHL | G_LSHR | G_ASHR, &[ty, amount]) => is_short(ty) && amount == ty,
        (G_ZEXT | G_SEXT | G_ANYEXT, &[HALF | WORD | DOUBLE, BIT | HALF | WORD]) => true,
        (G_TRUNC, &[BIT | HALF | WORD, HALF | WORD | DOUBLE]) => true,
        (G_ICMP, &[BIT, ty]) => is_word_or_two(ty) || ty == HALF && is_short(ty),
        (G_SELECT, &[ty, BIT]) => ty == HALF || fills_registers(ty) && ty.bits() <= 64,
        (G_PTR_ADD | G_PTRMASK | G_INTTOPTR, &[pointer, integer]) | (G_PTRTOINT, &[integer, pointer]) => {
            is_word_or_two(pointer) && integer == Type::scalar(pointer.bits())
        }
        (G_BITCAST, &[to, from]) => fills_registers(to) && fills_registers(from),
        (G_MERGE_VALUES, &[whole, part]) | (G_UNMERGE_VALUES, &[part, whole]) => {
            fills_registers(whole)
                && fills_registers(part)
                && (whole.lane() == part.lane() || !whole.is_vector() && part.is_scalar())
        }
        (G_BUILD_VECTOR, &[PAIR, HALF]) | (G_BUILD_VECTOR_TRUNC, &[PAIR, WORD]) => version(function) >= PAIRS,
        (G_BUILD_VECTOR | G_CONCAT_VECTORS, &[whole, part]) => {
            fills_registers(whole) && fills_registers(part)
        }
        (G_LOAD | G_ZEXTLOAD | G_SEXTLOAD | G_STORE, &[ty, pointer]) => {
            access.is_some_and(|access| is_one_access(opcode, ty, pointer, access))
        }
        (MULTIPLY_ADD, [DOUBLE, BIT, WORD]) => version(function) >= 700,
        (UNSIGNED_PRODUCT | SIGNED_PRODUCT, [DOUBLE]) => version(function) >= 1200,
        _ if BYTE_TO_FLOAT.contains(&opcode) => types == [WORD],
        // These only ever take the place of their like.
        (G_INTRINSIC | MEDIAN | MIN_LEGACY | MAX_LEGACY | RECIPROCAL, _) => true,
        _ => false,
    }
}

fn is_one_access(opcode: Opcode, ty: Type, pointer: Type, access: Access) -> bool {
    let widest = match pointer.address_space() {
        _ if pointer.is_vector() => return false,
        Some(GLOBAL | CONSTANT) => 128,
        Some(LOCAL) => 64,
        Some(FLAT | PRIVATE) => 32,
        _ => return false,
    };
    let Some(memory) =
        access.ty.filter(|it| it.bits().is_power_of_two() && (8..=widest).contains(&it.bits()))
    else {
        return false;
    };
    access.is_aligned()
        && match memory.bits() {
            8 | 16 => ty == WORD && memory.is_scalar(),
            bits => {
                matches!(opcode, G_LOAD | G_STORE)
                    && ty == memory
                    && (is_plain(ty) && bits <= 64 || ty.lane() == WORD)
            }
        }
}

fn is_plain(ty: Type) -> bool {
    !ty.is_vector() || ty == PAIR
}

/// Nearly everything on the usual types is widened, split or expanded.
fn is_legalized(opcode: Opcode, types: &[Type]) -> bool {
    let are_usual = types.iter().all(|ty| matches!(ty.lane_bits(), 1 | 8 | 16 | 32 | 64));
    let are_scalar = types.iter().all(|ty| !ty.is_vector() && ty.bits() <= 64);
    match opcode {
        // There is no byte, and the legalizer counts on each extension to one to cancel another cast.
        G_ZEXT | G_SEXT | G_ANYEXT => types[0].lane_bits() > 8,
        G_CONSTANT | G_IMPLICIT_DEF | G_FREEZE | G_PHI | G_TRUNC => true,
        G_ADD | G_SUB | G_MUL | G_AND | G_OR | G_XOR | G_SHL | G_LSHR | G_ASHR | G_ICMP | G_SELECT => true,
        G_PTR_ADD | G_PTRTOINT | G_INTTOPTR | G_BITCAST | G_SEXT_INREG | G_LOAD | G_STORE => are_usual,
        G_SMIN | G_SMAX | G_UMIN | G_UMAX | G_ABS | G_UMULH | G_UDIV | G_SDIV | G_UREM | G_SREM => are_usual,
        G_BUILD_VECTOR | G_CONCAT_VECTORS | G_MERGE_VALUES | G_UNMERGE_VALUES | G_SHUFFLE_VECTOR => are_usual,
        G_EXTRACT_VECTOR_ELT | G_INSERT_VECTOR_ELT | G_BSWAP | G_UADDSAT | G_USUBSAT => are_usual,
        G_ZEXTLOAD | G_SEXTLOAD | G_UDIVREM | G_SDIVREM | G_UADDO | G_USUBO => are_usual && are_scalar,
        G_SSHLSAT | G_USHLSAT => are_usual && are_scalar,
        G_FSIN => types.iter().all(|ty| matches!(ty.lane_bits(), 16 | 32)),
        G_SMULH => are_usual && types.iter().all(|ty| ty.lane_bits() <= 32),
        // One instruction does each of these on a word. On other types they are expanded again, and worse.
        G_ROTR | G_ROTL | G_FSHL | G_FSHR => types.iter().all(|ty| ty.lane() == WORD),
        _ => false,
    }
}
