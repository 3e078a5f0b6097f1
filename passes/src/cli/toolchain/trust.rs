//! Decides whether another user could have put code in an entry of the cache. Root is not another user, since it
//! could as well change the compiler.

use rustix::process::{getegid, geteuid};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

const GROUP_WRITES: u32 = 0o020;
const OTHERS_WRITE: u32 = 0o002;
/// In such a folder, only the owner of a file can rename or remove it.
const STICKY: u32 = 0o1000;

/// Checks as much of `entry`, its `files` and the folders above it as exists. The path must have no link in it.
pub fn check(entry: &Path, files: &[&str]) -> Result<(), String> {
    let inside = files.iter().map(|name| entry.join(name));
    for path in inside.chain(entry.ancestors().map(Path::to_owned)) {
        let Ok(metadata) = fs::symlink_metadata(&path) else { continue };
        if metadata.uid() != 0 && metadata.uid() != geteuid().as_raw() {
            return Err(format!("{} belongs to another user", path.display()));
        }
        let forbidden = if path.starts_with(entry) {
            GROUP_WRITES | OTHERS_WRITE
        } else if metadata.mode() & STICKY != 0 {
            0
        } else if metadata.gid() == getegid().as_raw() {
            // Many systems give each user a group, and let it write all of the user's folders.
            OTHERS_WRITE
        } else {
            GROUP_WRITES | OTHERS_WRITE
        };
        if metadata.mode() & forbidden != 0 {
            return Err(format!("other users can write {}", path.display()));
        }
    }
    Ok(())
}
