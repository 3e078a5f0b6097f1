//! One folder for each target.

pub(crate) mod aarch64;
pub(crate) mod amdgpu;
pub(crate) mod hexagon;
