//! Runs the user's build and test, with some of the rewrites.
//!
//! A build system does not know that the compiler is about to behave differently. So the outputs that must change are
//! deleted before each build, and only those, which keeps the later builds of a search short.

use crate::cli::toolchain::ledger::{self, Entry, Fingerprint};
use crate::cli::toolchain::llvm::cannot_run;
use crate::cli::toolchain::trial::{Invocation, Plan, Trial};
use crate::cli::toolchain::{VERSION_LINE, options};
use crate::cli::{Failure, output};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use tempfile::TempDir;

/// How many lines of a failed command's output are shown.
const LOG_LINES: usize = 15;

/// How the compilers of one build behave.
#[derive(Clone)]
pub enum Variant {
    Stock,
    Planned(Plan),
    /// With every rewrite, and this option.
    Switched(String),
}

/// What came of one build and its test.
pub struct Outcome {
    /// The step that failed, if any: `"build"` or `"test"`, its status and the end of its output.
    failure: Option<(&'static str, ExitStatus, String)>,
    pub ledger: Vec<Entry>,
    pub outputs: Vec<PathBuf>,
}

/// A command of the build, and how it was last run.
struct Built {
    invocation: Invocation,
    variant: usize,
    functions: BTreeSet<Fingerprint>,
}

pub struct Builds<'a> {
    build: &'a str,
    test: &'a str,
    timeout: Option<u32>,
    scratch: TempDir,
    /// Those that have been tried, in order.
    variants: Vec<Variant>,
    /// By the last output of each.
    commands: BTreeMap<PathBuf, Built>,
}

impl Outcome {
    pub fn passes(&self) -> bool {
        self.failure.is_none()
    }

    pub fn breaks_build(&self) -> bool {
        matches!(self.failure, Some(("build", ..)))
    }

    pub fn describe(&self) -> String {
        match &self.failure {
            None => "The test passed.".into(),
            Some((step, status, log)) if log.is_empty() => {
                format!("The {step} failed ({status}), and printed nothing.")
            }
            Some((step, status, log)) => {
                format!("The {step} failed ({status}). Its output ended with:\n{log}")
            }
        }
    }
}

impl<'a> Builds<'a> {
    pub fn new(build: &'a str, test: &'a str, timeout: Option<u32>) -> Result<Self, Failure> {
        let scratch = tempfile::tempdir().map_err(Failure::input)?;
        Ok(Self { build, test, timeout, scratch, variants: Vec::new(), commands: BTreeMap::new() })
    }

    /// Builds and tests, and says in a line of progress how that went.
    pub fn try_variant(&mut self, title: &str, variant: &Variant) -> Result<Outcome, Failure> {
        let mut outcome = self.build(variant, &[])?;
        if outcome.passes() {
            outcome.failure = self.run("test", self.test_command())?;
        }
        let verdict =
            outcome.failure.as_ref().map_or("passes".into(), |(step, ..)| format!("the {step} fails"));
        self.report(title, &verdict);
        Ok(outcome)
    }

    /// Writes the line of progress for the latest build.
    pub fn report(&self, title: &str, verdict: &str) {
        output::note(format_args!("[{}] {title}: {verdict}", self.variants.len()));
    }

    /// Only builds, with `environment` added.
    pub fn build(&mut self, variant: &Variant, environment: &[(&str, &Path)]) -> Result<Outcome, Failure> {
        let trial = Trial(self.folder(&format!("trial-{}", self.variants.len()))?);
        let mut words = options::from_environment()?;
        words.push(format!("--trial={}", trial.0.display()));
        match variant {
            Variant::Stock => words.push("--off".into()),
            Variant::Planned(plan) => trial.set_plan(plan)?,
            Variant::Switched(option) => words.push(option.clone()),
        }
        let is_stale =
            |built: &&Built| !compile_alike(&self.variants[built.variant], variant, &built.functions);
        let stale = Vec::from_iter(self.commands.values().filter(is_stale));
        stale.iter().try_for_each(|built| delete_outputs(built))?;
        // With the flags of `bitopt flags` no wrapper runs, and then stock clang leaves no trace.
        let must_compile =
            !stale.is_empty() || self.commands.is_empty() && !matches!(variant, Variant::Stock);
        let mut command = shell(self.build);
        command.env(options::VARIABLE, options::for_environment(&words)?).envs(environment.iter().copied());
        // The compilers must really run, and on this machine.
        command.env("CCACHE_DISABLE", "1").env("DISTCC_HOSTS", "localhost");
        let failure = self.run("build", command)?;
        let (ledger, invocations) = (ledger::read::<Entry>(&trial.ledger())?, trial.invocations()?);
        let outputs = invocations.iter().flat_map(|it| it.outputs.clone()).collect();
        let outcome = Outcome { failure, ledger, outputs };
        if must_compile && outcome.ledger.is_empty() && outcome.outputs.is_empty() {
            return Err(nothing_compiled(&outcome));
        }
        self.remember(variant, invocations, &outcome.ledger);
        Ok(outcome)
    }

