//! `bitopt llc`, `bitopt cc` and `bitopt c++`. Each becomes the wrapped program, so its exit status,
//! messages and signals are that program's own.

use super::driver::{self, Job};
use super::llvm::{Llvm, cannot_run};
use super::options::{self, Options};
use super::{Failure, arguments, cache, pass_names, remarks_file, targets};
use crate::cli::{output, overwrite};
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
    let jobs = LazyCell::new(|| driver::jobs(driver, args, |triple| wrapper.has_stage(triple)));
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
    /// The arguments that belong to the wrapped program.
    args: Vec<OsString>,
}

impl Wrapper {
    /// Also gives the command for `program`, with what the engine needs in its environment. A mistake should
    /// stop the build here, because the plugin could only warn of it.
    fn new(program: &str, args: Vec<OsString>) -> Result<(Self, Command), Failure> {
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
        Ok((Self { llvm, options, args }, command))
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

    fn has_stage(&self, triple: &str) -> bool {
        targets::placement(triple)
            .is_some_and(|target| target.stages.iter().any(|stage| self.options.enables(stage)))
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
        let triple = arguments::value_of(args, &["march"])
            .or_else(|| arguments::value_of(args, &["mtriple"]))
            .or_else(|| arguments::inputs(args).iter().find_map(|input| self.llvm.triple_of_ir(input)));
        match triple.as_deref() {
            None | Some("") => true,
            Some(triple) => self.has_stage(triple),
        }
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
