//! Bounds on terms, given the conditions that are known to hold. Every search here has a small fixed depth.

use super::terms::{Base, Shape, Term, Terms};
use bittracker::semantics::{Op, low_mask};

const DEPTH: u32 = 4;

/// The numbers from `first` to `first + extent`, which may wrap round at the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    first: u64,
    extent: u64,
    width: u32,
}

impl Interval {
    /// From `least` to `most`, which may lie outside the numbers of that width.
    pub fn new(least: i128, most: i128, width: u32) -> Self {
        let mask = low_mask(width);
        Self { first: least as u64 & mask, extent: (most - least).clamp(0, mask.into()) as u64, width }
    }

    fn full(width: u32) -> Self {
        Self { first: 0, extent: low_mask(width), width }
    }

    pub fn single(self) -> Option<u64> {
        (self.extent == 0).then_some(self.first)
    }

    pub fn contains(self, number: u64) -> bool {
        number.wrapping_sub(self.first) & low_mask(self.width) <= self.extent
    }

    /// The least and greatest member, read as signed or unsigned numbers.
    pub fn limits(self, signed: bool) -> (i128, i128) {
        let (min, max) = extremes(self.width, signed);
        let first = i128::from(self.first);
        let first = if first > max { first - (1 << self.width) } else { first };
        let last = first + i128::from(self.extent);
        if last > max { (min, max) } else { (first, last) }
    }

    fn plus(self, number: u64) -> Self {
        Self { first: self.first.wrapping_add(number) & low_mask(self.width), ..self }
    }

    /// An interval that holds all common members.
    fn intersection(self, other: Self) -> Self {
        let size = 1i128 << self.width;
        let start = i128::from(other.first.wrapping_sub(self.first) & low_mask(self.width));
        let (end, extent) = (start + i128::from(other.extent), i128::from(self.extent));
        let (least, most) = match (start <= extent, end >= size) {
            (true, true) => return if other.extent < self.extent { other } else { self },
            (true, false) => (start, end.min(extent)),
            (false, true) => (0, (end - size).min(extent)),
            (false, false) => return self,
        };
        Self::new(least, most, self.width).plus(self.first)
    }

    fn union(self, other: Self) -> Self {
        let [unsigned, signed] = [false, true].map(|signed| {
            let (a, b) = (self.limits(signed), other.limits(signed));
            Self::new(a.0.min(b.0), a.1.max(b.1), self.width)
        });
        if signed.extent < unsigned.extent { signed } else { unsigned }
    }
}

/// The least and greatest number of a width.
pub fn extremes(width: u32, signed: bool) -> (i128, i128) {
    let min = if signed { -(1 << (width - 1)) } else { 0 };
    (min, min + i128::from(low_mask(width)))
}

/// `low < high`, or `low <= high`.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub low: Term,
    pub high: Term,
    pub signed: bool,
    pub strict: bool,
}

/// What a one-bit term says when it is set.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Zero(Term),
    NotZero(Term),
    Order(Order),
}

impl Condition {
    pub fn of(terms: &Terms, bit: Term) -> Option<Self> {
        // On one bit, adding 1 is negation.
        let is_negated = bit.offset == 1;
        let (op, args) = terms.operation(bit.base.into())?;
        match (op, &args[..], is_negated) {
            (Op::Eq, &[difference], false) => Some(Self::Zero(difference)),
            (Op::Eq, &[difference], true) => Some(Self::NotZero(difference)),
            (Op::Ult | Op::Slt, &[low, high], false) | (Op::Ult | Op::Slt, &[high, low], true) => {
                Some(Self::Order(Order { low, high, signed: op == Op::Slt, strict: !is_negated }))
            }
            _ => None,
        }
    }
}

/// Conditions that hold at one place.
#[derive(Clone, Default)]
pub struct Assumptions {
    intervals: Vec<(Base, Interval)>,
    orders: Vec<Order>,
}

impl Assumptions {
    pub fn assume_within(&mut self, term: Term, interval: Interval) {
        self.intervals.push((term.base, interval.plus(term.offset.wrapping_neg())));
    }

