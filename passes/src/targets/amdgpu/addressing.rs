//! What AMDGPU can do with memory.

use super::{Amdgpu, version};
use crate::generic::Addressing;
use bittracker::mir::{Access, Function};
use bittracker::target::Type;

// The address spaces.
pub(super) const FLAT: u32 = 0;
pub(super) const GLOBAL: u32 = 1;
pub(super) const LOCAL: u32 = 3;
pub(super) const CONSTANT: u32 = 4;
pub(super) const PRIVATE: u32 = 5;

impl Addressing for Amdgpu {
    /// The scalar unit, which loads what all threads share, reads nothing less than an aligned word.
    fn narrows(&self, _function: &Function, pointer: Type, whole: Access, part: Access) -> bool {
        let is_words = |access: Access| access.align_log2 >= 2 && access.ty.is_some_and(|ty| ty.bits() >= 32);
        matches!(pointer.address_space(), Some(LOCAL | PRIVATE)) || is_words(part) || !is_words(whole)
    }

    fn folds_offset(&self, function: &Function, pointer: Type, _access: Access, offset: i64) -> bool {
        let reach = match (pointer.address_space(), version(function)) {
            (Some(LOCAL), 700..) => 0..1 << 16,
            (Some(PRIVATE), _) | (Some(GLOBAL), 0..800) | (Some(FLAT), 900..1000) => 0..1 << 12,
            (Some(GLOBAL), 900..1000) => -(1 << 12)..1 << 12,
            (Some(GLOBAL), 1000..) => -(1 << 11)..1 << 11,
            (Some(CONSTANT), 0..800) => 0..1 << 10,
            (Some(CONSTANT), _) => 0..1 << 20,
            _ => 0..1,
        };
        reach.contains(&offset)
    }

    /// In the local and private spaces null is all ones.
    fn is_integral(&self, pointer: Type) -> bool {
        matches!(pointer.address_space(), Some(FLAT | GLOBAL | CONSTANT))
    }
}
