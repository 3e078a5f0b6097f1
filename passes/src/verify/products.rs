//! Gives a wide product the gates of the narrower ones that it can be put together from, if those have been seen.
//!
//! No solver proves the distributive law on words in time. So it is applied here, in two forms, as the circuit is built:
//!
//! - `(high * 2^w + low) * c >> k` is `high * c * 2^(w - k) + (low * c >> k)` for `k <= w`.
//! - A signed product is the unsigned one, less `2^32` times each factor whose partner is negative.
//!
//! What has been seen only chooses among spellings of one value. A product keeps the spelling that it was first given.

use super::circuit::{Circuit, Lit};
use super::journal::Journal;
use super::sums::Sums;
use super::words::Word;
use bittracker::semantics::Op;

/// A 64-bit word that is `((high * 2^width + low) * factor + rounding) * 2^zeros`, with words of 32 bits.
#[derive(Clone, Copy)]
struct Split {
    high: Word,
    low: Word,
    width: usize,
    factor: Word,
    rounding: u64,
    zeros: usize,
}

#[derive(Default)]
pub struct Products {
    /// By the factors. Those of 32 bits are without their low zeros, and have no product here.
    seen: Journal<Lit, Option<Word>>,
    splits: Journal<Lit, Split>,
}

impl Products {
    pub fn mark(&self) -> [usize; 2] {
        [self.seen.len(), self.splits.len()]
    }

    pub fn rewind(&mut self, [seen, splits]: [usize; 2]) {
        self.seen.truncate(seen);
        self.splits.truncate(splits);
    }
}

fn key(a: &Word, b: &Word) -> Vec<Lit> {
    if **a <= **b { [&**a, &**b].concat() } else { [&**b, &**a].concat() }
}

/// The 32 bits of `word` from `low` up, with its sign past its end.
fn upper(word: &Word, low: usize) -> Word {
    Word::new(32, |at| word[(low + at).min(word.len() - 1)])
}

fn low_zeros(word: &Word) -> usize {
    word.iter().take(31).take_while(|&&bit| bit == Lit::FALSE).count()
}

/// What it takes to give a value its one spelling.
pub struct Speller<'w> {
    pub circuit: &'w mut Circuit,
    pub sums: &'w mut Sums,
    pub products: &'w mut Products,
}

impl Speller<'_> {
    pub fn apply(&mut self, op: Op, width: usize, args: [&Word; 3]) -> Option<Word> {
        let result = self.circuit.apply(op, width, args)?;
        let result = self.respell(op, [args[0], args[1]], result)?;
        Some(self.sums.note(op, [args[0], args[1]], result))
    }

    fn binary(&mut self, op: Op, a: &Word, b: &Word) -> Option<Word> {
        self.apply(op, a.len(), [a, b, &Word::constant(0, 0)])
    }

    /// A word with the value of `result`, which is `op` on `a` and `b`.
    fn respell(&mut self, op: Op, [a, b]: [&Word; 2], result: Word) -> Option<Word> {
        match (op, a.len()) {
            (Op::Mul, 32) => {
                let [a, b] = [a, b].map(|word| upper(word, low_zeros(word)));
                self.products.seen.get_or_insert(&key(&a, &b), || None);
            }
            (Op::Mul, 64) if let Some(&Some(known)) = self.products.seen.get(&key(a, b)) => {
                return Some(known);
            }
            (Op::Mul, 64) => {
                let are_words = a.signed_width().max(b.signed_width()) <= 32;
                let product = are_words.then(|| self.corrected(a, b)).flatten().unwrap_or(result);
                if let Some(split) =
                    are_words.then(|| self.split(a, b).or_else(|| self.split(b, a))).flatten()
                {
                    self.products.splits.get_or_insert(&product, || split);
                }
                return self.products.seen.get_or_insert(&key(a, b), || Some(product));
            }
            (Op::Add, 64) if b.as_constant() == Some(1 << 31) => {
                let fits =
                    |split: &&Split| split.rounding == 0 && (32 - split.width..32).contains(&split.zeros);
                if let Some(&split) = self.products.splits.get(a).filter(fits) {
                    self.products
                        .splits
                        .get_or_insert(&result, || Split { rounding: 1 << (31 - split.zeros), ..split });
                }
            }
            (Op::Slice(low), 64) if result.len() >= 32 => {
                if let Some(&split) = self.products.splits.get(a)
                    && let Some(shift) =
                        usize::from(low).checked_sub(split.zeros).filter(|&it| it <= split.width)
                {
                    let sum = self.by_halves(&split, shift)?;
                    return Some(Word::new(result.len(), |at| if at < 32 { sum[at] } else { result[at] }));
                }
            }
            _ => {}
        }
        Some(result)
    }

    /// The product of two signed words, if their unsigned product has been seen.
    fn corrected(&mut self, a: &Word, b: &Word) -> Option<Word> {
        let [x, y] = [a, b].map(|word| word.slice(0, 32));
        let unsigned = (*self.products.seen.get(&key(&x.slice(0, 64), &y.slice(0, 64)))?)?;
        let mut high = unsigned.slice(32, 32);
        for (word, other) in [(&x, &y), (&y, &x)] {
            let correction = self.binary(Op::Mul, word, &upper(other, 31))?;
            high = self.binary(Op::Add, &high, &correction)?;
        }
        Some(Word::new(64, |at| if at < 32 { unsigned[at] } else { high[at - 32] }))
    }

    /// The product of two signed words, if that of `b` and some low bits of `a` has been seen, and fits in a word
    /// with up to `2^(width - 1)` added.
    fn split(&self, a: &Word, b: &Word) -> Option<Split> {
        let [whole, factor] = [a, b].map(|word| upper(word, low_zeros(word)));
        let size = factor.signed_width() - usize::from(factor[31] == Lit::FALSE);
        let low = |width| whole.slice(0, width).slice(0, 32);
        let width = (1..=31.min(32 - size))
            .rev()
            .find(|&it| self.products.seen.get(&key(&low(it), &factor)).is_some())?;
        let zeros = low_zeros(a) + low_zeros(b);
        Some(Split { high: upper(&whole, width), low: low(width), width, factor, rounding: 0, zeros })
    }

    fn by_halves(&mut self, split: &Split, shift: usize) -> Option<Word> {
        let number = |value: usize| Word::constant(value as u64, 32);
        let high = self.binary(Op::Mul, &split.high, &split.factor)?;
        let high = self.binary(Op::Shl, &high, &number(split.width - shift))?;
        let low = self.binary(Op::Mul, &split.low, &split.factor)?;
        let low = self.binary(Op::Add, &low, &Word::constant(split.rounding, 32))?;
        let low = self.binary(
            if split.factor[31] == Lit::FALSE { Op::Lshr } else { Op::Ashr },
            &low,
            &number(shift),
        )?;
        self.binary(Op::Add, &high, &low)
    }
}
