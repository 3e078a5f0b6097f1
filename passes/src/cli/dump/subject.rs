//! What `dump` and `explain` share: the input, compiled if need be, at a chosen point of the pipeline.

use super::query::Query;
use super::sources::Sources;
use super::tour::{self, PassRun, Point, Step, Tour};
use crate::cli::input::{Input, TargetArgs, nearest};
use crate::cli::{Failure, compile_commands, report, symbols, toolchain};
use bittracker::dump::{Report, SourceLine};
use bittracker::mir::text::{Binding, Module, Source};
use bittracker::mir::{Function, Inst};
use clap::ColorChoice;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, io};

const SOURCE_EXTENSIONS: [&str; 5] = ["c", "i", "cc", "cpp", "cxx"];
const IR_EXTENSIONS: [&str; 2] = ["ll", "bc"];

#[derive(clap::Args)]
#[group(id = "subject")]
pub struct Args {
    /// MIR, - for MIR on standard input, or a .c, .cpp, .ll or .bc file to compile first; f.c:12 also names a line
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Compile IN with the flags that BUILD/compile_commands.json has for it
    #[arg(short = 'p', value_name = "BUILD")]
    build: Option<PathBuf>,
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
    /// What the user asks about: `query`, or the line in an input such as `f.c:12`, which is left as `f.c`.
    pub fn take_query(&mut self, query: Option<Query>) -> Result<Option<Query>, Failure> {
        match (self.input.to_str().filter(|_| !self.input.exists()).map(str::parse), query) {
            (Some(Ok(Query::Line(line))), None) => {
                self.input.clone_from(&line.file);
                Ok(Some(Query::Line(line)))
            }
            (Some(Ok(Query::Line(_))), Some(_)) => Err(Failure::usage("name a line or a variable, not both")),
            (_, query) => Ok(query),
        }
    }

    /// Whether the input is C or C++.
    pub fn is_source(&self) -> bool {
        self.build.is_some() || self.has_extension(&SOURCE_EXTENSIONS)
    }

    fn has_extension(&self, known: &[&str]) -> bool {
        self.input.extension().is_some_and(|extension| known.iter().any(|&it| extension == it))
    }

    /// The MIR, and the files that went into it. `further` follows the user's flags.
    pub fn read(
        &self,
        compilation: &Compilation,
        further: &[OsString],
    ) -> Result<(Input, Vec<PathBuf>), Failure> {
        let flags = &[&compilation.flags, further].concat();
        let compiled =
            |(text, files)| (Input { name: format!("the MIR of {}", self.input.display()), text }, files);
        if let Some(build) = &self.build {
            return self.compile_as_in(build, flags).map(compiled);
        }
        if self.has_extension(&SOURCE_EXTENSIONS) || self.has_extension(&IR_EXTENSIONS) {
            return toolchain::lower_to_mir(&self.input, flags, Path::new(".")).map(compiled);
        }
        if !flags.is_empty() {
            return Err(Failure::usage(
                "the flags after -- are for the compiler, but the input is already MIR",
            ));
        }
        Ok((Input::read(&self.input)?, vec![self.input.clone()]))
    }

    /// Compiles the input by the first command that `build` has for it, with debug information and `flags` added.
    fn compile_as_in(&self, build: &Path, flags: &[OsString]) -> Result<(String, Vec<PathBuf>), Failure> {
        let commands = compile_commands::read(build, std::slice::from_ref(&self.input))?;
        let command =
            commands.first().ok_or_else(|| Failure::input("the build does not compile that file"))?;
        let flags = [&command.flags[..], &["-g".into()], flags].concat();
        let (text, mut files) = toolchain::lower_to_mir(&command.file, &flags, &command.directory)?;
        files.push(compile_commands::database(build));
        Ok((text, files))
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
    /// Its position in the file.
    pub index: usize,
    pub function: &'a Function,
    pub source: &'a Source<'a>,
    pub steps: &'a [Step],
    line: &'a dyn Fn(Inst) -> Option<SourceLine>,
    binding: &'a dyn Fn(&Function, Inst) -> Option<Binding>,
    demangled: Option<String>,
}

impl<'a> Subject<'a> {
    pub fn new(args: &Args, compilation: &Compilation, input: &'a Input) -> Result<Self, Failure> {
        let mut target = compilation.target.or_processor_among(&compilation.flags);
        if args.is_source() || args.has_extension(&IR_EXTENSIONS) {
            target.llvm = Some(toolchain::lowering_release()?);
        }
        let module = input.module(&target)?;
        let tour = Tour::new(module.target(), args.passes.as_deref(), args.point())?;
        Ok(Self { input, module, tour, sources: Sources::default(), has_arrived: false.into() })
    }

    /// The position of the function in a file that has just one.
    pub fn sole_function(&self) -> Result<usize, Failure> {
        self.input.choose(&self.module, None)
    }

    /// The positions of the functions with these symbols or demangled names, in order. No names stand for all.
    pub fn functions(&self, names: &[String]) -> Result<Vec<usize>, Failure> {
        if names.is_empty() {
            return Ok((0..self.module.names().len()).collect());
        }
        let mut positions =
            names.iter().map(|name| self.called(name)).collect::<Result<Vec<_>, _>>()?.concat();
        positions.sort_unstable();
        positions.dedup();
        Ok(positions)
    }

    /// The function with the symbol `name`, or else every overload and instance that the source calls so.
    fn called(&self, name: &str) -> Result<Vec<usize>, Failure> {
        let all = || self.module.names().enumerate();
        let failure = match self.input.choose(&self.module, Some(name)) {
            Ok(position) => return Ok(vec![position]),
            Err(failure) => failure,
        };
        let positions: Vec<_> = all().filter(|it| symbols::is_called(it.1, name)).map(|it| it.0).collect();
        if !positions.is_empty() {
            Ok(positions)
        } else if all().len() == 0 {
            Err(failure)
        } else {
            let near = nearest(name, all().map(|it| symbols::readable(it.1)));
            Err(Failure::input(format!("{} has no function '{name}'; did you mean {near}?", self.input.name)))
        }
    }

    /// The name that the source gives to the function at `index`, fit to print.
    pub fn title(&self, index: usize) -> String {
        let symbol = self.module.names().nth(index).unwrap_or_default();
        symbols::demangled(symbol).as_deref().unwrap_or(symbol).replace(char::is_control, " ")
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
        let binding = &|function: &Function, inst| source.binding(function, inst);
        let demangled = symbols::demangled(function.name());
        show(&Visit {
            index,
            function: &function,
            source: &source,
            steps: &steps,
            line: &line,
            binding,
            demangled,
        })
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
        let report = Report::new(function).with_source(self.line).with_variables(self.binding);
        match &self.demangled {
            Some(name) => report.with_demangled_name(name),
            None => report,
        }
    }
}
