//! Finds one instruction for a computation and for what prepares its inputs.
//!
//! An instruction's definition is read as a [formula](formula), with or without that of an input's
//! definition, and matched against the [forms](form) of other opcodes. That one search gives the accumulating
//! shifts, multiplies and logic, the halfword multiplies, and 32-bit forms of 64-bit operations.

pub(super) mod catalogue;
pub(super) mod form;
pub(super) mod formula;
mod matching;

use super::opcodes::REG_SEQUENCE;
use crate::common::copy_propagation::propagate_result;
use crate::rewrite::Cost;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::target::hexagon::{INT_REGS, ISUB_HI, ISUB_LO};
use formula::Formula;

pub(super) const FUSE: Rule = Rule::new("fuse", "one instruction computes this and what prepares its input")
    .when(|opcode, _| catalogue::form(opcode).is_some())
    .relaxed()
    .edits(fuse);
pub(super) const NARROW: Rule = Rule::new("narrow", "only the low word of the result is demanded");

fn fuse(editor: &mut Editor, _: &Rule, inst: Inst) -> bool {
    let function = editor.function();
    let (Some(form), Some(reg)) = (catalogue::form(function.opcode(inst)), editor.sole_result(inst)) else {
        return false;
    };
    let demanded = editor.demanded(reg);
    let width = if demanded >> 32 == 0 { 32 } else { 64 };
    let mut inputs = function.operands(inst).iter().filter_map(Operand::input);
    let has_mover = inputs.clone().any(|input| editor.single_use_move(input).is_some());
    let inner = |value: Value| {
        let def = editor.single_use_def(value)?;
        let is_near = value.sub.is_none() && function.block_of(def) == function.block_of(inst);
        (is_near && catalogue::form(function.opcode(def)).is_some()).then_some(def)
    };
    if demanded == 0 || !has_mover && width == form.width && !inputs.any(|input| inner(input).is_some()) {
        return false;
    }
    if editor.moved_result(inst).is_some() {
        return false;
    }
    let Some(own) = Formula::of(editor, inst) else { return false };
    let mut best: Option<(Cost, Sequence)> = None;
    let mut consider = |formula: Formula| {
        matching::each_match(editor, inst, &formula.reduced(demanded, width), |opcode, inputs| {
            let sequence = written_to(editor, reg, width, opcode, inputs);
            let gain = editor.gain(&[inst], &sequence);
            if gain > best.as_ref().map_or(super::cost::NOTICEABLE, |best| best.0) {
                best = Some((gain, sequence));
            }
        });
    };
    for (index, term) in own.terms.iter().enumerate() {
        let inner = term.first.value.and_then(inner).and_then(|def| Formula::of(editor, def));
        inner.and_then(|inner| own.with(index, inner)).map(&mut consider);
    }
    if has_mover || width < form.width {
        consider(own);
    }
    let rule = if width < form.width { &NARROW } else { &FUSE };
    let changed = best.is_some_and(|(_, sequence)| editor.replace(rule, inst, &sequence));
    if changed && width < form.width {
        propagate_result(editor, reg);
    }
    changed
}

/// The instruction that gives `reg` its low `width` bits.
fn written_to(
    editor: &Editor,
    reg: VReg,
    width: u32,
    opcode: bittracker::target::Opcode,
    inputs: &[Operand],
) -> Sequence {
    let mut sequence = Sequence::new(editor.function());
    if width == editor.function().width(reg) {
        sequence.assign(opcode, reg, inputs);
    } else {
        let word = Operand::read(sequence.compute(opcode, INT_REGS, inputs));
        sequence.assign(
            REG_SEQUENCE,
            reg,
            &[word, Operand::SubIndex(ISUB_LO), word, Operand::SubIndex(ISUB_HI)],
        );
    }
    sequence
}
