//! The two versions of a function, and which of their blocks and registers are the same.
//!
//! LLVM's loop passes keep the number of every block and the name of every register that they leave alone. A
//! block or register with a namesake on the other side is its *twin*. Being twins is only a claim, which
//! `surroundings` checks.

use super::hexagon;
use bittracker::mir::{Block, Cfg, Function, Inst, Operand, VReg};
use bittracker::target::{OpcodeFlags, Role};
use rustc_hash::FxHashMap;

/// One of the two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

pub struct Versions<'a> {
    pub before: &'a Function,
    pub after: &'a Function,
    /// That of `before`.
    pub cfg: Cfg,
    new_blocks: Vec<Option<Block>>,
    old_blocks: Vec<Option<Block>>,
    /// By new block: the loop whose pipelined form starts there.
    entries: FxHashMap<Block, Block>,
    new_regs: Vec<Option<VReg>>,
    old_regs: Vec<Option<VReg>>,
    /// Results of a pipelined loop that are shown equal to another of its results.
    synonyms: FxHashMap<VReg, VReg>,
}

impl<'a> Versions<'a> {
    /// llc numbers the blocks of a file afresh when it reads it, so that a pass run by itself keeps positions
    /// where one in a pipeline keeps numbers. `by_position` says which to expect.
    pub fn new(before: &'a Function, after: &'a Function, by_position: bool) -> Self {
        let number =
            |block: Block| if by_position { block.index() as u32 } else { before.block_number(block) };
        let blocks: FxHashMap<_, _> = before.blocks().map(|block| (number(block), block)).collect();
        let old_blocks =
            Vec::from_iter(after.blocks().map(|block| blocks.get(&after.block_number(block)).copied()));
        let mut new_blocks = vec![None; before.blocks().len()];
        for new in after.blocks() {
            old_blocks[new.index()].inspect(|old| new_blocks[old.index()] = Some(new));
        }
        let survives = |function: &Function, blocks: &[Option<Block>], reg| {
            function.def(reg).is_some_and(|def| blocks[function.block_of(def).index()].is_some())
        };
        let kept = before.regs().filter(|&reg| survives(before, &new_blocks, reg));
        let regs: FxHashMap<_, _> = kept.map(|reg| (before.reg_label(reg), reg)).collect();
        let (mut old_regs, mut new_regs) = (vec![None; after.regs().len()], vec![None; before.regs().len()]);
        for new in after.regs().filter(|&reg| survives(after, &old_blocks, reg)) {
            if let Some(&old) = regs.get(&after.reg_label(new)) {
                (old_regs[new.index()], new_regs[old.index()]) = (Some(old), Some(new));
            }
        }
        let (entries, synonyms) = Default::default();
        Self {
            before,
            after,
            cfg: Cfg::new(before),
            new_blocks,
            old_blocks,
            entries,
            new_regs,
            old_regs,
            synonyms,
        }
    }

    pub fn function(&self, side: Side) -> &'a Function {
        match side {
            Side::Before => self.before,
            Side::After => self.after,
        }
    }

    pub fn new_block(&self, old: Block) -> Option<Block> {
        self.new_blocks[old.index()]
    }

    pub fn old_block(&self, new: Block) -> Option<Block> {
        self.old_blocks[new.index()]
    }

    pub fn new_reg(&self, old: VReg) -> Option<VReg> {
        self.new_regs[old.index()]
    }

    /// The twin of `new`, or the result of a pipelined loop that it stands for.
    pub fn old_reg(&self, new: VReg) -> Option<VReg> {
        self.old_regs[new.index()]
    }

    /// The same register for all results of a pipelined loop that are shown equal.
    pub fn representative(&self, old: VReg) -> VReg {
        self.synonyms.get(&old).copied().unwrap_or(old)
    }

    pub fn add_entry(&mut self, entry: Block, original: Block) {
        self.entries.insert(entry, original);
    }

    /// Records that after a pipelined loop, `new` has the value that `old` had after the original.
    pub fn add_result(&mut self, old: VReg, new: VReg) {
        let representative = self.representative(old);
        let first = *self.old_regs[new.index()].get_or_insert(representative);
        if first != old {
            self.synonyms.insert(old, first);
        }
    }

    /// Whether `new` was put before a loop's header to hold the loop's setup.
    pub fn is_new_preheader(&self, new: Block) -> bool {
        self.old_block(new).is_none()
            && !self.entries.contains_key(&new)
            && matches!(*self.after.successors(new), [next] if self.old_block(next).is_some())
    }

    /// The block of `before` that a branch to `new` amounts to.
    pub fn destination(&self, new: Block) -> Option<Block> {
        if self.is_new_preheader(new) {
            return self.old_block(self.after.successors(new)[0]);
        }
        self.old_block(new).or_else(|| self.entries.get(&new).copied())
    }

    /// Whether two operands that read or write a register name the same value. New copies are looked through.
    pub fn same_register(&self, old: &Operand, mut new: Operand) -> bool {
        let Operand::Reg { value: wanted, .. } = *old else { return false };
        for _ in 0..2 {
            let Operand::Reg { value, .. } = new else { return false };
            if old.used().is_some() && old.input().is_none() {
                return new.used().is_some();
            }
            if old.defined().is_some() != new.defined().is_some() || new.used() != new.input() {
                return false;
            }
            if let Some(twin) = self.old_reg(value.reg) {
                return twin == self.representative(wanted.reg) && value.sub == wanted.sub;
            }
            match self.after.def(value.reg) {
                Some(def) if self.after.role(def) == Role::Copy && value.sub.is_none() => {
                    new = self.after.operands(def)[1];
                }
                _ => return false,
            }
        }
        false
    }
}

/// How a block ends.
pub struct Exits {
    /// Its terminators, but for a final unconditional jump.
    pub branches: Vec<Inst>,
    /// Where control goes if none of them is taken.
    pub otherwise: Option<Block>,
}

impl Exits {
    pub fn of(function: &Function, block: Block) -> Self {
        let mut branches = Vec::from_iter(function.terminators_backward(block));
        branches.reverse();
        let last = branches.last().copied();
        if let Some(target) = last.and_then(|last| hexagon::jump(function, last)) {
            branches.pop();
            return Self { branches, otherwise: Some(target) };
        }
        let next = Block::new(block.index() + 1);
        let is_barrier = last.is_some_and(|last| function.info(last).flags.intersects(OpcodeFlags::BARRIER));
        Self {
            branches,
            otherwise: (!is_barrier && function.successors(block).contains(&next)).then_some(next),
        }
    }

    /// The branch of a block that has just one, its target, and the other way out.
    pub fn two_way(&self, function: &Function) -> Option<(Inst, Block, Block)> {
        let [branch] = self.branches[..] else { return None };
        Some((branch, function.operands(branch).iter().find_map(Operand::block)?, self.otherwise?))
    }
}

/// The input of `phi` from `predecessor`.
pub fn phi_input(function: &Function, phi: Inst, predecessor: Block) -> Option<&Operand> {
    function.phi_inputs(phi).find(|&(_, from)| from == predecessor).map(|(input, _)| input)
}

/// The instructions of `block` before its terminators, without debug information.
pub fn body(function: &Function, block: Block) -> impl Iterator<Item = Inst> {
    let insts = function.insts(block).filter(|&inst| function.role(inst) != Role::Debug);
    insts.take_while(|&inst| !function.info(inst).flags.intersects(OpcodeFlags::TERMINATOR))
}
