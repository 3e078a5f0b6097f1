//! Where AArch64's passes stand in LLVM's pipeline.

use crate::rewrite::{Placement, PluginStage, StageKind};
use crate::targets::COMBINER_ADVICE;
use bittracker::target::aarch64::AARCH64;

pub(crate) static PLACEMENT: Placement = Placement {
    target: &AARCH64,
    title: "AArch64",
    triple: "aarch64-linux-gnu",
    stop_options: &["-stop-before=machine-combiner"],
    stages: &[
        PluginStage::combiner("bitopt-aarch64-prelegalizer", "aarch64-prelegalizer-combiner"),
        PluginStage::combiner("bitopt-aarch64-postlegalizer", "aarch64-postlegalizer-combiner"),
        PluginStage {
            name: "bitopt-combine",
            kind: StageKind::Main { replaces: "machine-combiner" },
            is_opt_in: true,
        },
    ],
    switch_advice: &[
        ("aarch64prelegalizercombiner-", COMBINER_ADVICE),
        ("aarch64postlegalizercombiner-", COMBINER_ADVICE),
    ],
};
