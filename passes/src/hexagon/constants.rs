//! The cheapest way to load a number.

use super::opcodes::*;
use crate::Sequence;
use bittracker::mir::{Function, Operand, VReg};
use bittracker::target::RegClass;
use bittracker::target::hexagon::{DOUBLE_REGS, HEXAGON, INT_REGS, PRED_REGS};

pub(super) fn load(function: &Function, reg: VReg, value: u64) -> Option<Sequence> {
    let is_in = |class| HEXAGON.is_subclass(function.class(reg), class);
    let (high, low) = (i64::from((value >> 32) as i32), i64::from(value as i32));
    let is_small = |number: i64| i8::try_from(number).is_ok();
    let attributes = function.attributes();
    let (opcode, numbers): (_, &[i64]) = match value {
        _ if is_in(INT_REGS) => (TFRSI, &[low]),
        0 if is_in(PRED_REGS) => (FALSE, &[]),
        0xff if is_in(PRED_REGS) => (TRUE, &[]),
        _ if !is_in(DOUBLE_REGS) => return None,
        _ if is_small(value as i64) => (TFRPI, &[low]),
        _ if is_small(low) => (COMBINEII, &[high, low]),
        _ if is_small(high) => (COMBINEIU, &[high, low]),
        // It is a load, and a tiny core has only one slot for those.
        _ if attributes.cpu.tiny && !attributes.optimize_size => return None,
        _ => (CONST64, &[value as i64]),
    };
    let operands: Vec<_> =
        [Operand::write(reg)].into_iter().chain(numbers.iter().map(|&n| Operand::Imm(n))).collect();
    Some(Sequence::single(function, opcode, &operands))
}

/// Adds an instruction that zeroes `reg`, a new register of `class`.
pub(super) fn push_zero(sequence: &mut Sequence, reg: VReg, class: RegClass) -> Option<()> {
    let forms = [(INT_REGS, TFRSI), (DOUBLE_REGS, TFRPI)];
    let opcode = forms.iter().find(|form| HEXAGON.is_subclass(class, form.0))?.1;
    sequence.push(opcode, &[Operand::write(reg), Operand::Imm(0)]);
    Some(())
}
