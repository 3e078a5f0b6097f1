//! Runs a list of passes. Each of their sweeps takes instructions from the [work list](super::worklist), and offers them
//! to the rules for their opcodes.

use super::dispatch::Dispatch;
use super::sweep::FOLLOW_UPS;
use super::worklist::{Sweep, Worklist};
use super::{BuiltIn, Editor, Pass};
use bittracker::mir::{Inst, InstFlags};
use bittracker::target::Target;

/// How often a list of passes is repeated at most.
const ROUND_CAP: usize = 8;

/// A list of built-in passes, ready to run on the functions of one target.
pub(crate) struct Driver {
    name: &'static str,
    passes: Vec<Scheduled>,
    /// How many of them are repeated.
    repeated: usize,
    dispatch: Dispatch,
    /// The sweeps that look at demanded bits.
    relaxed: Sweep,
}

struct Scheduled {
    name: &'static str,
    whole: Option<fn(&mut Editor)>,
    runs_once: bool,
    /// The numbers of its sweeps.
    exact: Option<usize>,
    relaxed: Option<usize>,
}

impl Driver {
    /// If the list `repeats`, it does so until each pass has had a turn since the last change.
    pub fn new(name: &'static str, target: &'static Target, passes: &[BuiltIn], repeats: bool) -> Self {
        let mut sweeps = Vec::new();
        let mut schedule = |pass: &BuiltIn| {
            let [exact, relaxed] = [false, true].map(|is_relaxed| {
                let all = pass.rules.iter().copied();
                let rules: Vec<_> =
                    all.filter(|rule| rule.has_action() && rule.is_relaxed == is_relaxed).collect();
                if rules.is_empty() {
                    return None;
                }
                sweeps.push(rules);
                Some(sweeps.len() - 1)
            });
            Scheduled { name: pass.name, whole: pass.whole, runs_once: pass.runs_once, exact, relaxed }
        };
        let repeated = passes.iter().take_while(|pass| repeats && !pass.is_final).count();
        let passes: Vec<_> = passes.iter().map(&mut schedule).collect();
        let relaxed = passes
            .iter()
            .filter_map(|pass| pass.relaxed)
            .map(Sweep::numbered)
            .fold(Sweep::NONE, Sweep::union);
        Self { name, passes, repeated, dispatch: Dispatch::new(target, sweeps), relaxed }
    }

    /// Says whether the passes changed anything.
    pub fn run(&self, editor: &mut Editor) -> bool {
        editor.worklist = Worklist::new(editor.function, self.relaxed, self.repeated > 0);
        editor.numbering.take();
        let (repeated, rest) = self.passes.split_at(self.repeated);
        let changed = !repeated.is_empty() && self.repeat(editor, repeated);
        rest.iter()
            .fold(changed, |changed, pass| editor.as_pass(pass.name, |it| self.run_pass(it, pass)) | changed)
    }

    fn repeat(&self, editor: &mut Editor, passes: &[Scheduled]) -> bool {
        let (mut changed, mut idle) = (false, 0);
        for (turn, pass) in passes.iter().cycle().take(ROUND_CAP * passes.len()).enumerate() {
            let runs = !pass.runs_once || turn < passes.len();
            idle = if runs && editor.as_pass(pass.name, |editor| self.run_pass(editor, pass)) {
                0
            } else {
                idle + 1
            };
            changed |= idle == 0;
            if idle == passes.len() {
                return changed;
            }
        }
        editor.recorder.reached_round_cap(self.name, editor.function);
        changed
    }

    fn run_pass(&self, editor: &mut Editor, pass: &Scheduled) {
        if let Some(run) = pass.whole {
            return run(editor);
        }
        if let Some(sweep) = pass.exact {
            self.prepare(editor);
            editor.sweep_forward(Sweep::numbered(sweep), |editor, inst| {
                let first_new = editor.function.inst_count();
                if self.offer(editor, inst, sweep) {
                    self.follow_up(editor, first_new, sweep);
                }
            });
        }
        if let Some(sweep) = pass.relaxed {
            self.prepare(editor);
            editor.sweep_backward(Sweep::numbered(sweep), |editor, inst| _ = self.offer(editor, inst, sweep));
        }
    }

    /// After the facts have been solved, puts each instruction on the lists of just those sweeps that have a rule for it.
    fn prepare(&self, editor: &mut Editor) {
        editor.renew_facts();
        if !editor.worklist.take_unsorted() {
            return;
        }
        let editor = &*editor;
        for inst in (0..editor.function.inst_count()).map(Inst::new) {
            let sweeps = match self.dispatch.get(editor.function.opcode(inst)) {
                Some(candidates) if editor.may_visit(inst) => candidates.interested(|| editor.movement(inst)),
                _ => Sweep::NONE,
            };
            editor.worklist.set(inst, sweeps);
        }
    }

    /// Says whether a rule changed anything.
    #[inline]
    fn offer(&self, editor: &mut Editor, inst: Inst, sweep: usize) -> bool {
        let Some(candidates) = self.dispatch.get(editor.function.opcode(inst)) else { return false };
        let (rules, movement) = (candidates.rules(sweep), editor.movement(inst));
        rules.iter().any(|rule| movement >= rule.least_movement() && rule.apply(editor, inst))
    }

    #[inline(never)]
    fn follow_up(&self, editor: &mut Editor, first_new: usize, sweep: usize) {
        for new in (first_new..first_new + FOLLOW_UPS).map(Inst::new) {
            if new.index() < editor.function.inst_count()
                && editor.worklist.take(new, Sweep::numbered(sweep))
                && editor.may_visit(new)
            {
                self.offer(editor, new, sweep);
            }
        }
    }
}

impl Editor<'_> {
    /// Runs a pass of the user's, and says whether it changed anything.
    pub(crate) fn run(&mut self, pass: &dyn Pass) -> bool {
        self.worklist = Worklist::new(self.function, Sweep::NONE, false);
        self.as_pass(pass.name(), |editor| pass.run(editor))
    }

    pub(super) fn may_visit(&self, inst: Inst) -> bool {
        !self.function.flags(inst).intersects(InstFlags::ERASED.union(InstFlags::BUNDLED))
    }
}
