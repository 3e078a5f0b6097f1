//! Where AMDGPU's passes stand in LLVM's pipeline.

use crate::rewrite::Placement;
use bittracker::target::amdgpu::AMDGPU;

pub(crate) static PLACEMENT: Placement = Placement {
    target: &AMDGPU,
    title: "AMDGPU",
    triple: "amdgcn-amd-amdhsa",
    stop_options: &["-global-isel", "-stop-before=amdgpu-prelegalizer-combiner"],
    stages: &[],
    switch_advice: &[],
};
