//! Floating-point arithmetic.

use super::Pattern;

pub(super) const PATTERNS: &[Pattern] = &[];

/// What a target can do with floating-point numbers.
pub(super) trait FloatUnit {}

impl FloatUnit for super::aarch64::AArch64 {}
