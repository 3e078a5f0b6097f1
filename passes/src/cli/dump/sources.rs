//! The lines of the source files that debug information names. A file that cannot be read is no error:
//! its lines are shown by number alone.

use bittracker::dump::SourceLine;
use bittracker::mir::text::Location;
use rustc_hash::FxHashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_LINE: usize = 200;

/// Reads each file once.
#[derive(Default)]
pub struct Sources(Mutex<FxHashMap<PathBuf, Vec<String>>>);

impl Sources {
    /// Line 0 marks code that belongs to no line.
    pub fn line(&self, Location { file, directory, line, .. }: Location) -> Option<SourceLine> {
        let index = line.checked_sub(1)? as usize;
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let lines =
            files.entry(Path::new(&directory).join(&file)).or_insert_with_key(|path| read_lines(path));
        Some(SourceLine::new(file, line, lines.get(index).cloned()))
    }

    /// The files read so far.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }
}

fn read_lines(path: &Path) -> Vec<String> {
    let is_plain = fs::metadata(path).is_ok_and(|it| it.is_file() && (1..=LARGEST_FILE).contains(&it.len()));
    let bytes = if is_plain { fs::read(path).unwrap_or_default() } else { Vec::new() };
    let text = String::from_utf8_lossy(&bytes);
    text.trim_start_matches('\u{feff}')
        .lines()
        .map(|line| line.chars().take(LONGEST_LINE).collect())
        .collect()
}
