//! Sparse conditional propagation.
//!
//! A block is evaluated whole when it is first reached, and after that only where an input has changed. Every cycle
//! passes a PHI that only descends. If the work passes a bound that is linear in the function's size, the solver starts
//! again with those PHIs unknown and every edge live.

use super::conditions::Conditions;
use super::phi::Round;
use super::row::Row;
use super::solution::Scratch;
use super::work_list::WorkList;
use super::{Forward, ForwardSolution, Phi, View, branches};
use crate::mir::{Block, Cfg, Function, Inst, InstFlags, VReg};
use crate::semantics::{Definition, Goal, VectorDefinition, word_count};
use crate::target::Role;
use fixedbitset::FixedBitSet;

/// How many times the solver may look at each operand, on average, and how much more work it may do.
const WORK_PER_OPERAND: usize = 48;
const SPARE_WORK: usize = 4096;

impl<V: Clone + PartialEq> ForwardSolution<V> {
    /// Solves `function`.
    pub fn new<A: Forward<Value = V>>(analysis: &A, function: &Function, cfg: &Cfg) -> Self {
        let mut solution = Self::default();
        if A::REFINES {
            solution.conditions = Conditions::new(function, cfg);
        }
        let mut solver = Solver::new(analysis, function, cfg, &mut solution, false);
        solver.restart();
        solver.finish(SPARE_WORK);
        solution
    }

    /// Brings the solution up to date after edits. `edited` lists each instruction that is new or has a new operand.
    /// The work is in proportion to what changes, but what a loop has lost it does not regain.
    pub fn update<A: Forward<Value = V>>(
        &mut self,
        analysis: &A,
        function: &Function,
        cfg: &Cfg,
        edited: impl IntoIterator<Item = Inst>,
    ) {
        if A::REFINES {
            *self = Self::new(analysis, function, cfg);
            self.scratch.changed.extend(function.regs());
            return self.scratch.revisited.extend((0..function.inst_count()).map(Inst::new));
        }
        let new_regs = (self.values.len()..function.regs().len()).map(VReg::new);
        self.values.extend(new_regs.map(|reg| analysis.unknown(function.width(reg).min(64))));
        let mut solver = Solver::new(analysis, function, cfg, self, true);
        solver.scratch.changed.clear();
        solver.scratch.revisited.clear();
        for inst in edited {
            let is_erased = function.flags(inst).intersects(InstFlags::ERASED);
            if !is_erased && solver.solution.is_reached(function.block_of(inst)) {
                solver.scratch.work_list.push_inst(function, cfg, inst, None);
            } else {
                solver.scratch.revisited.push(inst);
            }
        }
        solver.finish(SPARE_WORK + WORK_PER_OPERAND * function.inst_count());
    }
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

