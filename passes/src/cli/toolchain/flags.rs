//! `bitopt flags`: what a build that keeps its own compiler must pass to it.

use super::llvm::Llvm;
use super::{Failure, cache, options, wrappers};
use crate::cli::output;
use std::ffi::OsString;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// The program that will get the flags
    #[arg(value_enum, default_value = "cc")]
    program: Program,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Program {
    /// clang or clang++, when it compiles
    Cc,
    /// clang or clang++, when it links with lld and -flto
    Link,
    /// ld.lld, when it links bitcode
    Lld,
    /// llc
    Llc,
}

pub fn main(args: Args) -> Result<ExitCode, Failure> {
    let bundle = cache::bundle(&Llvm::find()?)?;
    let flags = match args.program {
        // Nothing reads this argument. It puts the engine and its options where ccache and make see them.
        Program::Cc => {
            let identity = cache::digest((&bundle.digest, options::from_environment()?));
            wrappers::clang_flags(&bundle.plugin, [wrappers::identity_flag(&identity)])
        }
        Program::Link => wrappers::link_flags(&bundle.plugin),
        Program::Lld => vec![wrappers::lld_flag(&bundle.plugin)],
        Program::Llc => wrappers::llc_flags(&bundle.plugin),
    };
    let line = flags.iter().map(quoted).collect::<Result<Vec<_>, _>>()?.join(" ");
    output::print(line + "\n").map(|()| ExitCode::SUCCESS)
}

/// `flag` as a shell reads it. Only a value that needs quotes gets them, because `$(bitopt flags)` in a
/// shell does not remove any.
fn quoted(flag: &OsString) -> Result<String, Failure> {
    let flag = flag.to_string_lossy();
    let Some((name, value)) = flag.split_once('=') else { return Ok(flag.into_owned()) };
    Ok(format!("{name}={}", shlex::try_quote(value).map_err(Failure::input)?))
}
