//! Generic code for AArch64.

mod addressing;
mod legal;
mod multiply;
mod simd;
#[cfg(test)]
mod tests;

use super::selector::Selector;
use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::{Access, Function};
use bittracker::target::aarch64::AARCH64;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Target, Type};

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(
        Rule::new("multiply-by-shifts", "the factor is next to a power of two").enabling(),
        &[G_MUL],
        |d| multiply::by_constant(own(d)?),
    )
    .relaxed(),
    Pattern::new(
        Rule::new("widening-multiply", "the factors fit in half of each lane").enabling(),
        &[G_MUL],
        |d| multiply::widening(own(d)?),
    ),
    Pattern::new(Rule::new("select-bits", "each bit comes from one of two vectors"), &[G_OR], |d| {
        simd::select_bits(own(d)?)
    }),
    Pattern::whole(
        Rule::new("store-zeros", "the zero register can be stored twice").enabling(),
        &[G_STORE],
        |d| simd::store_zeros(own(d)?),
    ),
];

/// `d`, if it is about code for AArch64.
fn own<'d, 'e, 'a>(d: &'d Draft<'e, 'a>) -> Option<&'d Draft<'e, 'a>> {
    std::ptr::eq(d.function.target(), &AARCH64).then_some(d)
}

pub(super) struct AArch64;

impl Selector for AArch64 {
    fn target(&self) -> &'static Target {
        &AARCH64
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
