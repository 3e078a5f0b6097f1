//! `bitopt llc`, `bitopt cc` and `bitopt c++`. Each becomes the wrapped program, so its exit status,
//! messages and signals are that program's own.

use super::driver::{self, Job};
use super::llvm::{Llvm, cannot_run};
use super::options::{self, Options};
use super::{Failure, arguments, cache, pass_names, remarks_file, targets};
use crate::cli::{output, overwrite};
use bitopt::PluginStage;
use std::cell::LazyCell;
use std::ffi::{OsStr, OsString};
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
    args: Vec<OsString>,
}

pub fn llc(Args { args }: Args) -> Result<ExitCode, Failure> {
    let (wrapper, mut command) = Wrapper::new("llc", args)?;
    if (wrapper.has_own_options || wrapper.replaced_switches().next().is_some())
        && let Some(triple) = wrapper.llc_triple()
    {
        wrapper.warn_of_idle_options(&triple, wrapper.llc_may_use_global_isel());
    }
    match wrapper.plugin(|| wrapper.llc_may_run_a_stage())? {
        Some(plugin) => {
            let args = pass_names::translate(wrapper.args, &wrapper.options);
            command.args(llc_flags(&plugin)).args(args)
        }
        None => command.args(wrapper.args),
    };
    replace_process(command)
}

pub fn clang(program: &str, Args { args }: Args) -> Result<ExitCode, Failure> {
    let (wrapper, mut command) = Wrapper::new(program, args)?;
    let (args, driver) = (&wrapper.args, wrapper.llvm.command(program)?);
    let jobs = LazyCell::new(|| {
        let (triple, jobs) = driver::jobs(driver, args);
        let uses_global_isel = jobs.iter().any(Job::uses_global_isel);
        if jobs.iter().any(Job::may_generate_code) {
            wrapper.warn_of_idle_options(&triple, uses_global_isel);
        }
        if wrapper.has_stage(&triple, uses_global_isel) { jobs } else { Vec::new() }
    });
    if wrapper.has_own_options || wrapper.replaced_switches().next().is_some() {
        LazyCell::force(&jobs);
    }
    // -cc1 and -cc1as must come first, and bypass the driver that our flags are for.
    if !args.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"-cc1")) {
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
        if let Some(plugin) = wrapper.plugin(|| jobs.iter().any(Job::may_generate_code))? {
            // The linker generates the code for objects that were compiled with -flto.
            let for_linker = if linker.is_some_and(Job::is_lld) { link_flags(&plugin) } else { Vec::new() };
            command.args(clang_flags(&plugin, for_linker));
        }
    }
    command.args(args);
    replace_process(command)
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
    let mut flags = vec!["--start-no-unused-arguments".into(), joined("-fplugin=", plugin)];
    flags.extend(others);
    flags.push("--end-no-unused-arguments".into());
    flags
}

/// One run of a wrapper.
struct Wrapper {
    llvm: Llvm,
    options: Options,
    /// Whether any of those were among the arguments. The environment may serve other targets too.
    has_own_options: bool,
    /// The arguments that belong to the wrapped program.
    args: Vec<OsString>,
}

impl Wrapper {
    /// Also gives the command for `program`, with what the engine needs in its environment. A mistake should
    /// stop the build here, because the plugin could only warn of it.
    fn new(program: &str, args: Vec<OsString>) -> Result<(Self, Command), Failure> {
        let count = args.len();
        let (words, args) = options::extract(args)?;
        let options = Options::parse(&words).unwrap_or_else(|error| error.exit());
        if std::env::var(ENGINE_TIMEOUT).is_ok_and(|it| !it.is_empty() && it.parse::<u32>().is_err()) {
            return Err(Failure::usage(format!("{ENGINE_TIMEOUT} must be a whole number of seconds")));
        }
        let inputs = arguments::inputs(&args);
        for output in arguments::outputs(&args) {
            overwrite::refuse_input(&output, &inputs)?;
        }
        let llvm = Llvm::find()?;
        let mut command = llvm.command(program)?;
        let words = shlex::try_join(words.iter().map(String::as_str)).map_err(Failure::usage)?;
        command.env(options::VARIABLE, words);
        if std::env::var_os(ENGINE).is_none() {
            command.env(ENGINE, cache::this_program()?);
        }
        if let Some(path) = &options.report.pass_remarks_output {
            remarks_file::prepare(path, &mut command, &args)?;
        }
        Ok((Self { llvm, options, has_own_options: args.len() < count, args }, command))
    }

    /// The plugin, unless it would have to be compiled and is not needed. To load it costs less than to ask.
    fn plugin(&self, is_needed: impl FnOnce() -> bool) -> Result<Option<PathBuf>, Failure> {
        if let Some(plugin) = cache::ready_plugin(&self.llvm) {
            return Ok(Some(plugin));
        }
        // Arguments that come through a pipe can be read only once.
        let is_piped =
            self.args.iter().filter_map(|arg| arguments::response_file(arg)).any(|it| !it.is_file());
        if is_piped || is_needed() { cache::plugin(&self.llvm).map(Some) } else { Ok(None) }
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

    /// Besides the option, the name of a combiner or a file of arguments counts.
    fn llc_may_use_global_isel(&self) -> bool {
        self.args.iter().any(|arg| {
            let word = arg.to_string_lossy();
            driver::may_ask_for_global_isel(&word)
                || word.contains("legalizer")
                || arguments::response_file(arg).is_some()
        })
    }

    fn llc_triple(&self) -> Option<String> {
        let args = &self.args;
        arguments::value_of(args, &["march"])
            .or_else(|| arguments::value_of(args, &["mtriple"]))
            .or_else(|| arguments::inputs(args).iter().find_map(|input| self.llvm.triple_of_ir(input)))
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
        if args.iter().any(|arg| arguments::response_file(arg).is_some()) {
            return true;
        }
        self.llc_triple().is_none_or(|triple| self.has_stage(&triple, self.llc_may_use_global_isel()))
    }
}

fn replace_process(mut command: Command) -> Result<ExitCode, Failure> {
    let error = command.exec();
    Err(cannot_run(&command, error))
}

fn joined(name: &str, value: &Path) -> OsString {
    [name.as_ref(), value.as_os_str()].join(OsStr::new(""))
}

fn has_flag(args: &[OsString], start: &str) -> bool {
    args.iter().any(|arg| arg.as_encoded_bytes().starts_with(start.as_bytes()))
}

fn warn(message: &str) {
    output::note(format_args!("bitopt: warning: {message}"));
}
