//! Compiles source code as far as the point where bit simplification runs.

use super::Failure;
use super::llvm::{Llvm, output_of};
use std::ffi::OsStr;
use std::path::Path;

/// The MIR that reaches bit simplification from a file of C, C++ or LLVM IR, without loop rescheduling.
///
/// `flags` go to llc for a `.ll` or `.bc` file, which must name its target. Otherwise they go to clang,
/// after defaults that they override: Hexagon, `-O2` and `-g`.
pub fn lower_to_mir(path: &Path, flags: &[impl AsRef<OsStr>]) -> Result<String, Failure> {
    const STOP: [&str; 2] = ["-hexagon-loop-resched=false", "-stop-before=hexagon-bit-simplify"];
    let llvm = Llvm::find()?;
    let is_ir = path.extension().is_some_and(|extension| extension == "ll" || extension == "bc");
    let mut command = llvm.command(if is_ir { "llc" } else { "clang" })?;
    if is_ir {
        command.args(STOP);
    } else {
        command.args(["--target=hexagon-unknown-linux-musl", "-O2", "-g", "-fno-discard-value-names", "-S"]);
        command.args(STOP.iter().flat_map(|option| ["-mllvm", option]));
    }
    command.args(flags).args(["-o", "-", "--"]).arg(path);
    let mir = output_of(&mut command, &format!("compile {} to Hexagon MIR", path.display()))?;
    Ok(String::from_utf8_lossy(&mir).into_owned())
}
