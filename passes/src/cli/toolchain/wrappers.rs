//! `bitopt llc`, `bitopt cc` and `bitopt c++`. Each becomes the wrapped program, so its exit status,
//! messages and signals are that program's own.

use super::arguments::{self, joined};
use super::driver::{self, Job};
use super::llvm::{Llvm, cannot_run};
use super::options::{self, Options, Split};
use super::trial::Trial;
use super::{Failure, VERSION_LINE, cache, object_caches, pass_names, remarks_file, response_files, targets};
use crate::cli::{output, overwrite};
use bitopt::PluginStage;
use std::cell::LazyCell;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Names the program that the plugin starts as its engine.
const ENGINE: &str = "BITOPT_ENGINE";

/// Says how long the plugin waits for the engine.
const ENGINE_TIMEOUT: &str = "BITOPT_ENGINE_TIMEOUT";

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// The program's own arguments, and options for the passes (see --bitopt-help)
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    pub args: Vec<OsString>,
}

/// The program that a wrapper becomes.
pub struct Compiler {
    pub llvm: Llvm,
    pub path: PathBuf,
    /// The programs through which it is run.
    pub launchers: Vec<OsString>,
    /// Whether the user has named it. It may then be, or be run through, ccache.
    pub is_users: bool,
}

impl Compiler {
    /// One of the programs of `llvm`.
    pub fn of(llvm: Llvm, program: &str) -> Result<Self, Failure> {
        let path = llvm.command(program)?.get_program().into();
        Ok(Self { llvm, path, launchers: Vec::new(), is_users: false })
    }
}

pub fn llc(compiler: Compiler, args: Vec<OsString>) -> Result<ExitCode, Failure> {
    let wrapper = Wrapper::new(compiler, args)?;
    let mut command = wrapper.command()?;
    if wrapper.may_have_idle_options()
        && let Some(triple) = wrapper.llc_triple()
    {
        wrapper.warn_of_idle_options(&triple, wrapper.llc_may_use_global_isel());
    }
    match wrapper.plugin(|| wrapper.llc_may_run_a_stage())? {
        Some(plugin) => {
            let args = pass_names::translate(wrapper.passed.clone(), &wrapper.options);
            command.args(llc_flags(&plugin)).args(args)
        }
        None => command.args(&wrapper.passed),
    };
    wrapper.run(command)
}

pub fn clang(compiler: Compiler, args: Vec<OsString>) -> Result<ExitCode, Failure> {
    let mut wrapper = Wrapper::new(compiler, args)?;
    let (mut first, mut last) = (Vec::new(), Vec::new());
    if !bypasses_driver(&wrapper.args) {
        let for_trial = wrapper.options.trial().map(|trial| wrapper.join(&trial)).transpose()?;
        if !wrapper.options.off {
            (first, last) = wrapper.plugin_flags()?;
        }
        last.extend(wrapper.flags_for_callers()?);
        last.extend(for_trial.map(arguments::quietly).unwrap_or_default());
    }
    let mut command = wrapper.command()?;
    command.args(first).args(with_last(wrapper.passed.clone(), last));
    wrapper.run(command)
}

/// `-cc1` and `-cc1as` must come first, and bypass the driver that our flags are for.
pub fn bypasses_driver(args: &[OsString]) -> bool {
    args.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"-cc1"))
}

/// `args`, with `flags` after the last of their own flags.
pub fn with_last(mut args: Vec<OsString>, flags: Vec<OsString>) -> Vec<OsString> {
    let end = args.iter().position(|arg| arg == "--").unwrap_or(args.len());
    args.splice(end..end, flags);
    args
}

/// Makes llc load the plugin, or fail.
pub fn llc_flags(plugin: &Path) -> Vec<OsString> {
    vec![joined("-load=", plugin), "-bitopt-plugin-must-load".into()]
}

