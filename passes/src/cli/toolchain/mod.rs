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
mod llvm;
mod lower;
mod options;
mod pass_names;
mod remarks_file;
mod response_files;
mod targets;
mod trust;
mod wrappers;

pub use aliasing::{ApartPairs, apart_accesses};
pub use compiler_name::CompilerName;
pub use lower::lower_to_mir;
pub use response_files::expand as expand_response_files;

use super::Failure;
use std::process::ExitCode;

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
    /// Serve the plugin on standard input and output
    #[command(hide = true)]
    Engine,
}

pub fn main(command: Command) -> Result<ExitCode, Failure> {
    match command {
        Command::Llc(args) => wrappers::llc(args),
        Command::Cc(args) => wrappers::clang("clang", args),
        Command::Cxx(args) => wrappers::clang("clang++", args),
        Command::Flags(args) => flags::main(args),
        Command::Engine => engine::main(),
    }
}
