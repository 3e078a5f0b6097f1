//! The reading of the algebra as gates.
//!
//! Each bit of a sum or product is built from the bits at and below it, in one order. So two values that
//! differ only in high bits share the gates of their low bits, and nothing need say which bits are demanded.

use super::circuit::{Circuit, Kind, Lit};
use bittracker::semantics::{Op, low_mask};
use std::ops::{Deref, DerefMut};

/// Up to 64 bits, the lowest first.
#[derive(Clone, Copy)]
pub struct Word {
    width: usize,
    bits: [Lit; 64],
}

impl Word {
    pub fn new(width: usize, mut bit: impl FnMut(usize) -> Lit) -> Self {
        let mut bits = [Lit::FALSE; 64];
        bits[..width].iter_mut().enumerate().for_each(|(position, slot)| *slot = bit(position));
        Self { width, bits }
    }

    pub fn constant(value: u64, width: usize) -> Self {
        Self::new(width, |position| Lit::FALSE ^ (value >> position & 1 != 0))
    }

    /// The `width` bits from `low` up, with zeros past the end.
    pub fn slice(&self, low: usize, width: usize) -> Self {
        Self::new(width, |position| self.get(low + position).copied().unwrap_or(Lit::FALSE))
    }

    /// The positions that hold `bit`.
    pub fn positions_of(&self, bit: Lit) -> u64 {
        self.iter().rev().fold(0, |mask, &other| mask << 1 | u64::from(other == bit))
    }

    pub fn as_constant(&self) -> Option<u64> {
        self.iter().all(|bit| bit.is_constant()).then(|| self.positions_of(Lit::TRUE))
    }

    fn inverted(&self) -> Self {
        Self::new(self.width, |position| !self[position])
    }

    fn shifted_left(&self, distance: usize) -> Self {
        Self::new(self.width, |position| position.checked_sub(distance).map_or(Lit::FALSE, |from| self[from]))
    }

    /// How many bits it takes as a signed number.
    pub fn signed_width(&self) -> usize {
        self.iter().rposition(|&bit| bit != self[self.width - 1]).map_or(1, |position| position + 2)
    }

    fn greatest(&self) -> u64 {
        !self.positions_of(Lit::FALSE) & low_mask(self.width as u32)
    }
}

impl Deref for Word {
    type Target = [Lit];

    fn deref(&self) -> &[Lit] {
        &self.bits[..self.width]
    }
}

impl DerefMut for Word {
    fn deref_mut(&mut self) -> &mut [Lit] {
        &mut self.bits[..self.width]
    }
}

impl Circuit {
    /// `op` as gates, or `None` if it takes its value from outside or has no reading here.
    pub fn apply(&mut self, op: Op, width: usize, [a, b, c]: [&Word; 3]) -> Option<Word> {
        let top = a.last().copied().unwrap_or(Lit::FALSE);
        Some(match op {
            Op::Const(value) => Word::constant(value, width),
            Op::Slice(low) => a.slice(low.into(), width),
            Op::Zext => a.slice(0, width),
            Op::Sext => Word::new(width, |at| a.get(at).copied().unwrap_or(top)),
            Op::Concat => Word::new(width, |at| if at < b.len() { b[at] } else { a[at - b.len()] }),
            Op::Reverse => Word::new(width, |at| a[width - 1 - at]),
            Op::Poison | Op::Promise | Op::Freeze | Op::Hide => *a,
            Op::Udiv => self.divide(a, b).0,
            Op::Urem => self.divide(a, b).1,
            Op::Not => a.inverted(),
            Op::And => Word::new(width, |at| self.and(a[at], b[at])),
            Op::Or => Word::new(width, |at| self.or(a[at], b[at])),
            Op::Xor => Word::new(width, |at| self.xor(a[at], b[at])),
            Op::Select => Word::new(width, |at| self.mux(a[0], b[at], c[at])),
            Op::Add => self.add(a, b, Lit::FALSE),
            Op::Sub => self.add(a, &b.inverted(), Lit::TRUE),
            Op::Mul => self.multiply(a, b),
            Op::Shl => self.shift(a, b, |word, at, by| at.checked_sub(by).map_or(Lit::FALSE, |at| word[at])),
            Op::Lshr => self.shift(a, b, |word, at, by| word.get(at + by).copied().unwrap_or(Lit::FALSE)),
            Op::Ashr => self.shift(a, b, |word, at, by| word.get(at + by).copied().unwrap_or(top)),
            Op::Eq => Word::new(1, |_| self.equal(a, b)),
            Op::Ult | Op::Slt => Word::new(1, |_| self.less(a, b, op == Op::Slt)),
            Op::LeadingZeros => (0..width).fold(Word::constant(width as u64, width), |count, at| {
                let here = Word::constant((width - 1 - at) as u64, width);
                Word::new(width, |bit| self.mux(a[at], here[bit], count[bit]))
            }),
            Op::PopCount => {
                let (digits, zero) = (width.ilog2() as usize + 1, Word::constant(0, 7));
                let start = Word::constant(0, digits);
                a.iter().fold(start, |count, &bit| self.add(&count, &zero, bit)).slice(0, width)
            }
            _ => return None,
        })
    }

