//! `bitopt` with no subcommand: MIR in, better MIR out.
//!
//! Each function is parsed, optimised, printed and dropped on its own. Nothing is written until all of
//! them have succeeded.

use super::input::{Input, TargetArgs};
use super::report::{self, Host, Place, Report, Reporter};
use super::{Failure, output, overwrite, proof};
use bitopt::Pipeline;
use bittracker::mir::text::{Module, Source, Style};
use bittracker::mir::{Function, Inst};
use clap::builder::BoolishValueParser;
use rayon::prelude::*;
use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

const LLC_HEADING: &str = "As in llc";

/// Flags that llc's tests of the combiners give, and that mean nothing to a filter.
const IGNORED: [&str; 9] = [
    "global-isel-abort",
    "debugify-and-strip-all-safe",
    "debugify-check-and-strip-all-safe",
    "disable-gisel-legality-check",
    "new-reg-bank-select",
    "machine-combiner-verify-pattern-order",
    "machine-combiner-inc-threshold",
    "machine-combiner-dump-subst-intrs",
    "code-model",
];

#[derive(clap::Args)]
#[group(id = "filter")]
pub struct Args {
    /// MIR from llc -stop-before=PASS, or - for standard input
    #[arg(value_name = "IN.mir", default_value = "-")]
    input: PathBuf,
    /// Where to write the result, or - for standard output
    #[arg(short, long, value_name = "OUT.mir", default_value = "-")]
    output: PathBuf,
    /// How many functions to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Check each changed function against its input; on a difference, write nothing and exit with 3
    #[arg(long)]
    verify: bool,
    /// Print every instruction from its parsed form, not only those that changed
    #[arg(long)]
    reprint: bool,
    /// Name the passes, and stop
    #[arg(long)]
    list_passes: bool,
    /// The same as --passes, but it may be repeated
    #[arg(long, value_name = "PASS", value_parser = report::pass_list, conflicts_with = "passes")]
    #[arg(help_heading = LLC_HEADING)]
    run_pass: Vec<String>,
    /// Read the output back, with all the checks of the input
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true, help_heading = LLC_HEADING)]
    verify_machineinstrs: Option<bool>,
    /// The language of the input
    #[arg(short = 'x', value_name = "LANGUAGE", value_parser = ["mir"], help_heading = LLC_HEADING)]
    _language: Option<String>,
    /// Accepted and ignored: the output keeps the form of the input
    #[arg(long = "simplify-mir", help_heading = LLC_HEADING)]
    _simplify_mir: bool,
    /// Accepted and ignored, as are llc's other flags for GlobalISel and for checking LLVM's own passes
    #[arg(long = "global-isel", value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = LLC_HEADING)]
    #[arg(action = clap::ArgAction::Append, aliases = IGNORED)]
    _global_isel: Vec<String>,
    /// Accepted and ignored
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "1", "2", "3"], help_heading = LLC_HEADING)]
    _level: Option<String>,
    #[command(flatten)]
    report: report::Args,
    #[command(flatten)]
    target: TargetArgs,
}

impl Host for Source<'_> {
    fn place(&self, function: &Function, inst: Inst) -> Option<Place> {
        self.location(function, inst).map(|place| (place.file, place.line, place.column))
    }
}

