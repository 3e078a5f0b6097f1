//! Sparse conditional propagation of cells.
//!
//! Transfers over names are not monotone, so the order of work is fixed by the control-flow graph: blocks
//! go in reverse postorder, and a loop is taken up again when its last block is done. Every cycle passes a
//! PHI that only descends. If the work passes a bound that is linear in the function's size, those PHIs
//! become unknown and every edge live.

use super::phi::Phi;
use super::{Facts, arguments, branches};
use crate::lattice::Cell;
use crate::mir::{Block, Cfg, Function, Inst, InstFlags, VReg};
use crate::semantics::Transfer;
use crate::target::Role;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many times the solver may look at each operand, on average.
const WORK_PER_OPERAND: usize = 48;

pub(super) fn solve(function: &Function, cfg: &Cfg) -> Facts {
    let mut solver = Solver::new(function, cfg, Facts::unsolved(function), true);
    solver.start();
    solver.finish(4096)
}

/// Goes on from `facts`, which held before `edited` changed.
pub(super) fn resume(
    function: &Function,
    cfg: &Cfg,
    facts: Facts,
    edited: impl Iterator<Item = Inst>,
) -> Facts {
    let mut solver = Solver::new(function, cfg, facts, true);
    for inst in edited.filter(|&inst| !function.flags(inst).has(InstFlags::ERASED)) {
        let block = function.block_of(inst);
        if solver.facts.is_reached(block) {
            solver.stale.insert(inst.index());
            solver.schedule(block, None);
        }
    }
    solver.finish(4096 + WORK_PER_OPERAND * function.inst_count())
}

struct Solver<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    facts: Facts,
    transfer: Transfer,
    arguments: FxHashMap<Inst, Cell>,
    /// Whether to assume that edges are dead and loops harmless until shown otherwise.
    optimistic: bool,
    work: usize,
    /// Blocks by the time at which they are due: twice a rank, plus one for "just after it".
    queue: BinaryHeap<Reverse<(usize, Block)>>,
    queued: FixedBitSet,
    /// Blocks that have gained a live edge.
    entered: FixedBitSet,
    /// Instructions with an input that has changed.
    stale: FixedBitSet,
    /// By block: the highest rank from which a back edge leads to it.
    last_latch: Vec<Option<u32>>,
    /// By register.
    descents: Vec<u8>,
}

impl<'f> Solver<'f> {
    fn new(function: &'f Function, cfg: &'f Cfg, mut facts: Facts, optimistic: bool) -> Self {
        let blocks = FixedBitSet::with_capacity(function.blocks().len());
        let new_regs = function.regs().skip(facts.cells.len());
        facts.cells.extend(new_regs.map(|reg| Cell::unvisited(function.width(reg))));
        let last_latch = function.blocks().map(|block| {
            let latches = function.predecessors(block).iter().filter(|&&from| cfg.is_back_edge(from, block));
            latches.filter_map(|&from| cfg.rank(from)).max().map(|rank| rank as u32)
        });
        Self {
            function,
            cfg,
            facts,
            transfer: Transfer::default(),
            arguments: arguments::extended_arguments(function),
            optimistic,
            work: 0,
            queue: BinaryHeap::new(),
            queued: blocks.clone(),
            entered: blocks,
            stale: FixedBitSet::with_capacity(function.inst_count()),
            last_latch: last_latch.collect(),
            descents: vec![0; function.regs().len()],
        }
    }

    fn start(&mut self) {
        self.function.blocks().take(1).for_each(|entry| self.schedule(entry, None));
    }

    /// Empties the queue. Each block adds to `allowance` when it is first reached.
    fn finish(mut self, mut allowance: usize) -> Facts {
        while let Some(Reverse((_, block))) = self.queue.pop() {
            let (is_new, before) = (!self.facts.is_reached(block), self.work);
            self.queued.remove(block.index());
            self.visit(block);
            if is_new {
                allowance += WORK_PER_OPERAND * (self.work - before);
            }
            if self.optimistic && self.work > allowance {
                log::debug!("{}: too much work, so nothing is assumed round loops", self.function.name());
                self = Self::new(self.function, self.cfg, Facts::unsolved(self.function), false);
                self.start();
            }
        }
        self.facts
    }

