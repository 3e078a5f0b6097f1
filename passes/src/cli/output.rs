//! Writes results. A file is replaced whole or not at all, and a reader that has gone away is no error.

use super::Failure;
use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Writes `parts`, one after another, to the file at `path`, or to standard output for `-`.
pub fn write(path: &Path, parts: &[impl AsRef<[u8]>]) -> Result<(), Failure> {
    let fill = |sink: &mut dyn Write| {
        let mut sink = BufWriter::with_capacity(1 << 16, sink);
        parts.iter().try_for_each(|part| sink.write_all(part.as_ref()))?;
        sink.flush()
    };
    let (result, name) = if path == "-" {
        (fill(&mut io::stdout().lock()), Path::new("standard output"))
    } else {
        (write_file(path, fill), path)
    };
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::input(format!("cannot write {}: {error}", name.display())))
        }
        _ => Ok(()),
    }
}

/// Writes `text` to standard output.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    write(Path::new("-"), &[text])
}

/// Writes a line to standard error. If that fails, there is nowhere to say so.
pub fn note(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

fn write_file(path: &Path, fill: impl Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Opening it first shows that the user may write it, and what it is.
    let (destination, permissions) = match File::options().append(true).open(path) {
        Ok(mut file) => {
            let metadata = file.metadata()?;
            let is_descriptor =
                ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|it| path.starts_with(it));
            if !metadata.is_file() || is_descriptor {
                return fill(&mut file);
            }
            (fs::canonicalize(path)?, Some(metadata.permissions()))
        }
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        // The link leads to no file, so there is none to lose.
        Err(_) if path.is_symlink() => return fill(&mut File::create(path)?),
        Err(_) => (std::path::absolute(path)?, None),
    };
    let mut temporary = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(destination.parent().unwrap_or(&destination))
        // The temporary file's name would only confuse.
        .map_err(|error| io::Error::from(error.kind()))?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    fill(temporary.as_file_mut())?;
    temporary.persist(destination)?;
    Ok(())
}
