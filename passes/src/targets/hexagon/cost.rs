//! What Hexagon code costs.
//!
//! Size comes first: a word for the instruction and most of one for a constant extender. An instruction that
//! may share its word with another, in a duplex or a compound jump, gets a discount. Then come the slots that
//! can run it and the registers that it waits for, which are too small to outweigh any difference in size.

use super::opcodes::{self, *};
use crate::rewrite::Cost;
use bittracker::mir::{Function, Inst, Operand};
use bittracker::target::hexagon::{DOUBLE_REGS, HEXAGON};
use bittracker::target::{Opcode, OperandInfo, Role};

pub(super) const WORD: Cost = 100;
/// A move between registers, which can share a word.
pub(super) const COPY: Cost = 85;
/// The least that any real instruction costs, but for one that makes a predicate.
pub(super) const LEAST: Cost = WORD - SHARED_WORD;
/// A smaller gain is not worth disturbing arithmetic that LLVM has selected.
pub(super) const NOTICEABLE: Cost = 10;

/// Half a word, times the chance that a partner and suitable registers are found.
const SHARED_WORD: Cost = 20;
/// A compare that joins its jump also saves the packet between its input and the jump.
const JOINS_JUMP: Cost = 70;
/// An instruction that takes the place of its select, under the select's predicate.
const JOINS_SELECT: Cost = 80;
/// Unlike a second instruction, an extender makes nothing wait, and LLVM often shares it between users.
const EXTENDER: Cost = 70;
/// A pair is free if its halves can be allocated in place, and otherwise takes a `combine`.
const PAIR: Cost = 30;
const FEW_SLOTS: Cost = 6;
const INPUT: Cost = 1;

pub(super) fn of(function: &Function, opcode: Opcode, operands: &[Operand]) -> Cost {
    let info = HEXAGON.info(opcode);
    match info.role {
        Role::Ordinary => {}
        Role::Copy => return if crosses_files(function, operands) { WORD + FEW_SLOTS + INPUT } else { 0 },
        Role::RegSequence | Role::InsertSubreg => return PAIR,
        // Its inputs are copied on their edges, unless they are allocated in place.
        Role::Phi => return WORD,
        _ => return 0,
    }
    match opcode {
        CONST64 => return 3 * WORD,
        // LLVM's constant propagation removes these, along with the jumps that they decide.
        TRUE | FALSE => return 0,
        _ => {}
    }
    let extender = if function.attributes().optimize_size { WORD } else { EXTENDER };
    let mut cost = WORD;
    for (operand, needed) in operands.iter().zip(info.operands).skip(info.results.into()) {
        cost += match (operand, needed) {
            (Operand::Reg { .. }, _) => INPUT,
            (&Operand::Imm(number), OperandInfo::Imm(range)) if range.extendable && !range.holds(number) => {
                extender
            }
            (Operand::Symbol(_), _) => extender,
            _ => 0,
        };
    }
    if matches!(info.operands.first(), Some(&OperandInfo::Reg { class: DOUBLE_REGS, .. })) && info.results > 0
    {
        cost += INPUT;
    }
    if info.slots.count_ones() < 4 && !function.attributes().optimize_size {
        cost += FEW_SLOTS;
    }
    cost - match can_share_word(opcode, operands) {
        _ if joins_select(function, opcode, operands) => JOINS_SELECT,
        true if only_decides_jump(function, &operands[0]) => JOINS_JUMP,
        true => SHARED_WORD,
        false => 0,
    }
}

/// Whether it is a compare that can become one instruction with the jump that reads it.
pub(super) fn joins_jump(function: &Function, opcode: Opcode, operands: &[Operand]) -> bool {
    can_share_word(opcode, operands) && only_decides_jump(function, &operands[0])
}

/// Whether it can be predicated, and only a select between it and its own input reads it.
pub(super) fn joins_select(function: &Function, opcode: Opcode, operands: &[Operand]) -> bool {
    let user =
        matches!(opcode, ADD | SUB | AND | OR | XOR).then(|| sole_user(function, &operands[0])).flatten();
    let is_own = |arm: &Operand| operands[1..].iter().any(|own| own.input() == arm.input());
    user.is_some_and(|user| {
        function.opcode(user) == MUX && function.operands(user).iter().skip(2).any(is_own)
    })
}

fn sole_user(function: &Function, result: &Operand) -> Option<Inst> {
    function.sole_user(result.defined().filter(|reg| reg.index() < function.regs().len())?)
}

/// Whether `result` is a predicate that only a jump reads, at once or after a negation that LLVM folds.
fn only_decides_jump(function: &Function, result: &Operand) -> bool {
    let user = sole_user(function, result).and_then(|user| match function.opcode(user) {
        NOT_P => sole_user(function, &function.operands(user)[0]),
        _ => Some(user),
    });
    user.and_then(|user| function.definition(user)?.branch()).is_some()
}

fn crosses_files(function: &Function, operands: &[Operand]) -> bool {
    let exists = |value: &bittracker::mir::Value| value.reg.index() < function.regs().len();
    match (operands[0].defined().map(Into::into).filter(exists), operands[1].used().filter(exists)) {
        (Some(to), Some(from)) => function.width(to) != function.width(from),
        _ => false,
    }
}

/// Whether the opcode and its numbers fit a duplex half or a compare-and-jump.
fn can_share_word(opcode: Opcode, operands: &[Operand]) -> bool {
    let within = |position: usize, least: i64, most: i64| {
        operands.get(position).and_then(Operand::imm).is_some_and(|number| (least..=most).contains(&number))
    };
    match opcode {
        ZXTB | ZXTH | SXTB | SXTH | ADD | opcodes::TFR | CMPEQ | CMPGT | CMPGTU => true,
        TFRSI => within(1, -1, 63),
        ADDI => within(2, -64, 63),
        ANDIR => within(2, 1, 1) || within(2, 255, 255),
        CMPEQI | CMPGTI | CMPGTUI => within(2, -1, 31),
        TSTBIT => within(2, 0, 0),
        COMBINEII => within(1, 0, 3) && within(2, 0, 3),
        TFRPI => within(1, 0, 3),
        COMBINEIR => within(1, 0, 0),
        COMBINERI => within(2, 0, 0),
        LOADRUB => within(2, 0, 15),
        LOADRB => within(2, 0, 7),
        LOADRH | LOADRUH => within(2, 0, 14),
        LOADRI => within(2, 0, 60),
        STORERB => within(1, 0, 15),
        STORERH => within(1, 0, 14),
        STORERI => within(1, 0, 60),
        STOREIRB => within(1, 0, 15) && within(2, 0, 1),
        STOREIRI => within(1, 0, 60) && within(2, 0, 1),
        _ => false,
    }
}
