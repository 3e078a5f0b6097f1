//! Makes the readers of a copy, or of one part of a pair, read its source.

use crate::pipeline::BuiltIn;
use crate::{Editor, Rule};
use bittracker::mir::{Inst, Value};
use bittracker::semantics::Op;
use bittracker::target::Role;

pub(crate) const COPY_PROPAGATION: BuiltIn = BuiltIn {
    name: "copy-propagation",
    summary: "read the sources of copies, pairs and combines directly",
    rules: &[&COPY, &PART],
    run: |editor| editor.walk(propagate),
};

const COPY: Rule = Rule::new("copy", "the result is a copy of this register");
const PART: Rule = Rule::new("part-of-pair", "this part of the pair was made from this register");

/// Looks through `inst` if it does no more than join and cut registers.
pub(crate) fn propagate(editor: &mut Editor, inst: Inst) {
    let function = editor.function();
    let Some(reg) = editor.sole_result(inst) else { return };
    let is_wiring = |op| matches!(op, Op::Operand(_) | Op::Concat | Op::Slice(_));
    if !function.definition(inst).is_some_and(|it| it.nodes().iter().all(|node| is_wiring(node.op))) {
        return;
    }
    let is_copy = function.role(inst) == Role::Copy;
    let parts = function.target().class_info(function.class(reg)).parts;
    for sub in std::iter::once(None).chain(parts.iter().filter(|_| !is_copy).map(|part| Some(part.0))) {
        let (function, old) = (editor.function(), Value { reg, sub });
        let inputs = function.operands(inst).iter().filter_map(|operand| operand.input());
        let mut sources = inputs.flat_map(|input| editor.pieces(input, function.width(old)));
        let source = sources.find(|&source| editor.can_stand_for(source, old));
        drop(sources);
        source.inspect(|&source| {
            _ = editor.replace_value(if sub.is_none() { &COPY } else { &PART }, old, source)
        });
    }
}
