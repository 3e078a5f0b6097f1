//! The values that dominate a point, found by a hash of their bits.
//!
//! Each block starts from a copy of its dominator's table, which a persistent map makes cheap. A hash only
//! proposes: whoever looks a value up compares the bits.

use bittracker::lattice::Cell;
use bittracker::mir::{Block, Cfg, Value};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Never iterated, so its order cannot reach the output.
type Table = im::HashMap<u64, Value, FxBuildHasher>;

/// The tables of the blocks on the path from the root of the dominator tree to the present one.
#[derive(Default)]
pub(super) struct Available {
    path: Vec<(Block, Table)>,
}

impl Available {
    /// Moves to `block`. Blocks must come in a preorder of the dominator tree.
    pub fn enter(&mut self, cfg: &Cfg, block: Block) {
        if self.path.last().is_some_and(|top| top.0 == block) {
            return;
        }
        while self.path.pop_if(|top| !cfg.dominates(top.0, block)).is_some() {}
        let inherited = self.path.last().map(|top| top.1.clone());
        self.path.push((block, inherited.unwrap_or_default()));
    }

    pub fn get(&self, key: u64) -> Option<Value> {
        self.path.last()?.1.get(&key).copied()
    }

    pub fn insert(&mut self, key: u64, value: Value) {
        if let Some((_, table)) = self.path.last_mut() {
            table.insert(key, value);
        }
    }
}

/// A hash that is equal for equal cells, however their layers are grouped: it is built on the value that the
/// cell has when each origin holds a hash of its own name.
pub(super) fn fingerprint(cell: &Cell) -> u64 {
    let mut sample = cell.ones();
    for layer in cell.layers() {
        let origin = FxBuildHasher.hash_one((layer.reg, layer.reg.index() as u64 ^ 0x9e37_79b9_7f4a_7c15));
        let bits = origin.rotate_right(layer.offset as u32);
        let bits = if layer.splat { (bits & 1).wrapping_neg() } else { bits };
        sample |= if layer.inverted { !bits } else { bits } & layer.mask;
    }
    let lowest_name = cell.bit((!cell.constants()).trailing_zeros());
    FxBuildHasher.hash_one((cell.width(), cell.constants(), sample, lowest_name))
}
