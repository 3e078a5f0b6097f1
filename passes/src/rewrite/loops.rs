//! Which loop a block is in, and what its innermost loop does not change.

use super::Editor;
use bittracker::mir::{Block, Cfg, Function, VReg};
use fixedbitset::FixedBitSet;

/// A cycle with several entries counts as no loop.
pub(super) struct Loops {
    /// By block, the header of its innermost loop.
    innermost: Vec<Option<Block>>,
    /// The headers of the loops that hold others.
    outer: FixedBitSet,
}

impl Loops {
    /// Inner loops come first. Each then counts as its header, so the work is nearly linear.
    fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut innermost = vec![None; function.blocks().len()];
        let mut outer = FixedBitSet::with_capacity(function.blocks().len());
        let mut merged: Vec<Block> = function.blocks().collect();
        let mut pending: Vec<Block> = Vec::new();
        for &header in cfg.reverse_postorder().iter().rev() {
            pending.extend(function.predecessors(header).iter().filter(|&&from| cfg.dominates(header, from)));
            while let Some(mut block) = pending.pop() {
                while merged[block.index()] != block {
                    merged[block.index()] = merged[merged[block.index()].index()];
                    block = merged[block.index()];
                }
                if *innermost[block.index()].get_or_insert(header) != header {
                    outer.insert(header.index());
                }
                if block != header {
                    merged[block.index()] = header;
                    pending.extend(function.predecessors(block).iter().filter(|&&it| cfg.rank(it).is_some()));
                }
            }
        }
        Self { innermost, outer }
    }
}

impl Editor<'_> {
    fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(self.function, self.cfg()))
    }

    /// The header of the innermost loop that `block` is in.
    pub(crate) fn loop_header(&self, block: Block) -> Option<Block> {
        self.loops().innermost[block.index()]
    }

    /// Whether `block` is in a loop that holds no other.
    pub(crate) fn is_in_inner_loop(&self, block: Block) -> bool {
        self.loop_header(block).is_some_and(|header| !self.loops().outer.contains(header.index()))
    }

    /// Whether `block`, which reads `reg`, is in a loop that does not write it.
    pub(crate) fn is_invariant(&self, reg: VReg, block: Block) -> bool {
        let home = self.function.def(reg).map(|def| self.function.block_of(def));
        self.loop_header(block).zip(home).is_some_and(|(header, home)| !self.cfg().dominates(header, home))
    }
}
