//! The flags that choose the passes and report on them, for the filter and the plugin alike. Nothing here
//! needs a function's text.
//!
//! A [`Reporter`] runs a pipeline on each function and adds to a [`Report`]. Dumps and traces go to
//! standard error at once; the rest waits in the report.

mod listing;
mod remarks;
mod rewrites;
mod totals;
mod watch;

pub use remarks::LoopVerdict;
pub use rewrites::Journal;
pub use totals::Report;

use super::{input, output, symbols};
use bitopt::{Pipeline, Remark};
use bittracker::mir::{Function, Inst};
use bittracker::target::Target;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use watch::Watch;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Passes and reports")]
#[group(id = "report")]
pub struct Args {
    /// Run these passes instead of the default ones, or `none`
    #[arg(long, value_name = "A,B,C", value_parser = pass_list)]
    pub passes: Option<String>,
    /// Make no rewrite by these rules, which --stats names
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = rule_name)]
    rule_off: Vec<String>,
    /// Run no pass on these functions, which are named by symbol or by demangled name
    #[arg(long, value_name = "F,G", value_delimiter = ',')]
    function_off: Vec<String>,
    /// Count the rewrites of each rule
    #[arg(long)]
    stats: bool,
    /// Time each pass
    #[arg(long)]
    time_passes: bool,
    /// Print each function after the passes that change it
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "verbose")]
    print_changed: Option<Changes>,
    /// Print each function before every pass
    #[arg(long)]
    print_before_all: bool,
    /// Print each function after every pass
    #[arg(long)]
    print_after_all: bool,
    /// Print only these functions
    #[arg(long, value_name = "F,G", value_delimiter = ',')]
    filter_print_funcs: Vec<String>,
    /// Number each pass and each rewrite, and skip those after the Nth; -1 skips none
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i64).range(-1..))]
    opt_bisect_limit: Option<i64>,
    /// Write the rewrites made and declined to FILE, as LLVM's YAML remarks
    #[arg(long, value_name = "FILE")]
    pub pass_remarks_output: Option<PathBuf>,
    /// Trace these passes
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = pass_list)]
    debug_only: Vec<String>,
}

/// How `--print-changed` shows a pass.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Changes {
    /// The whole function, or one line if it has not changed
    Verbose,
    /// The whole function, or nothing
    Quiet,
    /// Old and new lines marked with - and +, or one line
    Diff,
    /// Old and new lines, or nothing
    DiffQuiet,
}

/// Accepts what [`Pipeline::parse`] does.
pub fn pass_list(names: &str) -> Result<String, String> {
    Pipeline::parse(names).map(|_| names.into()).map_err(|unknown| {
        let nearest = input::nearest(&unknown.0, Pipeline::names().into_iter().map(|(name, _)| name));
        format!("there is no pass '{}'; did you mean {nearest}? `bitopt --list-passes` names all", unknown.0)
    })
}

fn rule_name(name: &str) -> Result<String, String> {
    let rules = BTreeSet::from_iter(Pipeline::rules().into_iter().map(|(rule, _)| rule));
    if !rules.contains(name) {
        return Err(format!("there is no rule '{name}'; did you mean {}?", input::nearest(name, rules)));
    }
    Ok(name.into())
}

impl Args {
    /// The passes that were asked for, or else the target's own.
    pub fn pipeline(&self, target: &Target) -> Pipeline {
        let named = self.passes.as_deref().and_then(|names| Pipeline::parse(names).ok());
        named.unwrap_or_else(|| Pipeline::for_target(target))
    }
}

/// A file, line and column of the program's source.
pub type Place = (String, u32, u32);

/// What the caller knows of a function beyond the [`Function`].
pub trait Host {
    /// Where `inst` comes from in the program's source.
    fn place(&self, _function: &Function, _inst: Inst) -> Option<Place> {
        None
    }

    /// Whether to make a rewrite that nothing else stands in the way of.
    fn allow(&mut self, _pass: &str, _rule: &str, _function: &Function, _inst: Inst) -> bool {
        true
    }

    /// Whether the host has its own use for remarks.
    fn wants_remarks(&self) -> bool {
        false
    }

    /// Takes each remark, if it wants them.
    fn remark(&mut self, _function: &Function, _remark: Remark) {}
}

/// Carries out [`Args`] over any number of functions.
pub struct Reporter {
    args: Args,
    /// How many steps `--opt-bisect-limit` has numbered.
    steps: AtomicU64,
}

impl Reporter {
    pub fn new(args: Args) -> Self {
        if !args.debug_only.is_empty() {
            let mut logger = env_logger::Builder::new();
            for pass in &args.debug_only {
                logger.filter_module(pass, log::LevelFilter::Trace);
            }
            logger.format(|out, record| writeln!(out, "{}: {}", record.target(), record.args()));
            // A second reporter in one process keeps the first one's logger.
            let _ = logger.try_init();
        }
        Self { args, steps: AtomicU64::new(0) }
    }

    /// Whether functions must be run one at a time and in order, for the sake of what is printed.
    pub fn is_serial(&self) -> bool {
        let args = &self.args;
        let dumps = args.print_changed.is_some() || args.print_before_all || args.print_after_all;
        dumps || args.opt_bisect_limit.is_some() || !args.debug_only.is_empty()
    }

    /// Runs `pipeline` on `function`, adds to `report`, and says whether the function changed.
    pub fn run(
        &self,
        pipeline: &Pipeline,
        function: &mut Function,
        host: &mut dyn Host,
        report: &mut Report,
    ) -> bool {
        let symbol = symbols::lasting_name(function.name());
        let names_it =
            |name: &String| symbols::lasting_name(name) == symbol || symbols::is_called(symbol, name);
        let is_off = self.args.function_off.iter().any(names_it);
        !is_off && pipeline.run(function, &mut Watch::new(self, host, report))
    }

    /// Counts the verdict on a loop that one of LLVM's passes has changed. `remark` says why it was put back.
    pub fn add_loop(&self, verdict: &LoopVerdict, report: &mut Report) {
        report.add_rewrite(verdict.pass, verdict.outcome);
        if self.args.pass_remarks_output.is_some()
            && let Some(remark) = &verdict.remark
        {
            report.remarks += &remarks::loop_document(verdict, remark);
        }
    }

    /// Prints the statistics and times, if they were asked for.
    pub fn print_totals(&self, report: &Report) {
        if self.args.stats {
            output::note(report.statistics());
        }
        if self.args.time_passes {
            output::note(report.timing());
        }
    }
}
