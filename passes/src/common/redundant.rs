//! Removes instructions whose result equals one of their inputs, everywhere or [below a branch](conditions).

use super::conditions;
use crate::rewrite::{BuiltIn, Editor, Rule};
use bittracker::mir::{Inst, Operand};
use bittracker::target::{Opcode, OpcodeFlags, OpcodeInfo, Role};

pub(super) fn pass() -> BuiltIn {
    BuiltIn::new("redundant", "remove instructions that change no bit, or no demanded bit", [RULES])
}

const RULES: &[Rule] = &[
    Rule::new("equal-bits", "the result equals an input").when(may_pass_on).on_moves().edits(bypass),
    conditions::DECIDED.when(|_, info| info.flags.intersects(OpcodeFlags::BRANCH)).edits(conditions::follow),
    conditions::REPEATED,
    Rule::new("equal-used-bits", "the result equals an input in every demanded bit")
        .when(may_pass_on)
        .on_moves()
        .relaxed()
        .edits(bypass),
];

fn may_pass_on(_: Opcode, info: &OpcodeInfo) -> bool {
    info.role == Role::Ordinary && info.results > 0
}

fn bypass(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = editor.moved_result_of_any_width(inst) else { return false };
    let function = editor.function();
    let same = (function.operands(inst).iter().filter_map(Operand::input))
        .flat_map(|input| editor.pieces(input, function.width(reg)))
        .find(|&input| editor.can_stand_for(input, reg.into()));
    same.is_some_and(|same| editor.replace_result(rule, reg, same))
}
