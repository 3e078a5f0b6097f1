//! Sweeps over the [work list](super::worklist), and offers each instruction to the rules for its opcode.

use super::analyses::Movement;
use super::worklist::Sweep;
use super::{Editor, Rule};
use bittracker::mir::{Inst, InstFlags};
use bittracker::target::{Opcode, Role, Target};
use std::sync::OnceLock;

/// How many new instructions are looked at for each old one. The next round sees the rest.
const FOLLOW_UPS: usize = 16;
/// How many opcodes share an allocation.
const PAGE: usize = 32;

type Page = [OnceLock<Candidates>; PAGE];

/// The rules that start from one opcode.
#[derive(Default)]
struct Candidates {
    rules: Box<[&'static Rule]>,
    /// Whether one of them also starts from instructions that compute new bits.
    takes_any: bool,
}

/// The rules of one sweep, by opcode. A compilation meets few of a target's thousands of opcodes, so each list is made
/// when it is first needed.
pub(super) struct Dispatch {
    rules: Vec<&'static Rule>,
    is_relaxed: bool,
    pages: OnceLock<Box<[OnceLock<Box<Page>>]>>,
}

impl Dispatch {
    pub fn new(rules: &[&'static Rule], is_relaxed: bool) -> Self {
        let own = rules.iter().filter(|rule| rule.has_action() && rule.is_relaxed == is_relaxed);
        Self { rules: own.copied().collect(), is_relaxed, pages: OnceLock::new() }
    }

    pub fn run(&self, editor: &mut Editor) {
        if self.rules.is_empty() {
            return;
        }
        let target = editor.function.target();
        let count = target.opcodes().len() + target.generic_opcodes().len();
        let pages = self.pages.get_or_init(|| (0..count.div_ceil(PAGE)).map(|_| OnceLock::new()).collect());
        let table = Table {
            dispatch: self,
            target,
            pages,
            first_generic: target.generic_opcodes().next().map_or(usize::MAX, Opcode::index),
            own_count: target.opcodes().len(),
        };
        let sweep = editor.worklist.sweep(std::ptr::from_ref(self).addr(), self.is_relaxed);
        if self.is_relaxed {
            editor.sweep_backward(sweep, |editor, inst| _ = table.offer(editor, inst, Movement::Partial));
        } else {
            editor.sweep_forward(sweep, |editor, inst| {
                let first_new = editor.function.inst_count();
                if table.offer(editor, inst, Movement::Whole) {
                    table.follow_up(editor, first_new, sweep);
                }
            });
        }
    }
}

/// A [`Dispatch`] for the time of one sweep.
struct Table<'d> {
    dispatch: &'d Dispatch,
    target: &'static Target,
    pages: &'d [OnceLock<Box<Page>>],
    first_generic: usize,
    own_count: usize,
}

impl Table<'_> {
    /// Says whether a rule changed anything. An instruction counts as a move if it has this much `movement`.
    #[inline(always)]
    fn offer(&self, editor: &mut Editor, inst: Inst, movement: Movement) -> bool {
        let Some(candidates) = self.candidates(editor.function.opcode(inst)) else { return false };
        if candidates.rules.is_empty() {
            return false;
        }
        let is_move = editor.movement(inst) >= movement;
        (is_move || candidates.takes_any) && try_each(&candidates.rules, editor, inst, is_move)
    }

    #[inline(never)]
    fn follow_up(&self, editor: &mut Editor, first_new: usize, sweep: Sweep) {
        for new in (first_new..first_new + FOLLOW_UPS).map(Inst::new) {
            if new.index() < editor.function.inst_count() && editor.take(new, sweep) {
                self.offer(editor, new, Movement::Whole);
            }
        }
    }

    #[inline(always)]
    fn candidates(&self, opcode: Opcode) -> Option<&Candidates> {
        let slot =
            opcode.index().checked_sub(self.first_generic).map_or(opcode.index(), |at| self.own_count + at);
        let page = self.pages.get(slot / PAGE)?;
        let known = page.get().and_then(|page| page[slot % PAGE].get());
        Some(known.unwrap_or_else(|| self.select(page, slot % PAGE, opcode)))
    }

