//! The engine's options, and the passes that they give each of the plugin's stages.
//!
//! They travel in one environment variable, spelled as for the filter. The wrappers add to it their
//! arguments of the form `--bitopt-FLAG`.

use super::trial::Trial;
use super::{Failure, response_files, targets};
use crate::cli::report::{self, pass_list};
use bitopt::{Pipeline, PluginStage, StageKind};
use bittracker::target::Target;
use clap::Parser;
use clap::builder::PossibleValuesParser;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// Holds the options, quoted as for a shell.
pub const VARIABLE: &str = "BITOPT_FLAGS";

const PREFIX: &str = "--bitopt-";

/// Options for the passes inside clang and llc. Write --NAME=VALUE as --bitopt-NAME=VALUE among the
/// compiler's arguments, or as it stands in the environment variable BITOPT_FLAGS.
#[derive(Parser)]
#[command(name = "bitopt cc|c++|llc", no_binary_name = true, args_override_self = true)]
pub struct Options {
    /// Leave bitopt out altogether, so that the output is that of stock clang or llc
    #[arg(long)]
    pub off: bool,
    /// On AArch64, run machine-combiner in the place of LLVM's pass of that name
    #[arg(long)]
    pub machine_combiner: bool,
    /// Also run these passes at a later point of LLVM's pipeline
    #[arg(long, value_name = "A,B,C", value_parser = pass_list)]
    late_passes: Option<String>,
    /// The pass of LLVM's that the late passes follow [default: hexagon-early-if]
    #[arg(long, value_name = "PASS", value_parser = late_anchors())]
    late_after: Option<String>,
    /// Check each changed function against its input; on a difference, warn and keep the input
    #[arg(long)]
    pub verify: bool,
    /// Show what is known of every bit when bit simplification starts, in all functions or in these
    #[arg(long, value_name = "F,G", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    pub dump: Option<Vec<String>>,
    /// Add what was done to each function to this file, for `bitopt compare`
    #[arg(long, hide = true)]
    pub ledger: Option<PathBuf>,
    /// The folder of the build that `bitopt bisect` is trying
    #[arg(long, hide = true)]
    trial: Option<PathBuf>,
    /// The file that this command of that build makes
    #[arg(long, hide = true)]
    pub trial_output: Option<PathBuf>,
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

    pub fn trial(&self) -> Option<Trial> {
        self.trial.clone().map(Trial)
    }

    /// The stage that the plugin calls `name`.
    pub fn stage(&self, name: &str, target: &Target) -> Stage {
        let Some(stage) = targets::stages().find(|stage| stage.name == name) else { return Stage::default() };
        let named = self.report.passes.as_deref().map(|names| names.split(','));
        match stage.kind {
            StageKind::Single { pass } => {
                let runs = named.map_or(1, |names| names.filter(|&name| name == pass).count());
                Stage { pipeline: pipeline(&vec![pass; runs].join(",")), ..Stage::default() }
            }
            StageKind::Main { .. } => {
                let mut pipeline = match named {
                    Some(names) => {
                        pipeline(&names.filter(|name| !has_own_stage(name)).collect::<Vec<_>>().join(","))
                    }
                    None => Some(Pipeline::for_target(target)),
                };
                if self.dump.is_some() {
                    pipeline.get_or_insert_default();
                }
                Stage { pipeline, anchor: None, is_dumped: self.dump.is_some() }
            }
            StageKind::Combiner { pass } => {
                let mut pipeline = pipeline(self.report.passes.as_deref().unwrap_or(pass));
                if self.dump.is_some() {
                    pipeline.get_or_insert_default();
                }
                Stage { pipeline, anchor: None, is_dumped: self.dump.is_some() }
            }
            StageKind::Late { .. } => Stage {
                pipeline: self.late_passes.as_deref().and_then(pipeline),
                anchor: self.late_after.clone(),
                is_dumped: false,
            },
        }
    }

    /// Whether the plugin puts `stage` in the pipeline of its target.
    pub fn enables(&self, stage: &PluginStage) -> bool {
        !stage.is_opt_in || self.machine_combiner
    }

    /// Whether `--dump` asks for this function.
    pub fn dumps(&self, function: &str) -> bool {
        self.dump.as_ref().is_some_and(|names| names.is_empty() || names.iter().any(|name| name == function))
    }
}

fn has_own_stage(name: &str) -> bool {
    targets::stages().any(|stage| matches!(stage.kind, StageKind::Single { pass } if pass == name))
}

fn late_anchors() -> PossibleValuesParser {
    PossibleValuesParser::new(targets::stages().flat_map(|stage| match stage.kind {
        StageKind::Late { anchors } => anchors,
        _ => &[],
    }))
}

/// The pipeline for a list that [`pass_list`] has accepted, unless the list is empty.
fn pipeline(names: &str) -> Option<Pipeline> {
    if matches!(names, "" | "none") { None } else { Pipeline::parse(names).ok() }
}

/// The options in the environment.
pub fn from_environment() -> Result<Vec<String>, Failure> {
    let text = std::env::var_os(VARIABLE).unwrap_or_default();
    shlex::split(&text.to_string_lossy())
        .ok_or_else(|| Failure::usage(format!("{VARIABLE} has an open quote")))
}

/// The value of [`VARIABLE`] that holds `words`.
pub fn for_environment(words: &[String]) -> Result<String, Failure> {
    shlex::try_join(words.iter().map(String::as_str)).map_err(Failure::usage)
}

/// Whether a wrapper's argument is one of the engine's options.
pub fn is_own(arg: &OsStr) -> bool {
    arg.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// A wrapper's arguments, sorted by whom they are for.
#[derive(Default)]
pub struct Split {
    /// The engine's options, spelled as for the filter.
    pub own: Vec<String>,
    /// The arguments to give the wrapped program.
    pub passed: Vec<OsString>,
    /// The same, with the words of each response file in its place.
    pub expanded: Vec<OsString>,
}

pub fn split(args: Vec<OsString>) -> Result<Split, Failure> {
    let mut split = Split::default();
    for arg in args {
        let words = response_files::expand(std::slice::from_ref(&arg), Path::new(""))?;
        let (own, rest): (Vec<_>, Vec<_>) = words.into_iter().partition(|word| is_own(word));
        split.own.extend(own.iter().map(|word| word.to_string_lossy().replacen(PREFIX, "--", 1)));
        match response_files::named_by(&arg) {
            // A pipe has been drained by now.
            Some(file) if !own.is_empty() || file.exists() && !file.is_file() => {
                split.passed.push(response_files::holding(&rest)?);
            }
            _ if own.is_empty() => split.passed.push(arg),
            _ => {}
        }
        split.expanded.extend(rest);
    }
    Ok(split)
}
