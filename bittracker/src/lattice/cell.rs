//! The value of a register: one entry for each bit.

use super::layer::moved;
use super::{Bit, Layer};
use crate::mir::VReg;
use crate::semantics::low_mask;
use smallvec::SmallVec;

/// Neighbouring bits that are all constant, all unvisited, consecutive bits of one origin, or one bit
/// repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The lowest position.
    pub low: u32,
    /// How many bits.
    pub len: u32,
    /// The entry at `low`. The other constants of the run are in [`Cell::ones`].
    pub first: Bit,
    /// Whether every position holds `first`, as in a sign extension. False for constants.
    pub repeats: bool,
}

/// The entries of a value of up to 64 bits: masks of the constants, and a few [`Layer`]s for the rest.
/// Equality compares entries, not the way in which they are grouped.
#[derive(Debug, Default)]
pub struct Cell {
    pub(super) zeros: u64,
    pub(super) ones: u64,
    pub(super) width: u32,
    /// Disjoint from each other and from the constants, and never empty.
    pub(super) layers: SmallVec<[Layer; 2]>,
}

/// A derived one would copy the layers one at a time.
impl Clone for Cell {
    fn clone(&self) -> Self {
        Self { layers: SmallVec::from_slice(&self.layers), ..*self }
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        (self.zeros, self.ones, self.width) == (other.zeros, other.ones, other.width)
            && (self.layers[..] == other.layers[..]
                || self.agreement(other) == self.valued() | other.valued())
    }
}

impl Cell {
    /// A cell whose bits have no value yet.
    pub fn unvisited(width: u32) -> Self {
        Self::known(0, 0, width)
    }

    /// The number `value`.
    pub fn constant(value: u64, width: u32) -> Self {
        Self::known(!value, value, width)
    }

    /// The register `reg`, of which nothing is known.
    pub fn unknown(reg: VReg, width: u32) -> Self {
        let layers = SmallVec::from_buf_and_len([Layer::own(reg, low_mask(width)); 2], 1);
        Self { zeros: 0, ones: 0, width, layers }
    }

    /// A cell with these entries, the lowest first. Those past the 64th are ignored.
    pub fn from_bits(bits: impl IntoIterator<Item = Bit>) -> Self {
        let mut cell = Self::default();
        for (position, bit) in (0..64).zip(bits) {
            cell.width += 1;
            cell.fill(1 << position, bit);
        }
        cell
    }

    pub(crate) fn known(zeros: u64, ones: u64, width: u32) -> Self {
        Self { zeros: zeros & low_mask(width), ones: ones & low_mask(width), width, layers: SmallVec::new() }
    }

    /// How many bits it has.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// All its positions.
    pub fn mask(&self) -> u64 {
        low_mask(self.width)
    }

    /// The positions that are 0.
    pub fn zeros(&self) -> u64 {
        self.zeros
    }

    /// The positions that are 1.
    pub fn ones(&self) -> u64 {
        self.ones
    }

    /// The positions that are 0 or 1.
    pub fn constants(&self) -> u64 {
        self.zeros | self.ones
    }

    /// The positions that name a bit.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The positions that name a bit of `reg`.
    pub fn naming(&self, reg: VReg) -> u64 {
        self.layers.iter().filter(|layer| layer.reg == reg).fold(0, |mask, layer| mask | layer.mask)
    }

    /// Its value, if every bit is constant.
    pub fn as_constant(&self) -> Option<u64> {
        (self.constants() == self.mask()).then_some(self.ones)
    }

    /// The entry at `position`.
    pub fn bit(&self, position: u32) -> Bit {
        let at = 1u64.unbounded_shl(position);
        if self.constants() & at != 0 {
            return (self.ones & at != 0).into();
        }
        self.layers
            .iter()
            .find(|layer| layer.mask & at != 0)
            .map_or(Bit::Unvisited, |layer| layer.bit(position))
    }

