//! `bitopt dump`: the facts about whole functions, in five formats.

mod names;
pub(super) mod query;
pub(super) mod search;
mod sources;
pub(super) mod subject;
mod tour;

use super::{Failure, output, overwrite};
use bittracker::dump::{self, History, Record, TextOptions};
use bittracker::mir::Function;
use bittracker::mir::text::Style;
use clap::ValueEnum;
use query::Query;
use rayon::prelude::*;
use search::Found;
use std::path::PathBuf;
use std::process::ExitCode;
use subject::{Subject, Visit};

const EXAMPLES: &str = "\
Notation:
  %4: [31:8]=0 [7:0]=%0[11:4]  demanded [7:0]
  The top 24 bits of %4 are zero, the others equal bits 11 to 4 of %0, and only the low 8 matter.
  ? is unknown, ~ is inverted, and [31:8]=%0[7] repeats one bit.

Examples:
  bitopt dump f.mir                          Every function, as text
  bitopt dump f.c -- -Os -DN=4               Compile first, and show source lines
  bitopt dump src/f.c -p build               Compile as the build in that folder does
  bitopt dump f.c green                      The instructions that write or read a variable
  bitopt dump f.c:12                         The instructions that come from a line
  bitopt dump f.cpp video::green             A function, by its name in the source
  bitopt dump f.mir --function f --register %7
                                             One register's definition and uses
  bitopt dump f.mir --after constants        The facts after a pass
  bitopt dump f.bc -o f.html                 An interactive page
  bitopt dump f.mir --function f --format dot | dot -Tsvg > f.svg";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Each instruction with its known and demanded bits
    Text,
    /// MIR that llc still reads, with the facts as comments
    Mir,
    /// The facts and what each pass changes, for programs
    Json,
    /// The control-flow graph, for Graphviz
    Dot,
    /// One interactive page that needs no network
    Html,
}

/// Show what is known of every bit, which bits are demanded, and which edges are dead
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(id = "dump")]
pub struct Args {
    /// Where to write, or - for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// What to write [default: what the extension of OUT names, or else text]
    #[arg(long)]
    format: Option<Format>,
    /// Only these functions, by symbol or by demangled name
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
    /// Only these blocks, as bb.N or by name (text only)
    #[arg(long, value_name = "BLOCK", value_delimiter = ',')]
    block: Vec<String>,
    /// Only the instructions that write or read these registers (text only)
    #[arg(long, value_name = "%REG", value_delimiter = ',')]
    register: Vec<String>,
    #[command(flatten)]
    subject: subject::Args,
    /// Only this function, variable, register or FILE:LINE; formats other than text show each function that has it
    #[arg(value_name = "WHAT")]
    query: Option<Query>,
    #[command(flatten)]
    compilation: subject::Compilation,
}

