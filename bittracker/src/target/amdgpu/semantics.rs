//! What AMDGPU's own generic opcodes compute. The others are opaque.

use super::AMDGPU;
use crate::semantics::{Definition, Writer};
use crate::target::generic::Shape::{self, Input, Result};
use crate::target::{Opcode, Type};
use std::sync::LazyLock;

/// A product of two unsigned words, added to a double word. The second result is the carry.
pub const MULTIPLY_ADD: Opcode = AMDGPU.opcode("G_AMDGPU_MAD_U64_U32").expect("the table has it");

pub(super) fn variant(opcode: Opcode, shapes: &[Shape]) -> Option<&'static Definition> {
    static DEFINITION: LazyLock<Definition> = LazyLock::new(|| {
        Writer::define(|writer| {
            let addend = writer.operand(4, 64);
            let sum = writer.operand(2, 32).zext(64) * writer.operand(3, 32).zext(64) + addend;
            writer.result(sum);
            writer.result(sum.ult(addend));
        })
    });
    let [bit, word, double] = [1, 32, 64].map(Type::scalar);
    let types = [Result(double), Result(bit), Input(word), Input(word), Input(double)];
    (opcode == MULTIPLY_ADD && shapes == types).then(|| &*DEFINITION)
}
