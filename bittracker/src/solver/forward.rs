//! Sparse conditional propagation.
//!
//! A block is evaluated whole when it is first reached, and after that only where an input has changed. Every cycle
//! passes a PHI that only descends. If the work passes a bound that is linear in the function's size, the solver starts
//! again with those PHIs unknown and every edge live.

use super::work_list::WorkList;
use super::{Forward, ForwardSolution, Phi, branches};
use crate::mir::{Block, Cfg, Function, Inst, InstFlags, VReg};
use crate::semantics::Goal;
use crate::target::Role;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

/// How many times the solver may look at each operand, on average, and how much more work it may do.
const WORK_PER_OPERAND: usize = 48;
const SPARE_WORK: usize = 4096;

/// What the solver needs only while it works, and what it reports of an update.
#[derive(Clone)]
pub(super) struct Scratch<V> {
    work_list: WorkList,
    /// By node.
    nodes: Vec<V>,
    descents: FxHashMap<VReg, u32>,
    pub changed: Vec<VReg>,
    pub revisited: Vec<Inst>,
}

impl<V> Default for Scratch<V> {
    fn default() -> Self {
        let (work_list, nodes, descents, changed, revisited) = Default::default();
        Self { work_list, nodes, descents, changed, revisited }
    }
}

pub(super) fn solve<A: Forward>(
    analysis: &A,
    function: &Function,
    cfg: &Cfg,
    solution: &mut ForwardSolution<A::Value>,
) {
    let mut solver = Solver::new(analysis, function, cfg, solution, false);
    solver.restart();
    solver.finish(SPARE_WORK);
}

/// Goes on from `solution`, which held before `edited` changed.
pub(super) fn resume<A: Forward>(
    analysis: &A,
    function: &Function,
    cfg: &Cfg,
    solution: &mut ForwardSolution<A::Value>,
    edited: impl Iterator<Item = Inst>,
) {
    let mut solver = Solver::new(analysis, function, cfg, solution, true);
    solver.add_new_regs(A::unknown);
    solver.scratch.changed.clear();
    solver.scratch.revisited.clear();
    for inst in edited {
        let is_erased = function.flags(inst).has(InstFlags::ERASED);
        if !is_erased && solver.solution.is_reached(function.block_of(inst)) {
            solver.scratch.work_list.push_inst(function, cfg, inst, None);
        } else {
            solver.scratch.revisited.push(inst);
        }
    }
    solver.finish(SPARE_WORK + WORK_PER_OPERAND * function.inst_count());
}

struct Solver<'a, A: Forward> {
    analysis: &'a A,
    function: &'a Function,
    cfg: &'a Cfg,
    solution: &'a mut ForwardSolution<A::Value>,
    scratch: Scratch<A::Value>,
    /// Whether to assume that edges are dead and loops harmless until shown otherwise.
    is_optimistic: bool,
    /// Whether to list what changes.
    is_update: bool,
    work: usize,
}

impl<'a, A: Forward> Solver<'a, A> {
    fn new(
        analysis: &'a A,
        function: &'a Function,
        cfg: &'a Cfg,
        solution: &'a mut ForwardSolution<A::Value>,
        is_update: bool,
    ) -> Self {
        let scratch = std::mem::take(&mut solution.scratch);
        Self { analysis, function, cfg, solution, scratch, is_optimistic: true, is_update, work: 0 }
    }

    fn restart(&mut self) {
        let blocks = self.function.blocks().len();
        self.solution.values.clear();
        self.add_new_regs(A::unvisited);
        self.solution.reached = FixedBitSet::with_capacity(blocks);
        self.solution.dead_exits = vec![[None; 2]; blocks];
        self.scratch.work_list = WorkList::new(self.function, self.cfg);
    }

    fn add_new_regs(&mut self, start: impl Fn(&A, u32) -> A::Value) {
        let Self { analysis, function, .. } = *self;
        let new_regs = (self.solution.values.len()..function.regs().len()).map(VReg::new);
        self.solution.values.extend(new_regs.map(|reg| start(analysis, function.width(reg))));
    }

    /// Empties the work list. Each block adds to `allowance` when it is first reached.
    fn finish(mut self, mut allowance: usize) {
        while let Some(block) = self.scratch.work_list.pop_block(self.function) {
            if self.solution.is_reached(block) {
                self.revisit(block);
            } else {
                let before = self.work;
                self.visit(block);
                allowance += WORK_PER_OPERAND * (self.work - before);
            }
            if self.is_optimistic && self.work > allowance {
                log::debug!("{}: too much work, so nothing is assumed round loops", self.function.name());
                self.is_optimistic = false;
                self.restart();
            }
        }
        self.scratch.descents = FxHashMap::default();
        self.solution.scratch = self.scratch;
    }

    fn visit(&mut self, block: Block) {
        for inst in self.function.insts(block) {
            self.evaluate(inst, true);
        }
        self.follow_edges(block, true);
    }

