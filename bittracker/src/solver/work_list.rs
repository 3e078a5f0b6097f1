//! The order in which the forward solver works.
//!
//! Transfers need not be monotone, so the order is fixed by the control-flow graph: blocks go in reverse postorder, and
//! a loop is taken up again when its last block is done. Within a block, stale instructions go in their order.

use crate::mir::{Block, Cfg, Function, Inst};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Default)]
struct BlockState {
    is_queued: bool,
    /// The highest rank from which a back edge leads to it.
    last_latch: Option<u32>,
    /// The start of the list of its stale instructions.
    stale: Option<Inst>,
}

#[derive(Clone, Copy, Default)]
struct InstState {
    is_stale: bool,
    /// The next in its block's list.
    next: Option<Inst>,
}

#[derive(Clone, Default)]
pub(super) struct WorkList {
    /// Blocks by the time at which they are due: twice a rank, plus one for "just after it".
    queue: BinaryHeap<Reverse<(u32, Block)>>,
    /// The stale instructions of the block being visited, by their position in it.
    current: BinaryHeap<Reverse<(u64, Inst)>>,
    blocks: Vec<BlockState>,
    insts: Vec<InstState>,
}

impl WorkList {
    /// One that holds only the entry.
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let state = |block| {
            let latches = function.predecessors(block).iter().filter(|&&from| cfg.is_back_edge(from, block));
            let last_latch = latches.filter_map(|&from| cfg.rank(from)).max().map(|rank| rank as u32);
            BlockState { last_latch, ..BlockState::default() }
        };
        let mut list = Self { blocks: function.blocks().map(state).collect(), ..Self::default() };
        function.blocks().take(1).for_each(|entry| list.push_block(cfg, entry, None));
        list
    }

    /// Whether a back edge leads to `block`.
    pub fn closes_loop(&self, block: Block) -> bool {
        self.blocks[block.index()].last_latch.is_some()
    }

    /// Asks for a visit to `block`, because of something in `from`.
    pub fn push_block(&mut self, cfg: &Cfg, block: Block, from: Option<Block>) {
        let state = &mut self.blocks[block.index()];
        if !std::mem::replace(&mut state.is_queued, true) {
            let due = match state.last_latch {
                Some(latch) if from.is_some_and(|from| cfg.is_back_edge(from, block)) => 2 * latch + 1,
                _ => 2 * cfg.rank(block).unwrap_or_default() as u32,
            };
            self.queue.push(Reverse((due, block)));
        }
    }

    /// Marks `inst` as stale for a later visit to its block.
    pub fn push_inst(&mut self, function: &Function, cfg: &Cfg, inst: Inst, from: Option<Block>) {
        if self.mark(function, inst) {
            let block = function.block_of(inst);
            self.insts[inst.index()].next = self.blocks[block.index()].stale.replace(inst);
            self.push_block(cfg, block, from);
        }
    }

    /// Marks `inst`, which is still to come in the block being visited, as stale.
    pub fn push_current(&mut self, function: &Function, inst: Inst) {
        if self.mark(function, inst) {
            self.current.push(Reverse((function.position(inst), inst)));
        }
    }

    /// Starts the next visit.
    pub fn pop_block(&mut self, function: &Function) -> Option<Block> {
        let Reverse((_, block)) = self.queue.pop()?;
        let state = &mut self.blocks[block.index()];
        state.is_queued = false;
        for inst in std::iter::successors(state.stale.take(), |inst| self.insts[inst.index()].next) {
            self.current.push(Reverse((function.position(inst), inst)));
        }
        Some(block)
    }

    /// The next stale instruction of the block being visited.
    pub fn pop_inst(&mut self) -> Option<Inst> {
        let Reverse((_, inst)) = self.current.pop()?;
        self.insts[inst.index()].is_stale = false;
        Some(inst)
    }

    /// Returns whether `inst` was not stale before.
    fn mark(&mut self, function: &Function, inst: Inst) -> bool {
        if self.insts.len() <= inst.index() {
            self.insts.resize(function.inst_count(), InstState::default());
        }
        !std::mem::replace(&mut self.insts[inst.index()].is_stale, true)
    }
}
