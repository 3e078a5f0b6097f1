//! Keeps ccache and ThinLTO's cache from returning an object that was built with other options, another bitopt or
//! another LLVM. Neither looks at the environment, or at the programs that a compiler starts.

use super::driver::Job;
use super::llvm::Llvm;
use super::{Failure, arguments, cache};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How many processes may stand between ccache and bitopt, such as scripts and distcc.
const MOST_ANCESTORS: usize = 3;

/// ccache gives up its direct mode for a file that includes this macro, even in a comment.
const STAMP: &str = "/* Makes ccache run the preprocessor each time: __TIME__ */\n";

/// A digest of all that decides the code, apart from the compiler's own arguments and inputs.
pub fn identity(llvm: &Llvm, engine: &Path, options: &str) -> Result<String, Failure> {
    let clang = PathBuf::from(llvm.command("clang")?.get_program());
    let state = |path: &Path| path.metadata().map(|it| (it.len(), it.modified().ok())).ok();
    Ok(cache::digest((llvm, options, [&clang, engine, &cache::this_program()?].map(state))))
}

/// The program called `name`, if it has started this one.
pub fn caller(name: &str) -> Option<PathBuf> {
    let parent = |process: &String| {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        Some(status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().to_owned())
    };
    let first = std::os::unix::process::parent_id().to_string();
    let ancestors = std::iter::successors(Some(first), parent).take(MOST_ANCESTORS);
    ancestors
        .filter_map(|it| std::fs::read_link(format!("/proc/{it}/exe")).ok())
        .find(|it| it.ends_with(name))
}

/// What to add to `args` when `ccache` has started bitopt.
///
/// In its direct mode ccache would answer without running bitopt at all. An included stamp turns that mode off for
/// the file, so that ccache hashes the preprocessor's output, in which the stamp's path spells `identity`.
pub fn ccache_flags(ccache: &Path, args: &[OsString], identity: &str) -> Result<Vec<OsString>, Failure> {
    let settings = Command::new(ccache).arg("--show-config").output().map_err(Failure::input)?.stdout;
    let settings = String::from_utf8_lossy(&settings);
    let has = |key: &str, value: &str| settings.lines().any(|it| it.contains(key) && it.contains(value));
    // In its depend mode ccache runs no preprocessor, and learns of the headers from the compilation.
    if !arguments::has_option(args, &["E"]) && !has(" depend_mode = ", "= true") {
        return Ok(Vec::new());
    }
    let mut headers = vec![cache::file(&format!("ccache-{identity}"), "stamp.h", STAMP)?];
    if has(" sloppiness = ", "time_macros") {
        // ccache has been told to overlook the macro, but it never trusts a device.
        headers.push("/dev/null".into());
    }
    let includes = headers.into_iter().flat_map(|header| ["-include".into(), header.into()]);
    Ok(arguments::quietly(includes))
}

/// The folder in which `linker` would keep the objects of ThinLTO.
pub fn thin_lto_cache(linker: &Job) -> Option<PathBuf> {
    let names = ["--thinlto-cache-dir", "-plugin-opt=cache-dir", "--plugin-opt=cache-dir"];
    linker.values(&names).last().filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Makes lld keep those objects in `folder`, or nowhere if that is empty.
pub fn thin_lto_flags(folder: &Path) -> [OsString; 2] {
    ["-Xlinker".into(), arguments::joined("--thinlto-cache-dir=", folder)]
}
