//! Vectors, merges and unmerges.

use super::Pattern;

pub(super) const PATTERNS: &[Pattern] = &[];
