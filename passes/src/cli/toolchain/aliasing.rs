//! Asks LLVM's alias analysis about the loops of a MIR file, as the plugin does in a compilation.

use super::llvm::{Llvm, output_of};
use super::{Failure, cache};
use bittracker::mir::Inst;
use rustc_hash::{FxHashMap, FxHashSet};

/// Fields that older releases write, with values that say nothing, and that LLVM 22 refuses.
const OLD_FIELDS: [[&str; 2]; 3] =
    [["savePoint:", "''"], ["restorePoint:", "''"], ["hasEHCatchret:", "false"]];

/// Pairs of accesses in one loop that never touch the same byte, the earlier one first.
pub type ApartPairs = FxHashSet<(Inst, Inst)>;

/// The pairs of each function of `mir`, by its name.
pub fn apart_accesses(mir: &str) -> Result<FxHashMap<String, ApartPairs>, Failure> {
    let llvm = Llvm::find()?;
    let file = tempfile::NamedTempFile::new().map_err(Failure::input)?;
    let is_read = |line: &&str| !OLD_FIELDS.iter().any(|field| line.split_whitespace().eq(*field));
    std::fs::write(&file, mir.split_inclusive('\n').filter(is_read).collect::<String>())
        .map_err(Failure::input)?;
    let mut llc = llvm.command("llc")?;
    llc.arg("-load").arg(cache::plugin(&llvm)?).arg(file.path());
    llc.args(["-x", "mir", "-mtriple=hexagon", "-run-pass=bitopt-print-apart", "-o", "/dev/null"]);
    let printed = output_of(&mut llc, "analyse the aliases of the first file")?;
    let printed = String::from_utf8_lossy(&printed);
    let functions = printed.split_terminator('\0').filter_map(|record| {
        let (indices, name) = record.split_once(':')?;
        let insts = Vec::from_iter(indices.split_whitespace().flat_map(str::parse).map(Inst::new));
        Some((name.to_owned(), insts.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect()))
    });
    Ok(functions.collect())
}
