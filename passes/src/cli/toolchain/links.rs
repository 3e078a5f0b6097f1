//! `bitopt links`: makes the names by which build systems look for a compiler and its tools.

use super::llvm::Llvm;
use super::{Failure, cache, targets};
use crate::cli::{output, overwrite};
use bitopt::PLACEMENTS;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Autoconf and Make look for `PREFIX-TOOL`. Each is LLVM's `llvm-TOOL`.
const TOOLS: [&str; 8] = ["ar", "nm", "objcopy", "objdump", "ranlib", "readelf", "size", "strip"];

/// For interprocedural optimisation CMake looks for `PREFIX-llvm-TOOL`, and for nothing else.
const LTO_TOOLS: [&str; 2] = ["llvm-ar", "llvm-ranlib"];

/// Make links to bitopt that are named like compilers, with LLVM's archiver and other tools beside them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bitopt links ~/bin && hexagon-unknown-linux-musl-clang -O2 -c f.c")]
pub struct Args {
    /// Where to make them [default: the folder that holds bitopt]
    #[arg(value_name = "FOLDER")]
    folder: Option<PathBuf>,
    /// Name a cross compiler for this target; may be repeated
    #[arg(long, value_name = "TRIPLE", default_value = PLACEMENTS[0].triple, value_parser = triple)]
    target: Vec<String>,
    /// Replace the files that have those names
    #[arg(long)]
    force: bool,
}

fn triple(text: &str) -> Result<String, String> {
    if text.contains('/') || targets::placement(text).is_none() {
        let known = Vec::from_iter(PLACEMENTS.iter().map(|placement| placement.triple));
        return Err(format!("bitopt has no passes for it; try one like {}", known.join(", ")));
    }
    Ok(text.into())
}

pub fn main(args: Args) -> Result<ExitCode, Failure> {
    let bitopt = cache::this_program()?;
    let folder = args.folder.unwrap_or_else(|| bitopt.with_file_name(""));
    let links = links(&folder, &args.target, &bitopt)?;
    let is_missing = |(link, program): &&(PathBuf, PathBuf)| !overwrite::is_same_file(link, program);
    let missing = Vec::from_iter(links.iter().filter(is_missing));
    if let Some((link, _)) = missing.iter().find(|(link, _)| link.symlink_metadata().is_ok() && !args.force) {
        return Err(Failure::input(format!("{} is another file; --force replaces it", link.display())));
    }
    for (link, program) in missing {
        make(&folder, link, program)
            .map_err(|error| Failure::input(format!("cannot make {}: {error}", link.display())))?;
    }
    let lines = links.iter().map(|(link, program)| format!("{} -> {}\n", link.display(), program.display()));
    output::print(lines.collect::<String>()).map(|()| ExitCode::SUCCESS)
}

/// Each link, and the program to which it leads.
fn links(folder: &Path, triples: &[String], bitopt: &Path) -> Result<Vec<(PathBuf, PathBuf)>, Failure> {
    let llvm = Llvm::find()?;
    let crosses = triples.iter().map(|triple| (triple.as_str(), ["clang", "clang++"], &TOOLS[..]));
    let mut links = Vec::new();
    for (prefix, compilers, tools) in [("bitopt", ["cc", "c++"], &[][..])].into_iter().chain(crosses) {
        let link = |name: &str| folder.join(format!("{prefix}-{name}"));
        links.extend(compilers.map(|name| (link(name), bitopt.to_owned())));
        for name in LTO_TOOLS.iter().chain(tools) {
            let program = llvm.command(&format!("llvm-{}", name.trim_start_matches("llvm-")))?;
            links.push((link(name), program.get_program().into()));
        }
    }
    Ok(links)
}

fn make(folder: &Path, link: &Path, program: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    if link.symlink_metadata().is_ok() {
        std::fs::remove_file(link)?;
    }
    std::os::unix::fs::symlink(program, link)
}
