//! Stores whose value can be had more cheaply: as an immediate, from an upper half, or from its origin.

use super::opcodes::*;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, Use, Value};
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::hexagon::INT_REGS;
use bittracker::target::{Opcode, OpcodeFlags};
use smallvec::SmallVec;

pub(super) const IMMEDIATE: Rule = Rule::new("store-immediate", "the stored bits are constant")
    .when(|opcode, _| other_form(&IMMEDIATE_FORMS, opcode).is_some())
    .relaxed()
    .edits(store_immediate);
pub(super) const UPPER_HALF: Rule =
    Rule::new("store-upper-half", "the stored bits are the upper half of this register")
        .when(|opcode, _| other_form(&UPPER_FORMS, opcode).is_some())
        .relaxed()
        .edits(store_upper_half);
pub(super) const SOURCE: Rule =
    Rule::new("store-source", "the stored bits are the low bits of this register")
        .when(|_, info| info.flags.intersects(OpcodeFlags::STORE))
        .relaxed()
        .edits(store_source);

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

fn other_form(forms: &[(Opcode, Opcode)], opcode: Opcode) -> Option<Opcode> {
    forms.iter().find(|form| form.0 == opcode).map(|form| form.1)
}

fn store_immediate(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(store) = Store::new(editor, inst) else { return false };
    let Some(value) = store.bits.as_constant() else { return false };
    let number = sign_extend(value, store.bits.width());
    // Frame lowering would have to compute the address of a stack object that is out of the short reach.
    let has_base = editor.function().operands(inst)[0].input().is_some();
    has_base
        && i8::try_from(number).is_ok()
        && store.change_to(editor, rule, &IMMEDIATE_FORMS, Operand::Imm(number))
}

fn store_source(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(store) = Store::new(editor, inst) else { return false };
    let Some(source) = store.holder(editor, 0) else { return false };
    store.stores_low_bits(editor) && editor.replace_read(rule, store.at, source)
}

fn store_upper_half(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(store) = Store::new(editor, inst) else { return false };
    let Some(source) = store.holder(editor, 16) else { return false };
    store.change_to(editor, rule, &UPPER_FORMS, Operand::read(source))
}

impl Store {
    /// A store of a word whose bits were moved there, or are constant.
    fn new(editor: &Editor, inst: Inst) -> Option<Self> {
        let function = editor.function();
        let definition = function.definition(inst)?;
        let at = Use { inst, operand: function.info(inst).operands.len().checked_sub(1)? };
        let value = function.operands(inst)[at.operand].input()?;
        editor.moved_result(function.def(value.reg)?)?;
        if !editor.is_in(value, INT_REGS) {
            return None;
        }
        let width = definition.node(definition.store()?.value).width;
        Some(Self { at, bits: editor.facts().value(function, value).slice(0, width) })
    }

    /// Whether `bits` are indeed what reaches memory, and not the word's upper half.
    fn stores_low_bits(&self, editor: &Editor) -> bool {
        editor.input_demand(self.at.inst, self.at.operand) == low_mask(self.bits.width())
    }

    fn change_to(
        &self,
        editor: &mut Editor,
        rule: &Rule,
        forms: &[(Opcode, Opcode)],
        value: Operand,
    ) -> bool {
        let (function, inst) = (editor.function(), self.at.inst);
        let Some(opcode) = other_form(forms, function.opcode(inst)) else { return false };
        let mut operands = SmallVec::<[Operand; 5]>::from_slice(function.operands(inst));
        operands[self.at.operand] = value;
        let mut sequence = Sequence::new(function);
        sequence.push_access(opcode, &operands, inst);
        editor.replace(rule, inst, &sequence)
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
