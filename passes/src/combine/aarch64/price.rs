//! Instructions that AArch64 gets for less than the usual price.

use crate::machine::Cost;
use bittracker::mir::{Function, Operand, VReg};
use bittracker::target::Opcode;
use bittracker::target::generic::*;

/// That of an instruction that becomes part of an address.
const FOLDED: Cost = 20;
/// How many readers are looked at.
const FEW: u32 = 4;

pub(super) fn of(function: &Function, opcode: Opcode, operands: &[Operand]) -> Option<Cost> {
    let old = |reg: VReg| (reg.index() < function.regs().len()).then_some(reg);
    let result = old(operands.first()?.defined().filter(|_| opcode == G_SHL)?)?;
    let amount =
        function.def(old(operands.get(2)?.used()?.reg)?).filter(|&def| function.opcode(def) == G_CONSTANT)?;
    let is_index = (1..=FEW).contains(&function.use_count(result))
        && function.real_uses(result).all(|at| function.opcode(at.inst) == G_PTR_ADD);
    (is_index && (1..=4).contains(&function.operands(amount).get(1)?.imm()?)).then_some(FOLDED)
}
