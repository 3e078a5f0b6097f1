//! The ledger: what the engines of a build have done to each function. `bitopt compare` and `bitopt bisect` read it.
//!
//! It is a file with one JSON value on each line, to which many processes append. Both ends ship in one binary, so
//! the format is private.

use super::{Failure, cache};
use bittracker::mir::Function;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Tells a function from others of its name, and is the same in every build of the same sources.
pub type Fingerprint = String;

/// What one engine has done to one function, in all its stages.
#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    /// The file that the compiler's command makes, if a wrapper has said so.
    pub output: Option<PathBuf>,
    pub function: String,
    pub fingerprint: Fingerprint,
    /// How many rewrites each rule has made.
    pub rules: BTreeMap<String, u64>,
    pub last_rewrite: Option<Rewrite>,
    /// For each loop that was put back, why.
    pub loops_put_back: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rewrite {
    pub pass: String,
    pub rule: String,
    pub instruction: String,
}

impl Entry {
    pub fn rewrite_count(&self) -> u64 {
        self.rules.values().sum()
    }
}

/// The fingerprint of a function that no pass of bitopt's has changed yet.
pub fn fingerprint(function: &Function) -> Fingerprint {
    let insts = function.blocks().flat_map(|block| function.insts(block));
    cache::digest((function.name(), Vec::from_iter(insts.map(|inst| function.display(inst).to_string()))))
}

/// Adds `records` to the file at `path`.
pub fn append(path: &Path, records: impl IntoIterator<Item: Serialize>) -> Result<(), Failure> {
    let write = || -> io::Result<()> {
        let mut lines = String::new();
        for record in records {
            lines += &(serde_json::to_string(&record)? + "\n");
        }
        let mut file = File::options().create(true).append(true).open(path)?;
        file.lock()?;
        file.write_all(lines.as_bytes())
    };
    write().map_err(|error| Failure::input(format!("cannot write {}: {error}", path.display())))
}

/// The records in the file at `path`. It does not exist if nothing was added.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, Failure> {
    let text = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        text => text,
    };
    let parse = |text: Vec<u8>| {
        Ok(serde_json::Deserializer::from_slice(&text).into_iter().collect::<Result<_, _>>()?)
    };
    text.and_then(parse).map_err(|error| Failure::input(format!("cannot read {}: {error}", path.display())))
}
