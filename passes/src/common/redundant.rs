//! Removes instructions whose result equals one of their inputs, everywhere or [below a branch](conditions).

use super::conditions;
use crate::pipeline::BuiltIn;
use crate::{Editor, Rule};
use bittracker::mir::Inst;
use bittracker::target::Role;

pub(crate) const REDUNDANT: BuiltIn = BuiltIn {
    name: "redundant",
    summary: "remove instructions that change no bit, or no demanded bit",
    rules: &[&EQUAL_BITS, &conditions::DECIDED, &conditions::REPEATED, &EQUAL_USED_BITS],
    run,
};

const EQUAL_BITS: Rule = Rule::new("equal-bits", "the result equals an input");
const EQUAL_USED_BITS: Rule =
    Rule::new("equal-used-bits", "the result equals an input in every demanded bit");

fn run(editor: &mut Editor) {
    editor.walk(|editor, inst| match editor.sole_result(inst) {
        Some(_) => _ = bypass(editor, &EQUAL_BITS, inst),
        None => _ = conditions::follow(editor, inst),
    });
    editor.walk_relaxed(|editor, inst| _ = bypass(editor, &EQUAL_USED_BITS, inst));
}

fn bypass(editor: &mut Editor, rule: &Rule, inst: Inst) -> Option<bool> {
    let function = editor.function();
    let reg = (function.role(inst) == Role::Ordinary).then(|| editor.moved_result(inst))??;
    let inputs = function.operands(inst).iter().filter_map(|operand| operand.input());
    let same = inputs
        .flat_map(|input| editor.pieces(input, function.width(reg)))
        .find(|&input| editor.can_stand_for(input, reg.into()))?;
    Some(editor.replace_value(rule, reg.into(), same))
}