    fn visit(&mut self, block: Block) {
        let function = self.function;
        let is_new = !self.facts.is_reached(block);
        let has_new_edge = self.entered.contains(block.index());
        self.entered.remove(block.index());
        let mut may_branch_anew = is_new;
        for inst in function.insts(block) {
            let is_stale = self.stale.contains(inst.index());
            let is_phi = function.role(inst) == Role::Phi;
            self.work += 1;
            if is_new || is_stale || is_phi && has_new_edge {
                self.stale.remove(inst.index());
                self.work += function.operands(inst).len();
                may_branch_anew |= function.definition(inst).is_some_and(|it| it.branch().is_some());
                if is_phi { self.evaluate_phi(inst, is_new) } else { self.evaluate(inst, is_new) }
            }
        }
        if may_branch_anew {
            self.follow_edges(block, is_new);
        }
    }

    fn evaluate(&mut self, inst: Inst, is_new: bool) {
        let function = self.function;
        let operands = function.operands(inst);
        let mut known = 0;
        if let Some(definition) = function.definition(inst)
            && operands.iter().take(definition.results().len()).any(|result| result.defined().is_some())
        {
            let facts = &self.facts;
            self.transfer
                .forward(definition, |position, width| facts.operand(function, &operands[position], width));
            known = definition.results().len();
            for (position, reg) in (0..known).filter_map(|at| Some((at, operands[at].defined()?))) {
                let argument = self.arguments.get(&inst).cloned();
                let cell = argument.unwrap_or_else(|| self.transfer.result(definition, position, reg));
                self.update(reg, cell, inst, is_new);
            }
        }
        // Each read of an undefined register may see another value, so its bits get no name.
        if function.role(inst) != Role::Undefined {
            for reg in operands[known..].iter().filter_map(|operand| operand.defined()) {
                self.update(reg, Cell::unknown(reg, function.width(reg)), inst, is_new);
            }
        }
    }

    fn evaluate_phi(&mut self, inst: Inst, is_new: bool) {
        let Self { function, cfg, .. } = *self;
        let Some(reg) = function.results(inst).next() else { return };
        let phi = Phi { function, cfg, facts: &self.facts, inst, reg };
        let cell = match self.last_latch[function.block_of(inst).index()] {
            None => phi.merged(),
            Some(_) if !self.optimistic => Cell::unknown(reg, function.width(reg)),
            Some(_) if is_new => phi.first_guess(),
            Some(_) => phi.lowered(self.descents[reg.index()]),
        };
        self.update(reg, cell, inst, is_new);
    }

    /// Nothing can have read a register before its definition is first visited.
    fn update(&mut self, reg: VReg, cell: Cell, def: Inst, is_new: bool) {
        if !is_new {
            if *self.facts.cell(reg) == cell {
                return;
            }
            self.descents[reg.index()] = self.descents[reg.index()].saturating_add(1);
            let here = self.function.block_of(def);
            for user in self.function.real_uses(reg).map(|at| at.inst) {
                let there = self.function.block_of(user);
                self.work += 1;
                if self.facts.is_reached(there) {
                    self.stale.insert(user.index());
                    if there != here || !self.function.precedes(def, user) {
                        self.schedule(there, Some(here));
                    }
                }
            }
        }
        self.facts.cells[reg.index()] = cell;
    }

    /// An edge that has been live stays live.
    fn follow_edges(&mut self, block: Block, is_new: bool) {
        let was_dead = self.facts.dead_exits[block.index()];
        if !is_new && was_dead == [None; 2] {
            return;
        }
        let mut dead = [None; 2];
        if self.optimistic {
            dead = branches::dead_exits(self.function, &self.facts, &mut self.transfer, block);
            dead = dead.map(|exit| exit.filter(|_| is_new || was_dead.contains(&exit)));
        }
        self.facts.reached.insert(block.index());
        self.facts.dead_exits[block.index()] = dead;
        for &to in self.function.successors(block) {
            if !dead.contains(&Some(to)) && (is_new || was_dead.contains(&Some(to))) {
                self.entered.insert(to.index());
                self.schedule(to, Some(block));
            }
        }
    }

    fn schedule(&mut self, block: Block, from: Option<Block>) {
        if !self.queued.put(block.index()) {
            let due = match self.last_latch[block.index()] {
                Some(latch) if from.is_some_and(|from| self.cfg.is_back_edge(from, block)) => {
                    2 * latch as usize + 1
                }
                _ => 2 * self.cfg.rank(block).unwrap_or_default(),
            };
            self.queue.push(Reverse((due, block)));
        }
    }
}
