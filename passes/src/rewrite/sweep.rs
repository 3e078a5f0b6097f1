//! The two orders in which instructions are visited.

use super::Editor;
use super::worklist::Sweep;
use bittracker::mir::{Block, Function, Inst};
use bittracker::target::Role;

/// How many new instructions a sweep looks at for each old one. The next round sees the rest. So a sweep ends even if
/// a rule keeps rewriting the code ahead of it.
pub(super) const FOLLOW_UPS: usize = 16;

impl Editor<'_> {
    /// An exact sweep: calls `visit` on each instruction that can run, dominators first. Debug and bundled
    /// instructions are passed over, and so are new ones before the one being visited.
    pub fn walk(&mut self, visit: impl FnMut(&mut Self, Inst)) {
        self.sweep_forward(Sweep::NONE, without_debug(visit));
    }

    /// A relaxed sweep: like [`Editor::walk`], but a rewrite need only keep the [demanded](Editor::demanded) bits.
    /// The order is the reverse, so that a result is rewritten before the steps that lead to it.
    pub fn walk_relaxed(&mut self, visit: impl FnMut(&mut Self, Inst)) {
        self.sweep_backward(Sweep::NONE, without_debug(visit));
    }

    pub(super) fn sweep_forward(&mut self, sweep: Sweep, mut visit: impl FnMut(&mut Self, Inst)) {
        self.renew_facts();
        self.numbering.get_mut().start_sweep(sweep);
        let mut blocks = 0..self.cfg().dominator_order().len();
        // llc must select the generic code of blocks that never run too, and relies on the combiner for that.
        let dead_too = sweep != Sweep::NONE && self.function.is_generic();
        let (first_new, mut allowance) = (self.function.inst_count(), 0);
        while let Some(block) = self.next_block(&mut blocks, sweep, dead_too) {
            let mut cursor = self.function.first_inst(block);
            while let Some(inst) = self.next_listed(cursor, sweep, Function::next_inst) {
                allowance += if inst.index() < first_new { FOLLOW_UPS + 1 } else { 0 };
                if allowance == 0 {
                    self.worklist.add(self.function, inst, sweep);
                } else if self.may_visit(inst) {
                    allowance -= 1;
                    visit(self, inst);
                }
                cursor = self.function.next_inst(inst);
            }
        }
    }

    /// Going backward along a chain of needless instructions, each would hand all the uses so far to the next, which
    /// takes quadratic time. So one that has gathered many waits, and those go forward, straight to the chain's start.
    pub(super) fn sweep_backward(&mut self, sweep: Sweep, mut visit: impl FnMut(&mut Self, Inst)) {
        self.begin_relaxed_sweep();
        let (mut blocks, mut postponed) = ((0..self.cfg().dominator_order().len()).rev(), Vec::new());
        while let Some(block) = self.next_block(&mut blocks, sweep, false) {
            let mut cursor = self.function.last_inst(block);
            while let Some(inst) = self.next_listed(cursor, sweep, Function::previous_inst) {
                cursor = self.function.previous_inst(inst);
                if self.worklist.is_postponed(inst) {
                    postponed.push(inst);
                } else if self.may_visit(inst) {
                    visit(self, inst);
                }
            }
        }
        for inst in postponed.into_iter().rev() {
            if self.may_visit(inst) {
                visit(self, inst);
            }
        }
        self.worklist.forget_postponed();
        self.end_relaxed_sweep();
    }

    /// Takes from the list of `sweep` the next block among `positions` in the order of the dominator tree. It is one
    /// that can run, unless `dead_too`.
    #[inline]
    fn next_block(
        &self,
        positions: &mut impl Iterator<Item = usize>,
        sweep: Sweep,
        dead_too: bool,
    ) -> Option<Block> {
        let order = self.cfg().dominator_order();
        positions.map(|at| order[at]).find(|&block| {
            self.worklist.take_block(block, sweep) && (dead_too || self.facts().is_reached(block))
        })
    }

    /// Takes from that list the next instruction from `cursor` on.
    #[inline]
    fn next_listed(
        &self,
        mut cursor: Option<Inst>,
        sweep: Sweep,
        step: impl Fn(&Function, Inst) -> Option<Inst>,
    ) -> Option<Inst> {
        while !self.worklist.has(cursor?, sweep) {
            cursor = step(self.function, cursor?);
        }
        self.worklist.take(cursor?, sweep);
        cursor
    }
}

fn without_debug<'a>(mut visit: impl FnMut(&mut Editor<'a>, Inst)) -> impl FnMut(&mut Editor<'a>, Inst) {
    move |editor, inst| {
        if editor.function.role(inst) != Role::Debug {
            visit(editor, inst);
        }
    }
}
