//! `bitopt flags`: what a build that keeps its own compiler must pass to it.

use super::llvm::{self, Llvm};
use super::{Failure, cache, options, wrappers};
use crate::cli::output;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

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
    /// rustc, or the one that RUSTC names; it must be a nightly one, or have RUSTC_BOOTSTRAP=1
    Rustc,
}

pub fn main(args: Args) -> Result<ExitCode, Failure> {
    let llvm = if matches!(args.program, Program::Rustc) { llvm_of_rustc() } else { Llvm::find() };
    let bundle = cache::bundle(&llvm?)?;
    let flags = match args.program {
        // Nothing reads this argument. It puts the engine and its options where ccache and make see them.
        Program::Cc => {
            let identity = cache::digest((&bundle.digest, options::from_environment()?));
            wrappers::clang_flags(&bundle.plugin, [wrappers::identity_flag(&identity)])
        }
        Program::Link => wrappers::link_flags(&bundle.plugin),
        Program::Lld => vec![wrappers::lld_flag(&bundle.plugin)],
        Program::Llc => wrappers::llc_flags(&bundle.plugin),
        Program::Rustc => vec![rustc_flag(&bundle.plugin)?],
    };
    let line = flags.iter().map(quoted).collect::<Result<Vec<_>, _>>()?.join(" ");
    output::print(line + "\n").map(|()| ExitCode::SUCCESS)
}

/// The installation whose headers fit the LLVM inside rustc.
fn llvm_of_rustc() -> Result<Llvm, Failure> {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let facts = llvm::output_of(Command::new(&rustc).arg("-vV"), "ask rustc for its version")?;
    let facts = String::from_utf8_lossy(&facts);
    let major = facts.lines().find_map(|line| llvm::major_of(line.strip_prefix("LLVM version: ")?));
    let name = rustc.to_string_lossy();
    Llvm::matching(
        &name,
        major.ok_or_else(|| Failure::input(format!("{name} -vV names no version of LLVM")))?,
    )
}

/// rustc splits this flag's value at spaces, even if it is quoted.
fn rustc_flag(plugin: &Path) -> Result<OsString, Failure> {
    let path = plugin.to_string_lossy();
    if path.contains(char::is_whitespace) {
        let advice = "set BITOPT_CACHE_DIR to a folder whose path has none";
        return Err(Failure::input(format!("rustc cannot load {path}, because of the space: {advice}")));
    }
    Ok(format!("-Zllvm-plugins={path}").into())
}

/// `flag` as a shell reads it. Only a value that needs quotes gets them, because `$(bitopt flags)` in a
/// shell does not remove any.
fn quoted(flag: &OsString) -> Result<String, Failure> {
    let flag = flag.to_string_lossy();
    let Some((name, value)) = flag.split_once('=') else { return Ok(flag.into_owned()) };
    Ok(format!("{name}={}", shlex::try_quote(value).map_err(Failure::input)?))
}
