//! Checks a function against its rewritten form.
//!
//! The rewritten form must refine the original: on all inputs, the same returns, calls, stores, ordered
//! loads and branch decisions, with undefined values free to become defined. The check shares only the
//! definitions of opcodes with the passes, and takes no fact on trust.
//!
//! ```
//! use bitopt::verify::{Solver, Verdict, Verifier};
//! use bitopt::{Pipeline, Quiet};
//! use bittracker::mir::Function;
//! use std::time::Duration;
//!
//! fn optimise_if_proved(function: &mut Function) {
//!     let mut after = function.clone();
//!     Pipeline::for_target(function.target()).run(&mut after, &mut Quiet);
//!     let mut verifier = Verifier::new(Solver::Z3, Duration::from_secs(10));
//!     if let Verdict::Proved = verifier.verify(function, &after) {
//!         *function = after;
//!     }
//! }
//! ```

mod circuit;
mod cone;
mod counterexample;
mod event;
mod hints;
mod induction;
mod journal;
mod lanes;
mod lemmas;
pub mod loops;
mod memory;
#[cfg(test)]
mod mutants;
mod pair;
mod pairing;
mod phis;
mod products;
mod search;
mod shape;
mod side;
mod smt;
mod straight;
mod sums;
#[cfg(test)]
mod tests;
mod words;
mod world;

pub use counterexample::Counterexample;

use bittracker::interpreter::Program;
use bittracker::mir::Function;
use hints::Hints;
use induction::Induction;
use pair::Pair;
use smt::Session;
use std::time::Duration;

/// An SMT solver, which must be on `PATH` under its usual name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// `z3`.
    #[default]
    Z3,
    /// `cvc5`.
    Cvc5,
}

impl Solver {
    fn program(self) -> &'static str {
        match self {
            Self::Z3 => "z3",
            Self::Cvc5 => "cvc5",
        }
    }
}

/// Whether one function refines another.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// It does, on all inputs and for runs of any length.
    Proved,
    /// It does not.
    Differs(Box<Counterexample>),
    /// Neither could be shown, for this reason.
    Undecided(String),
}

/// Checks functions one after another. It starts the solver when it first needs it, and keeps it and its
/// answers for later functions.
pub struct Verifier {
    session: Session,
}

impl Verifier {
    /// A verifier that gives up the proof of a function after `timeout`, and the search for a
    /// counterexample after as long again.
    pub fn new(solver: Solver, timeout: Duration) -> Self {
        Self { session: Session::new(solver, timeout) }
    }

    /// Whether `after` refines `before`. They need not come from one file, nor use the same names.
    pub fn verify(&mut self, before: &Function, after: &Function) -> Verdict {
        let session = &mut self.session;
        session.restart_clock();
        if !shape::same_graph(before, after) {
            return Verdict::Undecided("the control-flow graphs differ".into());
        }
        let programs = [&Program::new(before), &Program::new(after)];
        let pair = Pair::new(programs);
        let flaw = ["before", "after"].iter().zip(programs).find_map(|(side, program)| {
            shape::flaw(program, &pair.cfg).map(|flaw| format!("invalid code {side}: {flaw}"))
        });
        let hints =
            std::cell::LazyCell::new(|| [before, after].map(|function| Hints::new(function, &pair.cfg)));
        // Rewritten lanes are seldom the same gates, and runs of wide code are slow, so that goes straight to the lemmas.
        let first_hints = pair.has_wide_registers().then(|| &*hints);
        let first = flaw.is_none().then(|| Induction::new(&pair, session, first_hints).prove());
        let is_proved = matches!(first, Some(Ok(())));
        // That proof speaks of values, and generic code may also have gained poison.
        if is_proved && !after.is_generic() {
            return Verdict::Proved;
        }
        let differs = |found| Verdict::Differs(Box::new(found));
        if let Some(found) = search::by_running(programs, session, search::FIRST_SEEDS) {
            return differs(found);
        }
        if is_proved {
            return straight::adds_no_poison(programs, session);
        }
        if let Some(flaw) = flaw {
            return search::by_running(programs, session, search::LATER_SEEDS)
                .map_or(Verdict::Undecided(flaw), differs);
        }
        if let Some(verdict) = straight::refines_with_floats(programs, session) {
            return verdict;
        }
        let last = first.filter(|_| first_hints.is_some());
        let Err(gap) = last.unwrap_or_else(|| Induction::new(&pair, session, Some(&hints)).prove()) else {
            return straight::adds_no_poison(programs, session);
        };
        let reason = match session.is_over() {
            true => "the time limit was reached".into(),
            false => {
                session.trouble.iter().fold(gap.reason, |reason, trouble| format!("{reason} ({trouble})"))
            }
        };
        session.restart_clock();
        search::by_running(programs, session, search::LATER_SEEDS)
            .or_else(|| search::by_unrolling(&pair, session, gap.block))
            .map_or(Verdict::Undecided(reason), differs)
    }
}
