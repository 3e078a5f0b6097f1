//! `bitopt run`.

use super::input::{Input, TargetArgs};
use super::{Failure, output};
use bittracker::interpreter::{End, Inputs, Observed, Place, Program, Source, Trace};
use bittracker::mir::{Extension, Function, Operand, Param, RegFlags};
use bittracker::semantics::{low_mask, sign_extend};
use std::path::PathBuf;
use std::process::ExitCode;

const HELP: &str = "\
An ARG is a number for the next parameter, or NAME=NUMBER. A NAME is a register (r0), a symbol (@table),
a stack object (%stack.0), or one that `bitopt verify` has printed. All else comes from the seed.

Examples:
  bitopt run f.mir --function f 0x1234 -1
  bitopt run f.mir r2=7 @table=0 --trace";

/// Interpret a function, and print the registers that it returns
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// MIR in SSA form, or - for standard input
    #[arg(value_name = "IN.mir")]
    input: PathBuf,
    /// The function's inputs, in decimal or hexadecimal
    #[arg(value_name = "ARG", value_parser = argument, allow_negative_numbers = true)]
    arguments: Vec<(Option<String>, i128)>,
    /// The function to run [default: the only one]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Chooses other registers, memory, addresses and the results of calls
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Give up after this many blocks
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    limit: usize,
    /// Also print every store, call and jump
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    target: TargetArgs,
}

pub fn main(args: Args) -> Result<ExitCode, Failure> {
    let input = Input::read(&args.input)?;
    let module = input.module(&args.target)?;
    let (function, _) = input.parse(&module, input.choose(&module, args.function.as_deref())?)?;
    let program = Program::new(&function);
    let trace = program.run(&inputs(&program, &args)?, args.limit);
    if args.trace {
        output::print(
            trace.events.iter().map(|event| format!("{}\n", event.describe(&function))).collect::<String>(),
        )?;
    }
    let problem = match trace.end {
        End::Returned => return output::print(returned(&function, &trace)).map(|()| ExitCode::SUCCESS),
        End::Limit => format!("it had not returned after {} blocks; --limit allows more", args.limit),
        End::Stuck => "it reached the end of a block that has no way out".into(),
        _ => "an undefined value decided a branch, an address or the overflow flag".into(),
    };
    Err(Failure::input(format!("{} stopped: {problem}", function.name())))
}

fn argument(text: &str) -> Result<(Option<String>, i128), &'static str> {
    let (name, number) = text.rsplit_once('=').map_or((None, text), |(name, number)| (Some(name), number));
    let (sign, digits) = number.strip_prefix('-').map_or((1, number), |digits| (-1, digits));
    let magnitude =
        digits.strip_prefix("0x").map_or(digits.parse(), |digits| u64::from_str_radix(digits, 16));
    let magnitude = magnitude.map_err(|_| "expected a number of at most 64 bits, or NAME=NUMBER")?;
    Ok((name.map(|name| name.trim_start_matches('$').into()), sign * i128::from(magnitude)))
}

fn inputs(program: &Program, args: &Args) -> Result<Inputs, Failure> {
    let (function, mut inputs) = (program.function(), Inputs::new(args.seed));
    let (target, params) = (function.target(), &function.attributes().params);
    // A function with no IR takes words.
    let words = vec![Param::Scalar { bits: 32, extension: None }; args.arguments.len()];
    let registers = target.arguments(if params.is_empty() { &words } else { params });
    let mut unused = registers.iter();
    for (name, number) in &args.arguments {
        let (name, bits, extension) = match name {
            Some(name) => (name.as_str(), named_width(program, name)?, None),
            None => unused.next().map(|it| (it.register, it.bits, it.extension)).ok_or_else(|| {
                let (name, count) = (function.name(), registers.len());
                Failure::usage(format!("too many arguments: {name} takes {count} in registers"))
            })?,
        };
        if !(-(1 << (bits - 1))..1 << bits).contains(number) {
            return Err(Failure::usage(format!("{number} does not fit the {bits} bits of {name}")));
        }
        let value = *number as u64 & low_mask(bits);
        inputs.set(
            name,
            if extension == Some(Extension::Sign) { sign_extend(value, bits) as u64 } else { value },
        );
    }
    Ok(inputs)
}

fn named_width(program: &Program, name: &str) -> Result<u32, Failure> {
    let function = program.function();
    let mut sources = function.blocks().flat_map(|block| program.steps(block)).flat_map(|step| &step.sources);
    let is_address =
        sources.any(|source| matches!(source, Source::Address { name: it, .. } if it.text() == name));
    match (Place::named(function, name), name.split_once('.')) {
        (Some(register), _) => Ok(register.width.into()),
        (_, Some(("byte", _))) => Ok(8),
        (_, Some(("result" | "choice", _))) => Ok(64),
        _ if is_address => Ok(64),
        _ => Err(Failure::usage(format!(
            "'{name}' is no register, and no symbol that {} uses",
            function.name()
        ))),
    }
}

/// The implicit register operands of the last effect.
fn returned(function: &Function, trace: &Trace) -> String {
    let start = trace.events.iter().rposition(|event| event.observed == Observed::Effect).unwrap_or(0);
    let lines = trace.events[start..].iter().filter_map(|event| {
        let (position, suffix) = match event.observed {
            Observed::Operand(position) => (position, String::new()),
            Observed::UpperWord(upper) => (upper.operand, format!(".{}", upper.word)),
            _ => return None,
        };
        let Operand::Physical { name, flags, .. } = function.operands(event.inst?)[position] else {
            return None;
        };
        flags
            .intersects(RegFlags::IMPLICIT)
            .then(|| format!("${}{suffix} = {}\n", function.text(name), event.bits))
    });
    lines.collect()
}
