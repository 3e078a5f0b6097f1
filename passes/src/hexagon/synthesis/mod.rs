//! Finds the cheapest instructions that put given bits in a register.
//!
//! One search stands for all the patterns of shifts, masks, extensions, extracts, inserts and combines. It
//! only proposes: the editor evaluates the winner by the opcodes' definitions before it takes it.

mod compose;
mod pair;
mod search;
mod single;
pub(super) mod sources;

pub(super) use pair::{PAIR, pair};

use super::opcodes::COPY;
use crate::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, VReg};
use search::Search;
use sources::Sources;

pub(super) const WORD: Rule =
    Rule::new("move-bits", "cheaper instructions put the same demanded bits in the word");

/// Rewrites `inst`, which only moves bits into the 32-bit register `reg`.
pub(super) fn word(editor: &mut Editor, inst: Inst, reg: VReg) -> bool {
    let sources = Sources::gather(editor, inst, reg);
    let mut search = Search::new(editor.function(), &sources.words);
    let Some(found) = search.run(editor.facts().cell(reg), editor.wanted(reg), sources.budget) else {
        return false;
    };
    let mut sequence = Sequence::new(editor.function());
    match search.emit(found, Some(reg), &mut sequence) {
        same if same.reg != reg && editor.can_stand_for(same, reg.into()) => {
            editor.replace_value(&WORD, reg.into(), same)
        }
        same => {
            if same.reg != reg {
                sequence.push(COPY, &[Operand::write(reg), Operand::read(same)]);
            }
            editor.replace_if_same(&WORD, inst, &sequence)
        }
    }
}
