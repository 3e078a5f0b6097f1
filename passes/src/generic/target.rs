//! What the combiner asks of a target: what its legalizer and its instruction selector will take, and at what cost.

use super::code::Code;
use super::opcodes::is_float;
use crate::rewrite::{Cost, Group, Rule};
use bittracker::mir::{Access, Function, Operand};
use bittracker::target::{Opcode, Target, Type};

/// A target's side of the combiner.
pub(crate) trait GenericTarget: Addressing + FloatUnit + Sync {
    fn target(&self) -> &'static Target;

    /// Its own rules. No other target's code meets them.
    fn rules(&self) -> &'static [Rule];

    /// The lists of passes that go by the names of LLVM's combiners.
    fn groups(&self) -> &'static [Group];

    /// Whether `function` may gain this instruction: a legalized one only if it is legal, and another if the
    /// legalizer can make it so. `types` are in the order in which the opcode's operands first have them, and for
    /// an opcode of the target's own are those of its registers.
    fn is_legal(&self, function: &Function, opcode: Opcode, types: &[Type], access: Option<Access>) -> bool;

    /// The type in which a shift, rotation or field of `ty` takes a constant amount.
    fn amount_type(&self, function: &Function, ty: Type) -> Type;

    /// Whether it costs nothing to compute in `narrow` and to zero-extend the result to `wide`.
    fn narrows_freely(&self, wide: Type, narrow: Type) -> bool;

    /// The widest scalar that one instruction shifts at full speed.
    fn word_bits(&self) -> u32 {
        64
    }

    /// Whether one instruction chooses between two constants.
    fn selects_constants(&self) -> bool {
        false
    }

    /// Whether one instruction subtracts a product of integers.
    fn has_multiply_subtract(&self) -> bool {
        false
    }

    /// Whether threads leave a loop at different times, so that a PHI of one value after it must stay.
    fn diverges(&self) -> bool;

    /// The cost of an instruction, where it is not the usual one.
    fn cost(&self, _code: Code, _opcode: Opcode, _operands: &[Operand]) -> Option<Cost> {
        None
    }
}

/// How a copy or fill of a known size is done without a call.
#[derive(Clone, Copy)]
pub(crate) struct Bulk {
    /// The type of the widest piece, whose size is a power of two. Narrower pieces are scalars.
    pub widest: Type,
    /// How many stores it may take.
    pub stores: usize,
}

/// What a target can do with memory. `pointer` is the type of an address.
pub(crate) trait Addressing {
    /// Whether `access` is done in one piece, at its alignment.
    fn is_fast(&self, _function: &Function, _pointer: Type, access: Access) -> bool {
        access.is_aligned()
    }

    /// Whether it pays to load only `_part` where `_whole` was loaded.
    fn narrows(&self, _function: &Function, _pointer: Type, _whole: Access, _part: Access) -> bool {
        false
    }

    /// Whether `access` can add `offset` to its base at no cost.
    fn folds_offset(&self, _function: &Function, _pointer: Type, _access: Access, offset: i64) -> bool {
        offset == 0
    }

    /// Whether `access` can add `offset` to its base and keep the sum.
    fn indexes(&self, _function: &Function, _access: Access, _offset: i64) -> bool {
        false
    }

    /// Whether two neighbours like `_access` become one instruction.
    fn pairs(&self, _access: Access) -> bool {
        false
    }

    /// Whether that instruction can add `_offset` to its base.
    fn pair_folds_offset(&self, _access: Access, _offset: i64) -> bool {
        false
    }

    /// Whether a `pointer` is just a number, and null is 0.
    fn is_integral(&self, pointer: Type) -> bool {
        pointer.address_space() == Some(0)
    }

    /// How to expand a `G_MEMCPY`, `G_MEMCPY_INLINE`, `G_MEMMOVE` or `G_MEMSET`, if at all.
    fn bulk(&self, _function: &Function, _opcode: Opcode) -> Option<Bulk> {
        None
    }
}

/// What a target can do with floating-point numbers.
pub(crate) trait FloatUnit {
    /// Whether the selector takes this floating-point instruction as it is.
    fn selects_float(&self, function: &Function, opcode: Opcode, types: &[Type]) -> bool;

    /// Whether the legalizer can replace one that it does not take.
    fn legalizes_float(&self, function: &Function, opcode: Opcode, types: &[Type]) -> bool;

    /// `G_FMA` or `G_FMAD`, if that is better than a multiplication and an addition of `ty`.
    fn multiply_add(&self, function: &Function, ty: Type) -> Option<Opcode>;

    /// Whether that opcode on `wide` can read inputs of the type `narrow` at no cost.
    fn widens_freely(&self, _function: &Function, _fused: Opcode, _wide: Type, _narrow: Type) -> bool {
        false
    }

    /// Whether a `G_FCANONICALIZE` goes when arithmetic has made its input. That arithmetic must then stay.
    fn erases_canonicalize(&self) -> bool {
        false
    }

    /// Whether a multiply-add is as cheap as an addition, so that a product may be computed more than once.
    fn fuses_eagerly(&self) -> bool {
        false
    }

    /// Whether `function` may gain this instruction, or `None` if it is not one on floating-point numbers.
    fn float_legality(&self, function: &Function, opcode: Opcode, types: &[Type]) -> Option<bool> {
        if !is_float(opcode) {
            return None;
        }
        let can_wait = !function.attributes().legalized && self.legalizes_float(function, opcode, types);
        Some(can_wait || self.selects_float(function, opcode, types))
    }
}
