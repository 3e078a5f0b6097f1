//! Finds the cheapest instructions that put given bits in a register.
//!
//! One search stands for all the patterns of shifts, masks, extensions, extracts, inserts and combines. It
//! only proposes: the editor evaluates the winner by the opcodes' definitions before it takes it.

mod compose;
mod pair;
mod search;
mod single;
pub(super) mod sources;

pub(super) use pair::PAIR;

use super::cost::WORD as WORD_COST;
use super::opcodes::{COPY, TFRSI};
use super::roots;
use crate::rewrite::{Cost, Editor, Rule, Sequence};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, Value};
use bittracker::semantics::low_mask;
use bittracker::target::hexagon::INT_REGS;
use search::Search;
use sources::{Source, Sources};

pub(super) const WORD: Rule =
    Rule::new("move-bits", "cheaper instructions put the same demanded bits in the word")
        .when(|_, info| roots::may_compute(info, INT_REGS))
        .on_moves()
        .relaxed()
        .edits(word);

/// A word with the `demanded` bits of `target` that could be read in the place of `value`, and the
/// instructions that make it from the sources of `value`.
pub(super) fn instead_of(
    editor: &Editor,
    value: Value,
    target: &Cell,
    demanded: u64,
) -> Option<(Sequence, Value)> {
    let sources = Sources::gather(editor, editor.single_use_move(value)?, value.reg);
    let mut sequence = Sequence::new(editor.function());
    let word = append(editor, &sources.words, (target, demanded), sources.budget + WORD_COST, &mut sequence)?;
    Some((sequence, word))
}

/// Adds to `sequence` instructions that cost less than `budget`, and make a word with the `demanded` bits of `target`.
pub(super) fn append(
    editor: &Editor,
    sources: &[Source],
    (target, demanded): (&Cell, u64),
    budget: Cost,
    sequence: &mut Sequence,
) -> Option<Value> {
    let mut search = Search::new(editor.function(), sources);
    let found = search.run(target, demanded, budget)?;
    let word = search.emit(found, None, sequence);
    let bits =
        if sequence.position(word.reg).is_some() { editor.outcome(sequence)? } else { editor.trusted(word) };
    (demanded & !bits.agreement(target) == 0).then_some(word)
}

fn word(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = roots::moved_into(editor, inst, INT_REGS) else { return false };
    if editor.function().opcode(inst) == TFRSI && editor.demanded(reg) == low_mask(32) {
        return false;
    }
    let sources = Sources::gather(editor, inst, reg);
    let mut search = Search::new(editor.function(), &sources.words);
    let Some(found) = search.run(editor.facts().cell(reg), editor.demanded(reg), sources.budget) else {
        return false;
    };
    let mut sequence = Sequence::new(editor.function());
    match search.emit(found, Some(reg), &mut sequence) {
        same if same.reg != reg && editor.can_stand_for(same, reg.into()) => {
            editor.replace_result(rule, reg, same)
        }
        same => {
            if same.reg != reg {
                sequence.push(COPY, &[Operand::write(reg), Operand::read(same)]);
            }
            editor.replace_if_same(rule, inst, &sequence)
        }
    }
}
