//! Erases what no effect depends on, cycles of PHIs included.

use crate::rewrite::{BuiltIn, Editor, Rule};
use bittracker::mir::{Inst, InstFlags};
use bittracker::target::Role;
use fixedbitset::FixedBitSet;

pub(super) fn pass() -> BuiltIn {
    BuiltIn::whole("dead-code", "erase instructions that no effect depends on", &[UNREAD, DEAD_CYCLE], run)
}

const UNREAD: Rule = Rule::new("unread", "nothing reads its result");
const DEAD_CYCLE: Rule = Rule::new("dead-cycle", "its result only goes round a loop");

fn run(editor: &mut Editor) {
    let mut dead = unneeded(editor);
    for &inst in &dead {
        if !editor.function().flags(inst).has(InstFlags::ERASED) {
            editor.erase(&UNREAD, inst);
        }
    }
    dead.retain(|&inst| !editor.function().flags(inst).has(InstFlags::ERASED));
    editor.erase_together(&DEAD_CYCLE, &dead);
}

/// The instructions that no irremovable one needs, last first.
fn unneeded(editor: &Editor) -> Vec<Inst> {
    let function = editor.function();
    let mut needed = FixedBitSet::with_capacity(function.inst_count());
    let (mut pending, mut doubtful) = (Vec::new(), Vec::new());
    for inst in function.blocks().rev().flat_map(|block| function.insts_backward(block)) {
        if needed.contains(inst.index()) || function.role(inst) == Role::Debug {
            continue;
        }
        if editor.is_removable(inst) {
            doubtful.push(inst);
            continue;
        }
        pending.push(inst);
        while let Some(reader) = pending.pop() {
            let defs =
                function.operands(reader).iter().filter_map(|operand| function.def(operand.used()?.reg));
            pending.extend(defs.filter(|def| !needed.put(def.index())));
        }
    }
    doubtful.retain(|inst| !needed.contains(inst.index()));
    doubtful
}
