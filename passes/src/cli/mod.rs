//! The command line: one file for each subcommand.

mod dump;
mod explain;
mod failure;
mod run;
mod toolchain;
mod verify;

use clap::Parser;
use failure::Failure;
use std::process::ExitCode;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Dump(dump::Args),
    Explain(explain::Args),
    Run(run::Args),
    Verify(verify::Args),
    #[command(flatten)]
    Toolchain(toolchain::Command),
}

pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Dump(args) => dump::main(args),
        Command::Explain(args) => explain::main(args),
        Command::Run(args) => run::main(args),
        Command::Verify(args) => verify::main(args),
        Command::Toolchain(command) => toolchain::main(command),
    };
    result.unwrap_or_else(|failure| {
        eprintln!("error: {}", failure.message);
        ExitCode::from(failure.status)
    })
}
