//! AArch64.

pub(crate) mod generic;
pub(crate) mod placement;
pub(crate) mod selected;
