//! Loads a constant where every bit of a result is known.

use crate::pipeline::BuiltIn;
use crate::{Editor, Rule};
use bittracker::mir::Inst;
use bittracker::target::Role;

pub(crate) const CONSTANTS: BuiltIn = BuiltIn {
    name: "constants",
    summary: "replace instructions whose result is constant",
    rules: &[&CONSTANT],
    run: |editor| editor.walk(|editor, inst| _ = load_constant(editor, inst)),
};

const CONSTANT: Rule = Rule::new("constant", "every bit of the result is known");

fn load_constant(editor: &mut Editor, inst: Inst) -> Option<bool> {
    let (function, reg) = (editor.function(), editor.sole_result(inst)?);
    let value = editor.facts().cell(reg).as_constant()?;
    let input = function.operands(inst).iter().find_map(|operand| operand.used());
    // A plain copy is free, and copy propagation removes it.
    if function.role(inst) == Role::Copy && editor.is_in(input?, function.class(reg))
        || !editor.is_removable(inst)
    {
        return None;
    }
    let sequence = editor.machine().constant(function, reg, value)?;
    let is_news = input.is_some() || editor.gain(&[inst], &sequence) > 0;
    Some(is_news && editor.replace(&CONSTANT, inst, &sequence))
}
