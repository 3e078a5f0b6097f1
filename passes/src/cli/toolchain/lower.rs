//! Compiles source code as far as the point where the passes for its target run.

use super::llvm::{Llvm, output_of};
use super::{Failure, arguments, targets};
use bitopt::{PLACEMENTS, Placement};
use bittracker::target::Release;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The MIR that reaches the passes from a file of C, C++ or LLVM IR, and the files that were read to make it.
///
/// `flags` go to llc for a `.ll` or `.bc` file, which must name its target. Otherwise they go to clang,
/// after defaults that they override: the default target, `-O2` and `-g`. They may name another place to stop.
/// The compiler runs in `folder`.
pub fn lower_to_mir(
    path: &Path,
    flags: &[OsString],
    folder: &Path,
) -> Result<(String, Vec<PathBuf>), Failure> {
    let llvm = Llvm::find()?;
    let is_ir = arguments::is_ir(path);
    let triple = arguments::value_of(flags, &["target", "mtriple"]).or_else(|| llvm.triple_of_ir(path));
    let Placement { title, triple, stop_options, .. } =
        triple.as_deref().and_then(targets::placement).unwrap_or(PLACEMENTS[0]);
    let mut command = llvm.command(if is_ir { "llc" } else { "clang" })?;
    if is_ir {
        command.args(*stop_options);
    } else {
        command.arg(format!("--target={triple}")).args(["-O2", "-g", "-fno-discard-value-names", "-S"]);
        command.args(stop_options.iter().flat_map(|option| ["-mllvm", option]));
    }
    command.current_dir(folder).args(flags).args(["-o", "-", "--"]).arg(path);
    let headers = tempfile::NamedTempFile::new().map_err(Failure::input)?;
    command.env("CC_PRINT_HEADERS", "1").env("CC_PRINT_HEADERS_FILE", headers.path());
    let mir = output_of(&mut command, &format!("compile {} to {title} MIR", path.display()))?;
    let headers = std::fs::read(headers.path()).map_err(Failure::input)?;
    let mut files = vec![path.to_owned()];
    files.extend(String::from_utf8_lossy(&headers).lines().map(PathBuf::from));
    files.extend(arguments::paths(flags));
    Ok((String::from_utf8_lossy(&mir).into_owned(), files.iter().map(|file| folder.join(file)).collect()))
}

/// The release of LLVM whose MIR [`lower_to_mir`] gives.
pub fn lowering_release() -> Result<Release, Failure> {
    Llvm::find().map(|llvm| llvm.release())
}
