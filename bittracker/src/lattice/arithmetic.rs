//! The transfers of sums, products and counts.

use super::{Bit, Cell};
use crate::mir::VReg;
use crate::semantics::low_mask;

impl Cell {
    /// The unsigned quotient, which is 0 if `divisor` is.
    pub(crate) fn divide(&self, divisor: &Self) -> Self {
        match divisor.as_constant().filter(|number| number.is_power_of_two()) {
            Some(power) => self.shift_right(&Self::constant(power.ilog2().into(), 8)),
            None => self.at_most((self.mask() & !self.zeros()) / divisor.ones().max(1)),
        }
    }

    /// The unsigned remainder, which is this cell if `divisor` is 0. A divisor's low zeros pass the low bits on.
    pub(crate) fn remainder(&self, divisor: &Self) -> Self {
        let below_divisor =
            if divisor.ones() == 0 { u64::MAX } else { (divisor.mask() & !divisor.zeros()) - 1 };
        let bounded = self.at_most(below_divisor.min(self.mask() & !self.zeros()));
        match divisor.zeros().trailing_ones() {
            0 => bounded,
            kept => bounded.with(&self.slice(0, kept), 0),
        }
    }

    /// A cell as wide as this one, of which only an upper bound is known.
    fn at_most(&self, most: u64) -> Self {
        Self::known(!u64::MAX.unbounded_shr(most.leading_zeros()), 0, self.width())
    }

    /// `self + other + carry`. `name` is for the sum's new unknown bits.
    pub(crate) fn add(&self, other: &Self, carry: bool, name: VReg) -> Self {
        let (equal, opposite) = self.relate(other);
        // A bit and its complement add up as 0 and 1 do.
        let least = |cell: &Self, filler: u64| cell.ones & !opposite | filler;
        let most = |cell: &Self, filler: u64| !cell.zeros & !opposite | filler;
        let carries = |a: u64, b: u64| a.wrapping_add(b).wrapping_add(carry.into()) ^ a ^ b;
        let mut carries = Self::known(
            !carries(most(self, 0), most(other, opposite)),
            carries(least(self, 0), least(other, opposite)),
            self.width,
        );
        // Two equal bits carry their own value.
        let doubled = equal & !self.constants();
        if doubled != 0 {
            carries.place(&self.restricted(doubled), 1);
        }
        let are_unrelated = (equal | opposite) & !self.constants() == 0;
        let mut sum =
            if are_unrelated { self.unrelated_sum(other, &carries) } else { self.xor(other).xor(&carries) };
        sum.assert_sign_bits(self.sign_bits().min(other.sign_bits()) - 1, name);
        sum
    }

    /// The exclusive or of three cells, where `carries` names no bit and the others share none. It is the common case.
    fn unrelated_sum(&self, other: &Self, carries: &Self) -> Self {
        let mut sum = Self::unvisited(self.width);
        let second = self.constants() & !other.constants();
        for (passed, by, positions) in [(self, other, other.constants()), (other, self, second)] {
            let (known, flipped) = (positions & carries.constants(), by.ones ^ carries.ones);
            sum.take(passed, known & !flipped, false);
            sum.take(passed, known & flipped, true);
        }
        sum
    }

    /// `self * other`. `name` is for the product's new unknown bits.
    pub(crate) fn multiply(&self, other: &Self, name: VReg) -> Self {
        if let Some(product) = self.spread(other).or_else(|| other.spread(self)) {
            return product;
        }
        let zeros = |cell: &Self| cell.zeros.trailing_ones();
        let exact = |cell: &Self| cell.constants().trailing_ones() - zeros(cell);
        let low = low_mask(zeros(self) + zeros(other) + exact(self).min(exact(other)));
        let high =
            self.greatest().checked_mul(other.greatest()).map_or(0, |most| !low_mask(bit_length(most)));
        let bits = self.ones.wrapping_mul(other.ones);
        let mut product = Self::known(!bits & low | high, bits & low, self.width);
        // A factor that is not negative has no use for its sign bit.
        let size = |cell: &Self| self.width + 1 - cell.sign_bits();
        let saved = u32::from(self.top() == Bit::Zero || other.top() == Bit::Zero);
        product.assert_sign_bits((self.width + 1 + saved).saturating_sub(size(self) + size(other)), name);
        product
    }

    pub(crate) fn leading_zeros(&self) -> Self {
        let count = |value: u64| u64::from(self.width - bit_length(value));
        Self::between(count(self.greatest()), count(self.ones), self.width)
    }

    pub(crate) fn pop_count(&self) -> Self {
        Self::between(self.ones.count_ones().into(), self.greatest().count_ones().into(), self.width)
    }

    /// The greatest unsigned value that the constants allow.
    pub(super) fn greatest(&self) -> u64 {
        self.mask() & !self.zeros
    }

    /// The product by a constant whose partial products do not overlap, so that nothing carries.
    fn spread(&self, factor: &Self) -> Option<Self> {
        let mut product = Self::constant(0, self.width);
        let mut rest = factor.as_constant()?;
        while rest != 0 {
            let distance = rest.trailing_zeros();
            let covered = self.greatest() << distance & self.mask();
            if covered & !product.zeros != 0 {
                return None;
            }
            product.zeros &= !covered;
            product.take(&self.moved(distance as i32, self.width), covered, false);
            rest &= rest - 1;
        }
        Some(product)
    }

    /// The top bits that all numbers from `least` to `most` share.
    pub(super) fn between(least: u64, most: u64, width: u32) -> Self {
        let shared = !low_mask(bit_length(least ^ most));
        Self::known(!least & shared, least & shared, width)
    }

    /// Records that the top `count` bits are equal.
    fn assert_sign_bits(&mut self, count: u32, name: VReg) {
        if count < 2 || self.sign_bits() >= count {
            return;
        }
        let low = self.width - count.min(self.width);
        let top = self.mask() & !low_mask(low);
        let sign = match self.bit(low) {
            _ if self.constants() & top != 0 => (self.ones & top != 0).into(),
            Bit::Unvisited => Bit::Of { reg: name, position: low, inverted: false },
            named => named,
        };
        *self = self.restricted(!top);
        self.fill(1 << low, sign);
        self.fill(top & !(1 << low), sign);
    }
}

fn bit_length(value: u64) -> u32 {
    64 - value.leading_zeros()
}
