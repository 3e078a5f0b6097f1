//! Bit simplification: finds cheaper instructions for the demanded bits of each result and each store.

use super::{immediates, loads, predicates, split, stores, synthesis};
use crate::Editor;
use crate::pipeline::BuiltIn;
use bittracker::mir::Inst;
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS, PRED_REGS};
use bittracker::target::{OpcodeFlags, Role};

pub(crate) const SIMPLIFY: BuiltIn = BuiltIn {
    name: "simplify",
    summary: "find cheaper instructions for the demanded bits",
    rules: &[
        &stores::IMMEDIATE,
        &stores::UPPER_HALF,
        &stores::SOURCE,
        &loads::UNALIGNED,
        &loads::EXTENSION,
        &immediates::SHRINK,
        &predicates::TEST_BIT,
        &predicates::SELECT,
        &split::SPLIT,
        &synthesis::WORD,
        &synthesis::PAIR,
    ],
    run,
};

fn run(editor: &mut Editor) {
    // Whole unaligned loads go first, before their inner shifts are improved one by one.
    editor.walk_relaxed(|editor, inst| _ = simplify(editor, inst));
}

/// The first rule that fires ends the list.
fn simplify(editor: &mut Editor, inst: Inst) -> bool {
    let function = editor.function();
    if function.definition(inst).is_none() && function.role(inst) != Role::Phi {
        return false;
    }
    if function.info(inst).flags.has(OpcodeFlags::STORE) {
        return stores::simplify(editor, inst);
    }
    let Some(reg) = editor.moved_result(inst).filter(|_| function.role(inst) != Role::Copy) else {
        return immediates::shrink(editor, inst);
    };
    if editor.is_in(reg, INT_REGS) {
        loads::gather(editor, inst, reg)
            || loads::extend(editor, inst, reg)
            || synthesis::word(editor, inst, reg)
            || predicates::select(editor, inst, reg)
            || split::split(editor, inst, reg)
            || immediates::shrink(editor, inst)
    } else if editor.is_in(reg, DOUBLE_REGS) {
        loads::gather(editor, inst, reg) || synthesis::pair(editor, inst, reg)
    } else {
        editor.is_in(reg, PRED_REGS) && predicates::test_bit(editor, inst, reg)
    }
}
