//! One build that `bitopt bisect` tries, as its wrappers and engines see it: a folder from which they read how many
//! rewrites to make, and to which they write what they did.

use super::driver::Job;
use super::ledger::{self, Fingerprint};
use super::{Failure, object_caches};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The folder of a trial.
#[derive(Clone)]
pub struct Trial(pub PathBuf);

/// What the compilers of a trial must do.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    /// If there are limits, a function gets only so many rewrites, and one that is not listed gets none.
    pub limits: Option<FxHashMap<Fingerprint, u64>>,
    pub needs_source_lines: bool,
}

/// One run of a wrapper.
#[derive(Serialize, Deserialize)]
pub struct Invocation {
    pub directory: PathBuf,
    /// The files that it makes, as absolute paths. The last is that of its entries in the ledger.
    pub outputs: Vec<PathBuf>,
    /// The options of LLVM's code generator.
    pub llvm_options: Vec<String>,
    /// The engine's options, as the user gave them.
    pub options: Vec<String>,
}

impl Plan {
    pub fn limit(&self, function: &Fingerprint) -> u64 {
        self.limits.as_ref().map_or(u64::MAX, |limits| limits.get(function).copied().unwrap_or(0))
    }
}

impl Trial {
    pub fn ledger(&self) -> PathBuf {
        self.0.join("ledger")
    }

    pub fn set_plan(&self, plan: &Plan) -> Result<(), Failure> {
        ledger::append(&self.0.join("plan"), [plan])
    }

    pub fn plan(&self) -> Result<Plan, Failure> {
        Ok(ledger::read(&self.0.join("plan"))?.pop().unwrap_or_default())
    }

    pub fn invocations(&self) -> Result<Vec<Invocation>, Failure> {
        ledger::read(&self.0.join("invocations"))
    }

    /// Records that clang is about to run `jobs`. Gives its last output, and the flags that it needs for the trial.
    pub fn record(
        &self,
        jobs: &[Job],
        options: &[String],
    ) -> Result<(Option<PathBuf>, Vec<OsString>), Failure> {
        let directory = std::env::current_dir().map_err(Failure::input)?;
        let outputs = jobs.iter().filter(|job| !job.only_preprocesses()).flat_map(|job| job.values(&["-o"]));
        let outputs = Vec::from_iter(outputs.filter(|&name| name != "-").map(|name| directory.join(name)));
        let generator = jobs.iter().find(|job| job.may_generate_code());
        let llvm_options = generator.map_or(Vec::new(), Job::llvm_options);
        let output = outputs.last().cloned();
        let invocation = Invocation { directory, outputs, llvm_options, options: options.to_vec() };
        ledger::append(&self.0.join("invocations"), [invocation])?;
        let mut flags = Vec::new();
        if jobs.last().is_some_and(Job::is_lld) {
            flags.extend(object_caches::thin_lto_flags(Path::new("")));
        }
        if self.plan()?.needs_source_lines {
            flags.push("-gline-tables-only".into());
        }
        Ok((output, flags))
    }
}
