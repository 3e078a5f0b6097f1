//! Makes the users of a copy, or of one part of a pair, read its source.

use crate::rewrite::{BuiltIn, Editor, Rule};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::semantics::Op;
use bittracker::target::{OpcodeFlags, Role};

pub(super) fn pass() -> BuiltIn {
    BuiltIn::new("copy-propagation", "read the sources of copies, pairs and combines directly", [RULES])
}

const RULES: &[Rule] = &[
    COPY.when(|_, info| {
        info.results > 0 && info.role != Role::Phi && !info.flags.intersects(OpcodeFlags::LOAD)
    })
    .edits(|editor, _, inst| propagate(editor, inst)),
    PART,
];

const COPY: Rule = Rule::new("copy", "the result is a copy of this register");
const PART: Rule = Rule::new("part-of-pair", "this part of the pair was made from this register");

/// Looks through the definition of `reg`, which another rule has just written.
pub(crate) fn propagate_result(editor: &mut Editor, reg: VReg) {
    if let Some(def) = editor.function().def(reg) {
        propagate(editor, def);
    }
}

/// Looks through `inst` if it does no more than join and cut registers.
fn propagate(editor: &mut Editor, inst: Inst) -> bool {
    let function = editor.function();
    let Some(reg) = editor.sole_result(inst) else { return false };
    let is_wiring = |op| matches!(op, Op::Operand(_) | Op::Concat | Op::Slice(_));
    let definition = function.definition(inst).or_else(|| Some(function.vector_definition(inst)?.lane()));
    if !definition.is_some_and(|it| it.nodes().iter().rev().all(|node| is_wiring(node.op))) {
        return false;
    }
    let is_copy = function.role(inst) == Role::Copy;
    let feeds_phi = || function.real_uses(reg).next().is_some_and(|at| function.role(at.inst) == Role::Phi);
    if is_copy && editor.backend().keeps_copies_into_phis() && feeds_phi() {
        return false;
    }
    let has_parts = !is_copy && editor.backend().reads_parts();
    let parts = if has_parts { function.target().class_info(function.class(reg)).parts } else { &[] };
    let mut changed =
        source(editor, inst, reg.into()).is_some_and(|source| editor.replace_result(&COPY, reg, source));
    for &(sub, _) in parts {
        if let Some(source) = source(editor, inst, Value { reg, sub: Some(sub) }) {
            changed |= editor.replace_sub_with_sub(&PART, (reg, sub), (source.reg, source.sub));
        }
    }
    changed
}

/// The input of `inst`, or the part of one, that holds the bits of `value`.
fn source(editor: &Editor, inst: Inst, value: Value) -> Option<Value> {
    let function = editor.function();
    let inputs = function.operands(inst).iter().filter_map(Operand::input);
    inputs
        .flat_map(|input| editor.pieces(input, function.width(value)))
        .find(|&it| editor.can_stand_for(it, value))
}
