//! Which instructions each sweep has yet to see.
//!
//! An instruction starts on the list of each sweep that has a rule for it, and returns when something that a rule might look at has
//! changed: the instruction, a definition a few steps behind it, or the facts or the uses of their registers. A sweep
//! follows the dominator tree, so the lists are kept as one bit for each sweep on each instruction and each block.

use super::explicit_results;
use bittracker::mir::{Block, Function, Inst, VReg};
use fixedbitset::FixedBitSet;
use std::cell::Cell;

/// How many steps beyond its users the news of a register travels.
const DEPTH: u32 = 2;
/// It travels on only from a register with at most this many uses.
const FEW: u32 = 2;
/// A register with more uses than this is no nearer to dying when it loses one.
const SIBLINGS: u32 = 8;

/// A set of sweeps.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sweep(u16);

impl Sweep {
    pub const COUNT: usize = u16::BITS as usize;
    /// As a sweep, it keeps no list, and so sees every instruction.
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u16::MAX);

    pub fn numbered(index: usize) -> Self {
        Self(1 << index)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Default)]
pub(super) struct Worklist {
    /// By instruction: the sweeps that need not see it.
    seen: Vec<Cell<u16>>,
    /// By block: the sweeps that need see none of its instructions.
    seen_blocks: Vec<Cell<u16>>,
    /// Whether every instruction is on every list, even of sweeps that have no rule for it.
    is_unsorted: bool,
    relaxed: Sweep,
    /// Whether there may be another round. If not, no sweep will see an instruction twice.
    repeats: bool,
    /// The instructions that the present backward sweep leaves for its end.
    postponed: FixedBitSet,
}

impl Worklist {
    /// The sweeps in `relaxed` look at demanded bits.
    pub fn new(function: &Function, relaxed: Sweep, repeats: bool) -> Self {
        let mut list = Self { relaxed, repeats, ..Self::default() };
        list.add_all(function);
        list
    }

    pub fn relaxed(&self) -> Sweep {
        self.relaxed
    }

    /// Puts every instruction on every list.
    pub fn add_all(&mut self, function: &Function) {
        self.seen.clear();
        self.seen_blocks.clear();
        self.seen_blocks.resize(function.blocks().len(), Cell::new(0));
        self.is_unsorted = true;
        self.grow(function);
    }

    /// Says whether the lists have yet to be [set](Self::set), which the caller must then do.
    pub fn take_unsorted(&mut self) -> bool {
        std::mem::take(&mut self.is_unsorted)
    }

    /// Leaves `inst` on the lists of just `sweeps`.
    #[inline]
    pub fn set(&self, inst: Inst, sweeps: Sweep) {
        self.seen[inst.index()].set(!sweeps.0);
    }

    #[inline]
    pub fn has(&self, inst: Inst, sweep: Sweep) -> bool {
        self.seen[inst.index()].get() & sweep.0 == 0
    }

    /// Makes room for new instructions.
    pub fn grow(&mut self, function: &Function) {
        self.seen.resize(function.inst_count(), Cell::new(0));
    }

    /// Takes `inst` off the list of `sweep`, and says whether it was there.
    #[inline]
    pub fn take(&self, inst: Inst, sweep: Sweep) -> bool {
        take(&self.seen[inst.index()], sweep)
    }

    pub fn take_block(&self, block: Block, sweep: Sweep) -> bool {
        take(&self.seen_blocks[block.index()], sweep)
    }

    pub fn add(&self, function: &Function, inst: Inst, sweeps: Sweep) {
        self.seen[inst.index()].update(|seen| seen & !sweeps.0);
        self.seen_blocks[function.block_of(inst).index()].update(|seen| seen & !sweeps.0);
    }

    /// `inst` is new, or has a new operand.
    pub fn inst_changed(&self, function: &Function, inst: Inst) {
        self.add(function, inst, Sweep::ALL);
        if !self.repeats {
            return;
        }
        for reg in
            explicit_results(function.operands(inst)).filter(|&reg| function.use_count(reg) <= SIBLINGS)
        {
            self.add_users(function, reg, DEPTH, Sweep::ALL);
        }
    }

    /// Something that `sweeps` know of `reg` has changed.
    pub fn reg_changed(&self, function: &Function, reg: VReg, sweeps: Sweep) {
        let Some(def) = function.def(reg) else { return };
        self.add(function, def, sweeps);
        if self.repeats {
            self.add_users(function, reg, DEPTH, sweeps);
        }
    }

    /// `reg` has gained or lost a use.
    pub fn uses_changed(&self, function: &Function, reg: VReg) {
        if self.repeats && function.use_count(reg) <= SIBLINGS {
            self.reg_changed(function, reg, Sweep::ALL);
        }
    }

    /// The recursion is `depth` deep.
    fn add_users(&self, function: &Function, reg: VReg, depth: u32, sweeps: Sweep) {
        for user in function.real_uses(reg).map(|at| at.inst) {
            self.add(function, user, sweeps);
            if depth > 0
                && let Some(result) = explicit_results(function.operands(user)).next()
                && function.use_count(result) <= FEW
            {
                self.add_users(function, result, depth - 1, sweeps);
            }
        }
    }

    pub fn postpone(&mut self, inst: Inst) {
        self.postponed.grow_and_insert(inst.index());
    }

    #[inline]
    pub fn is_postponed(&self, inst: Inst) -> bool {
        self.postponed.contains(inst.index())
    }

    pub fn forget_postponed(&mut self) {
        self.postponed.clear();
    }
}

#[inline]
fn take(seen: &Cell<u16>, sweep: Sweep) -> bool {
    seen.replace(seen.get() | sweep.0) & sweep.0 == 0
}
