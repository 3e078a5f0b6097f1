//! Keeps an output from replacing an input or another output, under whatever names they go.

use super::Failure;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// The system gives up on a path after this many links, too.
const MOST_LINKS: usize = 40;

/// What a path leads to.
#[derive(PartialEq)]
enum Identity {
    File {
        device: u64,
        inode: u64,
    },
    /// Where writing would create a file.
    Absent(PathBuf),
}

/// Devices and pipes have no identity here, because writing to them replaces nothing.
fn identity(path: &Path) -> Option<Identity> {
    if let Ok(metadata) = fs::metadata(path) {
        return metadata.is_file().then(|| Identity::File { device: metadata.dev(), inode: metadata.ino() });
    }
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let end = std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS).last()?;
    Some(Identity::Absent(end.parent()?.canonicalize().ok()?.join(end.file_name()?)))
}

/// Whether writing one of these paths would replace the other.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

fn or_stream<'a>(path: &'a Path, stream: &'a str) -> &'a Path {
    if path == "-" { Path::new(stream) } else { path }
}

/// Fails if `output` is one of `inputs`. A `-` is the standard stream.
pub fn refuse_input(output: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), Failure> {
    if output == "-" || !output.is_file() {
        return Ok(());
    }
    match inputs.into_iter().find(|input| is_same_file(output, or_stream(input.as_ref(), "/dev/stdin"))) {
        Some(input) => Err(refusal(output, "the input", or_stream(input.as_ref(), "<stdin>"))),
        None => Ok(()),
    }
}

/// Fails if two outputs are one file, unless both go through standard output, one after the other.
pub fn refuse_output(output: &Path, other: &Path) -> Result<(), Failure> {
    let [output, other] = [output, other].map(|path| or_stream(path, "/dev/stdout"));
    if is_same_file(output, other) && (output != "/dev/stdout" || other != "/dev/stdout") {
        return Err(refusal(output, "the output", other));
    }
    Ok(())
}

fn refusal(output: &Path, role: &str, other: &Path) -> Failure {
    Failure::usage(format!("will not write {}: it is also {role} {}", output.display(), other.display()))
}
