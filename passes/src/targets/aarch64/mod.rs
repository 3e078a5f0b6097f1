//! AArch64.

pub(crate) mod generic;
pub(crate) mod selected;