/// Makes lld load the plugin if it has bitcode to compile.
pub fn lld_flag(plugin: &Path) -> OsString {
    joined("--load-pass-plugin=", plugin)
}

/// Makes clang hand the plugin to lld.
pub fn link_flags(plugin: &Path) -> Vec<OsString> {
    vec!["-Xlinker".into(), lld_flag(plugin)]
}

/// Makes clang load the plugin and take `others`, with no warning when it has no use for them.
pub fn clang_flags(plugin: &Path, others: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    // The driver would also hand a plain `-fpass-plugin` to the linker.
    let loads = [joined("-fplugin=", plugin), "-Xclang".into(), joined("-fpass-plugin=", plugin)];
    arguments::quietly(loads.into_iter().chain(others))
}

/// A flag that nothing reads, but that ccache hashes.
pub fn identity_flag(identity: &str) -> OsString {
    format!("-fplugin-arg-bitopt-{identity}").into()
}

/// One run of a wrapper.
struct Wrapper {
    compiler: Compiler,
    options: Options,
    /// The words that spell those options.
    words: Vec<String>,
    /// Whether any of those were among the arguments. The environment may serve other targets too.
    has_own_options: bool,
    /// The arguments that belong to the wrapped program, as it gets them.
    passed: Vec<OsString>,
    /// The same, with the words of each response file in its place.
    args: Vec<OsString>,
}

impl Wrapper {
    /// A mistake should stop the build here, because the plugin could only warn of it.
    fn new(compiler: Compiler, args: Vec<OsString>) -> Result<Self, Failure> {
        let mut inputs =
            Vec::from_iter(args.iter().filter_map(|arg| response_files::named_by(arg)).map(PathBuf::from));
        let Split { own, passed, expanded: args } = options::split(args)?;
        let has_own_options = !own.is_empty();
        let words = [options::from_environment()?, own].concat();
        let options = Options::parse(&words).unwrap_or_else(|error| error.exit());
        if std::env::var(ENGINE_TIMEOUT).is_ok_and(|it| !it.is_empty() && it.parse::<u32>().is_err()) {
            return Err(Failure::usage(format!("{ENGINE_TIMEOUT} must be a whole number of seconds")));
        }
        inputs.extend(arguments::inputs(&args));
        for output in arguments::outputs(&args) {
            overwrite::refuse_input(&output, &inputs)?;
        }
        Ok(Self { compiler, options, words, has_own_options, passed, args })
    }

    /// The command for the program, with what the engine needs in its environment.
    fn command(&self) -> Result<Command, Failure> {
        let mut command = launched(&self.compiler.launchers, &self.compiler.path);
        command.env(options::VARIABLE, options::for_environment(&self.words)?).env(ENGINE, engine()?);
        if let Some(path) = &self.options.report.pass_remarks_output {
            remarks_file::prepare(path, &mut command, &[&self.args[..], &self.passed].concat())?;
            // ccache would not write the remarks again.
            command.env("CCACHE_DISABLE", "1");
        }
        Ok(command)
    }

    /// Becomes the program. Only to add bitopt's version to the program's own does it wait for it instead.
    fn run(&self, mut command: Command) -> Result<ExitCode, Failure> {
        if self.options.off || !self.args.iter().any(|arg| arg == "--version") {
            return replace_process(command);
        }
        let status = command.status().map_err(|error| cannot_run(&command, error))?;
        if !status.success() {
            return Ok(ExitCode::from(status.code().map_or(1, |code| code as u8)));
        }
        output::print(format!("{VERSION_LINE}\n")).map(|()| ExitCode::SUCCESS)
    }

    fn identity(&self) -> Result<String, Failure> {
        object_caches::identity(&self.compiler.llvm, &engine()?, &options::for_environment(&self.words)?)
    }

    fn driver_jobs(&self) -> (String, Vec<Job>) {
        driver::jobs(Command::new(&self.compiler.path), &self.passed)
    }

