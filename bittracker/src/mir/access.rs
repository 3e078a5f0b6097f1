//! What a memory operand says of a generic instruction's access.

use crate::target::Type;
use std::num::NonZeroU8;

/// One read or write of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// What is in memory, or `None` if the size is not known.
    pub ty: Option<Type>,
    /// How many low bits of the address are zero.
    pub align_log2: u8,
    /// Whether it writes.
    pub is_store: bool,
    /// Whether it has an atomic ordering.
    pub is_atomic: bool,
    /// Its distance in bytes from the access of the input that it was made from.
    pub offset: i64,
    /// Whether that distance is exact. Otherwise it is the least.
    pub is_placed: bool,
    /// From `!range`: the scalar that it reads is poison if any bit above so many is set.
    pub significant_bits: Option<NonZeroU8>,
}

impl Access {
    /// An access of the input.
    pub fn new(ty: Option<Type>, align_log2: u8, is_store: bool) -> Self {
        Self {
            ty,
            align_log2,
            is_store,
            is_atomic: false,
            offset: 0,
            is_placed: true,
            significant_bits: None,
        }
    }

    /// Whether its address is known to be a multiple of its size.
    pub fn is_aligned(self) -> bool {
        self.ty.is_some_and(|ty| ty.bits().div_ceil(8).next_power_of_two().ilog2() <= self.align_log2.into())
    }

    /// An access to one of the lanes of this one, which are of the type `lane`.
    #[must_use]
    pub fn any_lane(self, lane: Type) -> Self {
        let Self { align_log2, .. } = self.moved((lane.bits() / 8).into(), lane);
        Self { ty: Some(lane), align_log2, is_placed: false, significant_bits: None, ..self }
    }

    /// An access of `ty` that starts `offset` bytes after this one.
    #[must_use]
    pub fn moved(self, offset: i64, ty: Type) -> Self {
        let align_log2 = self.align_log2.min(offset.trailing_zeros() as u8);
        Self {
            ty: Some(ty),
            align_log2,
            offset: self.offset.wrapping_add(offset),
            significant_bits: None,
            ..self
        }
    }
}
