//! What `dump` and `explain` share: the input, compiled if need be, at a chosen point of the pipeline.

use super::sources::Sources;
use super::tour::{self, PassRun, Point, Step, Tour};
use crate::cli::input::{Input, TargetArgs};
use crate::cli::{Failure, report, toolchain};
use bittracker::dump::{Report, SourceLine};
use bittracker::mir::text::{Module, Source};
use bittracker::mir::{Function, Inst};
use clap::ColorChoice;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, io};

const COMPILED: [&str; 7] = ["c", "i", "cc", "cpp", "cxx", "ll", "bc"];

#[derive(clap::Args)]
#[group(id = "subject")]
pub struct Args {
    /// MIR, - for MIR on standard input, or a .c, .cpp, .ll or .bc file to compile first
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Show the code before the first or Nth run of a pass
    #[arg(long, value_name = "PASS[:N]", conflicts_with = "after")]
    before: Option<PassRun>,
    /// Show the code after the first or Nth run of a pass, or after "all" of them
    #[arg(long, value_name = "PASS[:N]")]
    after: Option<PassRun>,
    /// The pipeline that --before, --after and the rewrites refer to [default: the target's]
    #[arg(long, value_name = "A,B,C", value_parser = report::pass_list)]
    passes: Option<String>,
    /// When to colour text; "auto" means on a terminal, unless NO_COLOR is set
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

/// The arguments that come last on the command line.
#[derive(clap::Args)]
pub struct Compilation {
    /// Flags for clang, or for llc if IN is .ll or .bc
    #[arg(value_name = "FLAGS", last = true)]
    flags: Vec<OsString>,
    #[command(flatten)]
    target: TargetArgs,
}

impl Args {
    /// The MIR, and the files that went into it.
    pub fn read(&self, Compilation { flags, .. }: &Compilation) -> Result<(Input, Vec<PathBuf>), Failure> {
        if self.input.extension().is_some_and(|extension| COMPILED.iter().any(|&it| extension == it)) {
            let (text, files) = toolchain::lower_to_mir(&self.input, flags)?;
            return Ok((Input { name: format!("the MIR of {}", self.input.display()), text }, files));
        }
        if !flags.is_empty() {
            return Err(Failure::usage(
                "the flags after -- are for the compiler, but the input is already MIR",
            ));
        }
        Ok((Input::read(&self.input)?, vec![self.input.clone()]))
    }

    /// The input's name, without the folders of this machine.
    pub fn title(&self) -> String {
        self.input.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn uses_color(&self, output: &Path) -> bool {
        let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|name| name == "dumb");
        match self.color {
            ColorChoice::Auto => output == "-" && io::stdout().is_terminal() && !is_refused,
            choice => choice == ColorChoice::Always,
        }
    }

    fn point(&self) -> Option<Point> {
        let run = self.before.clone().or(self.after.clone())?;
        Some(Point { run, is_after: self.after.is_some() })
    }
}

pub struct Subject<'a> {
    input: &'a Input,
    pub module: Module<'a>,
    tour: Tour,
    sources: Sources,
    /// Whether the pipeline has got as far as the point in some function.
    has_arrived: AtomicBool,
}

/// One function at the chosen point.
pub struct Visit<'a> {
    pub function: &'a Function,
    pub source: &'a Source<'a>,
    pub steps: &'a [Step],
    line: &'a dyn Fn(Inst) -> Option<SourceLine>,
}

impl<'a> Subject<'a> {
    pub fn new(args: &Args, compilation: &Compilation, input: &'a Input) -> Result<Self, Failure> {
        let module = input.module(&compilation.target.or_processor_among(&compilation.flags))?;
        let tour = Tour::new(module.target(), args.passes.as_deref(), args.point())?;
        Ok(Self { input, module, tour, sources: Sources::default(), has_arrived: false.into() })
    }

    pub fn choose(&self, name: Option<&str>) -> Result<usize, Failure> {
        self.input.choose(&self.module, name)
    }

    /// Hands the function at `index` to `show`, with the steps after the point if they are wanted.
    pub fn visit<T>(
        &self,
        index: usize,
        with_steps: bool,
        show: impl FnOnce(&Visit) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (mut function, source) = self.input.parse(&self.module, index)?;
        let steps = self.tour.take(&mut function, with_steps);
        self.has_arrived.fetch_or(steps.is_some(), Ordering::Relaxed);
        let steps = steps.unwrap_or_default();
        // Ids are never reused, so the last state knows where the instructions of every state come from.
        let last = steps.last().map_or(&function, |step| &step.function);
        let line = |inst| self.sources.line(source.location(last, inst)?);
        show(&Visit { function: &function, source: &source, steps: &steps, line: &line })
    }

    /// The source files whose lines have been shown.
    pub fn source_files(&self) -> Vec<PathBuf> {
        self.sources.paths()
    }

    /// Refuses a point that no visited function came to.
    pub fn check_point(&self) -> Result<(), Failure> {
        match &self.tour.point {
            Some(point) if !self.has_arrived.load(Ordering::Relaxed) => Err(tour::never_runs(&point.run)),
            _ => Ok(()),
        }
    }
}

impl Visit<'_> {
    pub fn report(&self) -> Report<'_> {
        self.report_on(self.function)
    }

    /// The report on the function as one of the steps left it.
    pub fn report_on<'f>(&'f self, function: &'f Function) -> Report<'f> {
        Report::new(function).with_source(self.line)
    }
}
