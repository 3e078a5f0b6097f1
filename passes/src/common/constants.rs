//! Loads a constant where every bit of a result is known.

use crate::rewrite::{BuiltIn, Editor, Rule};
use bittracker::mir::{Inst, Operand};
use bittracker::target::Role;

pub(super) fn pass() -> BuiltIn {
    BuiltIn::new("constants", "replace instructions whose result is constant", [RULES])
}

const RULES: &[Rule] =
    &[Rule::new("constant", "every bit of the result is known").on_moves().edits(load_constant)];

fn load_constant(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let function = editor.function();
    let Some(reg) = editor.sole_result(inst) else { return false };
    let Some(value) = editor.facts().cell(reg).as_constant() else { return false };
    let input = function.operands(inst).iter().find_map(Operand::used);
    // A plain copy is free, and copy propagation removes it.
    let is_free =
        function.role(inst) == Role::Copy && input.is_none_or(|it| editor.is_in(it, function.class(reg)));
    if is_free || !editor.is_removable(inst) {
        return false;
    }
    let Some(sequence) = editor.backend().constant(function, reg, value) else { return false };
    let is_same =
        |(opcode, operands, _)| opcode == function.opcode(inst) && operands == function.operands(inst);
    if sequence.instructions().all(is_same) {
        return false;
    }
    let is_news = input.is_some() || editor.gain(&[inst], &sequence) > 0;
    is_news && editor.replace(rule, inst, &sequence)
}