    pub fn add(&mut self, a: &Word, b: &Word, mut carry: Lit) -> Word {
        Word::new(a.len(), |at| {
            if at > 0 {
                carry = self.majority(a[at - 1], b[at - 1], carry);
            }
            let half = self.xor(a[at], b[at]);
            self.xor(half, carry)
        })
    }

    /// A product in plain gates, of which it takes thousands.
    pub fn long_multiply(&mut self, a: &Word, b: &Word) -> Word {
        let rows = (0..a.len()).filter(|&row| b[row] != Lit::FALSE);
        rows.fold(Word::constant(0, a.len()), |sum, row| {
            let shifted = a.shifted_left(row);
            let partial = Word::new(a.len(), |at| self.and(shifted[at], b[row]));
            self.add(&sum, &partial, Lit::FALSE)
        })
    }

    /// The quotient and the remainder, by long division.
    fn divide(&mut self, a: &Word, b: &Word) -> (Word, Word) {
        let width = a.len();
        let is_zero = self.equal(b, &Word::constant(0, width));
        let (mut quotient, mut rest) = (Word::constant(0, width), Word::constant(0, 0));
        for at in (0..width).rev() {
            let size = rest.len() + 1;
            rest = Word::new(size, |bit| if bit == 0 { a[at] } else { rest[bit - 1] });
            let is_short = self.less(&rest.slice(0, width), b, false);
            let lowered = self.add(&rest, &b.slice(0, size).inverted(), Lit::TRUE);
            rest = Word::new(size, |bit| self.mux(is_short, rest[bit], lowered[bit]));
            quotient[at] = self.and(!is_short, !is_zero);
        }
        (quotient, rest)
    }

    /// A product with one gate for each bit, unless no two of its rows overlap.
    fn multiply(&mut self, a: &Word, b: &Word) -> Word {
        let width = a.len();
        let mut covered = 0;
        let rows_are_disjoint = (0..width).filter(|&row| b[row] != Lit::FALSE).all(|row| {
            let bits = a.greatest() << row & low_mask(width as u32);
            let is_clear = covered & bits == 0;
            covered |= bits;
            is_clear
        });
        if rows_are_disjoint {
            return self.long_multiply(a, b);
        }
        let zeros = |word: &Word| word.greatest().trailing_zeros() as usize;
        let odd = self.odd_product(&a.slice(zeros(a), width), &b.slice(zeros(b), width));
        let mut product = odd.shifted_left(zeros(a) + zeros(b));
        let is_natural = |word: &Word| usize::from(word[width - 1] == Lit::FALSE);
        let signed_width = a.signed_width() + b.signed_width() - (is_natural(a) | is_natural(b));
        if signed_width <= width && is_natural(a) | is_natural(b) == 0 {
            // Only the product of the two least numbers needs the last bit, and no product is its negative.
            let rest = product[..signed_width - 2].iter().fold(Lit::FALSE, |any, &bit| self.or(any, bit));
            product[signed_width - 1] = self.and(product[signed_width - 2], rest);
        }
        if signed_width < width {
            let sign = product[signed_width - 1];
            product[signed_width..].fill(sign);
        }
        let unsigned_width =
            a.greatest().checked_mul(b.greatest()).map_or(64, |most| 64 - most.leading_zeros());
        product[width.min(unsigned_width as usize)..].fill(Lit::FALSE);
        product
    }

    fn odd_product(&mut self, a: &Word, b: &Word) -> Word {
        let (a, b) = if **a <= **b { (a, b) } else { (b, a) };
        let exact = a.iter().zip(b.iter()).take_while(|(a, b)| a.is_constant() && b.is_constant()).count();
        let low = Word::constant(a.positions_of(Lit::TRUE).wrapping_mul(b.positions_of(Lit::TRUE)), exact);
        let mut below = Lit::FALSE;
        Word::new(a.len(), |at| {
            below = self.build(Kind::Product, [below, a[at], b[at]]);
            if at == 0 { self.and(a[0], b[0]) } else { low.get(at).copied().unwrap_or(below) }
        })
    }

    /// `moved` gives the bit that a shift of a word by some distance brings to a position.
    fn shift(&mut self, value: &Word, amount: &Word, moved: impl Fn(&Word, usize, usize) -> Lit) -> Word {
        let too_far = amount.iter().skip(6).fold(Lit::FALSE, |any, &bit| self.or(any, bit));
        let stages = amount.iter().take(6).copied().enumerate().chain([(6, too_far)]);
        stages.filter(|stage| stage.1 != Lit::FALSE).fold(*value, |word, (stage, bit)| {
            Word::new(word.len(), |at| self.mux(bit, moved(&word, at, 1 << stage), word[at]))
        })
    }

    fn equal(&mut self, a: &Word, b: &Word) -> Lit {
        a.iter().zip(b.iter()).fold(Lit::TRUE, |all, (&a, &b)| {
            let differs = self.xor(a, b);
            self.and(all, !differs)
        })
    }

    /// Repeated top bits change neither order, so they are left out.
    fn less(&mut self, a: &Word, b: &Word, signed: bool) -> Lit {
        let width = a.signed_width().max(b.signed_width());
        (0..width).fold(Lit::FALSE, |less, at| {
            let is_sign = signed && at == width - 1;
            self.majority(!a[at] ^ is_sign, b[at] ^ is_sign, less)
        })
    }
}
