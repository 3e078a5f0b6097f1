//! GlobalISel's generic opcodes. They are the same [`Opcode`](super::Opcode)s on every target that has them.
//!
//! These operands are [numbers](crate::mir::Operand::Imm): the value of a `G_CONSTANT`, sign-extended; the bits
//! of a half, single or double `G_FCONSTANT`; a [`Predicate`]; and each index of a shuffle's mask, with -1 for
//! `undef`.

mod predicate;
pub(crate) mod semantics;
mod shape;
pub(crate) mod spelling;
mod table;

pub use predicate::Predicate;
pub use semantics::definition;
pub use shape::{Shape, misfit};
pub use table::*;
