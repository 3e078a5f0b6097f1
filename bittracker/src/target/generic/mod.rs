//! GlobalISel's generic opcodes. They are the same [`Opcode`](super::Opcode)s on every target that has them.

mod table;

pub use table::*;
