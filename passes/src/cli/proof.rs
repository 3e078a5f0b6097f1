//! The proof of one function, for `--verify` and for `bitopt verify`.

use super::{Failure, output};
use bitopt::verify::{Counterexample, Solver, Verdict, Verifier};
use bittracker::mir::Function;
use std::cell::RefCell;
use std::time::Duration;

/// The exit status for a function that differs.
pub const DIFFERS: u8 = 3;
pub const DEFAULT_SECONDS: u32 = 20;

/// Checks one rewritten function. Only a difference is a failure.
pub fn check(before: &Function, after: &Function) -> Result<(), Failure> {
    let name = before.name();
    match verify(Solver::default(), DEFAULT_SECONDS, before, after) {
        Verdict::Proved => {}
        Verdict::Undecided(reason) => output::note(format_args!("warning: {name}: undecided: {reason}")),
        Verdict::Differs(found) => {
            return Err(Failure { status: DIFFERS, message: difference(name, &found) });
        }
    }
    Ok(())
}

/// Each thread keeps one solver, so every call in a process must name the same one.
pub fn verify(solver: Solver, seconds: u32, before: &Function, after: &Function) -> Verdict {
    thread_local!(static VERIFIER: RefCell<Option<Verifier>> = const { RefCell::new(None) });
    VERIFIER.with_borrow_mut(|verifier| {
        let start = || Verifier::new(solver, Duration::from_secs(seconds.into()));
        verifier.get_or_insert_with(start).verify(before, after)
    })
}

/// What each side did, and the arguments with which `bitopt run` shows it.
pub fn difference(name: &str, found: &Counterexample) -> String {
    let quoted = |word: &str| shlex::try_quote(word).map_or(word.into(), String::from);
    let chosen = found.inputs.chosen().map(|(name, value)| format!(" {}={value:#x}", quoted(name)));
    let (seed, chosen) = (found.inputs.seed(), chosen.collect::<String>());
    let sides = found.to_string().replace('\n', "\n  ");
    format!(
        "{name}: differs\n  {sides}\n  replay: bitopt run FILE --function {} --trace --seed {seed}{chosen}",
        quoted(name)
    )
}
