//! Bit simplification: finds cheaper instructions for the demanded bits of each result and each store.

use super::{
    addresses, compares, fusion, immediates, loads, predicates, saturation, split, stores, synthesis,
};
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
        &addresses::SCALE,
        &immediates::SHRINK,
        &fusion::FUSE,
        &fusion::NARROW,
        &saturation::HALFWORDS,
        &compares::NARROW,
        &predicates::TEST_BIT,
        &predicates::SELECT,
        &split::SPLIT,
        &synthesis::WORD,
        &synthesis::PAIR,
    ],
    run,
};

fn run(editor: &mut Editor) {
    loads::gather(editor);
    editor.walk_relaxed(|editor, inst| _ = simplify(editor, inst));
}

/// The first rule that fires ends the list.
fn simplify(editor: &mut Editor, inst: Inst) -> bool {
    let function = editor.function();
    if function.definition(inst).is_none() && function.role(inst) != Role::Phi {
        return false;
    }
    if function.info(inst).flags.has(OpcodeFlags::STORE) {
        return stores::simplify(editor, inst) || addresses::scale(editor, inst) == Some(true);
    }
    if function.info(inst).flags.has(OpcodeFlags::LOAD) {
        return addresses::scale(editor, inst) == Some(true);
    }
    let Some(reg) = editor.moved_result(inst).filter(|_| function.role(inst) != Role::Copy) else {
        return match editor.sole_result(inst).filter(|&reg| editor.is_in(reg, PRED_REGS)) {
            Some(reg) => compares::narrow(editor, inst, reg) == Some(true),
            None => fusion::fuse(editor, inst) || saturation::halfwords(editor, inst) == Some(true),
        } || immediates::shrink(editor, inst);
    };
    if editor.is_in(reg, INT_REGS) {
        synthesis::word(editor, inst, reg)
            || predicates::select(editor, inst, reg)
            || split::split(editor, inst, reg)
            || immediates::shrink(editor, inst)
    } else if editor.is_in(reg, DOUBLE_REGS) {
        synthesis::pair(editor, inst, reg)
    } else {
        editor.is_in(reg, PRED_REGS) && predicates::test_bit(editor, inst, reg)
    }
}
