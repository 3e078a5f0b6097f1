//! Generic code for AArch64.

mod addressing;
mod float_unit;
mod legal;
mod multiply;
mod simd;
#[cfg(test)]
mod tests;

use crate::Rule;
use crate::generic::Pattern;
use crate::generic::selector::Selector;
use bittracker::mir::{Access, Function};
use bittracker::target::aarch64::AARCH64;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Target, Type};

pub(crate) const PATTERNS: &[Pattern] = &[
    Pattern::new(
        Rule::new("multiply-by-shifts", "the factor is next to a power of two").enabling(),
        &[G_MUL],
        multiply::by_constant,
    )
    .relaxed(),
    Pattern::new(
        Rule::new("widening-multiply", "the factors fit in half of each lane").enabling(),
        &[G_MUL],
        multiply::widening,
    ),
    Pattern::new(
        Rule::new("select-bits", "each bit comes from one of two vectors"),
        &[G_OR],
        simd::select_bits,
    ),
    Pattern::whole(
        Rule::new("store-zeros", "the zero register can be stored twice").enabling(),
        &[G_STORE],
        simd::store_zeros,
    ),
];

pub(crate) struct AArch64;

impl Selector for AArch64 {
    fn target(&self) -> &'static Target {
        &AARCH64
    }

    fn patterns(&self) -> &'static [Pattern] {
        PATTERNS
    }

    fn is_legal(&self, function: &Function, opcode: Opcode, types: &[Type], access: Option<Access>) -> bool {
        legal::is_legal(function, opcode, types, access)
    }

    fn amount_type(&self, function: &Function, ty: Type) -> Type {
        if function.attributes().legalized && !ty.is_vector() { Type::scalar(64) } else { ty }
    }

    fn narrows_freely(&self, wide: Type, narrow: Type) -> bool {
        (wide, narrow) == (Type::scalar(64), Type::scalar(32))
    }

    fn diverges(&self) -> bool {
        false
    }
}
