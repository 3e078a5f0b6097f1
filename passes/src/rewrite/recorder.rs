//! Tells the observer and the log what happens, and lets the observer forbid it.

use super::{Cost, Observer, Outcome, Remark, Rule};
use bittracker::mir::{Function, Inst};

pub(super) struct Recorder<'a> {
    observer: &'a mut dyn Observer,
    pass: &'static str,
    has_changed: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(observer: &'a mut dyn Observer) -> Self {
        Self { observer, pass: "", has_changed: false }
    }

    /// Says whether the pass may run.
    pub fn begin_pass(&mut self, pass: &'static str, function: &Function) -> bool {
        (self.pass, self.has_changed) = (pass, false);
        self.observer.before_pass(pass, function)
    }

    /// Says whether the pass changed anything.
    pub fn end_pass(&mut self, function: &Function) -> bool {
        self.observer.after_pass(self.pass, function, self.has_changed);
        self.has_changed
    }

    pub fn reached_round_cap(&mut self, group: &'static str, function: &Function) {
        log::debug!(target: group, "{} was still changing in the last round", function.name());
        self.observer.reached_round_cap(group, function);
    }

    /// Decides on a rewrite of `inst` that the checks have given `verdict`. If this returns true, it must be made.
    /// `after` describes what would take its place.
    pub fn decide(
        &mut self,
        function: &Function,
        rule: &Rule,
        inst: Inst,
        verdict: Result<(), Outcome>,
        after: impl FnOnce(&Function) -> Vec<String>,
    ) -> bool {
        if verdict.is_ok() && !self.observer.allow(self.pass, rule.name, function, inst) {
            return false;
        }
        if self.is_heard() {
            self.report(function, rule, inst, verdict.err().unwrap_or(Outcome::Made), after(function), None);
        }
        self.has_changed |= verdict.is_ok();
        verdict.is_ok()
    }

    /// Whether the observer or the log wants to be told of rewrites.
    pub fn is_heard(&self) -> bool {
        self.observer.wants_remarks() || log::log_enabled!(target: self.pass, log::Level::Debug)
    }

    /// Tells them what became of a rewrite of `inst`.
    pub fn report(
        &mut self,
        function: &Function,
        rule: &Rule,
        inst: Inst,
        outcome: Outcome,
        after: Vec<String>,
        costs: Option<[Cost; 2]>,
    ) {
        let (pass, before) = (self.pass, function.display(inst).to_string());
        log::debug!(target: pass, "{} ({outcome:?}): {before} => {}", rule.name, after.join("; "));
        if self.observer.wants_remarks() {
            let Rule { name: rule, reason, .. } = *rule;
            self.observer
                .remark(function, Remark { pass, rule, reason, outcome, inst, before, after, costs });
        }
    }
}
