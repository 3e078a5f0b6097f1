//! The entry of one bit.

use crate::mir::VReg;

/// What is known about one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bit {
    /// It has no value: its definition never runs, or is an `IMPLICIT_DEF`. It equals nothing.
    Unvisited,
    /// It is always 0.
    Zero,
    /// It is always 1.
    One,
    /// It equals a bit of its origin. If that is the bit itself, nothing is known.
    Of {
        /// The origin.
        reg: VReg,
        /// The bit of the origin.
        position: u32,
        /// Whether it is the complement of that bit.
        inverted: bool,
    },
}

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Unvisited => self,
            Self::Zero => Self::One,
            Self::One => Self::Zero,
            Self::Of { reg, position, inverted } => Self::Of { reg, position, inverted: !inverted },
        }
    }
}

impl From<bool> for Bit {
    fn from(value: bool) -> Self {
        if value { Self::One } else { Self::Zero }
    }
}
