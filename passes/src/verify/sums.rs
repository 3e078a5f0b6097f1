//! Words as sums of multiples of other words, whatever the order in which they were added up.
//!
//! This tells which bytes an address names, and gives equal sums the same gates. A word keeps the form that
//! it was first given, and a form keeps its first word.

use super::circuit::Lit;
use super::journal::Journal;
use super::words::Word;
use bittracker::semantics::{Op, low_mask};
use std::collections::BTreeMap;

/// A sum of more words than this counts as a word of its own.
const TERMS: usize = 64;

/// A word as its constant part and the rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form {
    /// The same number for the same multiples of the same words, at one width.
    pub base: u32,
    pub offset: u64,
}

#[derive(Default)]
pub struct Sums {
    forms: Journal<Lit, Form>,
    words: Journal<Form, Word>,
    /// A key is the width, and then the number and factor of each term.
    bases: Journal<u64, u32>,
}

impl Sums {
    pub fn mark(&self) -> [usize; 3] {
        [self.forms.len(), self.words.len(), self.bases.len()]
    }

    pub fn rewind(&mut self, [forms, words, bases]: [usize; 3]) {
        self.forms.truncate(forms);
        self.words.truncate(words);
        self.bases.truncate(bases);
    }

    pub fn form(&mut self, word: &Word) -> Form {
        if let Some(&known) = self.forms.get(word) {
            return known;
        }
        let offset = word.positions_of(Lit::TRUE);
        let form = if word.as_constant().is_some() {
            Form { base: self.base(&[word.len() as u64]), offset }
        } else if offset == 0 {
            // No other term has this number, because the word now joins `forms`.
            Form { base: self.base(&[word.len() as u64, self.forms.len() as u64, 1]), offset }
        } else {
            let rest = Word::new(word.len(), |at| if word[at] == Lit::TRUE { Lit::FALSE } else { word[at] });
            let rest = self.form(&rest);
            Form { offset: rest.offset.wrapping_add(offset) & low_mask(word.len() as u32), ..rest }
        };
        self.words.get_or_insert(&[form], || *word);
        self.forms.get_or_insert(word, || form)
    }

    /// The first word that was seen to equal `result`, which is `op` on `a` and `b`.
    pub fn note(&mut self, op: Op, [a, b]: [&Word; 2], result: Word) -> Word {
        let form = match (op, a.as_constant(), b.as_constant()) {
            (Op::Add, ..) => self.sum(&[(a, 1), (b, 1)]),
            (Op::Sub, ..) => self.sum(&[(a, 1), (b, u64::MAX)]),
            (Op::Shl, _, Some(distance @ ..64)) => self.sum(&[(a, 1 << distance)]),
            (Op::Mul, _, Some(factor)) => self.sum(&[(a, factor)]),
            (Op::Mul, Some(factor), _) => self.sum(&[(b, factor)]),
            _ => None,
        };
        let Some(form) = form.filter(|_| result.as_constant().is_none()) else { return result };
        if self.bases.key(form.base as usize).len() == 1 {
            return Word::constant(form.offset, result.len());
        }
        self.forms.get_or_insert(&result, || form);
        self.words.get_or_insert(&[form], || result)
    }

    /// The form of the sum of some words of one width, each times a factor.
    fn sum(&mut self, parts: &[(&Word, u64)]) -> Option<Form> {
        let width = parts[0].0.len();
        let (mask, mut offset, mut terms) = (low_mask(width as u32), 0u64, BTreeMap::<u64, u64>::new());
        for &(word, factor) in parts {
            let form = self.form(word);
            offset = offset.wrapping_add(form.offset.wrapping_mul(factor)) & mask;
            for term in self.bases.key(form.base as usize)[1..].chunks_exact(2) {
                let total = terms.entry(term[0]).or_default();
                *total = total.wrapping_add(term[1].wrapping_mul(factor)) & mask;
            }
        }
        terms.retain(|_, factor| *factor != 0);
        let key: Vec<u64> =
            [width as u64].into_iter().chain(terms.iter().flat_map(|(&a, &b)| [a, b])).collect();
        (terms.len() <= TERMS).then(|| Form { base: self.base(&key), offset })
    }

    fn base(&mut self, key: &[u64]) -> u32 {
        let next = self.bases.len() as u32;
        self.bases.get_or_insert(key, || next)
    }
}
