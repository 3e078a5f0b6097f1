//! Stores whose value can be had more cheaply: as an immediate, from an upper half, or from its origin.

use super::opcodes::*;
use crate::{Editor, Rule, Sequence};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, Use, Value};
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::Opcode;
use bittracker::target::hexagon::INT_REGS;
use smallvec::SmallVec;

pub(super) const IMMEDIATE: Rule = Rule::new("store-immediate", "the stored bits are constant");
pub(super) const UPPER_HALF: Rule =
    Rule::new("store-upper-half", "the stored bits are the upper half of this register");
pub(super) const SOURCE: Rule =
    Rule::new("store-source", "the stored bits are the low bits of this register");

const IMMEDIATE_FORMS: [(Opcode, Opcode); 3] =
    [(STORERB, STOREIRB), (STORERH, STOREIRH), (STORERI, STOREIRI)];

/// The store of a lower half and that of an upper half, in each addressing mode.
const UPPER_FORMS: [(Opcode, Opcode); 8] = [
    (STORERH, named("S2_storerf_io")),
    (named("S2_storerh_pi"), named("S2_storerf_pi")),
    (named("S2_storerh_pr"), named("S2_storerf_pr")),
    (named("S4_storerh_rr"), named("S4_storerf_rr")),
    (named("S4_storerh_ur"), named("S4_storerf_ur")),
    (named("S4_storerh_ap"), named("S4_storerf_ap")),
    (named("PS_storerhabs"), named("PS_storerfabs")),
    (named("S2_storerhgp"), named("S2_storerfgp")),
];

struct Store {
    /// The read of the stored register.
    at: Use,
    /// The bits that reach memory.
    bits: Cell,
}

pub(super) fn simplify(editor: &mut Editor, inst: Inst) -> bool {
    Store::new(editor, inst).is_some_and(|store| {
        store.immediate(editor).unwrap_or(false)
            || store.holder(editor, 0).is_some_and(|value| editor.replace_read(&SOURCE, store.at, value))
            || store.upper_half(editor).unwrap_or(false)
    })
}

impl Store {
    /// A store of the low bits of a word that were moved there, or are constant.
    fn new(editor: &mut Editor, inst: Inst) -> Option<Self> {
        let function = editor.function();
        let at = Use { inst, operand: function.info(inst).operands.len().checked_sub(1)? };
        let value =
            function.operands(inst)[at.operand].input().filter(|&value| editor.is_in(value, INT_REGS))?;
        editor.moved_result(function.def(value.reg)?)?;
        let definition = function.definition(inst)?;
        let width = definition.node(definition.store()?.value).width;
        let (cell, mut read) = (editor.facts().value(function, value), 0);
        editor.input_demands(inst, |position, mask| read |= if position == at.operand { mask } else { 0 });
        (read == low_mask(width)).then(|| Self { at, bits: cell.slice(0, width) })
    }

    fn immediate(&self, editor: &mut Editor) -> Option<bool> {
        let number = sign_extend(self.bits.as_constant()?, self.bits.width());
        // Frame lowering would have to compute the address of a stack object that is out of the short reach.
        editor.function().operands(self.at.inst)[0].input()?;
        i8::try_from(number).ok()?;
        self.change_to(editor, &IMMEDIATE, &IMMEDIATE_FORMS, Operand::Imm(number))
    }

    fn upper_half(&self, editor: &mut Editor) -> Option<bool> {
        let value = (self.bits.width() == 16).then(|| self.holder(editor, 16))??;
        self.change_to(editor, &UPPER_HALF, &UPPER_FORMS, Operand::read(value))
    }

    fn change_to(
        &self,
        editor: &mut Editor,
        rule: &Rule,
        forms: &[(Opcode, Opcode)],
        value: Operand,
    ) -> Option<bool> {
        let (function, inst) = (editor.function(), self.at.inst);
        let opcode = forms.iter().find(|form| form.0 == function.opcode(inst))?.1;
        let mut operands = SmallVec::<[Operand; 5]>::from_slice(function.operands(inst));
        operands[self.at.operand] = value;
        let mut sequence = Sequence::new(function);
        sequence.push_access(opcode, &operands, inst);
        Some(editor.replace(rule, inst, &sequence))
    }

    /// Another word that has the stored bits from position `low` up: their origin, or an input of the
    /// instruction that moved them.
    fn holder(&self, editor: &Editor, low: u32) -> Option<Value> {
        let function = editor.function();
        let stored = function.operands(self.at.inst)[self.at.operand].input()?;
        let mut words = editor.behind(stored, self.at.inst).into_iter().flat_map(|it| editor.pieces(it, 32));
        let holds = |word| editor.trusted(word).slice(low, self.bits.width()).agreement(&self.bits);
        words.find(|&word| holds(word) == self.bits.mask())
    }
}
