//! Drops a constant extender by leaving out bits of an immediate that nobody demands.

use super::opcodes::{ADDI, ASR, ASRH, LSR};
use super::roots;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand};
use bittracker::target::OperandInfo;
use bittracker::target::hexagon::INT_REGS;
use smallvec::SmallVec;

pub(super) const SHRINK: Rule = Rule::new("shrink-immediate", "a shorter number has the same demanded bits")
    .when(|_, info| {
        let is_extendable =
            |operand: &OperandInfo| matches!(operand, OperandInfo::Imm(range) if range.extendable);
        !roots::accesses_memory(info) && info.operands.iter().any(is_extendable)
    })
    .relaxed()
    .edits(|editor, rule, inst| {
        shrunk(editor, inst).is_some_and(|sequence| editor.replace(rule, inst, &sequence))
    });

pub(super) const SHIFT_FIRST: Rule =
    Rule::new("shift-before-add", "the number has only zeros where the shift drops bits")
        .on(&[ASR, ASRH, LSR])
        .relaxed()
        .edits(|editor, rule, inst| {
            shifted_first(editor, inst).is_some_and(|sequence| editor.replace(rule, inst, &sequence))
        });

/// A loop's narrow counter is kept in the high bits of a word, and so each of its offsets is large.
fn shifted_first(editor: &Editor, inst: Inst) -> Option<Sequence> {
    let function = editor.function();
    let (reg, operands) = (editor.sole_result(inst)?, function.operands(inst));
    let amount = operands.get(2).map_or(Some(16), Operand::imm).filter(|amount| (1..32).contains(amount))?;
    let sum = editor.single_use_def(operands[1].input()?).filter(|&it| function.opcode(it) == ADDI)?;
    let &[_, base, Operand::Imm(number)] = function.operands(sum) else { return None };
    if number % (1 << amount) != 0 || editor.demanded(reg) >> (32 - amount) != 0 {
        return None;
    }
    let mut inputs = SmallVec::<[Operand; 2]>::from_slice(&operands[1..]);
    inputs[0] = Operand::read(base.input()?);
    let mut sequence = Sequence::new(function);
    let shifted = sequence.compute(function.opcode(inst), INT_REGS, &inputs);
    sequence.assign(ADDI, reg, &[Operand::read(shifted), Operand::Imm(i64::from(number as i32) >> amount)]);
    Some(sequence)
}

fn shrunk(editor: &Editor, inst: Inst) -> Option<Sequence> {
    let function = editor.function();
    let mut operands = function.operands(inst).iter().zip(function.info(inst).operands).enumerate();
    let (position, number, range) = operands.find_map(|it| match it {
        (position, (&Operand::Imm(number), OperandInfo::Imm(range)))
            if range.extendable && !range.holds(number) =>
        {
            Some((position, number, range))
        }
        _ => None,
    })?;
    if !editor.is_pure(inst) {
        return None;
    }
    let demanded = editor.input_demand(inst, position) as i64;
    let short =
        [number & demanded, number | !demanded].into_iter().find(|&candidate| range.holds(candidate))?;
    let mut operands = SmallVec::<[Operand; 5]>::from_slice(function.operands(inst));
    operands[position] = Operand::Imm(short);
    Some(Sequence::single(function, function.opcode(inst), &operands))
}
