//! Runs one check on a range of seeds, on several threads. What it finds depends on the seeds alone.

use crate::stage::Stage;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};
use std::{env, fs, process, thread};

/// A campaign stops early after this many faults, which are then likely to be one. `FUZZ_FAULTS` overrides it.
const MOST_FAULTS: u64 = 3;
/// A batch takes a few seconds. One that takes this long is stuck.
const PATIENCE: Duration = Duration::from_secs(600);

/// What a check found.
#[derive(Debug)]
pub struct Fault {
    /// Which check. A reduced input must still fail the same one.
    pub check: &'static str,
    pub detail: String,
}

/// Returns a [`Fault`] unless the condition holds.
#[macro_export]
macro_rules! require {
    ($holds:expr, $check:expr, $($detail:tt)+) => {
        if !$holds {
            return Err($crate::campaign::Fault { check: $check, detail: format!($($detail)+) });
        }
    };
}

/// Runs `check`, and turns a panic into a fault.
pub fn guarded<T>(check: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    thread_local!(static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let default = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            CAUGHT.with_borrow_mut(|caught| {
                caught.as_mut().map_or_else(|| default(info), |it| *it = info.to_string())
            });
        }));
    });
    CAUGHT.set(Some(String::new()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(check));
    let detail = CAUGHT.take().unwrap_or_default();
    outcome.unwrap_or(Err(Fault { check: "panic", detail }))
}

/// What some seeds have shown.
#[derive(Default)]
pub struct Tally {
    pub counts: BTreeMap<&'static str, u64>,
    /// By seed.
    faults: BTreeMap<u64, String>,
}

impl Tally {
    pub fn add(&mut self, name: &'static str, count: usize) {
        *self.counts.entry(name).or_default() += count as u64;
    }

    pub fn count(&self, name: &str) -> u64 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    pub fn fail(&mut self, seed: u64, fault: &Fault, notes: &str) {
        *self.faults.entry(seed).or_default() += &format!("{}: {}\n{notes}\n", fault.check, fault.detail);
    }

    pub fn is_full(&self) -> bool {
        self.faults.len() as u64 >= setting("FUZZ_FAULTS").unwrap_or(MOST_FAULTS).max(1)
    }

    /// Prints how often each rule of `stages` fired, and gives those that never did.
    pub fn print_rules(&self, stages: &[&Stage]) -> Vec<&'static str> {
        let mut rules: Vec<_> = stages.iter().flat_map(|stage| stage.rules()).collect();
        rules.sort_by_key(|&(rule, pass)| (pass, rule));
        rules.dedup();
        rules.iter().for_each(|(rule, pass)| println!("{:>10} {rule} ({pass})", self.count(rule)));
        rules.into_iter().map(|(rule, _)| rule).filter(|rule| self.count(rule) == 0).collect()
    }
}

pub fn setting(name: &str) -> Option<u64> {
    let text = env::var(name).ok().filter(|text| !text.is_empty())?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not `{text}`")))
}

pub fn wants_reduction() -> bool {
    setting("FUZZ_REDUCE") != Some(0)
}

/// Keeps a failing input, and gives its path.
pub fn save(name: &str, text: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("fuzz").join(name);
    fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, text)).unwrap();
    path
}

pub struct Campaign {
    /// The make target that repeats it.
    pub target: &'static str,
    /// How many seeds `cargo test` tries.
    pub short: u64,
    /// How many seeds a thread takes at once.
    pub batch: u64,
}

impl Campaign {
    pub fn count(&self) -> u64 {
        setting("FUZZ_COUNT").unwrap_or(self.short)
    }

    /// Passes every seed to `check`, in batches. Panics if it reports a fault.
    pub fn run(&self, check: impl Fn(Range<u64>, &mut Tally) + Sync) -> Tally {
        let first = setting("FUZZ_SEED").unwrap_or(0);
        let end = first.checked_add(self.count()).expect("the last seed must fit in 64 bits");
        let (next, total) = (AtomicU64::new(0), Mutex::new(Tally::default()));
        let running = Mutex::new(BTreeMap::new());
        let work = || {
            loop {
                let start = first.saturating_add(next.fetch_add(self.batch, Relaxed));
                if start >= end || total.lock().unwrap().is_full() {
                    return;
                }
                let mut tally = Tally::default();
                running.lock().unwrap().insert(start, Instant::now());
                check(start..end.min(start.saturating_add(self.batch)), &mut tally);
                running.lock().unwrap().remove(&start);
                let mut total = total.lock().unwrap();
                tally.counts.iter().for_each(|(name, &count)| total.add(name, count as usize));
                total.faults.append(&mut tally.faults);
            }
        };
        thread::scope(|scope| {
            let workers: Vec<_> =
                (0..setting("FUZZ_JOBS").unwrap_or(1).max(1)).map(|_| scope.spawn(work)).collect();
            let mut reported = Instant::now();
            while !workers.iter().all(|worker| worker.is_finished()) {
                thread::sleep(Duration::from_millis(50));
                if reported.elapsed() > Duration::from_secs(30) {
                    reported = Instant::now();
                    println!("{}: {} of {}", self.target, next.load(Relaxed).min(end - first), end - first);
                    self.exit_if_stuck(&running.lock().unwrap());
                }
            }
        });
        let total = total.into_inner().unwrap();
        for (seed, fault) in &total.faults {
            let proofs = setting("FUZZ_VERIFY").map_or(String::new(), |it| format!(" VERIFY={it}"));
            println!("\nmake {} SEED={seed} COUNT=1{proofs}\n{fault}", self.target);
        }
        assert!(total.faults.is_empty(), "{} found faults", self.target);
        println!("{}: no fault in {} seeds from {first}", self.target, end - first);
        total
    }

    /// A thread cannot be stopped, so a hang ends the process. The message bypasses the test harness's buffer.
    fn exit_if_stuck(&self, running: &BTreeMap<u64, Instant>) {
        if let Some((seed, _)) = running.iter().find(|(_, started)| started.elapsed() > PATIENCE) {
            _ = writeln!(std::io::stderr(), "hangs: make {} SEED={seed} COUNT={}", self.target, self.batch);
            process::exit(1);
        }
    }
}
