//! `bitopt compare`: compiles files with stock clang and with bitopt, and reports how their code differs.

mod build;
mod comparison;
mod disassembly;
mod html;
mod object_file;
mod text;

use super::compile_commands::{self, Compilation};
use super::{Failure, output, overwrite};
use bitopt::PLACEMENTS;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  bitopt compare a.c b.c -- -Os -I include     Two files, for Hexagon unless the flags name a target
  bitopt compare -p build                      A whole project, with the flags of its build
  bitopt compare -p build -o gains.html        The same as a page, with the assembly side by side";

/// Compile with stock clang and with bitopt, and compare the bytes and packets of each file and function
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Sources or LLVM IR; with -p, the files to choose from the build [default: all of them]
    #[arg(value_name = "FILE", required_unless_present = "build")]
    files: Vec<PathBuf>,
    /// Take the files and their flags from the compile_commands.json in this folder
    #[arg(short = 'p', value_name = "BUILD")]
    build: Option<PathBuf>,
    /// Where to write the report, or - for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// The form of the report [default: by the extension of OUT, or else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// How many rows each list has, or `all` [default: 10 in text, 100 on the page]
    #[arg(long, value_name = "N", value_parser = row_count)]
    top: Option<usize>,
    /// How many compilers to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
    /// More flags for clang, and --bitopt- options
    #[arg(value_name = "FLAGS", last = true)]
    flags: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

fn row_count(text: &str) -> Result<usize, &'static str> {
    if text == "all" { Ok(usize::MAX) } else { text.parse().map_err(|_| "expected a number or `all`") }
}

pub fn main(args: Args) -> Result<ExitCode, Failure> {
    let compilations = compilations(&args)?;
    let sources = compilations.iter().map(|compilation| compilation.file.clone());
    overwrite::refuse_input(
        &args.output,
        sources.chain(args.build.as_deref().map(compile_commands::database)),
    )?;
    let format = args.format.unwrap_or_else(|| format_of(&args.output));
    let settings = build::Settings {
        flags: &args.flags,
        jobs: args.jobs,
        shows_progress: !args.quiet,
        keeps_assembly: format == Format::Html,
    };
    let project = build::compare_all(&compilations, &settings)?;
    for failure in &project.failures {
        output::note(format_args!("error: {}: {}", failure.file, failure.message));
    }
    if project.files.is_empty() {
        return Ok(ExitCode::FAILURE);
    }
    let report = match format {
        Format::Text => text::report(&project, args.top.unwrap_or(10)),
        Format::Json => serde_json::to_string_pretty(&project).map_err(Failure::input)? + "\n",
        Format::Html => html::page(&project, args.top.unwrap_or(100)),
    };
    output::write(&args.output, &[report])?;
    Ok(if project.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn format_of(path: &Path) -> Format {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => Format::Json,
        Some("html" | "htm") => Format::Html,
        _ => Format::Text,
    }
}

fn compilations(args: &Args) -> Result<Vec<Compilation>, Failure> {
    if let Some(build) = &args.build {
        let compilations = compile_commands::read(build, &args.files)?;
        if compilations.is_empty() {
            return Err(Failure::input(format!(
                "{} lists no file",
                compile_commands::database(build).display()
            )));
        }
        return Ok(compilations);
    }
    let directory = std::env::current_dir().map_err(Failure::input)?;
    let compilation = |file: &PathBuf| {
        if !file.is_file() {
            return Err(Failure::input(format!("{} is not a file", file.display())));
        }
        Ok(Compilation {
            directory: directory.clone(),
            file: directory.join(file),
            spelling: file.clone(),
            flags: vec![format!("--target={}", PLACEMENTS[0].triple).into(), "-O2".into()],
            options: Vec::new(),
            uses_lto: false,
        })
    };
    args.files.iter().map(compilation).collect()
}
