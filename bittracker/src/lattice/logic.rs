//! The transfers that combine or move bits without carries. In all transfers, a position that gets no
//! value is unknown: the caller names it.

use super::{Bit, Cell};
use crate::semantics::low_mask;

impl Cell {
    /// Each entry inverted.
    pub fn complement(&self) -> Self {
        let mut result = Self::unvisited(self.width);
        result.take(self, u64::MAX, true);
        result
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        let (equal, opposite) = self.relate(other);
        let mut result = Self::known(self.zeros | other.zeros | opposite, 0, self.width);
        result.take(self, other.ones | equal, false);
        result.take(other, self.ones, false);
        result
    }

    pub(crate) fn or(&self, other: &Self) -> Self {
        let (equal, opposite) = self.relate(other);
        let mut result = Self::known(0, self.ones | other.ones | opposite, self.width);
        result.take(self, other.zeros | equal, false);
        result.take(other, self.zeros, false);
        result
    }

    pub(crate) fn xor(&self, other: &Self) -> Self {
        let (equal, opposite) = self.relate(other);
        let mut result = Self::known(equal, opposite, self.width);
        for (passed, by) in [(self, other), (other, self)] {
            result.take(passed, by.zeros, false);
            result.take(passed, by.ones, true);
        }
        result
    }

    /// This cell above `low`.
    pub(crate) fn concat(&self, low: &Self) -> Self {
        let mut result = low.moved(0, self.width + low.width);
        result.place(self, low.width as i32);
        result
    }

    /// This cell in `width` bits, with `filler` in the new positions.
    pub fn extended(&self, filler: Bit, width: u32) -> Self {
        self.moved_and_filled(0, width, filler)
    }

    pub(crate) fn zero_extend(&self, width: u32) -> Self {
        self.extended(Bit::Zero, width)
    }

    pub(crate) fn sign_extend(&self, width: u32) -> Self {
        self.extended(self.top(), width)
    }

    pub(crate) fn shift_left(&self, amount: &Self) -> Self {
        self.shift(amount, 1, Bit::Zero)
    }

    pub(crate) fn shift_right(&self, amount: &Self) -> Self {
        self.shift(amount, -1, Bit::Zero)
    }

    pub(crate) fn shift_right_signed(&self, amount: &Self) -> Self {
        self.shift(amount, -1, self.top())
    }

    pub(crate) fn reverse(&self) -> Self {
        Self::from_bits((0..self.width).rev().map(|position| self.bit(position)))
    }

    /// What two cells share: the value of a choice between them.
    pub(crate) fn meet(&self, other: &Self) -> Self {
        self.restricted(self.agreement(other))
    }

    /// The positions that certainly equal the one below them.
    pub(crate) fn repeats(&self) -> u64 {
        let mut repeats = self.zeros & self.zeros << 1 | self.ones & self.ones << 1;
        for upper in &self.layers {
            for lower in self.layers.iter().filter(|lower| upper.mask & lower.mask << 1 != 0) {
                if upper.inverted == lower.inverted {
                    repeats |= upper.overlap(&lower.moved(1, u64::MAX));
                }
            }
        }
        repeats
    }

    pub(super) fn top(&self) -> Bit {
        self.bit(self.width - 1)
    }

    fn moved_and_filled(&self, distance: i32, width: u32, filler: Bit) -> Self {
        let mut result = self.moved(distance, width);
        result.fill(low_mask(width) & !super::layer::moved(self.mask(), distance), filler);
        result
    }

    /// Shifts in one stage for each unknown bit of the amount, which keeps all that every possible amount
    /// has in common.
    fn shift(&self, amount: &Self, direction: i32, filler: Bit) -> Self {
        let by = |cell: &Self, bits: u64| {
            cell.moved_and_filled(direction * bits.min(64) as i32, self.width, filler)
        };
        let unknown = amount.mask() & !amount.constants();
        let stages = (0..6).map(|bit| 1 << bit).chain([!63]).filter(|stage| unknown & stage != 0);
        let least = by(self, amount.ones);
        if unknown == 0 { least } else { stages.fold(least, |cell, stage| cell.meet(&by(&cell, stage))) }
    }
}
