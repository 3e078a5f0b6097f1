//! `bitopt explain`: all that there is to say about one register or bit.

use super::dump::names;
use super::dump::subject::{self, Subject, Visit};
use super::{Failure, output};
use std::path::Path;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  bitopt explain f.mir --function f %7       A register
  bitopt explain f.c %7:12                   One bit of it; a file with one function needs no name
  bitopt explain f.mir %9 --after constants  A register as a pass leaves it";

/// Say what is known of a register or bit, why, who demands it, and which rewrites it meets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(id = "explain")]
pub struct Args {
    /// The function that has the register
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    subject: subject::Args,
    /// The register, and perhaps one of its bits, counted from 0
    #[arg(value_name = "%REG[:BIT]", value_parser = register_and_bit)]
    question: (String, Option<u32>),
    #[command(flatten)]
    compilation: subject::Compilation,
}

fn register_and_bit(text: &str) -> Result<(String, Option<u32>), String> {
    let Some((name, bit)) = text.split_once(':') else { return Ok((text.into(), None)) };
    Ok((name.into(), Some(bit.parse().map_err(|_| format!("'{bit}' is not the number of a bit"))?)))
}

pub fn main(args: Args) -> Result<ExitCode, Failure> {
    let (input, _) = args.subject.read(&args.compilation)?;
    let subject = Subject::new(&args.subject, &args.compilation, &input)?;
    let text = subject.visit(subject.choose(args.function.as_deref())?, true, |visit| {
        subject.check_point()?;
        explain(&args, visit)
    })?;
    output::print(text).map(|()| ExitCode::SUCCESS)
}

fn explain(args: &Args, visit: &Visit) -> Result<String, Failure> {
    let (function, (name, bit)) = (visit.function, &args.question);
    let reg = names::register(function, name)?;
    let width = function.width(reg);
    if let Some(bit) = bit.filter(|&bit| bit >= width) {
        let name = function.reg_name(reg);
        return Err(Failure::input(format!("{name} has no bit {bit}: its bits are 0 to {}", width - 1)));
    }
    let rewrites: Vec<_> = visit.steps.iter().flat_map(|step| step.rewrites.clone()).collect();
    Ok(visit.report().explain(reg, *bit, &rewrites, args.subject.uses_color(Path::new("-"))))
}
