//! Compares that ranges decide, and those that can read their bits where they are, or in a place where the number is short.

use super::opcodes::*;
use super::{bounds, constants, roots, synthesis};
use crate::common::Comparison;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::hexagon::{HEXAGON, PRED_REGS};
use bittracker::target::{Opcode, OperandInfo};
use smallvec::SmallVec;

pub(super) const NARROW: Rule = Rule::new("narrow-compare", "a cheaper compare decides on the same bits")
    .when(|_, info| roots::may_compute(info, PRED_REGS))
    .relaxed()
    .edits(|editor, rule, inst| {
        narrowed(editor, inst).is_some_and(|sequence| editor.replace(rule, inst, &sequence))
    });

pub(super) const DECIDED: Rule =
    Rule::new("decided-by-range", "the ranges of its inputs allow only this answer")
        .on(&[CMPEQ, CMPGT, CMPGTU, CMPEQI, CMPGTI, CMPGTUI])
        .edits(|editor, rule, inst| {
            decided(editor, inst).is_some_and(|sequence| editor.replace(rule, inst, &sequence))
        });

/// The equalities, then the orderings, each with the width that it reads.
const WITH_NUMBER: [&[(Opcode, u32)]; 2] = [
    &[(CMPEQI, 32), (named("A4_cmpbeqi"), 8), (named("A4_cmpheqi"), 16)],
    &[
        (CMPGTI, 32),
        (CMPGTUI, 32),
        (named("A4_cmpbgti"), 8),
        (named("A4_cmpbgtui"), 8),
        (named("A4_cmphgti"), 16),
        (named("A4_cmphgtui"), 16),
    ],
];
const WITH_REGISTER: [&[Opcode]; 2] = [
    &[CMPEQ, named("A4_cmpbeq"), named("A4_cmpheq")],
    &[CMPGT, CMPGTU, named("A4_cmpbgt"), named("A4_cmpbgtu"), named("A4_cmphgt"), named("A4_cmphgtu")],
];

/// The constant that `inst` gives. Only the range of a minimum, a maximum or a sum often says more than its known bits.
fn decided(editor: &Editor, inst: Inst) -> Option<Sequence> {
    let (function, reg) = (editor.function(), editor.sole_result(inst)?);
    let mut sources = function.operands(inst).iter().filter_map(|it| function.def(it.input()?.reg));
    if !sources.any(|def| matches!(function.opcode(def), MIN | MAX | MINU | MAXU | ADD | SUB)) {
        return None;
    }
    let mut sequence = Sequence::new(function);
    constants::load(function, &mut sequence, reg, bounds::of(editor, reg.into()).as_constant()?)?;
    Some(sequence)
}

/// A cheaper compare that decides as `inst` does.
fn narrowed(editor: &Editor, inst: Inst) -> Option<Sequence> {
    let function = editor.function();
    let &[result, first, second] = function.operands(inst) else { return None };
    let reg = result.defined()?;
    let (left, right) = (first.input()?, second.input());
    let is_prepared = |value| editor.single_use_move(value).is_some();
    if !is_prepared(left) && !right.is_some_and(is_prepared) && function.width(left) <= 32 {
        return None;
    }
    if editor.moved_result(inst).is_some() || !editor.is_in(reg, PRED_REGS) {
        return None;
    }
    let old = editor.comparison_of(inst)?;
    let mut candidates = Candidates { editor, inst, reg, old: &old, list: Vec::new() };
    match old.number() {
        Some((bits, number)) if editor.trusted(left).as_constant().is_none() => {
            candidates.with_number(left, bits, number)
        }
        _ => candidates.with_register(left, right?),
    }
    let mut list = candidates.list;
    list.sort_by_key(|candidate| -candidate.0);
    let (_, best) =
        list.into_iter().find(|it| editor.comparison(&it.1).is_some_and(|new| new.is_same(&old)))?;
    Some(best)
}

/// Cheaper compares, most of which are wrong, with their gains.
struct Candidates<'e, 'f> {
    editor: &'e Editor<'f>,
    inst: Inst,
    reg: VReg,
    old: &'e Comparison,
    list: Vec<(crate::rewrite::Cost, Sequence)>,
}

impl Candidates<'_, '_> {
    fn with_register(&mut self, left: Value, right: Value) {
        let (lefts, rights) = (self.holders(left), self.holders(right));
        for (&a, &b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
            for &opcode in WITH_REGISTER[usize::from(self.old.is_ordering())] {
                self.add(Sequence::new(self.editor.function()), opcode, a, Operand::read(b));
            }
        }
    }

    /// The words in which a compare of the low bits might find those of `value`.
    fn holders(&self, value: Value) -> SmallVec<[Value; 4]> {
        let lowest = self.editor.facts().value(self.editor.function(), value).bit(0);
        let mut words = self.words(value);
        words.retain(|word| self.editor.trusted(*word).bit(0) == lowest);
        words
    }

    fn words(&self, value: Value) -> SmallVec<[Value; 4]> {
        let behind = self.editor.single_use_move(value).map(|_| self.editor.behind(value, self.inst));
        behind.into_iter().flatten().chain([value]).flat_map(|it| self.editor.pieces(it, 32)).collect()
    }

    /// `bits`, which come from `value`, are compared with `number`.
    fn with_number(&mut self, value: Value, bits: &Cell, number: u64) {
        let (editor, named) = (self.editor, bits.valued() & !bits.constants());
        let lowest = named.trailing_zeros();
        for word in self.words(value) {
            let cell = editor.trusted(word);
            let from = cell.positions_of(bits.bit(lowest)).trailing_zeros();
            if from < 32 {
                let moved = |it: u64| it >> lowest << from;
                let below = if self.old.is_ordering() { low_mask(from) } else { 0 };
                let start = Sequence::new(editor.function());
                self.compare(&start, word, moved(number) | below | cell.ones() & !moved(named));
                self.add(start, BITSCLRI, word, Operand::Imm(moved(named) as i64));
            }
        }
        if (1..32).contains(&lowest) && named >> lowest >> 32 == 0 {
            let field = Cell::constant(0, 32).with(&bits.slice(lowest, bits.width().min(32) - lowest), 0);
            if let Some((start, word)) = synthesis::instead_of(editor, value, &field, low_mask(32)) {
                self.compare(&start, word, number >> lowest);
            }
        }
    }

    fn compare(&mut self, start: &Sequence, word: Value, number: u64) {
        for &(opcode, width) in WITH_NUMBER[usize::from(self.old.is_ordering())] {
            let is_signed =
                matches!(HEXAGON.info(opcode).operands[2], OperandInfo::Imm(range) if range.min < 0);
            let number =
                if is_signed { sign_extend(number, width) } else { (number & low_mask(width)) as i64 };
            self.add(start.clone(), opcode, word, Operand::Imm(number));
        }
    }

    fn add(&mut self, mut sequence: Sequence, opcode: Opcode, left: Value, right: Operand) {
        if let (OperandInfo::Imm(range), Some(number)) = (HEXAGON.info(opcode).operands[2], right.imm())
            && !range.encodes(number)
        {
            return;
        }
        sequence.assign(opcode, self.reg, &[Operand::read(left), right]);
        let gain = self.editor.gain(&[self.inst], &sequence);
        self.list.extend((gain > super::cost::NOTICEABLE).then_some((gain, sequence)));
    }
}
