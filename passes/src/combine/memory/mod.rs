//! Loads and stores.

use super::Pattern;

pub(super) const PATTERNS: &[Pattern] = &[];

/// What a target can do with memory.
pub(super) trait Addressing {}
