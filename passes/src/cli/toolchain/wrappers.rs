//! `bitopt llc`, `bitopt cc` and `bitopt c++`. Each becomes the wrapped program, so its exit status,
//! messages and signals are that program's own.

use super::llvm::{Llvm, cannot_run};
use super::options::{self, Options};
use super::{Failure, cache, pass_names};
use crate::cli::output;
use bittracker::target::Target;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

/// Names the program that the plugin starts as its engine.
const ENGINE: &str = "BITOPT_ENGINE";

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// The program's own arguments, and options for the passes (see --bitopt-help)
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    args: Vec<OsString>,
}

pub fn llc(Args { args }: Args) -> Result<ExitCode, Failure> {
    let (mut command, llvm, args, combines) = prepare("llc", args)?;
    command.arg(llc_flag(&cache::plugin(&llvm)?)).args(pass_names::translate(args, combines));
    replace_process(command)
}

pub fn clang(program: &str, Args { args }: Args) -> Result<ExitCode, Failure> {
    let (mut command, llvm, args, combines) = prepare(program, args)?;
    // -cc1 and -cc1as must come first, and bypass the driver that our flags are for.
    if !args.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"-cc1")) {
        let plugin = cache::plugin(&llvm)?;
        warn_of_embedding(llvm.command(program)?, &args, combines);
        command.args(clang_flags(&plugin, link_flags(llvm.command(program)?, &args, combines, &plugin)));
    }
    command.args(args);
    replace_process(command)
}

/// Makes llc load the plugin.
pub fn llc_flag(plugin: &Path) -> OsString {
    joined("-load=", plugin)
}

/// Makes lld load the plugin if it has bitcode to compile.
pub fn lld_flag(plugin: &Path) -> OsString {
    joined("--load-pass-plugin=", plugin)
}

/// Makes clang load the plugin and take `others`, with no warning when it has no use for them.
pub fn clang_flags(plugin: &Path, others: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut flags = vec!["--start-no-unused-arguments".into(), joined("-fplugin=", plugin)];
    flags.extend(others);
    flags.push("--end-no-unused-arguments".into());
    flags
}

fn joined(name: &str, value: &Path) -> OsString {
    [name.as_ref(), value.as_os_str()].join(OsStr::new(""))
}

/// The command for `program` with the engine's options in its environment, the arguments that are left, and
/// whether the machine combiner is asked for.
fn prepare(program: &str, args: Vec<OsString>) -> Result<(Command, Llvm, Vec<OsString>, bool), Failure> {
    let (words, args) = options::extract(args)?;
    // A mistake should stop the build here; the plugin could only warn of it.
    let options = Options::parse(&words).unwrap_or_else(|error| error.exit());
    let llvm = Llvm::find()?;
    let mut command = llvm.command(program)?;
    command
        .env(options::VARIABLE, shlex::try_join(words.iter().map(String::as_str)).map_err(Failure::usage)?);
    if std::env::var_os(ENGINE).is_none() {
        command.env(ENGINE, cache::this_program()?);
    }
    Ok((command, llvm, args, options.machine_combiner))
}

fn replace_process(mut command: Command) -> Result<ExitCode, Failure> {
    let error = command.exec();
    Err(cannot_run(&command, error))
}

/// The commands that the driver would run, or none if no stage runs on the target. Only it knows the
/// target and the linker. If it fails now it will fail again, and say why.
fn jobs(mut driver: Command, args: &[OsString], combines: bool) -> Vec<Vec<String>> {
    let Ok(plan) = driver.arg("-###").args(args).stdin(Stdio::null()).output() else { return Vec::new() };
    let plan = String::from_utf8_lossy(&plan.stderr);
    let has_stage = |target: &Target| target.name() == "hexagon" || combines && target.name() == "aarch64";
    let target_in = |line: &str| Target::from_triple(line.strip_prefix("Target: ")?);
    let from_target = plan.lines().skip_while(|line| !target_in(line).is_some_and(has_stage));
    from_target.filter(|line| line.starts_with(" \"")).filter_map(shlex::split).collect()
}

/// With `-fembed-bitcode`, clang generates the code in a job of its own, to which it hands no plugin.
fn warn_of_embedding(driver: Command, args: &[OsString], combines: bool) {
    let embeds = |job: &Vec<String>| {
        job.iter().any(|word| matches!(word.as_str(), "-fembed-bitcode=all" | "-fembed-bitcode=bitcode"))
    };
    if has_flag(args, "-fembed-bitcode") && jobs(driver, args, combines).iter().any(embeds) {
        output::note(
            "bitopt: warning: -fembed-bitcode keeps the plugin out, so the code gets LLVM's own passes",
        );
    }
}

fn has_flag(args: &[OsString], start: &str) -> bool {
    args.iter().any(|arg| arg.as_encoded_bytes().starts_with(start.as_bytes()))
}

/// What loads the plugin into the linker, which generates the code for objects compiled with `-flto`.
fn link_flags(driver: Command, args: &[OsString], combines: bool, plugin: &Path) -> Vec<OsString> {
    const STOPS_EARLY: [&str; 6] = ["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"];
    if args.iter().any(|arg| STOPS_EARLY.iter().any(|flag| arg == flag)) {
        return Vec::new();
    }
    let last_job = jobs(driver, args, combines).pop();
    let Some([linker, first, ..]) = last_job.as_deref() else { return Vec::new() };
    if Path::new(linker).file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"ld.lld")) {
        return vec!["-Xlinker".into(), lld_flag(plugin)];
    }
    if !first.starts_with("-cc1") && has_flag(args, "-flto") {
        output::note(format_args!(
            "bitopt: warning: {linker} cannot load the plugin, so code compiled with -flto gets LLVM's own \
             passes; link with -fuse-ld=lld"
        ));
    }
    Vec::new()
}