    /// Takes part in a trial of `bitopt bisect`, and gives the flags that clang needs for it.
    fn join(&mut self, trial: &Trial) -> Result<Vec<OsString>, Failure> {
        let (triple, jobs) = self.driver_jobs();
        // The tools that a build makes for its own host need not be built again.
        let jobs = if targets::placement(&triple).is_some() { &jobs[..] } else { &[] };
        let (output, flags) = trial.record(jobs, &self.words)?;
        self.words.extend(output.map(|output| format!("--trial-output={}", output.display())));
        Ok(flags)
    }

    /// The flags that load the plugin into clang and its linker: those that go first, and those that go last.
    fn plugin_flags(&self) -> Result<(Vec<OsString>, Vec<OsString>), Failure> {
        let args = &self.args;
        let jobs = LazyCell::new(|| {
            let (triple, jobs) = self.driver_jobs();
            let uses_global_isel = jobs.iter().any(Job::uses_global_isel);
            if jobs.iter().any(Job::may_generate_code) {
                self.warn_of_idle_options(&triple, uses_global_isel);
            }
            if self.has_stage(&triple, uses_global_isel) { jobs } else { Vec::new() }
        });
        if self.may_have_idle_options() {
            LazyCell::force(&jobs);
        }
        // The driver hands no plugin to the job that generates the code.
        if has_flag(args, "-fembed-bitcode") && jobs.iter().any(Job::embeds_bitcode) {
            warn("-fembed-bitcode keeps the plugin out, so the code gets LLVM's own passes");
        }
        let may_link = !arguments::has_option(args, &["c", "S", "E", "M", "MM", "fsyntax-only"]);
        let linker = if may_link { jobs.last().filter(|job| !job.is_clang()) } else { None };
        if let Some(linker) = linker.filter(|linker| !linker.is_lld() && has_flag(args, "-flto")) {
            warn(&format!(
                "{} cannot load the plugin, so code compiled with -flto gets LLVM's own passes; link with \
                 -fuse-ld=lld",
                linker.program()
            ));
        }
        let Some(plugin) = self.plugin(|| jobs.iter().any(Job::may_generate_code))? else {
            return Ok(Default::default());
        };
        let (mut first, mut last) = (Vec::new(), Vec::new());
        if self.compiler.is_users {
            first.push(identity_flag(&self.identity()?));
        }
        // The linker generates the code for objects that were compiled with -flto.
        if let Some(lld) = linker.filter(|linker| linker.is_lld()) {
            first.extend(link_flags(&plugin));
            if let Some(folder) =
                object_caches::thin_lto_cache(lld).filter(|_| self.options.trial().is_none())
            {
                last.extend(object_caches::thin_lto_flags(
                    &folder.join(format!("bitopt-{}", self.identity()?)),
                ));
            }
        }
        Ok((clang_flags(&plugin, first), last))
    }

    /// The flags that clang needs if ccache has started bitopt. distcc can only be warned of.
    fn flags_for_callers(&self) -> Result<Vec<OsString>, Failure> {
        let loses_options = self.options.trial().is_none() && !options::from_environment()?.is_empty();
        if loses_options
            && arguments::has_option(&self.args, &["E"])
            && object_caches::caller("distcc").is_some()
        {
            warn(&format!(
                "distcc does not send {} to other hosts; use --bitopt- arguments",
                options::VARIABLE
            ));
        }
        match object_caches::caller("ccache") {
            Some(ccache) => object_caches::ccache_flags(&ccache, &self.args, &self.identity()?),
            None => Ok(Vec::new()),
        }
    }

    /// The plugin, unless it would have to be compiled and is not needed. To load it costs less than to ask.
    fn plugin(&self, is_needed: impl FnOnce() -> bool) -> Result<Option<PathBuf>, Failure> {
        if self.options.off {
            return Ok(None);
        }
        if let Some(plugin) = cache::ready_plugin(&self.compiler.llvm) {
            return Ok(Some(plugin));
        }
        if is_needed() { cache::plugin(&self.compiler.llvm).map(Some) } else { Ok(None) }
    }