    fn view(&self) -> View<'_, A> {
        self.solution.view(self.analysis, self.function)
    }

    fn restart(&mut self) {
        let Self { analysis, function, .. } = *self;
        let start = |reg| match function.width(reg) {
            width @ ..=64 => analysis.unvisited(width),
            _ => analysis.unknown(64),
        };
        self.solution.values = function.regs().map(start).collect();
        for reg in function.regs().filter(|&reg| function.width(reg) > 64) {
            let row = self.view().filled_row(reg, |width| analysis.unvisited(width));
            self.solution.rows.insert(reg, row);
        }
        self.solution.reached = FixedBitSet::with_capacity(function.blocks().len());
        self.solution.dead_exits = vec![[None; 2]; function.blocks().len()];
        self.scratch.work_list = WorkList::new(function, self.cfg);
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
        self.scratch.descents = Default::default();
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
                computed = definition.results().len();
                self.evaluate_scalar(inst, definition, is_first);
            }
            None if function.role(inst) == Role::Phi => return self.evaluate_phi(inst, is_first),
            None if let Some(definition) =
                function.vector_definition(inst).filter(|it| !it.needs_control()) =>
            {
                computed = self.evaluate_vector(inst, definition, is_first);
            }
            None => {}
        }
        for reg in operands.get(computed..).unwrap_or_default().iter().filter_map(|operand| operand.defined())
        {
            match (function.role(inst), function.width(reg)) {
                (Role::Undefined, width @ ..=64) => {
                    _ = self.store(reg, analysis.unknown(width), inst, is_first)
                }
                (Role::Undefined, _) => {
                    let row = self.view().filled_row(reg, |width| analysis.unknown(width));
                    self.store_row(reg, Some(row), inst, is_first);
                }
                _ => self.store_unknown(reg, inst, is_first),
            }
        }
    }

    #[inline]
    fn evaluate_scalar(&mut self, inst: Inst, definition: &Definition, is_first: bool) {
        let Self { analysis, function, .. } = *self;
        for (position, (result, &node)) in
            function.operands(inst).iter().zip(definition.results()).enumerate()
        {
            if let Some(reg) = result.defined() {
                let goal = if position == 0 { Goal::FirstResult } else { Goal::Outputs };
                let view = self.solution.view(analysis, function);
                let mut value = view.evaluate(inst, definition.into(), (goal, node), &mut self.scratch.nodes);
                analysis.assign(reg, 0, &mut value);
                self.store(reg, value, inst, is_first);
            }
        }
    }

    /// Returns how many operands are its results.
    #[inline(never)]
    fn evaluate_vector(&mut self, inst: Inst, definition: &VectorDefinition, is_first: bool) -> usize {
        let Self { analysis, function, .. } = *self;
        let (operands, mut row, mut count) = (function.operands(inst), Row::default(), 0);
        for computation in definition.computations() {
            let Some((node, place)) = computation.results().next() else { break };
            count = place.operand + 1;
            let Some(reg) = operands[place.operand].defined() else { continue };
            let view = self.solution.view(analysis, function);
            let mut inputs = computation.inputs().into_iter().flatten();
            if !(computation.repeats()
                && inputs.all(|input| view.continues(&operands[input.operand], input.word)))
            {
                let mut value =
                    view.evaluate(inst, computation, (Goal::FirstResult, node), &mut self.scratch.nodes);
                analysis.assign(reg, 64 * place.word, &mut value);
                if function.width(reg) <= 64 {
                    self.store(reg, value, inst, is_first);
                    continue;
                }
                row.push(place.word, value, view.advance());
            }
            if place.word + 1 == word_count(function.width(reg)) {
                let row = self.unless_unknown(reg, std::mem::take(&mut row));
                self.store_row(reg, row, inst, is_first);
            }
        }
        count
    }

    #[inline(never)]
    fn evaluate_phi(&mut self, inst: Inst, is_first: bool) {
        let Self { function, cfg, .. } = *self;
        let Some(reg) = function.results(inst).next() else { return };
        let round = match self.scratch.work_list.closes_loop(function.block_of(inst)) {
            false => Round::Only,
            true if !self.is_optimistic => return self.store_unknown(reg, inst, is_first),
            true if is_first => Round::First,
            true => Round::Later,
        };
        let descents =
            if round == Round::Later { self.scratch.descents.get(&reg).copied().unwrap_or(0) } else { 0 };
        let phi = Phi {
            function,
            cfg,
            inst,
            reg,
            low: 0,
            descents,
            values: &self.solution.values,
            thresholds: &[],
        };
        let thresholds =
            if A::REFINES && round == Round::Later { self.view().thresholds(&phi) } else { Vec::new() };
        let phi = Phi { thresholds: &thresholds, ..phi };
        let has_changed = if function.width(reg) <= 64 {
            let old = (round == Round::Later).then(|| self.solution.value(reg));
            self.store(reg, self.view().phi_word(&phi, round, old), inst, is_first)
        } else {
            self.store_row(reg, self.unless_unknown(reg, self.view().phi_row(phi, round)), inst, is_first)
        };
        if has_changed && round == Round::Later {
            self.scratch.descents.insert(reg, descents + 1);
        }
    }

    fn unless_unknown(&self, reg: VReg, row: Row<A::Value>) -> Option<Row<A::Value>> {
        let is_unknown =
            row.runs().iter().all(|(index, value)| *value == self.view().unknown_word(reg, *index));
        if is_unknown { None } else { Some(row) }
    }

    fn store_unknown(&mut self, reg: VReg, def: Inst, is_first: bool) {
        if self.function.width(reg) <= 64 {
            self.store(reg, self.view().unknown_word(reg, 0), def, is_first);
        } else {
            self.store_row(reg, None, def, is_first);
        }
    }

    /// Returns whether `value` is new.
    #[inline(always)]
    fn store(&mut self, reg: VReg, value: A::Value, def: Inst, is_first: bool) -> bool {
        let is_new = is_first || *self.solution.value(reg) != value;
        if is_new {
            self.solution.values[reg.index()] = value;
            self.announce(reg, def, is_first);
        }
        is_new
    }

    #[inline(never)]
    fn store_row(&mut self, reg: VReg, row: Option<Row<A::Value>>, def: Inst, is_first: bool) -> bool {
        let is_new = is_first || self.solution.rows.get(&reg) != row.as_ref();
        if is_new {
            match row {
                Some(row) => self.solution.rows.insert(reg, row),
                None => self.solution.rows.remove(&reg),
            };
            self.announce(reg, def, is_first);
        }
        is_new
    }

    /// Nothing can have read a register before its definition is first visited.
    #[inline(always)]
    fn announce(&mut self, reg: VReg, def: Inst, is_first: bool) {
        if self.is_update {
            self.scratch.changed.push(reg);
        }
        if !is_first {
            self.mark_uses(reg, def);
        }
        if A::REFINES && !is_first {
            for dependent in self.solution.conditions.dependents(reg).to_vec() {
                self.mark_uses(dependent, def);
            }
        }
    }

    #[inline(never)]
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
