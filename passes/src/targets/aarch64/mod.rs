//! AArch64.

pub(crate) mod generic;
