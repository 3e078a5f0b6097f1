//! What AMDGPU's own generic opcodes compute. The others are opaque.

use super::AMDGPU;
use crate::mir::{Function, Operand};
use crate::semantics::{Definition, Writer};
use crate::target::generic::Shape::{self, Input, Result};
use crate::target::{Opcode, Type};
use std::sync::LazyLock;

/// A product of two unsigned words, added to a double word. The second result is the carry.
pub const MULTIPLY_ADD: Opcode = AMDGPU.opcode("G_AMDGPU_MAD_U64_U32").expect("the table has it");

pub(super) fn variant(
    function: &Function,
    opcode: Opcode,
    operands: &[Operand],
) -> Option<&'static Definition> {
    static DEFINITION: LazyLock<Definition> = LazyLock::new(|| {
        Writer::define(|writer| {
            let addend = writer.operand(4, 64);
            let sum = writer.operand(2, 32).zext(64) * writer.operand(3, 32).zext(64) + addend;
            writer.result(sum);
            writer.result(sum.ult(addend));
        })
    });
    let [bit, word, double] = [1, 32, 64].map(Type::scalar);
    // A register that an edit has yet to add has no type.
    let ty =
        |reg: crate::mir::VReg| (reg.index() < function.regs().len()).then(|| function.class(reg).ty())?;
    let shapes = operands.iter().map(|operand| Shape::of(operand, ty));
    (opcode == MULTIPLY_ADD
        && shapes.eq([Result(double), Result(bit), Input(word), Input(word), Input(double)]))
    .then(|| &*DEFINITION)
}