    /// The entries in runs, from the lowest up.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        let run_from = |low: u32| {
            let first = self.bit(low);
            let length = |mask: u64| (mask >> low).trailing_ones();
            let (len, repeats) = match first {
                Bit::Unvisited => (length(self.mask() & !self.valued()), false),
                Bit::Zero | Bit::One => (length(self.constants()), false),
                Bit::Of { reg, position, inverted } => {
                    let offset = position as i16 - low as i16;
                    let ramp = Layer { mask: u64::MAX, reg, offset, splat: false, inverted };
                    let repeated = length(self.positions_of(first));
                    (length(self.matching(&ramp)).max(repeated), repeated > 1)
                }
            };
            Run { low, len, first, repeats }
        };
        let next = move |low: u32| (low < self.width).then(|| run_from(low));
        std::iter::successors(next(0), move |run| next(run.low + run.len))
    }

    /// The positions at which the two cells are certainly equal.
    pub fn agreement(&self, other: &Self) -> u64 {
        self.relate(other).0
    }

    /// The positions at which the two cells certainly differ.
    pub fn disagreement(&self, other: &Self) -> u64 {
        self.relate(other).1
    }

    /// The positions that hold exactly `bit`.
    pub fn positions_of(&self, bit: Bit) -> u64 {
        match bit {
            Bit::Unvisited => 0,
            Bit::Zero => self.zeros,
            Bit::One => self.ones,
            Bit::Of { reg, position, inverted } => {
                self.matching(&Layer { mask: u64::MAX, reg, offset: position as i16, splat: true, inverted })
            }
        }
    }

    /// How many of the top bits certainly equal the highest, itself included.
    pub fn sign_bits(&self) -> u32 {
        let top = self.width.clamp(1, 64) - 1;
        (self.positions_of(self.bit(top)) << (63 - top)).leading_ones().max(1)
    }

    /// The `width` bits from `low` up.
    pub fn slice(&self, low: u32, width: u32) -> Self {
        self.moved(-(low as i32), width)
    }

    /// The entries at the positions in `mask`. The others become unvisited.
    pub fn restricted(&self, mask: u64) -> Self {
        let mut cell = Self::unvisited(self.width);
        cell.take(self, mask, false);
        cell
    }

    /// The entries `distance` positions higher, or lower if that is negative, in a cell of `width` bits.
    /// Positions that nothing reaches are unvisited.
    pub fn moved(&self, distance: i32, width: u32) -> Self {
        let mut cell = Self::unvisited(width);
        cell.place(self, distance);
        cell
    }

    /// This cell with the entries of `part` from position `low` up.
    pub fn with(&self, part: &Self, low: u32) -> Self {
        let mut cell = self.restricted(!part.mask().unbounded_shl(low));
        cell.place(part, low as i32);
        cell
    }

    /// The positions that are not unvisited.
    pub fn valued(&self) -> u64 {
        self.layers.iter().fold(self.constants(), |mask, layer| mask | layer.mask)
    }

    /// The positions at which the cells are certainly equal, and those at which they certainly differ.
    pub(super) fn relate(&self, other: &Self) -> (u64, u64) {
        let mut equal = self.zeros & other.zeros | self.ones & other.ones;
        let mut opposite = self.zeros & other.ones | self.ones & other.zeros;
        for mine in &self.layers {
            for theirs in other.layers.iter().filter(|theirs| theirs.reg == mine.reg) {
                *(if mine.inverted == theirs.inverted { &mut equal } else { &mut opposite }) |=
                    mine.overlap(theirs);
            }
        }
        (equal, opposite)
    }

    fn matching(&self, pattern: &Layer) -> u64 {
        let alike = self.layers.iter().filter(|layer| layer.inverted == pattern.inverted);
        alike.fold(0, |mask, layer| mask | layer.overlap(pattern))
    }

    /// Adds a layer on positions that have no value.
    #[inline(always)]
    pub(super) fn push(&mut self, new: Layer) {
        if new.mask != 0 {
            self.merge_layer(new);
        }
    }

    fn merge_layer(&mut self, new: Layer) {
        match self.layers.iter_mut().find(|layer| Layer { mask: new.mask, ..**layer } == new) {
            Some(layer) => layer.mask |= new.mask,
            None => self.layers.push(new),
        }
    }

    /// Gives `bit` to the positions in `mask`, which have no value.
    pub(super) fn fill(&mut self, mask: u64, bit: Bit) {
        match bit {
            Bit::Unvisited => {}
            Bit::Zero => self.zeros |= mask,
            Bit::One => self.ones |= mask,
            Bit::Of { reg, position, inverted } => {
                let splat = !mask.is_power_of_two();
                let offset = position as i16 - if splat { 0 } else { mask.trailing_zeros() as i16 };
                self.push(Layer { mask, reg, offset, splat, inverted });
            }
        }
    }

    /// Copies the entries of `other`, or their complements, to the positions in `mask`, which have no value.
    pub(super) fn take(&mut self, other: &Self, mask: u64, invert: bool) {
        if mask == 0 {
            return;
        }
        let (zeros, ones) = if invert { (other.ones, other.zeros) } else { (other.zeros, other.ones) };
        self.zeros |= zeros & mask;
        self.ones |= ones & mask;
        for layer in &other.layers {
            self.push(Layer { mask: layer.mask & mask, inverted: layer.inverted != invert, ..*layer });
        }
    }

    /// Copies the entries of `other` to positions `distance` higher, which have no value.
    pub(crate) fn place(&mut self, other: &Self, distance: i32) {
        let keep = self.mask();
        self.zeros |= moved(other.zeros, distance) & keep;
        self.ones |= moved(other.ones, distance) & keep;
        for layer in &other.layers {
            self.push(layer.moved(distance, keep));
        }
    }
}
