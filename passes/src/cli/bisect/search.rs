//! The list of a build's rewrites, and the search for the shortest start of it that fails.

use super::builds::{Builds, Variant};
use crate::cli::Failure;
use crate::cli::toolchain::ledger::{Entry, Rewrite};
use crate::cli::toolchain::trial::Plan;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::path::PathBuf;

/// The functions that have rewrites, those of one output together.
pub struct Rewrites(Vec<Entry>);

/// The rewrite with which the failure starts.
pub struct Culprit {
    /// Its place in the whole list, from 1.
    pub position: u64,
    pub output: Option<PathBuf>,
    pub function: String,
    /// Its place among the rewrites of its function, from 1.
    pub number: u64,
    /// How many rewrites that function has.
    pub of: u64,
    pub rewrite: Rewrite,
    /// Whether it is the build that fails, and not the test.
    pub breaks_build: bool,
}

impl Rewrites {
    /// The copies of a function, such as an inline one in several files, share a limit and count as one.
    pub fn new(mut ledger: Vec<Entry>) -> Self {
        ledger.sort_by_key(|entry| (Reverse(entry.rewrite_count()), entry.output.clone()));
        let mut seen = FxHashSet::default();
        ledger.retain(|entry| entry.rewrite_count() > 0 && seen.insert(entry.fingerprint.clone()));
        ledger.sort_by_key(|entry| (entry.output.clone(), entry.function.clone(), entry.fingerprint.clone()));
        Self(ledger)
    }

    fn len(&self) -> u64 {
        self.0.iter().map(Entry::rewrite_count).sum()
    }

    /// Each function that has any of the first `count` rewrites, and how many of them.
    fn shares(&self, count: u64) -> impl Iterator<Item = (&Entry, u64)> {
        self.0.iter().scan(count, |left, entry| {
            let share = entry.rewrite_count().min(*left);
            *left -= share;
            (share > 0).then_some((entry, share))
        })
    }

    /// The plan that makes only the first `count` rewrites.
    pub fn plan(&self, count: u64) -> Plan {
        let limits = self.shares(count).map(|(entry, share)| (entry.fingerprint.clone(), share));
        Plan { limits: Some(limits.collect()), needs_source_lines: false }
    }

    pub fn first(&self, count: u64) -> Variant {
        Variant::Planned(self.plan(count))
    }
}

/// The build must be known to pass with none of the rewrites, and to fail with all.
pub fn culprit(builds: &mut Builds, rewrites: &Rewrites) -> Result<Culprit, Failure> {
    let total = rewrites.len();
    let (mut good, mut bad) = (0, total);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        let title = format!("with {middle} of {total} rewrites ({} suspects)", bad - good);
        *if builds.try_variant(&title, &rewrites.first(middle))?.passes() { &mut good } else { &mut bad } =
            middle;
    }
    let (entry, number) = rewrites.shares(bad).last().ok_or_else(unsteady)?;
    // A test that fails at random leads to some rewrite too, so both ends are tried once more.
    let without = builds.try_variant("again without the suspect", &rewrites.first(good))?;
    let with = builds.try_variant("again with the suspect", &rewrites.first(bad))?;
    if !without.passes() || with.passes() {
        return Err(unsteady());
    }
    let copies =
        with.ledger.iter().filter(|it| it.fingerprint == entry.fingerprint && it.rewrite_count() == number);
    let limited = copies.min_by_key(|it| &it.output);
    Ok(Culprit {
        position: bad,
        output: entry.output.clone(),
        function: entry.function.clone(),
        number,
        of: entry.rewrite_count(),
        rewrite: limited.and_then(|it| it.last_rewrite.clone()).ok_or_else(unsteady)?,
        breaks_build: with.breaks_build(),
    })
}

fn unsteady() -> Failure {
    Failure::input(
        "the same rewrites do not always give the same result\nMake sure that the test does not fail at random, and \
         that the build compiles the same sources each time.",
    )
}
