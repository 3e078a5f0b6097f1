//! Groups of bits that come from one register in one way.

use super::Bit;
use crate::mir::VReg;

/// Positions of a cell that copy bits of one origin: either all moved by the same distance, or all from
/// the same bit. Masks and shifts thus cost a few word operations, however many bits they touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    /// The positions.
    pub mask: u64,
    /// The origin.
    pub reg: VReg,
    /// Position `i` holds bit `i + offset` of the origin, or bit `offset` if the layer is a splat.
    pub offset: i16,
    /// Whether every position holds the same bit.
    pub splat: bool,
    /// Whether the positions hold complements.
    pub inverted: bool,
}

/// `mask` moved up by `distance`, or down if that is negative.
pub(super) fn moved(mask: u64, distance: i32) -> u64 {
    if distance >= 0 {
        mask.unbounded_shl(distance as u32)
    } else {
        mask.unbounded_shr(distance.unsigned_abs())
    }
}

impl Layer {
    /// The bits of `reg` in their own positions.
    pub(super) fn own(reg: VReg, mask: u64) -> Self {
        Self { mask, reg, offset: 0, splat: false, inverted: false }
    }

    /// The bit of the origin that `position` holds.
    pub fn source(&self, position: u32) -> u32 {
        (i32::from(self.offset) + if self.splat { 0 } else { position as i32 }) as u32
    }

    pub(super) fn bit(&self, position: u32) -> Bit {
        Bit::Of { reg: self.reg, position: self.source(position), inverted: self.inverted }
    }

    /// The positions that hold one of the origin's bits in `sources`, which are among its lowest 64.
    pub fn holding(&self, sources: u64) -> u64 {
        match self.splat {
            true if sources.unbounded_shr(self.offset as u32) & 1 != 0 => self.mask,
            true => 0,
            false => self.mask & moved(sources, -i32::from(self.offset)),
        }
    }

    /// The positions that hold the origin's bit `source`.
    pub fn holding_bit(&self, source: u32) -> u64 {
        self.overlap(&Self { mask: u64::MAX, offset: source as i16, splat: true, ..*self })
    }

    /// The positions at which both layers hold the same bit of the same origin, inverted or not.
    pub(super) fn overlap(&self, other: &Self) -> u64 {
        let position = |at: i16| 1u64.unbounded_shl(at as u32);
        match (self.splat, other.splat) {
            _ if self.reg != other.reg => 0,
            (true, false) => self.mask & other.mask & position(self.offset - other.offset),
            (false, true) => self.mask & other.mask & position(other.offset - self.offset),
            _ if self.offset == other.offset => self.mask & other.mask,
            _ => 0,
        }
    }

    /// The same bits, `distance` positions higher, cut to `keep`.
    pub(super) fn moved(&self, distance: i32, keep: u64) -> Self {
        let offset = if self.splat { self.offset } else { self.offset.wrapping_sub(distance as i16) };
        Self { mask: moved(self.mask, distance) & keep, offset, ..*self }
    }
}
