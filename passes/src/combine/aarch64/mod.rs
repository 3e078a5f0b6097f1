//! Generic code for AArch64.

mod addressing;
mod legal;

use super::Pattern;
use super::selector::Selector;
use bittracker::mir::{Access, Function};
use bittracker::target::aarch64::AARCH64;
use bittracker::target::{Opcode, Target, Type};

pub(super) const PATTERNS: &[Pattern] = &[];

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