impl Args {
    fn format(&self) -> Format {
        let by_extension = || Format::from_str(self.output.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(Format::Text)
    }

    fn is_narrowed(&self) -> bool {
        !self.block.is_empty() || !self.register.is_empty()
    }

    /// The positions of the functions to show, in the order of the file, and what they have of the query.
    fn chosen(&self, subject: &Subject) -> Result<(Vec<usize>, Vec<Found>), Failure> {
        let Some(query) = &self.query else {
            let is_sole = self.function.is_empty() && self.is_narrowed();
            let chosen =
                if is_sole { vec![subject.sole_function()?] } else { subject.functions(&self.function)? };
            return Ok((chosen, Vec::new()));
        };
        let found = search::find(subject, &self.function, query);
        if let (Err(_), Query::Name { name, bit: None }, []) = (&found, query, &self.function[..]) {
            match subject.functions(std::slice::from_ref(name)) {
                Ok(chosen) => return Ok((chosen, Vec::new())),
                Err(failure) if name.contains([':', '(']) => return Err(failure),
                Err(_) => {}
            }
        }
        found.map(|found| (found.iter().map(|it| it.function).collect(), found))
    }

    fn text_options(&self, function: &Function, found: Option<&Found>) -> Result<TextOptions, Failure> {
        let blocks = self.block.iter().map(|name| names::block(function, name));
        let regs = self.register.iter().map(|name| names::register(function, name));
        let mut options = TextOptions::default();
        options.color = self.subject.uses_color(&self.output);
        if !self.block.is_empty() {
            options.blocks = Some(blocks.collect::<Result<_, _>>()?);
        }
        if !self.register.is_empty() {
            options.regs = Some(regs.collect::<Result<_, _>>()?);
        }
        match found {
            Some(found) if !found.insts.is_empty() => options.insts = Some(found.insts.clone()),
            Some(found) => {
                options.regs.get_or_insert_default().extend(found.values.iter().map(|it| it.value.reg))
            }
            None => {}
        }
        Ok(options)
    }
}

pub fn main(mut args: Args) -> Result<ExitCode, Failure> {
    args.query = args.subject.take_query(args.query.take())?;
    let format = args.format();
    if args.is_narrowed() && format != Format::Text {
        return Err(Failure::usage("--block and --register apply only to --format text"));
    }
    let (input, files_read) =
        search::read_for(&args.subject, &args.compilation, &args.function, args.query.as_ref())?;
    let subject = Subject::new(&args.subject, &args.compilation, &input)?;
    let (chosen, found) = args.chosen(&subject)?;
    let text = match format {
        Format::Text => {
            let list = |visit: &Visit| {
                let found = chosen.binary_search(&visit.index).ok().and_then(|at| found.get(at));
                let listing = visit.report().text(&args.text_options(visit.function, found)?);
                Ok(listing + &found.map(|found| found.constants(&subject)).unwrap_or_default())
            };
            each(&subject, &chosen, false, list)?.join("\n")
        }
        Format::Mir => commented_module(&subject, &chosen)?,
        Format::Dot => each(&subject, &chosen, false, |visit| Ok(visit.report().dot()))?.concat(),
        Format::Json => dump::json(&each(&subject, &chosen, true, record)?),
        Format::Html => dump::html(&args.subject.title(), &each(&subject, &chosen, true, record)?),
    };
    subject.check_point()?;
    overwrite::refuse_input(&args.output, files_read.into_iter().chain(subject.source_files()))?;
    output::write(&args.output, &[text]).map(|()| ExitCode::SUCCESS)
}

/// Visits the chosen functions at once. Of several failures, the first in the file is reported.
fn each<T: Send>(
    subject: &Subject,
    chosen: &[usize],
    with_steps: bool,
    show: impl Fn(&Visit) -> Result<T, Failure> + Sync,
) -> Result<Vec<T>, Failure> {
    let results: Vec<_> = chosen.par_iter().map(|&index| subject.visit(index, with_steps, &show)).collect();
    results.into_iter().collect()
}

fn record(visit: &Visit) -> Result<Record, Failure> {
    let mut history = History::new(&visit.report());
    for step in visit.steps {
        history.push(step.pass, &step.rewrites, &visit.report_on(&step.function));
    }
    Ok(history.finish())
}

/// The whole file, because llc needs all of it. The functions that were not chosen stay as they are.
fn commented_module(subject: &Subject, chosen: &[usize]) -> Result<String, Failure> {
    let commented = each(subject, chosen, false, |visit| {
        let report = visit.report();
        let comment = |inst| report.comment(inst);
        let mut style = Style::default();
        style.comment = Some(&comment);
        Ok(visit.source.print_with(visit.function, style))
    })?;
    let module = &subject.module;
    let text_of =
        |index| chosen.binary_search(&index).map_or(module.function_text(index), |at| &commented[at]);
    Ok(std::iter::once(module.preamble()).chain((0..module.names().len()).map(text_of)).collect())
}
