//! The price of AArch64 code: how many instructions it becomes.

use super::opcodes::MOV_IMM;
use crate::rewrite::Cost;
use bittracker::mir::{Function, Operand};
use bittracker::semantics::low_mask;
use bittracker::target::{Opcode, Role};

pub(super) const INSTRUCTION: Cost = 100;

pub(super) fn of(function: &Function, opcode: Opcode, operands: &[Operand]) -> Cost {
    match (function.target().info(opcode).role, operands) {
        (Role::Ordinary, &[_, Operand::Imm(number)]) if MOV_IMM.has(opcode) => {
            INSTRUCTION * moves(number as u64, if opcode == MOV_IMM.at(32) { 32 } else { 64 })
        }
        (Role::Ordinary, _) => INSTRUCTION,
        _ => 0,
    }
}

/// At most how many instructions put `number` in a register of `width` bits.
fn moves(number: u64, width: u32) -> Cost {
    let differing = |fill| (0..width).step_by(16).filter(|low| (number >> low) as u16 != fill).count();
    let word = (number & low_mask(width)) * (u64::MAX / low_mask(width));
    // A logical instruction makes a run of ones that repeats with any period.
    let period = (1..=6).map(|log| 1 << log).find(|&period| word.rotate_left(period) == word).unwrap_or(64);
    let is_logical = (word ^ word.rotate_left(1)).count_ones() == 2 * 64 / period;
    if is_logical { 1 } else { differing(0).min(differing(u16::MAX)).max(1) as Cost }
}

#[cfg(test)]
mod tests {
    use super::moves;
    use bittracker::target::aarch64::logical_immediate;

    #[test]
    fn a_constant_takes_one_move_for_each_quarter_unless_it_is_logical() {
        for width in [32, 64] {
            let mut logical = (0..1 << 13).filter_map(|code| logical_immediate(code, width));
            assert!(logical.all(|number| moves(number, width) == 1));
        }
        let numbers = [0, -7, 0xabc_0000_0000, 0xab_c000, 0x1234_5678_9abc_def0_i64];
        assert_eq!(numbers.map(|number| moves(number as u64, 64)), [1, 1, 1, 2, 4]);
    }
}
