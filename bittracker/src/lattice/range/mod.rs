//! The least and greatest values of a register, signed and unsigned.

#[cfg(test)]
mod exhaustive;
mod transfer;

use super::Cell;
use crate::semantics::{Order, Relation, low_mask, sign_extend};
use std::fmt;
use std::ops::RangeInclusive;

/// The unsigned numbers from the first to the second, which have one sign.
type Interval = (u64, u64);

/// The values that lie both in a signed and in an unsigned interval.
///
/// Those are one interval of values that are not negative, and one of values that are. It is held in that form, in which
/// neither view can be tighter than the other shows, and in which most operations are monotone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    width: u32,
    /// By sign.
    halves: [Option<Interval>; 2],
}

impl Range {
    /// No value, as of a register whose definition never runs.
    pub fn empty(width: u32) -> Self {
        Self { width, halves: [None; 2] }
    }

    /// Every value.
    pub fn full(width: u32) -> Self {
        Self { width, halves: [0, 1].map(|sign| Some(Self::empty(width).half(sign))) }
    }

    /// The numbers from `least` to `most`, modulo two to the power of `width`.
    pub fn between(least: i128, most: i128, width: u32) -> Self {
        let mut range = Self::empty(width);
        range.include(least, most);
        range
    }

    /// The values that `cell` allows by its constants and its sign bits, or a few more.
    pub fn of_cell(cell: &Cell) -> Self {
        Self::full(cell.width()).within(cell)
    }

    /// How many bits its values have.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The least and the greatest value, unsigned.
    pub fn unsigned(&self) -> Option<RangeInclusive<u64>> {
        Some(self.intervals().next()?.0..=self.intervals().last()?.1)
    }

    /// The least and the greatest value, signed.
    pub fn signed(&self) -> Option<RangeInclusive<i64>> {
        let (least, most) = (self.intervals().last()?.0, self.intervals().next()?.1);
        Some(sign_extend(least, self.width)..=sign_extend(most, self.width))
    }

    /// Whether it has the unsigned `value`.
    pub fn contains(&self, value: u64) -> bool {
        self.intervals().any(|(least, most)| (least..=most).contains(&value))
    }

    /// Its value, if it has just one.
    pub fn as_constant(&self) -> Option<u64> {
        let (least, most) = self.unsigned()?.into_inner();
        (least == most).then_some(least)
    }

    /// The bits that all its values share, as constants. The others are unvisited.
    pub fn known_bits(&self) -> Cell {
        let cells = self.intervals().map(|(least, most)| Cell::between(least, most, self.width));
        cells.reduce(|a, b| a.meet(&b)).unwrap_or_else(|| Cell::unvisited(self.width))
    }

    /// The least range that has the values of both.
    #[must_use]
    pub fn union(mut self, other: &Self) -> Self {
        other.intervals().for_each(|interval| self.add(interval));
        self
    }

    /// The least range that has those of its values that `cell` allows by its constants and its sign bits.
    #[must_use]
    pub fn within(self, cell: &Cell) -> Self {
        let (mask, limit) = (low_mask(self.width), low_mask(self.width - cell.sign_bits()));
        let tighten = |interval: Option<Interval>, (floor, ceiling): Interval| {
            let (least, most) = interval?;
            let least = next_allowed(least.max(floor), cell.zeros(), cell.ones(), mask)?;
            let most = !next_allowed(!most.min(ceiling) & mask, cell.ones(), cell.zeros(), mask)? & mask;
            (least <= most).then_some((least, most))
        };
        Self {
            halves: [tighten(self.halves[0], (0, limit)), tighten(self.halves[1], (mask - limit, mask))],
            ..self
        }
    }

    /// The least range that has those of its values that can have `relation` to one of `other`.
    #[must_use]
    pub fn refined(self, relation: Relation, other: &Self) -> Self {
        let mut refined = Self::empty(self.width);
        for (least, most) in self.intervals() {
            for (other_least, other_most) in other.intervals() {
                let mut keep = |order, floor: Option<u64>, ceiling: Option<u64>| {
                    if let (true, Some(floor), Some(ceiling)) = (relation.allows(order), floor, ceiling) {
                        refined.add((least.max(floor), most.min(ceiling)));
                    }
                };
                match (self.is_negative(least), self.is_negative(other_least)) {
                    (true, false) => keep(Order::FirstNegative, Some(least), Some(most)),
                    (false, true) => keep(Order::SecondNegative, Some(least), Some(most)),
                    _ => {
                        keep(Order::Equal, Some(other_least), Some(other_most));
                        keep(Order::Less, Some(least), other_most.checked_sub(1));
                        keep(Order::Greater, other_least.checked_add(1), Some(most));
                    }
                }
            }
        }
        refined
    }

