//! Response files: an argument `@FILE` stands for the words in that file, as LLVM's programs split them.

use super::Failure;
use rustix::fs::{MemfdFlags, memfd_create};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Write;
use std::os::fd::{IntoRawFd, RawFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// `args` with each response file replaced by its words. Relative names start from `directory`. A file that
/// cannot be read stays as an argument, of which the compiler will complain.
pub fn expand(args: &[OsString], directory: &Path) -> Result<Vec<OsString>, Failure> {
    let mut words = Vec::new();
    expand_into(&mut words, args.to_vec(), directory, &mut Vec::new())?;
    Ok(words)
}

fn expand_into(
    words: &mut Vec<OsString>,
    args: Vec<OsString>,
    directory: &Path,
    open: &mut Vec<PathBuf>,
) -> Result<(), Failure> {
    for arg in args {
        let path = named_by(&arg).map(|name| directory.join(name));
        match path.and_then(|path| Some((std::fs::read(&path).ok()?, path))) {
            None => words.push(arg),
            Some((_, path)) if open.contains(&path) => {
                return Err(Failure::usage(format!("the response file {} includes itself", path.display())));
            }
            Some((text, path)) => {
                open.push(path);
                expand_into(words, split(&text), directory, open)?;
                open.pop();
            }
        }
    }
    Ok(())
}

/// The file that `arg` names, if it has the form `@FILE`.
pub fn named_by(arg: &OsStr) -> Option<&Path> {
    arg.as_bytes().strip_prefix(b"@").map(|path| Path::new(OsStr::from_bytes(path)))
}

/// These are not a shell's rules: a backslash escapes even between single quotes, and `#` starts no comment.
fn split(text: &[u8]) -> Vec<OsString> {
    let mut bytes = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).iter().copied();
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    while let Some(byte) = bytes.next() {
        match (byte, quote) {
            (b'\\', _) => word.get_or_insert_default().push(bytes.next().unwrap_or(byte)),
            (b' ' | b'\t' | b'\r' | b'\n', None) => words.extend(word.take()),
            (b'"' | b'\'', None) => {
                quote = Some(byte);
                word.get_or_insert_default();
            }
            _ if quote == Some(byte) => quote = None,
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}

/// An argument that stands for `words`, in this process and in the programs that it starts.
pub fn holding(words: &[OsString]) -> Result<OsString, Failure> {
    let mut text = Vec::new();
    for word in words {
        text.push(b'"');
        for &byte in word.as_bytes() {
            if matches!(byte, b'"' | b'\\') {
                text.push(b'\\');
            }
            text.push(byte);
        }
        text.extend(b"\"\n");
    }
    // The file has no name, since no process of bitopt's will be left to delete it.
    let write = || -> std::io::Result<RawFd> {
        let mut file = File::from(memfd_create("bitopt-arguments", MemfdFlags::empty())?);
        file.write_all(&text)?;
        Ok(file.into_raw_fd())
    };
    let descriptor =
        write().map_err(|error| Failure::input(format!("cannot write a response file: {error}")))?;
    Ok(format!("@/proc/self/fd/{descriptor}").into())
}
