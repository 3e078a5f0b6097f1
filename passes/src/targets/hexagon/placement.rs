//! Where Hexagon's passes stand in LLVM's pipeline.

use crate::rewrite::{Placement, PluginStage, StageKind};
use bittracker::target::hexagon::HEXAGON;

pub(crate) static PLACEMENT: Placement = Placement {
    target: &HEXAGON,
    title: "Hexagon",
    triple: "hexagon-unknown-linux-musl",
    stop_options: &["-hexagon-loop-resched=false", "-stop-before=hexagon-bit-simplify"],
    stages: &[
        PluginStage {
            name: "bitopt-resched",
            kind: StageKind::Single { pass: "hexagon-loop-resched-pass" },
            is_opt_in: false,
        },
        PluginStage {
            name: "bitopt-simplify",
            kind: StageKind::Main { replaces: "hexagon-bit-simplify" },
            is_opt_in: false,
        },
        PluginStage {
            name: "bitopt-late",
            kind: StageKind::Late { anchors: LATE_ANCHORS },
            is_opt_in: false,
        },
    ],
    switch_advice: &[
        ("hexbit-max-", "--opt-bisect-limit stops after any number of rewrites"),
        ("hexbit-registerset-limit", "bitopt needs no limit, because it never scans registers"),
        ("hexbit-keep-tied", "bitopt never gives a tied operand a subregister"),
        ("hexbit-", "choose what runs with --passes, from those in --list-passes"),
    ],
};

/// The passes of LLVM's that the late stage may follow, in their order. Later ones keep analyses that the
/// stage would destroy, or have left SSA form.
const LATE_ANCHORS: &[&str] = &[
    "hexagon-peephole",
    "hexagon-constp",
    "hexinsert",
    "hexagon-early-if",
    "hexagon-qfp-optimizer",
    "finalize-isel",
    "early-tailduplication",
    "opt-phis",
    "dead-mi-elimination",
    "early-machinelicm",
    "machine-cse",
    "machine-sink",
    "peephole-opt",
    "hexagon-cext-opt",
    "hexagon-widen-stores",
    "hexagon-widen-loads",
    "hexagon-gen-load-absolute",
    "hwloops",
];