    /// Assumes that a one-bit term is set.
    pub fn assume(&mut self, terms: &mut Terms, bit: Term) {
        self.assume_to_depth(terms, bit, DEPTH);
    }

    fn assume_to_depth(&mut self, terms: &mut Terms, bit: Term, depth: u32) {
        if let Some((op, args)) = terms.operation(bit.base.into())
            && matches!((op, bit.offset), (Op::And, 0) | (Op::Or, 1))
            && depth > 0
        {
            args.iter().for_each(|&arg| self.assume_to_depth(terms, terms.plus(arg, bit.offset), depth - 1));
        }
        match Condition::of(terms, bit) {
            Some(Condition::Zero(term)) => self.assume_either_sign(terms, term, 0, 0),
            Some(Condition::NotZero(term)) => self.assume_not_zero(terms, term),
            Some(Condition::Order(order @ Order { low, high, signed, strict })) => {
                let (width, gap) = (terms.width(low), i128::from(strict));
                let (min, max) = extremes(width, signed);
                let least = self.interval_to_depth(terms, low, depth).limits(signed).0;
                let most = self.interval_to_depth(terms, high, depth).limits(signed).1;
                self.assume_within(low, Interval::new(min, most - gap, width));
                self.assume_within(high, Interval::new(least + gap, max, width));
                self.orders.push(order);
                let difference = terms.subtract(high, low);
                self.assume_either_sign(terms, difference, gap, most - least);
            }
            None => {}
        }
    }

    fn assume_not_zero(&mut self, terms: &mut Terms, term: Term) {
        self.assume_either_sign(terms, term, 1, low_mask(terms.width(term)).into());
    }

    /// Also records the interval of the negated term, which has another base.
    fn assume_either_sign(&mut self, terms: &mut Terms, term: Term, least: i128, most: i128) {
        let (width, negated) = (terms.width(term), terms.scale(term, u64::MAX));
        self.assume_within(term, Interval::new(least, most, width));
        self.assume_within(negated, Interval::new(-most, -least, width));
    }

    /// The assumptions in each of the two cases of a selection, with its value there.
    fn cases(&self, terms: &mut Terms, args: &[Term], depth: u32) -> [(Self, Term); 2] {
        [0, 1].map(|case| {
            let mut assumptions = self.clone();
            assumptions.assume_to_depth(terms, terms.plus(args[0], case as u64), depth);
            (assumptions, args[1 + case])
        })
    }

    pub fn interval(&self, terms: &mut Terms, term: Term) -> Interval {
        self.interval_to_depth(terms, term, DEPTH)
    }

    fn interval_to_depth(&self, terms: &mut Terms, term: Term, depth: u32) -> Interval {
        let width = terms.width(term);
        let mut interval = match terms.shape(term.base).clone() {
            Shape::Zero => return Interval { first: term.offset, extent: 0, width },
            Shape::Sum(addends) if depth > 0 => self.of_sum(terms, &addends, width, depth - 1),
            Shape::Apply(op, args) if depth > 0 => self.of_operation(terms, op, &args, width, depth - 1),
            _ => Interval::full(width),
        };
        // An excluded value narrows an interval only once it lies at an end, which may take another assumption.
        for _ in 0..2 {
            for &(_, assumed) in self.intervals.iter().filter(|assumed| assumed.0 == term.base) {
                interval = interval.intersection(assumed);
            }
        }
        interval.plus(term.offset)
    }

    fn of_sum(&self, terms: &mut Terms, addends: &[(Base, u64)], width: u32, depth: u32) -> Interval {
        let (mut first, mut extent) = (0u64, 0u128);
        for &(base, factor) in addends {
            let addend = self.interval_to_depth(terms, base.into(), depth);
            let negated = factor.wrapping_neg() & low_mask(width);
            let least =
                if negated < factor { addend.first.wrapping_add(addend.extent) } else { addend.first };
            first = first.wrapping_add(least.wrapping_mul(factor));
            extent = extent.saturating_add(u128::from(addend.extent) * u128::from(factor.min(negated)));
        }
        Interval::new(0, extent.min(u64::MAX.into()) as i128, width).plus(first)
    }

