//! The engine's options, and the passes that they give each of the plugin's stages.
//!
//! They travel in one environment variable, spelled as for the filter. The wrappers add to it their
//! arguments of the form `--bitopt-FLAG`.

use super::Failure;
use crate::cli::report::{self, pass_list};
use bitopt::Pipeline;
use bittracker::target::Target;
use clap::Parser;
use std::ffi::OsString;

/// Holds the options, quoted as for a shell.
pub const VARIABLE: &str = "BITOPT_FLAGS";

const PREFIX: &str = "--bitopt-";

/// The pass that belongs to an earlier point of LLVM's pipeline than the others.
const RESCHEDULING: &str = "hexagon-loop-resched-pass";

/// The passes of the late stage when the options name no passes at all.
const DEFAULT_LATE_PASSES: &str = "none";

/// The passes of LLVM's that the late stage may follow, in their order. Later ones keep analyses that the
/// stage would destroy, or have left SSA form.
const LATE_ANCHORS: [&str; 18] = [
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

/// Options for the passes inside clang and llc. Write --NAME=VALUE as --bitopt-NAME=VALUE among the
/// compiler's arguments, or as it stands in the environment variable BITOPT_FLAGS.
#[derive(Parser)]
#[command(name = "bitopt cc|c++|llc", no_binary_name = true, args_override_self = true)]
pub struct Options {
    /// On AArch64, run machine-combiner in the place of LLVM's pass of that name
    #[arg(long)]
    pub machine_combiner: bool,
    /// Also run these passes at a later point of LLVM's pipeline
    #[arg(long, value_name = "A,B,C", value_parser = pass_list)]
    late_passes: Option<String>,
    /// The pass of LLVM's that the late passes follow [default: hexagon-early-if]
    #[arg(long, value_name = "PASS", value_parser = LATE_ANCHORS)]
    late_after: Option<String>,
    /// Check each changed function against its input; on a difference, warn and keep the input
    #[arg(long)]
    pub verify: bool,
    /// Show what is known of every bit when bit simplification starts, in all functions or in these
    #[arg(long, value_name = "F,G", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    pub dump: Option<Vec<String>>,
    #[command(flatten)]
    pub report: report::Args,
}

/// What one of the plugin's stages does.
#[derive(Default)]
pub struct Stage {
    /// Its passes, if it has any.
    pub pipeline: Option<Pipeline>,
    /// The pass of LLVM's that it follows, if not the usual one.
    pub anchor: Option<String>,
    /// Whether `--dump` shows its input.
    pub is_dumped: bool,
}

impl Options {
    pub fn parse(words: &[String]) -> Result<Self, clap::Error> {
        Self::try_parse_from(words)
    }

    /// The stage that the plugin calls `name`.
    pub fn stage(&self, name: &str, target: &Target) -> Stage {
        let chosen = |keep: fn(&&str) -> bool| {
            let names = self.report.passes.as_deref().unwrap_or(RESCHEDULING).split(',').filter(keep);
            pipeline(&names.collect::<Vec<_>>().join(","))
        };
        let late =
            self.late_passes.as_deref().or(self.report.passes.is_none().then_some(DEFAULT_LATE_PASSES));
        let (pipeline, anchor) = match name {
            "bitopt-resched" => (chosen(|&name| name == RESCHEDULING), None),
            "bitopt-simplify" | "bitopt-combine" if self.report.passes.is_none() => {
                (Some(Pipeline::for_target(target)), None)
            }
            "bitopt-simplify" | "bitopt-combine" => (chosen(|&name| name != RESCHEDULING), None),
            "bitopt-late" => (late.and_then(pipeline), self.late_after.clone()),
            _ => (None, None),
        };
        let is_dumped = matches!(name, "bitopt-simplify" | "bitopt-combine") && self.dump.is_some();
        Stage { pipeline: pipeline.or_else(|| is_dumped.then(Pipeline::default)), anchor, is_dumped }
    }

    /// Whether `--dump` asks for this function.
    pub fn dumps(&self, function: &str) -> bool {
        self.dump.as_ref().is_some_and(|names| names.is_empty() || names.iter().any(|name| name == function))
    }
}

/// The pipeline for a list that [`pass_list`] has accepted, unless the list is empty.
fn pipeline(names: &str) -> Option<Pipeline> {
    Pipeline::parse(names).ok().filter(|_| !matches!(names, "" | "none"))
}

/// The options in the environment.
pub fn from_environment() -> Result<Vec<String>, Failure> {
    let text = std::env::var_os(VARIABLE).unwrap_or_default();
    shlex::split(&text.to_string_lossy())
        .ok_or_else(|| Failure::usage(format!("{VARIABLE} has an open quote")))
}

/// Splits a wrapper's arguments into the engine's options, after those of the environment, and the rest.
pub fn extract(args: Vec<OsString>) -> Result<(Vec<String>, Vec<OsString>), Failure> {
    let (mut words, mut rest) = (from_environment()?, Vec::new());
    for arg in args {
        match arg.to_string_lossy().strip_prefix(PREFIX) {
            Some(option) => words.push(format!("--{option}")),
            None => rest.push(arg),
        }
    }
    Ok((words, rest))
}
