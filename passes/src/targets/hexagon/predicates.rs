//! Values that depend on a single bit: predicates that test it, and words that select by it.

use super::opcodes::*;
use super::roots;
use super::synthesis::sources::Sources;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::lattice::Bit;
use bittracker::mir::{Inst, Operand, VReg};
use bittracker::target::hexagon::{INT_REGS, PRED_REGS};

pub(super) const TEST_BIT: Rule = Rule::new("test-bit", "the predicate is one bit of this register")
    .when(|_, info| roots::may_compute(info, PRED_REGS))
    .on_moves()
    .relaxed()
    .edits(test_bit);
pub(super) const SELECT: Rule =
    Rule::new("select-constants", "the word is one of two numbers, chosen by this predicate")
        .when(|_, info| roots::may_compute(info, INT_REGS))
        .on_moves()
        .relaxed()
        .edits(select);

fn test_bit(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = roots::moved_into(editor, inst, PRED_REGS) else { return false };
    let bit = editor.facts().cell(reg).bit(0);
    let Bit::Of { reg: origin, position: 0, inverted } = bit else {
        return test_word(editor, rule, inst, reg, bit);
    };
    if !editor.is_in(origin, PRED_REGS) {
        return test_word(editor, rule, inst, reg, bit);
    }
    if !inverted {
        return editor.can_stand_for(origin.into(), reg.into()) && editor.replace_reg(rule, reg, origin);
    }
    editor.function().opcode(inst) != NOT_P && {
        let not = Sequence::single(editor.function(), NOT_P, &[Operand::write(reg), Operand::read(origin)]);
        editor.replace_if_same(rule, inst, &not)
    }
}

fn test_word(editor: &mut Editor, rule: &Rule, inst: Inst, reg: VReg, bit: Bit) -> bool {
    // A later pass folds the inversion into its users.
    if editor.function().opcode(inst) == NOT_P {
        return false;
    }
    let sources = Sources::gather(editor, inst, reg);
    let tests = sources.words.iter().flat_map(|source| {
        [(TSTBIT, bit), (NTSTBIT, !bit)].into_iter().filter_map(|(opcode, bit)| {
            let positions = Some(source.cell.positions_of(bit)).filter(|&positions| positions != 0)?;
            let position = Operand::Imm(positions.trailing_zeros().into());
            let operands = [Operand::write(reg), Operand::read(source.value), position];
            Some(Sequence::single(editor.function(), opcode, &operands))
        })
    });
    let best = tests.map(|test| (editor.gain(&[inst], &test), test)).min_by_key(|test| -test.0);
    best.is_some_and(|(gain, test)| gain > 0 && editor.replace_if_same(rule, inst, &test))
}

/// Rewrites a word whose bits all come from one predicate.
fn select(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = roots::moved_into(editor, inst, INT_REGS) else { return false };
    let cell = editor.facts().cell(reg);
    let Some(predicate) =
        cell.layers().first().map(|layer| layer.reg).filter(|&it| editor.is_in(it, PRED_REGS))
    else {
        return false;
    };
    let bit = editor.facts().cell(predicate).bit(0);
    let [if_set, if_clear] =
        [bit, !bit].map(|bit| Operand::Imm(((cell.ones() | cell.positions_of(bit)) as i32).into()));
    let operands = [Operand::write(reg), Operand::read(predicate), if_set, if_clear];
    let mux = Sequence::single(editor.function(), MUXII, &operands);
    editor.gain(&[inst], &mux) > 0 && editor.replace_if_same(rule, inst, &mux)
}