    fn of_operation(&self, terms: &mut Terms, op: Op, args: &[Term], width: u32, depth: u32) -> Interval {
        if op == Op::Select {
            let [a, b] = self
                .cases(terms, args, depth)
                .map(|(case, value)| case.interval_to_depth(terms, value, depth));
            return a.union(b);
        }
        let [a, b] = [0, 1].map(|at| match args.get(at) {
            Some(&arg) => self.interval_to_depth(terms, arg, depth),
            None => Interval::full(width),
        });
        let signed = matches!(op, Op::Sext | Op::Ashr | Op::Slt);
        let ((a_least, a_most), (b_least, b_most)) = (a.limits(signed), b.limits(signed));
        let (least, most) = match (op, b.single()) {
            (Op::Zext | Op::Sext, _) => (a_least, a_most),
            (Op::Slice(low), _) => (a_least >> low, a_most >> low),
            (Op::Lshr | Op::Ashr, Some(amount)) => (a_least >> amount.min(64), a_most >> amount.min(64)),
            (Op::Lshr, None) => (0, a_most),
            // A mask of all the high bits rounds down.
            (Op::And, Some(mask)) if (!mask & low_mask(width)).wrapping_add(1).is_power_of_two() => {
                (a_least & i128::from(mask), a_most & i128::from(mask))
            }
            (Op::And, _) => (0, a_most.min(b_most)),
            (Op::Or, _) => (a_least.max(b_least), (a_most + b_most).min(low_mask(width).into())),
            (Op::LeadingZeros | Op::PopCount, _) => (0, width.into()),
            (Op::Eq, _) => ((a.single() == Some(0)).into(), a.contains(0).into()),
            (Op::Ult | Op::Slt, _) => ((a_most < b_least).into(), (a_least < b_most).into()),
            _ => return Interval::full(width),
        };
        Interval::new(least, most, width)
    }

    /// A lower bound on `high - low`, with both read as signed or unsigned numbers and nothing wrapping.
    pub fn least_gap(&self, terms: &mut Terms, low: Term, high: Term, signed: bool) -> i128 {
        self.gap_to_depth(terms, low, high, signed, 2)
    }

    fn gap_to_depth(&self, terms: &mut Terms, low: Term, high: Term, signed: bool, depth: u32) -> i128 {
        let [lows, highs] = [low, high].map(|term| self.interval(terms, term).limits(signed));
        let mut gap = highs.0 - lows.1;
        let itself = Order { low, high: low, signed, strict: false };
        for order in self.orders.iter().chain([&itself]) {
            if (order.low.base, order.high.base) != (low.base, high.base) {
                continue;
            }
            let [known_lows, known_highs] = [order.low, order.high].map(|term| self.interval(terms, term));
            if [known_lows, known_highs]
                .iter()
                .any(|known| known.limits(signed) != known.limits(order.signed))
                || order.signed != signed && known_lows.limits(true).0.min(known_highs.limits(true).0) < 0
            {
                continue;
            }
            let rise = shifts(known_highs, high.offset.wrapping_sub(order.high.offset), signed).0;
            let fall = shifts(known_lows, low.offset.wrapping_sub(order.low.offset), signed).1;
            gap = gap.max(i128::from(order.strict) + rise - fall);
        }
        for (is_high, term) in [(true, high), (false, low)] {
            if let Some((Op::Select, args)) = terms.operation(term.base.into())
                && depth > 0
            {
                let [a, b] = self.cases(terms, &args, DEPTH).map(|(case, value)| {
                    let value = terms.plus(value, term.offset);
                    let (low, high) = if is_high { (low, value) } else { (value, high) };
                    case.gap_to_depth(terms, low, high, signed, depth - 1)
                });
                gap = gap.max(a.min(b));
            }
        }
        gap
    }

    /// How many low bits of `term` are zero.
    pub fn trailing_zeros(&self, terms: &Terms, term: Term) -> u32 {
        self.zeros_to_depth(terms, term, DEPTH)
    }