    /// Moves each bound that has passed that of `old` on to the next value that is at or beside a bound of one of
    /// `thresholds`, or else as far as its sign allows.
    #[must_use]
    pub fn widened(mut self, old: &Self, thresholds: &[Self]) -> Self {
        let bounds = thresholds.iter().flat_map(Self::intervals).flat_map(<[u64; 2]>::from);
        let stops = bounds.flat_map(|bound| [bound.wrapping_sub(1), bound, bound.wrapping_add(1)]);
        let stops = stops.map(|stop| stop & low_mask(self.width));
        let limits = [0, 1].map(|sign| self.half(sign));
        for ((new, old), (floor, ceiling)) in self.halves.iter_mut().zip(old.halves).zip(limits) {
            let (Some((least, most)), Some(old)) = (new, old) else { continue };
            if *least < old.0 {
                *least = stops.clone().filter(|stop| stop <= least).fold(floor, u64::max);
            }
            if *most > old.1 {
                *most = stops.clone().filter(|stop| stop >= most).fold(ceiling, u64::min);
            }
        }
        self
    }

    /// In unsigned order.
    fn intervals(&self) -> impl Iterator<Item = Interval> + Clone + use<> {
        self.halves.into_iter().flatten()
    }

    /// All the values that have this sign.
    fn half(&self, sign: usize) -> Interval {
        let greatest = low_mask(self.width - 1);
        if sign == 0 { (0, greatest) } else { (greatest + 1, low_mask(self.width)) }
    }

    fn is_negative(&self, value: u64) -> bool {
        value >> (self.width - 1) != 0
    }

    /// Takes in the unsigned values from `least` to `most`, if there are any.
    fn add(&mut self, (least, most): (u64, u64)) {
        for sign in [0, 1] {
            let (least, most) = (least.max(self.half(sign).0), most.min(self.half(sign).1));
            if least <= most {
                let (old_least, old_most) = self.halves[sign].unwrap_or((least, most));
                self.halves[sign] = Some((old_least.min(least), old_most.max(most)));
            }
        }
    }

    /// Takes in the numbers from `least` to `most`, which wrap.
    fn include(&mut self, least: i128, most: i128) {
        let mask = low_mask(self.width);
        let (first, last) = (least as u64 & mask, most as u64 & mask);
        if most.abs_diff(least) >= mask.into() {
            self.add((0, mask));
        } else if first <= last {
            self.add((first, last));
        } else {
            self.add((first, mask));
            self.add((0, last));
        }
    }
}

/// The least value from `start` on that has these `zeros` and `ones`, and no bit outside `mask`.
fn next_allowed(start: u64, zeros: u64, ones: u64, mask: u64) -> Option<u64> {
    let Some(highest_wrong) = (start & zeros | !start & ones).checked_ilog2() else { return Some(start) };
    // A clear bit must be set, at the wrong one or above it. Below that, only the ones are.
    let raised = (!start & !zeros & mask & !low_mask(highest_wrong)).trailing_zeros();
    (raised < 64).then(|| start & !low_mask(raised) | 1 << raised | ones)
}

/// `3..9` includes both ends. A range that is no one interval, signed or unsigned, is written as two.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signed = |value| i128::from(sign_extend(value, self.width));
        let text = |least: i128, most: i128| {
            if least == most { least.to_string() } else { format!("{least}..{most}") }
        };
        f.write_str(&match self.halves {
            [None, None] => "none".into(),
            [Some((least, most)), None] | [None, Some((least, most))] => text(signed(least), signed(most)),
            [Some((0, most)), Some((least, top))] if signed(top) == -1 => text(signed(least), most.into()),
            [Some((least, top)), Some((bottom, most))] if top + 1 == bottom => {
                text(least.into(), most.into())
            }
            [Some(positive), Some(negative)] => {
                [negative, positive].map(|(least, most)| text(signed(least), signed(most))).join(",")
            }
        })
    }
}
