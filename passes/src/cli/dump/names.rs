//! Finds the register or block that the user names, or says which are nearest.

use crate::cli::Failure;
use crate::cli::input::nearest;
use bittracker::mir::{Block, Function, VReg};

/// The register `name`, whose `%` may be left out. It must be written or read somewhere.
pub fn register(function: &Function, name: &str) -> Result<VReg, Failure> {
    let wanted = format!("%{}", name.strip_prefix('%').unwrap_or(name));
    let present = function.regs().filter(|&reg| function.def(reg).is_some() || function.use_count(reg) > 0);
    find(
        function,
        "register",
        &wanted,
        present.map(|reg| (function.reg_name(reg).to_string(), reg)).collect(),
    )
}

/// The block `name`: `bb.3`, `%bb.3`, `3`, `bb.3.loop` or `loop`.
pub fn block(function: &Function, name: &str) -> Result<Block, Failure> {
    let name = name.strip_prefix('%').unwrap_or(name);
    let wanted = name.parse::<u32>().map_or(name.to_owned(), |number| format!("bb.{number}"));
    let spellings = |block| {
        let label = format!("bb.{}", function.block_number(block));
        let named = function.block_name(block).map(|name| [name.to_owned(), format!("{label}.{name}")]);
        std::iter::once(label).chain(named.into_iter().flatten()).map(move |spelling| (spelling, block))
    };
    find(function, "block", &wanted, function.blocks().flat_map(spellings).collect())
}

fn find<T: Copy>(
    function: &Function,
    kind: &str,
    wanted: &str,
    known: Vec<(String, T)>,
) -> Result<T, Failure> {
    if let Some(&(_, found)) = known.iter().find(|(name, _)| name == wanted) {
        return Ok(found);
    }
    let near = nearest(wanted, known.iter().map(|(name, _)| name));
    let advice = if known.is_empty() { String::new() } else { format!("; did you mean {near}?") };
    Err(Failure::input(format!("function '{}' has no {kind} '{wanted}'{advice}", function.name())))
}
