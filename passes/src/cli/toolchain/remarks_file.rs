//! The file of `--bitopt-pass-remarks-output`, which many engines share: a compiler starts one for each source file,
//! and a linker one for each ThinLTO module.
//!
//! Each engine appends. A wrapper notes the state in which it finds the file, and the engine that finds it still in
//! that state empties it first. So a command that generates no code, such as a plain link, loses no remarks.

use super::{Failure, arguments};
use crate::cli::overwrite;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;
use std::process::Command;

/// Holds the state of the file before the wrapper ran.
const STALE: &str = "BITOPT_STALE_REMARKS";

/// Makes sure that the engines of `compiler` can write `path`, and harm nothing by it.
pub fn prepare(path: &Path, compiler: &mut Command, args: &[OsString]) -> Result<(), Failure> {
    for output in arguments::outputs(args) {
        overwrite::refuse_output(path, &output)?;
    }
    overwrite::refuse_input(path, arguments::paths(args))?;
    // To open and close a pipe would end its reader.
    let is_pipe = path.metadata().is_ok_and(|it| it.file_type().is_fifo()) && !is_standard_output(path);
    if !is_pipe && !is_standard_error(path) {
        compiler.env(STALE, open(path).and_then(|file| state(&file)).map_err(unwritable(path))?);
    }
    Ok(())
}

/// Adds one engine's remarks.
pub fn append(path: &Path, remarks: &str) -> Result<(), Failure> {
    let write = |mut file: File| {
        if file.metadata()?.is_file() {
            file.lock()?;
            if std::env::var(STALE) == Ok(state(&file)?) {
                file.set_len(0)?;
            }
        }
        file.write_all(remarks.as_bytes())
    };
    open(path).and_then(write).map_err(unwritable(path))
}

fn is_standard_output(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

fn open(path: &Path) -> io::Result<File> {
    if is_standard_output(path) {
        return Err(io::Error::other("the passes do not share the compiler's standard output"));
    }
    if path.is_file() && !is_standard_error(path) && !may_hold_remarks(path)? {
        return Err(io::Error::other("it holds something else, which the compiler may need"));
    }
    File::options().create(true).append(true).open(path)
}

fn is_standard_error(path: &Path) -> bool {
    overwrite::is_same_file(path, Path::new("/dev/stderr"))
}

/// No argument names the headers and libraries that a compiler reads, so they are known by what they hold.
fn may_hold_remarks(path: &Path) -> io::Result<bool> {
    const START: &[u8] = b"--- !";
    let mut start = Vec::new();
    File::open(path)?.take(START.len() as u64).read_to_end(&mut start)?;
    Ok(START.starts_with(&start) || path.extension().is_some_and(|it| it == "yaml" || it == "yml"))
}

fn state(file: &File) -> io::Result<String> {
    let metadata = file.metadata()?;
    Ok(format!("{} {} {}.{}", metadata.ino(), metadata.len(), metadata.mtime(), metadata.mtime_nsec()))
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::input(format!("cannot write remarks to {}: {error}", path.display()))
}
