//! What an instruction computes, as a form over the bits of its inputs.

use super::catalogue::{self, Multiplies};
use super::form::{Factor, Form, Term, View, is_logic};
use crate::rewrite::Editor;
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Value};
use bittracker::semantics::{Op, low_mask};
use smallvec::SmallVec;

/// A factor of an instruction in the function.
#[derive(Clone)]
pub struct Leaf {
    /// Its trusted bits. The others change no demanded bit of the result.
    pub bits: Cell,
    /// The register that it is a view of, unless it is a number.
    pub value: Option<Value>,
    pub view: View,
    pub amount: u32,
}

pub type Formula = Form<Leaf>;

impl Leaf {
    fn new(editor: &Editor, inst: Inst, factor: &Factor, width: u32) -> Option<Self> {
        let operands = editor.function().operands(inst);
        let operand = &operands[usize::from(factor.operand)];
        let input = match operand.input() {
            Some(value) => editor.trusted(value),
            None => Cell::constant(operand.imm()? as u64, factor.width.into()),
        };
        let amount = match factor.view {
            View::Shifted(_, at) => u32::try_from(operands[usize::from(at)].imm()?).ok()?,
            _ => 0,
        };
        let bits = factor.view.of(&input, amount, width);
        Some(Self { bits, value: operand.input(), view: factor.view, amount })
    }

    /// A view of the word `value`.
    pub fn of(editor: &Editor, value: Value, view: View, amount: u32) -> Self {
        Self { bits: view.of(&editor.trusted(value), amount, 32), value: Some(value), view, amount }
    }

    /// Its value, if it has no named bit.
    pub fn number(&self) -> Option<u64> {
        self.bits.layers().is_empty().then(|| self.bits.ones())
    }

    fn is_halfword(&self, width: u32) -> bool {
        let upper = self.bits.valued() & !low_mask(16) & low_mask(width);
        upper & !self.bits.zeros() == 0 || upper & !self.bits.positions_of(self.bits.bit(15)) == 0
    }
}

impl Formula {
    pub fn of(editor: &Editor, inst: Inst) -> Option<Self> {
        if !editor.is_pure(inst) {
            return None;
        }
        let form = catalogue::form(editor.function().opcode(inst))?;
        let terms = form.terms.iter().map(|term| term.try_map(|it| Leaf::new(editor, inst, it, form.width)));
        Some(Self { join: form.join, width: form.width, terms: terms.collect::<Option<_>>()? })
    }

    /// This formula with `inner` in the place of the term at `index`, which reads its result.
    pub fn with(&self, index: usize, inner: Self) -> Option<Self> {
        let Term { negated, first: ref leaf, second: None, .. } = self.terms[index] else { return None };
        let doubles = matches!((leaf.view, leaf.amount), (View::Shifted(Op::Shl, _), 1));
        let mut terms = self.terms.clone();
        terms.remove(index);
        match (&inner.terms[..], leaf.view) {
            _ if inner.width != self.width => return None,
            (_, View::Whole) if inner.join == self.join => {
                terms.extend(inner.terms.into_iter().map(|it| Term { negated: it.negated != negated, ..it }));
            }
            ([product], _) if doubles && !product.doubled => {
                terms.push(Term { negated, doubled: true, ..product.clone() });
            }
            ([a, b], View::Whole) if is_logic(inner.join) && a.second.is_none() && b.second.is_none() => {
                let second = Some((inner.join, b.first.clone()));
                terms.push(Term { negated, doubled: false, first: a.first.clone(), second });
            }
            _ => return None,
        }
        Some(Self { terms, ..*self })
    }

    /// Keeps only the `demanded` bits of the result, in `width` bits, and makes one number of all numbers.
    pub fn reduced(mut self, demanded: u64, width: u32) -> Self {
        let carries = self.join == Op::Add || self.terms.iter().any(|term| term.product() == Some(Op::Mul));
        let needed = if carries { u64::MAX >> demanded.leading_zeros() } else { demanded };
        for term in &mut self.terms {
            for leaf in
                [Some(&mut term.first), term.second.as_mut().map(|it| &mut it.1)].into_iter().flatten()
            {
                leaf.bits = leaf.bits.restricted(needed).slice(0, width);
            }
        }
        self.width = width;
        self.merge_numbers();
        self
    }

    fn merge_numbers(&mut self) {
        let is_number = |term: &Term<Leaf>| term.second.is_none() && term.first.number().is_some();
        let at: SmallVec<[usize; 4]> =
            (0..self.terms.len()).filter(|&at| is_number(&self.terms[at])).collect();
        let &[first, second] = &at[..] else { return };
        let (other, kept) = (self.terms.remove(second), &mut self.terms[first]);
        let op = if other.negated == kept.negated { self.join } else { Op::Sub };
        let merged = op.apply(self.width, self.width, [kept.first.bits.ones(), other.first.bits.ones(), 0]);
        let needed = kept.first.bits.valued() | other.first.bits.valued();
        let bits = Cell::constant(merged, self.width).restricted(needed);
        kept.first = Leaf { bits, value: None, view: View::Whole, amount: 0 };
    }

    pub fn multiplies(&self) -> Multiplies {
        match self.terms.iter().find_map(|term| Some((&term.first, term.second.as_ref()?))) {
            Some((a, (Op::Mul, b))) if a.is_halfword(self.width) && b.is_halfword(self.width) => {
                Multiplies::Halfwords
            }
            Some((_, (Op::Mul, _))) => Multiplies::Words,
            _ => Multiplies::Nothing,
        }
    }
}
