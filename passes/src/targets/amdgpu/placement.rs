//! Where AMDGPU's passes stand in LLVM's pipeline.

use crate::rewrite::{Placement, PluginStage};
use crate::targets::COMBINER_ADVICE;
use bittracker::target::amdgpu::AMDGPU;

pub(crate) static PLACEMENT: Placement = Placement {
    target: &AMDGPU,
    title: "AMDGPU",
    triple: "amdgcn-amd-amdhsa",
    stop_options: &["-global-isel", "-stop-before=amdgpu-prelegalizer-combiner"],
    stages: &[
        PluginStage::combiner("bitopt-amdgpu-prelegalizer", "amdgpu-prelegalizer-combiner"),
        PluginStage::combiner("bitopt-amdgpu-postlegalizer", "amdgpu-postlegalizer-combiner"),
    ],
    switch_advice: &[
        ("amdgpuprelegalizercombiner-", COMBINER_ADVICE),
        ("amdgpupostlegalizercombiner-", COMBINER_ADVICE),
    ],
};
