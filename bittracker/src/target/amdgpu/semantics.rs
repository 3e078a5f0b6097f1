//! What AMDGPU's own generic opcodes compute. The others are opaque.

use super::AMDGPU;
use crate::semantics::{Definition, Writer};
use crate::target::generic::Shape::{self, Input, Result};
use crate::target::{Opcode, Type};
use std::sync::LazyLock;

/// A product of two unsigned words, added to a double word. The second result is the carry.
pub const MULTIPLY_ADD: Opcode = AMDGPU.opcode("G_AMDGPU_MAD_U64_U32").expect("the table has it");

/// A product of double words that the selector may take for zero-extended words.
pub const UNSIGNED_PRODUCT: Opcode = AMDGPU.opcode("G_AMDGPU_S_MUL_U64_U32").expect("the table has it");

/// The same for sign-extended words.
pub const SIGNED_PRODUCT: Opcode = AMDGPU.opcode("G_AMDGPU_S_MUL_I64_I32").expect("the table has it");

pub(super) fn variant(opcode: Opcode, shapes: &[Shape]) -> Option<&'static Definition> {
    static PRODUCTS: LazyLock<[Definition; 2]> = LazyLock::new(|| {
        [false, true].map(|signed| {
            Writer::define(|writer| {
                let [a, b] = [1, 2].map(|position| writer.operand(position, 64));
                let [fits_a, fits_b] = [a, b].map(|factor| factor.eq(factor.slice(0, 32).extend(64, signed)));
                writer.result((a * b).poison_if(!(fits_a & fits_b)));
            })
        })
    });
    static DEFINITION: LazyLock<Definition> = LazyLock::new(|| {
        Writer::define(|writer| {
            let addend = writer.operand(4, 64);
            let sum = writer.operand(2, 32).zext(64) * writer.operand(3, 32).zext(64) + addend;
            writer.result(sum);
            writer.result(sum.ult(addend));
        })
    });
    let [bit, word, double] = [1, 32, 64].map(Type::scalar);
    if matches!(opcode, UNSIGNED_PRODUCT | SIGNED_PRODUCT)
        && shapes == [Result(double), Input(double), Input(double)]
    {
        return Some(&PRODUCTS[usize::from(opcode == SIGNED_PRODUCT)]);
    }
    let types = [Result(double), Result(bit), Input(word), Input(word), Input(double)];
    (opcode == MULTIPLY_ADD && shapes == types).then(|| &*DEFINITION)
}
