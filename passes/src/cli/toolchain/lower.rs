//! Compiles source code as far as the point where the passes for its target run.

use super::Failure;
use super::llvm::{Llvm, output_of};
use bittracker::target::Target;
use std::ffi::OsStr;
use std::path::Path;

/// By target: its name in messages, and the options of llc's that stop there.
const STOPS: [(&str, &str, &[&str]); 3] = [
    ("hexagon", "Hexagon", &["-hexagon-loop-resched=false", "-stop-before=hexagon-bit-simplify"]),
    ("aarch64", "AArch64", &["-stop-before=machine-combiner"]),
    ("amdgcn", "AMDGPU", &["-global-isel", "-stop-before=amdgpu-prelegalizer-combiner"]),
];

/// The MIR that reaches the passes from a file of C, C++ or LLVM IR, without loop rescheduling.
///
/// `flags` go to llc for a `.ll` or `.bc` file, which must name its target. Otherwise they go to clang,
/// after defaults that they override: Hexagon, `-O2` and `-g`. They may name another place to stop.
pub fn lower_to_mir(path: &Path, flags: &[impl AsRef<OsStr>]) -> Result<String, Failure> {
    let llvm = Llvm::find()?;
    let is_ir = path.extension().is_some_and(|extension| extension == "ll" || extension == "bc");
    let flags: Vec<&OsStr> = flags.iter().map(AsRef::as_ref).collect();
    let triple = triple_among(&flags).or_else(|| is_ir.then(|| triple_of_ir(&llvm, path))?);
    let target = triple.as_deref().and_then(Target::from_triple).map(Target::name);
    let (_, title, stop) = STOPS.into_iter().find(|stop| Some(stop.0) == target).unwrap_or(STOPS[0]);
    let mut command = llvm.command(if is_ir { "llc" } else { "clang" })?;
    if is_ir {
        command.args(stop);
    } else {
        command.args(["--target=hexagon-unknown-linux-musl", "-O2", "-g", "-fno-discard-value-names", "-S"]);
        command.args(stop.iter().flat_map(|option| ["-mllvm", option]));
    }
    command.args(flags).args(["-o", "-", "--"]).arg(path);
    let mir = output_of(&mut command, &format!("compile {} to {title} MIR", path.display()))?;
    Ok(String::from_utf8_lossy(&mir).into_owned())
}

/// The last target that the flags of clang or llc name.
fn triple_among(flags: &[&OsStr]) -> Option<String> {
    let mut words = flags.iter().filter_map(|flag| flag.to_str()).flat_map(|flag| flag.split('='));
    let mut triple = None;
    while words
        .any(|word| word.starts_with('-') && matches!(word.trim_start_matches('-'), "target" | "mtriple"))
    {
        triple = words.next();
    }
    triple.map(String::from)
}

/// If the file cannot be read, llc will say why.
fn triple_of_ir(llvm: &Llvm, path: &Path) -> Option<String> {
    let text = match path.extension()? == "bc" {
        true => llvm.command("llvm-dis").ok()?.args(["-o", "-", "--"]).arg(path).output().ok()?.stdout,
        false => std::fs::read(path).ok()?,
    };
    let text = String::from_utf8_lossy(&text);
    let line = text.lines().find_map(|line| line.trim_start().strip_prefix("target triple"))?;
    line.split('"').nth(1).map(String::from)
}
