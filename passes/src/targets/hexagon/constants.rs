//! The cheapest way to load a number.

use super::opcodes::*;
use crate::rewrite::Sequence;
use bittracker::mir::{Function, Operand, VReg};
use bittracker::target::hexagon::TINY_CORE;
use bittracker::target::hexagon::{DOUBLE_REGS, HEXAGON, INT_REGS, PRED_REGS};
use smallvec::SmallVec;

pub(super) fn load(function: &Function, sequence: &mut Sequence, reg: VReg, value: u64) -> Option<()> {
    let is_in = |class| HEXAGON.is_subclass(sequence.class(function, reg), class);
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
        _ if attributes.cpu.features & TINY_CORE != 0 && !attributes.optimize_size => return None,
        _ => (CONST64, &[value as i64]),
    };
    let inputs: SmallVec<[Operand; 2]> = numbers.iter().copied().map(Operand::Imm).collect();
    sequence.assign(opcode, reg, &inputs);
    Some(())
}
