//! The values that dominate a point, found by a hash of their bits.
//!
//! Each block starts from a copy of its dominator's table, which a persistent map makes cheap. A hash only
//! proposes: whoever looks a value up compares the bits.

use bittracker::lattice::Cell;
use bittracker::mir::{Block, Cfg, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// Never iterated, so its order cannot reach the output.
type Table = im::HashMap<u64, Value, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Available {
    /// The present block, and those of its dominators that have more blocks to come. The present block's
    /// table is still that of its dominator.
    path: Vec<(Block, Table)>,
    /// What the present block adds. Most blocks dominate no other, and so never write to a table.
    local: FxHashMap<u64, Value>,
}

impl Available {
    /// Moves to `block`. Blocks must come in the order of [`Cfg::dominator_order`].
    pub fn enter(&mut self, cfg: &Cfg, block: Block) {
        let Some((left, table)) = self.path.last_mut() else {
            return self.path.push((block, Table::default()));
        };
        if *left == block {
            return;
        }
        let added = std::mem::take(&mut self.local);
        if cfg.dominates(*left, block) {
            table.extend(added);
        }
        while self.path.pop_if(|top| !cfg.dominates(top.0, block)).is_some() {}
        // A table that nothing shares is changed in place.
        let inherited =
            match self.path.pop_if(|top| cfg.dominated(top.0).last() == cfg.dominated(block).last()) {
                Some((_, table)) => table,
                None => self.path.last().map(|top| top.1.clone()).unwrap_or_default(),
            };
        self.path.push((block, inherited));
    }

    pub fn get(&self, key: u64) -> Option<Value> {
        self.local.get(&key).or_else(|| self.path.last()?.1.get(&key)).copied()
    }

    pub fn insert(&mut self, key: u64, value: Value) {
        self.local.insert(key, value);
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
