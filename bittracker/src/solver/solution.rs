//! The result of a forward analysis.

use super::conditions::Conditions;
use super::row::Row;
use super::work_list::WorkList;
use crate::mir::{Block, Inst, VReg};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

/// Successors that are never entered from a block. A conditional branch and its alternative need two.
pub(super) type DeadExits = [Option<Block>; 2];

/// A value for every virtual register, and the edges that can be taken. A value holds wherever its register is read.
#[derive(Clone)]
pub struct ForwardSolution<V> {
    pub(super) values: Vec<V>,
    /// Those of the wide registers. One of which nothing is known has none.
    pub(super) rows: FxHashMap<VReg, Row<V>>,
    pub(super) reached: FixedBitSet,
    /// By block.
    pub(super) dead_exits: Vec<DeadExits>,
    /// Empty unless the analysis refines.
    pub(super) conditions: Conditions,
    /// It is kept, so that an update need not set up anything in proportion to the function.
    pub(super) scratch: Scratch<V>,
}

/// What the solver needs only while it works, and what it reports of an update.
#[derive(Clone)]
pub(super) struct Scratch<V> {
    pub work_list: WorkList,
    /// By node.
    pub nodes: Vec<V>,
    pub descents: FxHashMap<VReg, u32>,
    pub changed: Vec<VReg>,
    pub revisited: Vec<Inst>,
}

impl<V> Default for ForwardSolution<V> {
    fn default() -> Self {
        let (values, rows, reached, dead_exits, conditions, scratch) = Default::default();
        Self { values, rows, reached, dead_exits, conditions, scratch }
    }
}

impl<V> Default for Scratch<V> {
    fn default() -> Self {
        let (work_list, nodes, descents, changed, revisited) = Default::default();
        Self { work_list, nodes, descents, changed, revisited }
    }
}

impl<V> ForwardSolution<V> {
    /// The value of `reg`. For a register of more than 64 bits it is that of an unknown word:
    /// ask [`View::word`](super::View::word).
    #[inline]
    pub fn value(&self, reg: VReg) -> &V {
        &self.values[reg.index()]
    }

    /// Whether `block` can run.
    #[inline]
    pub fn is_reached(&self, block: Block) -> bool {
        self.reached.contains(block.index())
    }

    /// Whether control can pass along the edge from `from` to its successor `to`.
    #[inline]
    pub fn is_edge_live(&self, from: Block, to: Block) -> bool {
        self.is_reached(from) && !self.dead_exits[from.index()].contains(&Some(to))
    }

    /// The registers whose values the last update changed. One may be listed more than once.
    pub fn changed(&self) -> &[VReg] {
        &self.scratch.changed
    }

    /// The instructions that the last update was given, and those whose inputs it changed. One may be listed more than
    /// once.
    pub fn revisited(&self) -> &[Inst] {
        &self.scratch.revisited
    }
}
