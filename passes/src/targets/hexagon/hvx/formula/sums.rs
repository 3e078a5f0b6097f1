//! Sums, products, and divisions by powers of two.

use super::{EXACT, Formula, Formulas, INFINITY, Int, Node};
use bittracker::semantics::Op;
use smallvec::{SmallVec, smallvec};

/// Nested shifts are merged up to this amount, which keeps factors small.
const MERGED_SHIFT: u32 = 32;

/// A constant plus multiples of formulas that are neither constants nor sums.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    /// In the order of the formulas, each with its factor.
    pub terms: SmallVec<[(Formula, Int); 2]>,
    pub constant: Int,
}

impl Linear {
    pub fn term(formula: Formula, factor: Int) -> Self {
        Self { terms: smallvec![(formula, factor)], constant: 0 }
    }

    pub fn number(constant: Int) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    /// This plus `factor` times `other`.
    #[must_use]
    pub fn plus(mut self, other: &Self, factor: Int) -> Self {
        self.constant += other.constant * factor;
        for &(term, own) in &other.terms {
            match self.terms.binary_search_by_key(&term, |it| it.0) {
                Ok(at) => self.terms[at].1 += own * factor,
                Err(at) => self.terms.insert(at, (term, own * factor)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self
    }

    /// The factors and the constant.
    pub fn numbers(&self) -> impl Iterator<Item = Int> {
        self.terms.iter().map(|term| term.1).chain([self.constant])
    }

    /// Each factor over `divisor`, rounded to zero, and the constant over it, rounded down.
    #[must_use]
    pub fn quotient(&self, divisor: Int) -> Self {
        let terms =
            self.terms.iter().map(|&(term, factor)| (term, factor / divisor)).filter(|term| term.1 != 0);
        Self { terms: terms.collect(), constant: self.constant.div_euclid(divisor) }
    }
}

/// The number nearest to zero that has the low `bits` of `value`.
pub(super) fn residue(value: Int, bits: u32) -> Int {
    if bits >= EXACT {
        return value;
    }
    let low = value & ((1 << bits) - 1);
    if 2 * low > 1 << bits { low - (1 << bits) } else { low }
}

impl Formulas {
    pub fn linear(&self, formula: Formula) -> Linear {
        match self.node(formula) {
            &Node::Const(value) => Linear::number(value),
            Node::Sum(sum) => sum.clone(),
            _ => Linear::term(formula, 1),
        }
    }

    pub fn sum(&mut self, sum: Linear) -> Formula {
        match (&sum.terms[..], sum.constant) {
            ([], value) => self.constant(value),
            (&[(term, 1)], 0) => term,
            _ => self.intern(Node::Sum(sum)),
        }
    }

    /// `a + factor * b`.
    pub fn add(&mut self, a: Formula, b: Formula, factor: Int) -> Formula {
        self.sum(self.linear(a).plus(&self.linear(b), factor))
    }

    /// `factor * a + offset`.
    pub fn affine(&mut self, a: Formula, factor: Int, offset: Int) -> Formula {
        self.sum(Linear::number(offset).plus(&self.linear(a), factor))
    }

    /// `a` without its constant, and that constant.
    pub fn split_constant(&mut self, a: Formula) -> (Formula, Int) {
        match self.node(a) {
            Node::Sum(sum) if sum.constant != 0 => {
                let (constant, rest) = (sum.constant, Linear { terms: sum.terms.clone(), constant: 0 });
                (self.sum(rest), constant)
            }
            _ => (a, 0),
        }
    }

    /// The terms of `a` that are added, and those that are subtracted.
    pub fn split_signs(&mut self, a: Formula) -> [Formula; 2] {
        let mut added = self.linear(a);
        added.terms.retain(|term| term.1 > 0);
        let added = self.sum(added);
        [added, self.add(added, a, -1)]
    }

    pub fn product(&mut self, a: Formula, b: Formula) -> Formula {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(factor), _) => return self.affine(b, factor, 0),
            (_, Some(factor)) => return self.affine(a, factor, 0),
            _ => {}
        }
        let [(a, first), (b, second)] = [a, b].map(|factor| match self.node(factor) {
            Node::Sum(Linear { terms, constant: 0 }) if terms.len() == 1 && terms[0].1.abs() < 1 << 16 => {
                terms[0]
            }
            _ => (factor, 1),
        });
        let product = self.intern(Node::Product(a.min(b), a.max(b)));
        self.affine(product, first * second, 0)
    }

    pub fn shift(&mut self, a: Formula, by: u32) -> Formula {
        let by = by.min(self[a].bits());
        if by == 0 {
            return a;
        }
        if let Some(shifted) = self.map_choice(a, |value| value >> by) {
            return shifted;
        }
        match self.node(a).clone() {
            Node::Shift(inner, first) if first + by < EXACT => self.shift(inner, first + by),
            Node::Clamp(inner, least, most) => {
                let inner = self.shift(inner, by);
                self.clamp(inner, least >> by, most >> by)
            }
            Node::Logic(op, inner, mask) if self.as_constant(mask).is_some() => {
                let [inner, mask] = [inner, mask].map(|it| self.shift(it, by));
                self.logic(op, inner, mask)
            }
            Node::Sum(sum) => self.shift_sum(sum, by),
            _ => self.intern(Node::Shift(a, by)),
        }
    }

    /// What is left under the shift is as small as it can be, and holds no other shift that could join it.
    fn shift_sum(&mut self, sum: Linear, by: u32) -> Formula {
        let whole = sum.quotient(1 << by);
        let rest = sum.plus(&whole, -(1 << by));
        let common = rest.terms.iter().map(|term| term.1.trailing_zeros()).fold(by, u32::min);
        let shifted = match self.absorb_shift(&rest) {
            Some((inner, first)) if first + by <= MERGED_SHIFT => self.shift(inner, first + by),
            _ if common > 0 || whole != Linear::default() => {
                let inner = self.sum(rest.quotient(1 << common));
                self.shift(inner, by - common)
            }
            _ => {
                let inner = self.sum(rest);
                self.intern(Node::Shift(inner, by))
            }
        };
        self.sum(whole.plus(&self.linear(shifted), 1))
    }

    /// `sum` as one formula and the shift of it, if just one of its terms is a shift with the factor 1.
    pub fn absorb_shift(&mut self, sum: &Linear) -> Option<(Formula, u32)> {
        let mut shifts = sum.terms.iter().filter_map(|&(term, factor)| match *self.node(term) {
            Node::Shift(inner, by) if factor == 1 => Some((term, inner, by)),
            _ => None,
        });
        let (Some((term, inner, by)), None) = (shifts.next(), shifts.next()) else { return None };
        if by > MERGED_SHIFT || sum.numbers().any(|number| number.abs() >= 1 << 48) {
            return None;
        }
        let rest = sum.clone().plus(&Linear::term(term, 1), -1);
        Some((self.sum(self.linear(inner).plus(&rest, 1 << by)), by))
    }

    /// `op` is `Shl` or `Ashr`.
    pub fn shift_by(&mut self, op: Op, a: Formula, amount: Formula) -> Formula {
        match self.as_constant(amount) {
            Some(by @ 0..=40) if op == Op::Shl => self.affine(a, 1 << by, 0),
            Some(by) if op != Op::Shl => self.shift(a, by.min(EXACT.into()) as u32),
            _ => self.intern(Node::ShiftBy(op, a, amount)),
        }
    }

    /// [`Formulas::low`] of a sum.
    pub(super) fn low_sum(&mut self, sum: &Linear, bits: u32) -> Formula {
        let mut sum = self.reduced(sum, bits);
        while let Some(shorter) = self.shortened(&sum, bits) {
            sum = shorter;
        }
        self.sum(sum)
    }

    fn reduced(&mut self, sum: &Linear, bits: u32) -> Linear {
        let mut total = Linear::number(sum.constant);
        for &(term, factor) in &sum.terms {
            let low = self.low(term, bits.saturating_sub(factor.trailing_zeros()));
            total = total.plus(&self.linear(low), residue(factor, bits));
        }
        total.constant = residue(total.constant, bits);
        total.terms.iter_mut().for_each(|term| term.1 = residue(term.1, bits));
        total.terms.retain(|term| term.1 != 0);
        total
    }

    /// The same low bits from fewer terms, by an identity for one of them.
    fn shortened(&mut self, sum: &Linear, bits: u32) -> Option<Linear> {
        if sum.terms.len() < 2 || sum.terms.len() > 12 || bits > 50 {
            return None;
        }
        for &(term, factor) in &sum.terms {
            for other in self.spellings(term, factor, sum) {
                let trial =
                    self.reduced(&sum.clone().plus(&Linear::term(term, factor), -1).plus(&other, 1), bits);
                if trial.terms.len() < sum.terms.len() {
                    return Some(trial);
                }
            }
        }
        None
    }

    /// Other ways to write `factor * term`, whose parts may cancel other terms of `sum`.
    fn spellings(&mut self, term: Formula, factor: Int, sum: &Linear) -> SmallVec<[Linear; 4]> {
        let mut spellings = SmallVec::<[SmallVec<[(Formula, Int); 3]>; 4]>::new();
        let mut scale = factor;
        match self.node(term).clone() {
            Node::Min(a, b) | Node::Max(a, b) => {
                let is_max = matches!(self.node(term), Node::Max(..));
                let (other, sign) = if is_max { (self.min(a, b), 1) } else { (self.max(a, b), -1) };
                spellings.push(smallvec![(a, 1), (b, 1), (other, -1)]);
                for (first, second) in [(a, b), (b, a)] {
                    let gap = self.add(first, second, -1);
                    spellings.push(smallvec![(other, 1), (self.abs(gap), sign)]);
                    spellings.push(smallvec![
                        (if is_max { second } else { first }, 1),
                        (self.clamp(gap, 0, INFINITY), sign)
                    ]);
                }
            }
            Node::Clamp(a, least, most) if most == self[a].most => {
                let [added, taken] = self.split_signs(a);
                let (bound, floor) = (self.constant(least), self.affine(taken, 1, least));
                spellings.push(smallvec![(added, 1), (bound, 1), (self.min(added, floor), -1)]);
                spellings.push(smallvec![(self.max(added, floor), 1), (taken, -1)]);
            }
            Node::Clamp(a, least, most) if least == self[a].least => {
                spellings.push(smallvec![
                    (a, 1),
                    (self.constant(most), 1),
                    (self.clamp(a, most, INFINITY), -1)
                ]);
            }
            Node::Shift(a, by) if factor.trailing_zeros() >= by => {
                scale = factor >> by;
                spellings.push(smallvec![(a, 1), (self.wrap(a, by, false), -1)]);
            }
            // The two ways to take an average without a carry.
            Node::Shift(a, 1) if let Some([a, b]) = self.xor_operands(a) => {
                let total = self.add(a, b, 1);
                let raised = self.affine(total, 1, 1);
                spellings.push(smallvec![(self.logic(Op::Or, a, b), 1), (self.shift(raised, 1), -1)]);
                spellings.push(smallvec![(self.shift(total, 1), 1), (self.logic(Op::And, a, b), -1)]);
            }
            Node::Select(condition, a, b) => {
                for &(other, weight) in sum.terms.iter().filter(|other| other.0 != term) {
                    if let Node::Select(same, c, d) = *self.node(other)
                        && same == condition
                    {
                        let [then, otherwise] = [(a, c), (b, d)].map(|(own, others)| {
                            let own = self.affine(own, factor, 0);
                            self.add(own, others, weight)
                        });
                        scale = 1;
                        spellings.push(smallvec![
                            (self.select(condition, then, otherwise, EXACT), 1),
                            (other, -weight)
                        ]);
                    }
                }
            }
            // A product by a word, from the products by its two halves.
            Node::Product(a, b) => {
                for (kept, low) in [(a, b), (b, a)] {
                    for word in self.words_over(low, sum) {
                        let high = self.shift(word, 16);
                        spellings.push(smallvec![
                            (self.product(kept, word), 1),
                            (self.product(kept, high), -(1 << 16))
                        ]);
                    }
                }
            }
            _ => {}
        }
        let total = |parts: &[(Formula, Int)]| {
            parts
                .iter()
                .fold(Linear::default(), |total, &(part, sign)| total.plus(&self.linear(part), sign * scale))
        };
        spellings.iter().map(|parts| total(parts)).collect()
    }

    /// Numbers whose low 16 bits are `low`: the signed one, and those whose high half is a factor in `sum`.
    fn words_over(&mut self, low: Formula, sum: &Linear) -> SmallVec<[Formula; 2]> {
        let products = sum.terms.iter().filter(|term| term.1 % (1 << 16) == 0).map(|term| self.node(term.0));
        let factors: SmallVec<[Formula; 4]> =
            products.filter(|it| matches!(it, Node::Product(..))).flat_map(Node::args).collect();
        let shifted = |factor| if let Node::Shift(word, _) = *self.node(factor) { Some(word) } else { None };
        let mut words: SmallVec<[Formula; 2]> = factors.iter().copied().filter_map(shifted).collect();
        if !factors.is_empty() {
            words.push(self.wrap(low, 16, true));
        }
        words.retain(|word| *word != low && self.wrap(*word, 16, false) == low);
        words
    }

    fn xor_operands(&mut self, a: Formula) -> Option<[Formula; 2]> {
        match *self.node(a) {
            Node::Logic(Op::Xor, a, b) => Some([a, b]),
            Node::Wrap(inner, width, signed) => {
                Some(self.xor_operands(inner)?.map(|it| self.wrap(it, width, signed)))
            }
            _ => None,
        }
    }
}