pub fn main(mut args: Args) -> Result<ExitCode, Failure> {
    if args.list_passes {
        return list_passes();
    }
    if !args.run_pass.is_empty() {
        args.report.passes = Some(report::pass_list(&args.run_pass.join(",")).map_err(Failure::usage)?);
    }
    if let Some(remarks) = &args.report.pass_remarks_output {
        overwrite::refuse_input(remarks, [&args.input])?;
        overwrite::refuse_output(remarks, &args.output)?;
    }
    let input = Input::read(&args.input)?;
    let module = input.module(&args.target)?;
    let (pipeline, reporter) = (args.report.pipeline(module.target()), Reporter::new(args.report.clone()));
    let filter = Filter { args: &args, input: &input, module: &module, pipeline, reporter };
    let (mut parts, mut report) = (vec![module.preamble().into()], Report::default());
    for (text, more) in filter.functions()? {
        parts.extend(text);
        report.merge(more);
    }
    if args.verify_machineinstrs == Some(true) {
        let text = parts.concat();
        read_back(&Input { name: "<output>".into(), text }, &args.target)?;
    }
    filter.reporter.print_totals(&report);
    if let Some(path) = &args.report.pass_remarks_output {
        output::write(path, &[&report.remarks])?;
    }
    output::write(&args.output, &Vec::from_iter(parts.iter().map(|part| part.as_bytes())))
        .map(|()| ExitCode::SUCCESS)
}

fn list_passes() -> Result<ExitCode, Failure> {
    let passes = Pipeline::names();
    let width = passes.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines = passes.iter().map(|(name, summary)| format!("{name:width$}  {summary}\n"));
    output::print(lines.collect::<String>()).map(|()| ExitCode::SUCCESS)
}

fn read_back(output: &Input, target: &TargetArgs) -> Result<(), Failure> {
    let module = output.module(target)?;
    let mut errors = (0..module.names().len()).filter_map(|index| module.parse(index).err());
    errors.find(|error| !error.is_unsupported).map_or(Ok(()), |error| Err(output.failure(error)))
}

/// The new text of a function, in pieces, and the report on it.
type Filtered<'a> = (Vec<Cow<'a, str>>, Report);

struct Filter<'a> {
    args: &'a Args,
    input: &'a Input,
    module: &'a Module<'a>,
    pipeline: Pipeline,
    reporter: Reporter,
}

impl<'a> Filter<'a> {
    /// Every function in order, or the failure of the first that fails.
    fn functions(&self) -> Result<Vec<Filtered<'a>>, Failure> {
        let count = self.module.names().len();
        let jobs = self.args.jobs.or_else(|| std::thread::available_parallelism().ok());
        let threads = jobs.map_or(1, NonZeroUsize::get).min(count);
        if threads <= 1 || self.reporter.is_serial() {
            return (0..count).map(|index| self.function(index)).collect();
        }
        let first_failure = AtomicUsize::new(count);
        let unless_too_late = |index| {
            if index > first_failure.load(Ordering::Relaxed) {
                return None;
            }
            let result = self.function(index);
            if result.is_err() {
                first_failure.fetch_min(index, Ordering::Relaxed);
            }
            Some(result)
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Failure::input)?;
        let results: Vec<_> =
            pool.install(|| (0..count).into_par_iter().with_max_len(1).map(unless_too_late).collect());
        results.into_iter().flatten().collect()
    }

    fn function(&self, index: usize) -> Result<Filtered<'a>, Failure> {
        let mut report = Report::default();
        let (mut function, mut source) = match timed(&mut report, "(parsing)", || self.module.parse(index)) {
            Ok(parsed) => parsed,
            Err(error) if error.is_unsupported => {
                output::note(format_args!(
                    "bitopt: warning: {}:{error}; the function is left as it was",
                    self.input.name
                ));
                return Ok((vec![self.module.function_text(index).into()], report));
            }
            Err(error) => return Err(self.input.failure(error)),
        };
        let before = self.args.verify.then(|| function.clone());
        let changed = self.reporter.run(&self.pipeline, &mut function, &mut source, &mut report);
        if changed && let Some(before) = before {
            timed(&mut report, "(verifying)", || proof::check(&before, &function))?;
        }
        if !changed && !self.args.reprint {
            return Ok((vec![source.text().into()], report));
        }
        let mut style = Style::default();
        style.afresh = self.args.reprint;
        let text = timed(&mut report, "(printing)", || source.print_in_pieces(&function, style));
        Ok((text, report))
    }
}

fn timed<T>(report: &mut Report, step: &'static str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    report.add_time(step, start.elapsed());
    result
}
