//! The commands that run the passes inside LLVM's own programs.
//!
//! The wrappers start `llc` or `clang` with the plugin in `llvm-plugin/` loaded. The plugin starts this
//! program again as its engine, and sends it each function.

mod aliasing;
mod arguments;
mod cache;
mod compiler_name;
mod driver;
mod engine;
mod flags;
mod invocation;
pub mod ledger;
mod links;
pub mod llvm;
mod lower;
mod object_caches;
pub mod options;
mod pass_names;
mod remarks_file;
mod response_files;
mod targets;
pub mod trial;
mod trust;
mod wrappers;

pub use aliasing::{ApartPairs, apart_accesses};
pub use cache::this_program;
pub use compiler_name::CompilerName;
pub use invocation::as_compiler;
pub use lower::{lower_to_mir, lowering_release};
pub use response_files::expand as expand_response_files;

use super::Failure;
use llvm::Llvm;
use std::process::ExitCode;
use wrappers::Compiler;

/// Shows that bitopt takes part, at the end of a wrapper's `--version` and in the `.comment` section of an object.
pub const VERSION_LINE: &str = concat!("bitopt version ", env!("CARGO_PKG_VERSION"));

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run llc, with bitopt's passes in place of LLVM's
    Llc(wrappers::Args),
    /// Run clang, with bitopt's passes in place of LLVM's
    Cc(wrappers::Args),
    /// Run clang++, with bitopt's passes in place of LLVM's
    #[command(name = "c++")]
    Cxx(wrappers::Args),
    /// Print the flags that load bitopt into a build's own clang, llc or lld
    Flags(flags::Args),
    Links(links::Args),
    /// Serve the plugin on standard input and output
    #[command(hide = true)]
    Engine,
}

pub fn main(command: Command) -> Result<ExitCode, Failure> {
    let program = |name| Compiler::of(Llvm::find()?, name);
    match command {
        Command::Llc(it) => wrappers::llc(program("llc")?, it.args),
        Command::Cc(it) => wrappers::clang(program("clang")?, it.args),
        Command::Cxx(it) => wrappers::clang(program("clang++")?, it.args),
        Command::Links(args) => links::main(args),
        Command::Flags(args) => flags::main(args),
        Command::Engine => engine::main(),
    }
}
