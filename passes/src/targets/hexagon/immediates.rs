//! Drops a constant extender by changing the bits of an immediate that nobody demands.

use super::roots;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand};
use bittracker::target::OperandInfo;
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
