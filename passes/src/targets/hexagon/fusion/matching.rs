//! Finds the opcodes, and their inputs, whose form is a given formula.

use super::catalogue;
use super::form::{Factor, Form, Term, View};
use super::formula::{Formula, Leaf};
use crate::rewrite::Editor;
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, Value};
use bittracker::semantics::{Op, sign_extend};
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{ImmRange, Opcode, OpcodeInfo, OperandInfo};
use smallvec::SmallVec;

/// No opcode has more terms.
const MOST_TERMS: usize = 3;

const ORDERS: [&[&[usize]]; MOST_TERMS] =
    [&[&[0]], &[&[0, 1], &[1, 0]], &[&[0, 1, 2], &[0, 2, 1], &[1, 0, 2], &[1, 2, 0], &[2, 0, 1], &[2, 1, 0]]];

/// A leaf, and the registers that it could be a view of, with their trusted bits. The furthest is first.
struct Wish<'f> {
    leaf: &'f Leaf,
    sources: SmallVec<[(Value, Cell); 2]>,
}

/// Passes `found` each opcode that computes `formula` in the place of `inst`, with its inputs.
pub(super) fn each_match(
    editor: &Editor,
    inst: Inst,
    formula: &Formula,
    mut found: impl FnMut(Opcode, &[Operand]),
) {
    let Some(orders) = ORDERS.get(formula.terms.len() - 1) else { return };
    let products = |op: Option<Op>| usize::from(op.is_some());
    let product_count: usize = formula.terms.iter().map(|term| products(term.product())).sum();
    let mut forms = catalogue::candidates(formula.join, formula.width, formula.multiplies())
        .filter(|(_, form)| form.join == formula.join && form.terms.len() == formula.terms.len())
        .filter(|(_, form)| {
            form.terms.iter().map(|term| products(term.product())).sum::<usize>() == product_count
        })
        .peekable();
    if forms.peek().is_none() {
        return;
    }
    let wish = |leaf| Wish::new(editor, inst, leaf);
    let wishes = formula.terms.iter().map(|term| Term {
        negated: term.negated,
        doubled: term.doubled,
        first: wish(&term.first),
        second: term.second.as_ref().map(|(op, leaf)| (*op, wish(leaf))),
    });
    let wishes: SmallVec<[Term<Wish>; MOST_TERMS]> = wishes.collect();
    for &(opcode, form) in forms.filter(|it| editor.backend().has(editor.function(), it.0)) {
        let info = HEXAGON.info(opcode);
        let mut attempt = Attempt { editor, info, form, operands: [Operand::Imm(0); 5] };
        for order in *orders {
            if form.terms.iter().zip(*order).all(|(term, &at)| attempt.term(term, &wishes[at])) {
                found(opcode, &attempt.operands[1..info.operands.len()]);
            }
        }
    }
}

impl<'f> Wish<'f> {
    fn new(editor: &Editor, inst: Inst, leaf: &'f Leaf) -> Self {
        let mut values = SmallVec::<[Value; 8]>::new();
        if let Some(value) = leaf.value {
            if editor.single_use_move(value).is_some() {
                values.extend(editor.behind(value, inst));
            }
            values.push(value);
        }
        let with_halves = values.into_iter().flat_map(|value| {
            let halves = editor.pieces(value, 32).filter(move |&half| half != value);
            std::iter::once(value).chain(halves)
        });
        Self { leaf, sources: with_halves.map(|value| (value, editor.trusted(value))).collect() }
    }
}

/// The operands found so far for one opcode.
struct Attempt<'e, 'f> {
    editor: &'e Editor<'f>,
    info: &'static OpcodeInfo,
    form: &'static Form,
    operands: [Operand; 5],
}

impl Attempt<'_, '_> {
    fn term(&mut self, term: &Term<Factor>, wish: &Term<Wish>) -> bool {
        let flips = term.negated != wish.negated;
        if term.doubled != wish.doubled || term.product() != wish.product() {
            return false;
        }
        match (&term.second, &wish.second) {
            (Some((_, second)), Some((_, other))) => [(&wish.first, other), (other, &wish.first)]
                .into_iter()
                .any(|(a, b)| self.factor(second, b, flips) && self.factor(&term.first, a, false)),
            _ => self.factor(&term.first, &wish.first, flips),
        }
    }

    /// Fills the operands of `factor` so that it has the bits of `wish`, or their negative if `flips`.
    fn factor(&mut self, factor: &Factor, wish: &Wish, flips: bool) -> bool {
        let (position, bits) = (usize::from(factor.operand), &wish.leaf.bits);
        let operand = match self.info.operands[position] {
            OperandInfo::Imm(range) if factor.view == View::Whole => wish.leaf.number().and_then(|number| {
                encoded(if flips { number.wrapping_neg() } else { number }, bits.valued(), &range)
            }),
            OperandInfo::Reg { class, tied } if !flips => wish.sources.iter().find_map(|(value, cell)| {
                let fits = cell.width() == u32::from(factor.width) && (tied.is_none() || value.sub.is_none());
                if !fits {
                    return None;
                }
                let amount = self.amount(factor.view, cell, bits)?;
                let same = match factor.view {
                    View::Whole => cell.agreement(bits),
                    view => view.of(cell, amount, self.form.width).agreement(bits),
                };
                (bits.valued() & !same == 0 && self.editor.is_in(*value, class))
                    .then(|| Operand::read(*value))
            }),
            _ => None,
        };
        operand.map(|operand| self.operands[position] = operand).is_some()
    }

    /// The amount by which `view` would have to shift `source` to give `bits`, which it also fills in.
    fn amount(&mut self, view: View, source: &Cell, bits: &Cell) -> Option<u32> {
        let View::Shifted(op, position) = view else { return Some(0) };
        let to = (bits.valued() & !bits.constants()).trailing_zeros();
        let from = source.positions_of(bits.bit(to)).trailing_zeros();
        let amount = if op == Op::Shl { to.checked_sub(from)? } else { from.checked_sub(to)? };
        let OperandInfo::Imm(range) = self.info.operands[usize::from(position)] else { return None };
        self.operands[usize::from(position)] = Operand::Imm(amount.into());
        (amount > 0 && from < 64 && range.holds(amount.into())).then_some(amount)
    }
}

/// The shortest operand that has the `needed` bits of `number`.
fn encoded(number: u64, needed: u64, range: &ImmRange) -> Option<Operand> {
    let top = (64 - needed.leading_zeros()).max(1);
    let choices = [(number & needed) as i64, sign_extend(number | !needed, top)];
    let short = choices.into_iter().find(|&choice| range.holds(choice));
    short.or(Some(choices[1]).filter(|&long| range.encodes(long))).map(Operand::Imm)
}
