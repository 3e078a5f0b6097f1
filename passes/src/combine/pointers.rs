//! Arithmetic on pointers.

use super::Pattern;

pub(super) const PATTERNS: &[Pattern] = &[];
