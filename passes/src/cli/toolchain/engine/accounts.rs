//! Keeps this engine's part of the ledger, and holds each function to the limit that `bitopt bisect` has set for it.

use crate::cli::Failure;
use crate::cli::toolchain::ledger::{self, Entry, Rewrite};
use crate::cli::toolchain::options::Options;
use crate::cli::toolchain::trial::Plan;
use bittracker::mir::{Function, Inst};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub struct Accounts {
    ledger: PathBuf,
    output: Option<PathBuf>,
    plan: Plan,
    entries: BTreeMap<String, Entry>,
}

/// The account of one function.
pub struct Account<'a> {
    entry: &'a mut Entry,
    /// How many more rewrites it may get.
    credit: u64,
}

impl Accounts {
    /// The accounts, if `options` ask for any.
    pub fn open(options: &Options) -> Result<Option<Self>, Failure> {
        let (ledger, plan) = match (options.trial(), &options.ledger) {
            (Some(trial), _) => (trial.ledger(), trial.plan()?),
            (None, Some(ledger)) => (ledger.clone(), Plan::default()),
            (None, None) => return Ok(None),
        };
        Ok(Some(Self { ledger, output: options.trial_output.clone(), plan, entries: BTreeMap::new() }))
    }

    pub fn of(&mut self, function: &Function) -> Account<'_> {
        let entry = self.entries.entry(function.name().into()).or_default();
        if entry.fingerprint.is_empty() {
            entry.fingerprint = ledger::fingerprint(function);
        }
        Account { credit: self.plan.limit(&entry.fingerprint) - entry.rewrite_count(), entry }
    }

    pub fn add_loop_put_back(&mut self, function: &str, why: String) {
        self.entries.entry(function.into()).or_default().loops_put_back.push(why);
    }

    pub fn close(self) -> Result<(), Failure> {
        let complete = |(function, entry)| Entry { function, output: self.output.clone(), ..entry };
        ledger::append(&self.ledger, self.entries.into_iter().map(complete))
    }
}

impl Account<'_> {
    /// Enters a rewrite, unless it is past the limit.
    pub fn charge(&mut self, pass: &str, rule: &str, function: &Function, inst: Inst) -> bool {
        if self.credit == 0 {
            return false;
        }
        self.credit -= 1;
        *self.entry.rules.entry(rule.into()).or_default() += 1;
        let instruction = function.display(inst).to_string();
        self.entry.last_rewrite = Some(Rewrite { pass: pass.into(), rule: rule.into(), instruction });
        true
    }
}
