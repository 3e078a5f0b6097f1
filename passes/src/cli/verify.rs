//! `bitopt verify`.

use super::Failure;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: Args) -> Result<ExitCode, Failure> {
    Err(Failure::usage("not written yet"))
}
