//! Drops a constant extender by changing the bits of an immediate that nobody demands.

use crate::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand};
use bittracker::target::OperandInfo;
use smallvec::SmallVec;

pub(super) const SHRINK: Rule = Rule::new("shrink-immediate", "a shorter number has the same demanded bits");

pub(super) fn shrink(editor: &mut Editor, inst: Inst) -> bool {
    let function = editor.function();
    let extended = function.operands(inst).iter().zip(function.info(inst).operands).enumerate().find_map(
        |it| match it {
            (position, (&Operand::Imm(number), OperandInfo::Imm(range)))
                if range.extendable && !range.holds(number) =>
            {
                Some((position, number, range))
            }
            _ => None,
        },
    );
    let Some((position, number, range)) = extended.filter(|_| editor.is_pure(inst)) else { return false };
    let mut demanded = 0;
    editor.input_demands(inst, |at, mask| demanded |= if at == position { mask as i64 } else { 0 });
    let (least, most) = (number & demanded, number | !demanded);
    let Some(short) = [least, most].into_iter().find(|&candidate| range.holds(candidate)) else {
        return false;
    };
    let function = editor.function();
    let mut operands = SmallVec::<[Operand; 5]>::from_slice(function.operands(inst));
    operands[position] = Operand::Imm(short);
    editor.replace(&SHRINK, inst, &Sequence::single(function, function.opcode(inst), &operands))
}
