//! What generic instructions are likely to cost once they are selected.

use crate::rewrite::Cost;
use bittracker::mir::{Function, Inst, Operand, VReg};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Role};

pub(crate) const INSTRUCTION: Cost = 100;
/// Most constants become part of their readers.
pub(crate) const CONSTANT: Cost = 1;
/// That of an instruction that seldom leaves any code, but may hide a pattern from the selector.
const FORMALITY: Cost = 10;

/// `reg`, unless a sequence has only just made it up.
fn existing(function: &Function, reg: VReg) -> Option<VReg> {
    (reg.index() < function.regs().len()).then_some(reg)
}

/// The opcode that makes what `operand` reads.
fn maker(function: &Function, operand: &Operand) -> Option<Opcode> {
    function.def(existing(function, operand.used()?.reg)?).map(|def| function.opcode(def))
}

fn sole_reader(function: &Function, operands: &[Operand]) -> Option<Inst> {
    let result =
        existing(function, operands.first()?.defined()?).filter(|&reg| function.use_count(reg) == 1)?;
    function.real_uses(result).next().map(|at| at.inst)
}

/// Whether the one reader of a shift or extension is likely to do its work: an address scales and extends its
/// index, and a sum or logic shifts one input.
fn becomes_operand(function: &Function, opcode: Opcode, operands: &[Operand]) -> bool {
    let is_constant = |operand: &Operand| maker(function, operand) == Some(G_CONSTANT);
    sole_reader(function, operands).is_some_and(|reader| match (opcode, function.opcode(reader)) {
        (_, G_PTR_ADD) => true,
        (G_SHL, G_ADD | G_OR | G_XOR) => !function.operands(reader).iter().any(is_constant),
        (G_ZEXT | G_SEXT, G_SHL) => becomes_operand(function, G_PTR_ADD, function.operands(reader)),
        _ => false,
    })
}

pub(crate) fn of(function: &Function, opcode: Opcode, operands: &[Operand]) -> Cost {
    match opcode {
        _ if matches!(function.target().info(opcode).role, Role::Copy | Role::Undefined) => 0,
        G_CONSTANT | G_FCONSTANT => CONSTANT,
        G_TRUNC | G_ANYEXT | G_BITCAST | G_PTRTOINT | G_INTTOPTR | G_FREEZE | G_PHI => FORMALITY,
        G_ASSERT_ZEXT | G_ASSERT_SEXT | G_ASSERT_ALIGN | G_MERGE_VALUES | G_UNMERGE_VALUES => FORMALITY,
        G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC | G_CONCAT_VECTORS => {
            let makers = operands.iter().filter_map(|operand| maker(function, operand));
            let computed =
                makers.filter(|&opcode| !matches!(opcode, G_CONSTANT | G_FCONSTANT | G_IMPLICIT_DEF));
            FORMALITY + INSTRUCTION / 2 * computed.count() as Cost
        }
        G_SHL | G_ZEXT | G_SEXT if becomes_operand(function, opcode, operands) => 3 * FORMALITY,
        // Other widths make an extract, which hides more from the selector than a mask does.
        G_SEXT_INREG if !matches!(operands.last(), Some(Operand::Imm(8 | 16 | 32))) => {
            INSTRUCTION + FORMALITY
        }
        G_ZEXT | G_SEXT | G_SEXT_INREG => 80,
        // An outcome that is wanted as a number must also be fetched from the flags.
        G_ICMP
            if sole_reader(function, operands)
                .is_some_and(|it| matches!(function.opcode(it), G_ZEXT | G_SEXT)) =>
        {
            2 * INSTRUCTION
        }
        G_MUL | G_UMULH | G_SMULH => 150,
        G_UDIV | G_SDIV => 1000,
        G_UREM | G_SREM | G_UDIVREM | G_SDIVREM => 1200,
        _ => INSTRUCTION,
    }
}