    fn zeros_to_depth(&self, terms: &Terms, term: Term, depth: u32) -> u32 {
        let of = |term| if depth == 0 { 0 } else { self.zeros_to_depth(terms, term, depth - 1) };
        let of_base = match terms.shape(term.base) {
            Shape::Zero => 64,
            Shape::Sum(addends) => {
                let zeros = addends.iter().map(|&(base, factor)| of(base.into()) + factor.trailing_zeros());
                zeros.min().unwrap_or(0)
            }
            Shape::Apply(Op::And, args) => of(args[0]).max(of(args[1])),
            Shape::Apply(Op::Mul, args) => of(args[0]) + of(args[1]),
            Shape::Apply(Op::Select, args) => of(args[1]).min(of(args[2])),
            Shape::Apply(Op::Shl | Op::Zext | Op::Sext, args) => of(args[0]),
            _ => 0,
        };
        of_base.min(term.offset.trailing_zeros())
    }
}

/// The least and the most by which a member of `interval` grows when `offset` is added to it and the sum wraps.
fn shifts(interval: Interval, offset: u64, signed: bool) -> (i128, i128) {
    let (offset, size) = (i128::from(offset & low_mask(interval.width)), 1 << interval.width);
    let (least, most) = interval.limits(signed);
    let shift =
        |member| if member + offset > extremes(interval.width, signed).1 { offset - size } else { offset };
    (shift(most), shift(least))
}

#[cfg(test)]
mod tests {
    use super::super::terms::tests::{WIDTH, random};
    use super::*;
    use bittracker::semantics::sign_extend;

    #[test]
    fn bounds_hold_wherever_the_assumptions_do() {
        for seed in 0..20_000 {
            let (mut terms, mut rng) = (Terms::default(), fastrand::Rng::with_seed(seed));
            let leaves = [0; 2].map(|_| (terms.fresh(WIDTH, false), rng.u64(..1 << WIDTH)));
            let mut draw = |terms: &mut Terms| {
                let depth = rng.u32(..3);
                let (term, value) = random(terms, &mut rng, &leaves, depth);
                let offset = rng.i64(-1..=1) as u64;
                (terms.plus(term, offset), value.wrapping_add(offset) & low_mask(WIDTH))
            };
            let mut assumptions = Assumptions::default();
            for turn in 0..seed % 4 {
                let (op, a, b) = (
                    [Op::Eq, Op::Ult, Op::Slt][(seed / 4 + turn) as usize % 3],
                    draw(&mut terms),
                    draw(&mut terms),
                );
                let bit = terms.apply(op, &[a.0, b.0], 1);
                let holds = terms.plus(bit, 1 - op.apply(1, WIDTH, [a.1, b.1, 0]));
                assumptions.assume(&mut terms, holds);
            }
            let (low, high) = (draw(&mut terms), draw(&mut terms));
            assert!(assumptions.interval(&mut terms, low.0).contains(low.1), "seed {seed}");
            assert!(
                assumptions.trailing_zeros(&terms, low.0) <= low.1.trailing_zeros() || low.1 == 0,
                "seed {seed}"
            );
            for signed in [false, true] {
                let read = |value| i128::from(if signed { sign_extend(value, WIDTH) } else { value as i64 });
                let gap = assumptions.least_gap(&mut terms, low.0, high.0, signed);
                assert!(gap <= read(high.1) - read(low.1), "seed {seed}");
            }
        }
    }

    #[test]
    fn a_guard_orders_its_operands() {
        let mut terms = Terms::default();
        let [i, n] = [0; 2].map(|_| terms.fresh(32, false));
        let mut assumptions = Assumptions::default();
        let guard = terms.apply(Op::Slt, &[i, n], 1);
        assumptions.assume(&mut terms, guard);
        let next = terms.plus(i, 1);
        assert_eq!(assumptions.least_gap(&mut terms, next, n, true), 0);
        assert!(assumptions.least_gap(&mut terms, next, n, false) < 0);
    }
}