    #[cold]
    fn select<'p>(&self, page: &'p OnceLock<Box<Page>>, slot: usize, opcode: Opcode) -> &'p Candidates {
        page.get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]))[slot].get_or_init(|| {
            let info = self.target.info(opcode);
            if info.role == Role::Debug {
                return Candidates::default();
            }
            let all = self.dispatch.rules.iter().copied();
            let rules: Box<[_]> = all.filter(|rule| rule.starts_from(opcode, info)).collect();
            Candidates { takes_any: rules.iter().any(|rule| !rule.needs_move), rules }
        })
    }
}

#[inline]
fn try_each(rules: &[&Rule], editor: &mut Editor, inst: Inst, is_move: bool) -> bool {
    rules.iter().any(|rule| (is_move || !rule.needs_move) && rule.apply(editor, inst))
}

impl Editor<'_> {
    /// An exact sweep: calls `visit` on each instruction that can run, dominators first. Debug and bundled
    /// instructions are passed over, and so are new ones before the one being visited.
    pub fn walk(&mut self, visit: impl FnMut(&mut Self, Inst)) {
        self.sweep_forward(Sweep::EVERYTHING, without_debug(visit));
    }

    /// A relaxed sweep: like [`Editor::walk`], but a rewrite need only keep the [demanded](Editor::demanded) bits.
    /// The order is the reverse, so that a result is rewritten before the steps that lead to it.
    pub fn walk_relaxed(&mut self, visit: impl FnMut(&mut Self, Inst)) {
        self.sweep_backward(Sweep::EVERYTHING, without_debug(visit));
    }

    fn sweep_forward(&mut self, sweep: Sweep, mut visit: impl FnMut(&mut Self, Inst)) {
        self.renew_facts();
        self.numbering.get_mut().start_sweep(sweep);
        for position in 0..self.cfg().dominator_order().len() {
            let block = self.cfg().dominator_order()[position];
            if !self.worklist.take_block(block, sweep) || !self.facts().is_reached(block) {
                continue;
            }
            let mut cursor = self.function.first_inst(block);
            while let Some(inst) = cursor {
                if self.take(inst, sweep) {
                    visit(self, inst);
                }
                cursor = self.function.next_inst(inst);
            }
        }
    }

    /// Going backward along a chain of needless instructions, each would hand all the uses so far to the next, which
    /// takes quadratic time. So one that has gathered many waits, and those go forward, straight to the chain's start.
    fn sweep_backward(&mut self, sweep: Sweep, mut visit: impl FnMut(&mut Self, Inst)) {
        self.begin_relaxed_sweep();
        let mut postponed = Vec::new();
        for position in (0..self.cfg().dominator_order().len()).rev() {
            let block = self.cfg().dominator_order()[position];
            if !self.worklist.take_block(block, sweep) || !self.facts().is_reached(block) {
                continue;
            }
            let mut cursor = self.function.last_inst(block);
            while let Some(inst) = cursor {
                cursor = self.function.previous_inst(inst);
                if self.worklist.is_postponed(inst) {
                    postponed.push(inst);
                } else if self.take(inst, sweep) {
                    visit(self, inst);
                }
            }
        }
        for inst in postponed.into_iter().rev() {
            if self.take(inst, sweep) {
                visit(self, inst);
            }
        }
        self.worklist.forget_postponed();
        self.end_relaxed_sweep();
    }

    /// Takes `inst` off the list of `sweep`, and says whether to visit it.
    #[inline(always)]
    fn take(&self, inst: Inst, sweep: Sweep) -> bool {
        self.worklist.take(inst, sweep)
            && !self.function.flags(inst).has(InstFlags::ERASED.with(InstFlags::FROZEN))
    }
}

fn without_debug<'a>(mut visit: impl FnMut(&mut Editor<'a>, Inst)) -> impl FnMut(&mut Editor<'a>, Inst) {
    move |editor, inst| {
        if editor.function.role(inst) != Role::Debug {
            visit(editor, inst);
        }
    }
}