    fn revisit(&mut self, block: Block) {
        let mut may_branch_anew = false;
        while let Some(inst) = self.scratch.work_list.pop_inst() {
            may_branch_anew |= self.function.definition(inst).is_some_and(|it| it.branch().is_some());
            self.evaluate(inst, false);
        }
        if may_branch_anew {
            self.follow_edges(block, false);
        }
    }

    fn evaluate(&mut self, inst: Inst, is_first: bool) {
        let Self { analysis, function, .. } = *self;
        let operands = function.operands(inst);
        self.work += 1 + operands.len();
        if self.is_update {
            self.scratch.revisited.push(inst);
        }
        let mut computed = 0;
        match function.definition(inst) {
            Some(definition) => {
                let results = definition.results();
                computed = results.len();
                if let Some(last) = operands.iter().take(computed).rposition(|it| it.defined().is_some()) {
                    let goal = if last == 0 { Goal::FirstResult } else { Goal::Outputs };
                    let view = self.solution.view(analysis, function);
                    view.evaluate(inst, definition, goal, &mut self.scratch.nodes);
                }
                for (result, node) in operands.iter().zip(results) {
                    if let Some(reg) = result.defined() {
                        let mut value = self.scratch.nodes[node.index()].clone();
                        analysis.assign(reg, &mut value);
                        self.store(reg, value, inst, is_first);
                    }
                }
            }
            None if function.role(inst) == Role::Phi => return self.evaluate_phi(inst, is_first),
            None => {}
        }
        for reg in operands.iter().skip(computed).filter_map(|operand| operand.defined()) {
            let mut value = analysis.unknown(function.width(reg));
            if function.role(inst) != Role::Undefined {
                analysis.assign(reg, &mut value);
            }
            self.store(reg, value, inst, is_first);
        }
    }

    fn evaluate_phi(&mut self, inst: Inst, is_first: bool) {
        let Self { analysis, function, cfg, .. } = *self;
        let Some(reg) = function.results(inst).next() else { return };
        let mut phi = Phi { view: self.solution.view(analysis, function), cfg, inst, reg, descents: 0 };
        let value = if !self.scratch.work_list.closes_loop(phi.block()) {
            phi.merged(None)
        } else if !self.is_optimistic {
            let mut value = analysis.unknown(function.width(reg));
            analysis.assign(reg, &mut value);
            value
        } else if is_first {
            analysis.widen(&phi, None, phi.merged(None))
        } else {
            let old = self.solution.value(reg);
            let new = phi.merged(Some(old));
            if new == *old {
                return;
            }
            let descents = self.scratch.descents.entry(reg).or_default();
            phi.descents = std::mem::replace(descents, *descents + 1);
            analysis.widen(&phi, Some(old), new)
        };
        self.store(reg, value, inst, is_first);
    }

    /// Nothing can have read a register before its definition is first visited.
    #[inline]
    fn store(&mut self, reg: VReg, value: A::Value, def: Inst, is_first: bool) {
        if !is_first {
            if *self.solution.value(reg) == value {
                return;
            }
            self.mark_uses(reg, def);
        }
        if self.is_update {
            self.scratch.changed.push(reg);
        }
        self.solution.values[reg.index()] = value;
    }

    fn mark_uses(&mut self, reg: VReg, def: Inst) {
        let Self { function, cfg, .. } = *self;
        let here = function.block_of(def);
        for user in function.real_uses(reg).map(|at| at.inst) {
            let there = function.block_of(user);
            self.work += 1;
            if there == here && function.precedes(def, user) {
                self.scratch.work_list.push_current(function, user);
            } else if self.solution.is_reached(there) {
                self.scratch.work_list.push_inst(function, cfg, user, Some(here));
            }
        }
    }

    /// An edge that has been live stays live.
    fn follow_edges(&mut self, block: Block, is_first: bool) {
        let Self { analysis, function, cfg, .. } = *self;
        let was_dead = self.solution.dead_exits[block.index()];
        if !is_first && was_dead == [None; 2] {
            return;
        }
        let mut dead = [None; 2];
        if self.is_optimistic {
            dead =
                branches::dead_exits(&self.solution.view(analysis, function), block, &mut self.scratch.nodes);
            if !is_first {
                dead.iter_mut().filter(|exit| !was_dead.contains(exit)).for_each(|exit| *exit = None);
            }
        }
        self.solution.reached.insert(block.index());
        self.solution.dead_exits[block.index()] = dead;
        for &to in function.successors(block) {
            if dead.contains(&Some(to)) || !is_first && !was_dead.contains(&Some(to)) {
                continue;
            }
            if !self.solution.is_reached(to) {
                self.scratch.work_list.push_block(cfg, to, Some(block));
                continue;
            }
            for phi in function.phis(to) {
                self.scratch.work_list.push_inst(function, cfg, phi, Some(block));
            }
        }
    }
}
