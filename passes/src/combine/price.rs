//! What generic instructions are likely to cost once they are selected.

use crate::machine::Cost;
use bittracker::mir::{Function, Operand};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Role};

pub(super) const INSTRUCTION: Cost = 100;
/// That of an instruction that seldom leaves any code, but may hide a pattern from the selector.
const FORMALITY: Cost = 10;

pub(super) fn of(function: &Function, opcode: Opcode, operands: &[Operand]) -> Cost {
    match opcode {
        _ if matches!(function.target().info(opcode).role, Role::Copy | Role::Undefined) => 0,
        // Most become part of their readers.
        G_CONSTANT | G_FCONSTANT => 1,
        G_TRUNC | G_ANYEXT | G_BITCAST | G_PTRTOINT | G_INTTOPTR | G_FREEZE | G_PHI => FORMALITY,
        G_ASSERT_ZEXT | G_ASSERT_SEXT | G_ASSERT_ALIGN | G_MERGE_VALUES | G_UNMERGE_VALUES => FORMALITY,
        G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC | G_CONCAT_VECTORS => {
            let inputs = || operands.iter().filter_map(|operand| Some(operand.used()?.reg));
            let is_computed = |reg: bittracker::mir::VReg| {
                let def = (reg.index() < function.regs().len()).then(|| function.def(reg)).flatten();
                def.is_some_and(|def| {
                    !matches!(function.opcode(def), G_CONSTANT | G_FCONSTANT | G_IMPLICIT_DEF)
                })
            };
            FORMALITY + INSTRUCTION / 2 * inputs().filter(|&reg| is_computed(reg)).count() as Cost
        }
        G_ZEXT | G_SEXT | G_SEXT_INREG => 80,
        G_MUL | G_UMULH | G_SMULH => 150,
        G_UDIV | G_SDIV => 1000,
        G_UREM | G_SREM | G_UDIVREM | G_SDIVREM => 1200,
        _ => INSTRUCTION,
    }
}
