//! `bitopt verify`.

use super::Failure;
use bittracker::interpreter::{Inputs, Program};
use bittracker::mir::Function;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: Args) -> Result<ExitCode, Failure> {
    Err(Failure::usage("not written yet"))
}

/// Checks one rewritten function, for `--verify`.
#[allow(dead_code)]
pub fn check(before: &Function, after: &Function) -> Result<(), Failure> {
    let (old, new) = (Program::new(before), Program::new(after));
    if let Some(seed) = (0..64).find(|&seed| old.difference(&new, &Inputs::new(seed), 1000).is_some()) {
        return Err(Failure { status: 3, message: format!("{}: differs with seed {seed}", before.name()) });
    }
    eprintln!("warning: {}: undecided: only random runs were compared", before.name());
    Ok(())
}
