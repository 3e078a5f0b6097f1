//! The types of generic registers.

use std::fmt;

/// A scalar, a pointer, or a vector of either: `s32`, `p0`, `<4 x s16>`. A float is a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    /// 0 unless it is a vector.
    lanes: u16,
    /// The width of a lane.
    bits: u16,
    space: u16,
}

const NO_SPACE: u16 = u16::MAX;

impl Type {
    /// The most bits in a lane, lanes in a vector, and address spaces.
    pub const LIMIT: u32 = u16::MAX as u32 - 1;

    /// Stands for the lack of a type.
    pub(super) const NONE: Self = Self::scalar(0);

    /// `sN`.
    pub const fn scalar(bits: u32) -> Self {
        Self { lanes: 0, bits: bits as u16, space: NO_SPACE }
    }

    pub(super) const fn pointer(space: u32, bits: u32) -> Self {
        Self { lanes: 0, bits: bits as u16, space: space as u16 }
    }

    /// This many of its lanes. One lane alone is no vector.
    #[must_use]
    pub const fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes: if lanes == 1 { 0 } else { lanes as u16 }, ..self }
    }

    /// As many lanes, each a scalar of `bits`.
    #[must_use]
    pub const fn with_lane_bits(self, bits: u32) -> Self {
        Self { lanes: self.lanes, ..Self::scalar(bits) }
    }

    /// The type of one lane.
    #[must_use]
    pub const fn lane(self) -> Self {
        self.with_lanes(1)
    }

    /// How many lanes it has: 1 unless it is a vector.
    pub const fn lanes(self) -> u32 {
        if self.lanes == 0 { 1 } else { self.lanes as u32 }
    }

    /// The width of one lane.
    pub const fn lane_bits(self) -> u32 {
        self.bits as u32
    }

    /// The width of all lanes together.
    pub const fn bits(self) -> u32 {
        self.lanes() * self.lane_bits()
    }

    /// Whether it has several lanes.
    pub const fn is_vector(self) -> bool {
        self.lanes != 0
    }

    /// Whether it is neither a vector nor a pointer.
    pub const fn is_scalar(self) -> bool {
        !self.is_vector() && self.space == NO_SPACE
    }

    /// The address space, if its lanes are pointers.
    pub const fn address_space(self) -> Option<u32> {
        if self.space == NO_SPACE { None } else { Some(self.space as u32) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.address_space() {
            _ if self.is_vector() => write!(f, "<{} x {}>", self.lanes, self.lane()),
            Some(space) => write!(f, "p{space}"),
            None => write!(f, "s{}", self.bits),
        }
    }
}
