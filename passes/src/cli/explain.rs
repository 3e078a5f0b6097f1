//! `bitopt explain`: all that there is to say about a register, a variable, or the results of a line.

use super::dump::query::Query;
use super::dump::search::{self, Found, Held};
use super::dump::subject::{self, Subject, Visit};
use super::{Failure, output};
use bittracker::mir::Function;
use std::path::Path;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  bitopt explain f.c green                   A variable, in each register that holds it
  bitopt explain f.c:12                      What a line computes
  bitopt explain f.mir --function f %7       A register
  bitopt explain f.c %7:12                   One bit of it; a file with one function needs no name
  bitopt explain f.mir %9 --after constants  A register as a pass leaves it";

/// Say what is known of a variable, register or bit, why, who demands it, and which rewrites it meets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(id = "explain")]
pub struct Args {
    /// The function to look in, by symbol or by demangled name
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    subject: subject::Args,
    /// A variable or %REG, perhaps with :BIT, counted from 0; or FILE:LINE
    #[arg(value_name = "WHAT")]
    query: Option<Query>,
    #[command(flatten)]
    compilation: subject::Compilation,
}

pub fn main(mut args: Args) -> Result<ExitCode, Failure> {
    let Some(query) = args.subject.take_query(args.query.take())? else {
        return Err(Failure::usage("name what to explain: a variable, a register such as %7, or FILE:LINE"));
    };
    let functions = args.function.as_slice();
    let (input, _) = search::read_for(&args.subject, &args.compilation, functions, Some(&query))?;
    let subject = Subject::new(&args.subject, &args.compilation, &input)?;
    let mut parts = Vec::new();
    for found in search::find(&subject, functions, &query)? {
        parts.extend(Some(found.constants(&subject)).filter(|text| !text.is_empty()));
        parts.extend(subject.visit(found.function, true, |visit| explain(&args, &query, &found, visit))?);
    }
    if parts.is_empty() {
        return Err(Failure::input(match query {
            Query::Line(_) => {
                "the instructions of that line write no register; 'bitopt dump' shows them".into()
            }
            Query::Name { name, .. } => format!("no register holds that bit of '{name}'"),
        }));
    }
    output::print(parts.join("\n")).map(|()| ExitCode::SUCCESS)
}

/// The explanation of each register that was found.
fn explain(args: &Args, query: &Query, found: &Found, visit: &Visit) -> Result<Vec<String>, Failure> {
    let rewrites: Vec<_> = visit.steps.iter().flat_map(|step| step.rewrites.clone()).collect();
    let (report, color) = (visit.report(), args.subject.uses_color(Path::new("-")));
    let mut parts = Vec::new();
    for held in &found.values {
        let bit = match *query {
            Query::Name { bit: Some(bit), .. }
                if held.fragment.as_ref().is_some_and(|it| !it.contains(&bit)) =>
            {
                continue;
            }
            Query::Name { bit: Some(bit), .. } => Some(position(visit.function, held, bit)?),
            _ => None,
        };
        parts.push(report.explain(held.value.reg, bit, &rewrites, color));
    }
    Ok(parts)
}

/// Where in its register `held` has this bit.
fn position(function: &Function, Held { value, fragment }: &Held, bit: u32) -> Result<u32, Failure> {
    let (low, width) = function.span(*value);
    let bit = bit - fragment.as_ref().map_or(0, |bits| bits.start);
    if bit >= width {
        let name = function.display_value(*value);
        return Err(Failure::input(format!("{name} has no bit {bit}: its bits are 0 to {}", width - 1)));
    }
    Ok(low + bit)
}
