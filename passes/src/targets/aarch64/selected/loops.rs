//! Which blocks are in loops.

use bittracker::mir::{Cfg, Function};
use fixedbitset::FixedBitSet;

/// The blocks that lead to a back edge without leaving the part of the order that its header starts. Outer
/// loops come first, so each block is entered once.
pub(super) fn looping_blocks(function: &Function, cfg: &Cfg) -> FixedBitSet {
    let mut looping = FixedBitSet::with_capacity(function.blocks().len());
    let mut pending = Vec::new();
    for &header in cfg.reverse_postorder() {
        pending.extend(function.predecessors(header).iter().filter(|&&from| cfg.is_back_edge(from, header)));
        while let Some(block) = pending.pop() {
            if cfg.rank(block) >= cfg.rank(header) && !looping.put(block.index()) && block != header {
                pending.extend_from_slice(function.predecessors(block));
            }
        }
    }
    looping
}