    /// How the compiler was run to make `output`.
    pub fn invocation(&self, output: Option<&Path>) -> Option<&Invocation> {
        Some(&self.commands.get(output?)?.invocation)
    }

    /// A new folder, which lasts as long as the search.
    pub fn folder(&self, name: &str) -> Result<PathBuf, Failure> {
        let folder = self.scratch.path().join(name);
        fs::create_dir(&folder).map_err(Failure::input).map(|()| folder)
    }

    fn remember(&mut self, variant: &Variant, invocations: Vec<Invocation>, ledger: &[Entry]) {
        for invocation in invocations {
            let Some(output) = invocation.outputs.last().cloned() else { continue };
            let functions = self.commands.remove(&output).map_or(BTreeSet::new(), |built| built.functions);
            self.commands.insert(output, Built { invocation, variant: self.variants.len(), functions });
        }
        for entry in ledger {
            if let Some(built) = entry.output.as_ref().and_then(|output| self.commands.get_mut(output)) {
                built.functions.insert(entry.fingerprint.clone());
            }
        }
        self.variants.push(variant.clone());
    }

    fn test_command(&self) -> Command {
        let Some(seconds) = self.timeout else { return shell(self.test) };
        // This program also ends whatever the test has started.
        let mut command = Command::new("timeout");
        command.args(["--kill-after=2", &seconds.to_string(), "sh", "-c", self.test]);
        command
    }

    fn run(
        &self,
        step: &'static str,
        mut command: Command,
    ) -> Result<Option<(&'static str, ExitStatus, String)>, Failure> {
        let path = self.scratch.path().join("log");
        let log = File::create(&path).map_err(Failure::input)?;
        command.stdin(Stdio::null()).stdout(log.try_clone().map_err(Failure::input)?).stderr(log);
        let status = command.status().map_err(|error| cannot_run(&command, error))?;
        if status.success() {
            return Ok(None);
        }
        let log = fs::read(&path).map_err(Failure::input)?;
        let log = String::from_utf8_lossy(&log);
        let lines = Vec::from_iter(log.lines());
        Ok(Some((step, status, lines[lines.len().saturating_sub(LOG_LINES)..].join("\n"))))
    }
}

/// What is left of a search has only some of the rewrites, and the build system would take it for up to date.
impl Drop for Builds<'_> {
    fn drop(&mut self) {
        if self.variants.len() > 1 {
            let failures = self.commands.values().filter_map(|built| delete_outputs(built).err());
            failures.for_each(|failure| output::note(format_args!("bitopt: warning: {}", failure.message)));
        }
    }
}

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    command
}

/// Whether two variants give the same output for a command that compiles `functions`.
fn compile_alike(one: &Variant, other: &Variant, functions: &BTreeSet<Fingerprint>) -> bool {
    let (Variant::Planned(one), Variant::Planned(other)) = (one, other) else { return false };
    one.needs_source_lines == other.needs_source_lines
        && functions.iter().all(|it| one.limit(it) == other.limit(it))
}

fn delete_outputs(built: &Built) -> Result<(), Failure> {
    // An output may be a device, or a name such as /dev/stdout that only leads to a file.
    let files =
        built.invocation.outputs.iter().filter(|path| path.symlink_metadata().is_ok_and(|it| it.is_file()));
    for path in files {
        fs::remove_file(path)
            .map_err(|error| Failure::input(format!("cannot delete {}: {error}", path.display())))?;
    }
    Ok(())
}

fn nothing_compiled(outcome: &Outcome) -> Failure {
    let advice = "Its compiler must be bitopt, and must see the variable BITOPT_FLAGS. Start from a clean tree, or give \
                  a command that cleans first, such as --build 'make clean && make'.";
    let detail = if outcome.passes() { advice.into() } else { outcome.describe() };
    Failure::input(format!("the build compiled nothing with bitopt\n{detail}"))
}

/// Whether the `.comment` of the object or program at `path` says that bitopt has compiled some of it.
pub fn has_bitopts_mark(path: &Path) -> bool {
    let holds_mark =
        |data: Vec<u8>| data.split(|&byte| byte == 0).any(|text| text == VERSION_LINE.as_bytes());
    path.is_file() && fs::read(path).is_ok_and(holds_mark)
}