    fn may_have_idle_options(&self) -> bool {
        !self.options.off && (self.has_own_options || self.replaced_switches().next().is_some())
    }

    fn has_stage(&self, triple: &str, uses_global_isel: bool) -> bool {
        let runs = |stage: &PluginStage| {
            self.options.enables(stage) && (uses_global_isel || !stage.needs_global_isel())
        };
        targets::placement(triple).is_some_and(|target| target.stages.iter().any(runs))
    }

    /// The names of the arguments that choose among the rules of LLVM's combiners.
    fn replaced_switches(&self) -> impl Iterator<Item = &str> {
        let names =
            self.args.iter().filter_map(|arg| arg.to_str()?.split('=').find(|word| word.ends_with("-rule")));
        names.filter(|name| name.starts_with('-') && name.contains("legalizercombiner-"))
    }

    /// Says which options can have no effect on a compilation for `triple`.
    fn warn_of_idle_options(&self, triple: &str, uses_global_isel: bool) {
        let stages = targets::placement(triple).map_or(&[][..], |target| target.stages);
        if self.has_own_options && !self.has_stage(triple, uses_global_isel) {
            let lack = if stages.is_empty() { "" } else { " without GlobalISel" };
            warn(&format!(
                "the --bitopt- options have no effect, since no pass of bitopt's runs for {triple}{lack}"
            ));
        } else if self.has_own_options
            && self.options.machine_combiner
            && !stages.iter().any(|stage| stage.is_opt_in)
        {
            warn(&format!("--bitopt-machine-combiner has no effect for {triple}"));
        }
        if uses_global_isel && stages.iter().any(PluginStage::needs_global_isel) {
            self.replaced_switches()
                .for_each(|name| warn(&format!("{name} has no effect on bitopt's combiners")));
        }
    }

    /// Besides the option, the name of a combiner counts.
    fn llc_may_use_global_isel(&self) -> bool {
        self.args.iter().any(|arg| {
            let word = arg.to_string_lossy();
            driver::may_ask_for_global_isel(&word) || word.contains("legalizer")
        })
    }

    fn llc_triple(&self) -> Option<String> {
        let args = &self.args;
        arguments::value_of(args, &["march"])
            .or_else(|| arguments::value_of(args, &["mtriple"]))
            .or_else(|| {
                arguments::inputs(args).iter().find_map(|input| self.compiler.llvm.triple_of_ir(input))
            })
            .filter(|triple| !triple.is_empty())
    }

    /// False only if llc will compile nothing, or for a target that is known to have no stage.
    fn llc_may_run_a_stage(&self) -> bool {
        let args = &self.args;
        if arguments::has_option(
            args,
            &["version", "h", "help", "help-hidden", "help-list", "help-list-hidden"],
        ) {
            return false;
        }
        self.llc_triple().is_none_or(|triple| self.has_stage(&triple, self.llc_may_use_global_isel()))
    }
}

fn engine() -> Result<PathBuf, Failure> {
    std::env::var_os(ENGINE).map_or_else(cache::this_program, |path| Ok(path.into()))
}

/// The command that runs `program` through `launchers`.
pub fn launched(launchers: &[OsString], program: &Path) -> Command {
    let Some((first, others)) = launchers.split_first() else { return Command::new(program) };
    let mut command = Command::new(first);
    command.args(others).arg(program);
    command
}

pub fn replace_process(mut command: Command) -> Result<ExitCode, Failure> {
    let error = command.exec();
    Err(cannot_run(&command, error))
}

fn has_flag(args: &[OsString], start: &str) -> bool {
    args.iter().any(|arg| arg.as_encoded_bytes().starts_with(start.as_bytes()))
}

fn warn(message: &str) {
    output::note(format_args!("bitopt: warning: {message}"));
}
