//! The commands that run inside LLVM's own programs.

use super::Failure;
use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn main(_: Command) -> Result<ExitCode, Failure> {
    Err(Failure::usage("not written yet"))
}
