//! What AMDGPU can do with memory.

use super::super::memory::Addressing;
use super::Amdgpu;

impl Addressing for Amdgpu {}
