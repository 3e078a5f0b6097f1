//! The observer of one run of the pipeline. Its lines have the forms that tools expect of LLVM's.

use super::listing::Listing;
use super::{Changes, Host, Journal, Report, Reporter, remarks};
use crate::cli::output::note;
use bitopt::{Observer, Remark};
use bittracker::mir::{Function, Inst};
use std::fmt;
use std::sync::atomic::Ordering;
use std::time::Instant;

pub(super) struct Watch<'a> {
    reporter: &'a Reporter,
    host: &'a mut dyn Host,
    report: &'a mut Report,
    /// When the current pass started, if it is timed.
    start: Option<Instant>,
    /// The function before the current pass, if a diff will need it.
    before: Option<Listing>,
    journal: Journal,
}

impl<'a> Watch<'a> {
    pub fn new(reporter: &'a Reporter, host: &'a mut dyn Host, report: &'a mut Report) -> Self {
        Self { reporter, host, report, start: None, before: None, journal: Journal::default() }
    }

    /// Numbers a step, and says whether it lies within `--opt-bisect-limit`.
    fn bisect(&self, kind: &str, step: fmt::Arguments<'_>) -> bool {
        let Some(limit) = self.reporter.args.opt_bisect_limit else { return true };
        let number = self.reporter.steps.fetch_add(1, Ordering::Relaxed) + 1;
        let runs = u64::try_from(limit).map_or(true, |limit| number <= limit);
        note(format_args!("BISECT: {}running {kind} ({number}) {step}", if runs { "" } else { "NOT " }));
        runs
    }

    fn prints(&self, function: &Function) -> bool {
        let chosen = &self.reporter.args.filter_print_funcs;
        chosen.is_empty() || chosen.iter().any(|name| name == function.name())
    }

    fn dump(&self, when: &str, pass: &str, function: &Function) {
        if self.prints(function) {
            note(format_args!("# *** IR Dump {when} {pass} ({pass}) ***:\n{}", Listing::new(function)));
        }
    }

    fn print_change(&mut self, mode: Changes, pass: &str, function: &Function, changed: bool) {
        let header = format!("*** IR Dump After {pass} ({pass}) on {}", function.name());
        match self.before.take() {
            _ if !changed && matches!(mode, Changes::Quiet | Changes::DiffQuiet) => {}
            _ if !changed => note(format_args!("{header} omitted because no change ***")),
            Some(before) => note(format_args!("{header} ***\n{}", before.diff(&Listing::new(function)))),
            None => note(format_args!("{header} ***\n{}", Listing::new(function))),
        }
    }
}

impl Observer for Watch<'_> {
    fn before_pass(&mut self, pass: &'static str, function: &Function) -> bool {
        let args = &self.reporter.args;
        if !self.bisect("pass", format_args!("{pass} on function ({})", function.name())) {
            return false;
        }
        log::debug!(target: pass, "running on {}", function.name());
        if args.print_before_all {
            self.dump("Before", pass, function);
        }
        let diffs = matches!(args.print_changed, Some(Changes::Diff | Changes::DiffQuiet));
        self.before = (diffs && self.prints(function)).then(|| Listing::new(function));
        self.start = args.time_passes.then(Instant::now);
        true
    }

    fn after_pass(&mut self, pass: &'static str, function: &Function, changed: bool) {
        if let Some(start) = self.start.take() {
            self.report.add_time(pass, start.elapsed());
        }
        for rewrite in self.journal.take(function) {
            let place = self.host.place(function, rewrite.inst);
            self.report.remarks += &remarks::document(function.name(), place, &rewrite);
        }
        if self.reporter.args.print_after_all {
            self.dump("After", pass, function);
        }
        if let Some(mode) = self.reporter.args.print_changed
            && self.prints(function)
        {
            self.print_change(mode, pass, function, changed);
        }
    }

    fn reached_round_cap(&mut self, group: &'static str, _: &Function) {
        if self.reporter.args.stats {
            self.report.add_rewrite(group, "stopped at the cap on rounds");
        }
    }

    fn allow(&mut self, pass: &'static str, rule: &'static str, function: &Function, inst: Inst) -> bool {
        let (name, text) = (function.name(), function.display(inst));
        let allowed = !self.reporter.args.rule_off.iter().any(|off| off == rule)
            && self.bisect("rewrite", format_args!("{pass}/{rule} on function ({name}): {text}"))
            && self.host.allow(pass, rule, function, inst);
        if allowed && self.reporter.args.stats {
            self.report.add_rewrite(pass, rule);
        }
        allowed
    }

    fn wants_remarks(&self) -> bool {
        self.reporter.args.pass_remarks_output.is_some() || self.host.wants_remarks()
    }

    fn remark(&mut self, function: &Function, remark: Remark) {
        if self.reporter.args.pass_remarks_output.is_some() {
            self.journal.add(function, &remark);
        }
        if self.host.wants_remarks() {
            self.host.remark(function, remark);
        }
    }
}
