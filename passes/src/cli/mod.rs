//! The command line: one file for each subcommand, and one for the filter, which needs none.

mod bisect;
mod compare;
mod compile_commands;
mod dump;
mod explain;
mod failure;
mod filter;
mod input;
mod output;
mod overwrite;
mod proof;
mod report;
mod run;
mod spelling;
mod symbols;
mod toolchain;
mod verify;

use clap::{CommandFactory, FromArgMatches};
use failure::Failure;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Long flags take one dash or two.

Examples:
  bitopt cc --target=hexagon -O2 -c f.c      Compile with these passes in place of LLVM's
  bitopt clang-22 --target=hexagon -O2 -c f.c
                                             The same, as a build system's launcher
  bitopt compare -p build                    Show what a project gains over stock clang
  llc -stop-before=hexagon-bit-simplify f.ll -o f.mir
  bitopt f.mir -o better.mir --stats         Optimise MIR, and count the rewrites
  bitopt f.mir -o /dev/null --print-changed=diff-quiet
                                             Show what each pass changes
  bitopt dump f.mir --function f             Show what is known of every bit
  bitopt verify f.mir better.mir             Prove that nothing else has changed";

#[derive(clap::Parser)]
#[command(name = "bitopt", version, about, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    filter: filter::Args,
}

#[derive(clap::Subcommand)]
enum Command {
    Compare(compare::Args),
    Bisect(bisect::Args),
    Dump(dump::Args),
    Explain(explain::Args),
    Run(run::Args),
    Verify(verify::Args),
    #[command(flatten)]
    Toolchain(toolchain::Command),
    /// Print a script that completes bitopt's arguments in a shell
    #[command(after_help = "Example:\n  source <(bitopt completions bash)")]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    dispatch().unwrap_or_else(|failure| {
        output::note(format_args!("error: {}", failure.message));
        ExitCode::from(failure.status)
    })
}

fn dispatch() -> Result<ExitCode, Failure> {
    let words = Vec::from_iter(std::env::args_os());
    if let Some(outcome) = toolchain::as_compiler(&words) {
        return outcome;
    }
    let grammar = Cli::command();
    let words = spelling::for_clap(&grammar, words)?;
    let cli = Cli::from_arg_matches(&grammar.get_matches_from(words)).unwrap_or_else(|error| error.exit());
    match cli.command {
        None => filter::main(cli.filter),
        Some(Command::Compare(args)) => compare::main(args),
        Some(Command::Bisect(args)) => bisect::main(args),
        Some(Command::Dump(args)) => dump::main(args),
        Some(Command::Explain(args)) => explain::main(args),
        Some(Command::Run(args)) => run::main(args),
        Some(Command::Verify(args)) => verify::main(args),
        Some(Command::Toolchain(command)) => toolchain::main(command),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bitopt", &mut script);
            output::print(script).map(|()| ExitCode::SUCCESS)
        }
    }
}
