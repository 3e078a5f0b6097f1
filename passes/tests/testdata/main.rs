//! Runs each file under `testdata/` as a test, much as LLVM's lit would. `testdata/README.md` describes
//! the `RUN:` lines.

mod bless;
mod script;

use libtest_mimic::{Arguments, Failed, Trial};
use script::Test;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const EXTENSIONS: [&str; 5] = ["mir", "c", "cpp", "ll", "test"];

/// The folder of the tests that need the toolchains which `make check-versions` installs.
const OTHER_TOOLCHAINS: &str = "versions/";

fn main() -> io::Result<ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("testdata");
    let mut trials = Vec::new();
    for path in files(&root)? {
        let name = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
        let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
        // A program with no RUN line is the input of some other test.
        if text.contains("RUN:") || path.extension().is_some_and(|it| it == "mir" || it == "test") {
            let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("testdata").join(&name);
            let is_optional = name.starts_with(OTHER_TOOLCHAINS);
            trials.push(
                Trial::test(name, move || run(Test { path, text, folder })).with_ignored_flag(is_optional),
            );
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() && !path.ends_with("Inputs") {
            found.extend(files(&path)?);
        } else if path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|&it| extension == it)) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn run(mut test: Test) -> Result<(), Failed> {
    if env::var_os("BLESS").is_some() && test.is_blessed() {
        test.text = bless::refresh(&test)?;
        fs::write(&test.path, &test.text)?;
    }
    test.run(script::Checker::FileCheck)
}

/// The search path of a test: the `bitopt` just built, the programs of the LLVM under test, those of LLVM 22, and then
/// the caller's.
fn search_path() -> Result<&'static std::ffi::OsStr, Failed> {
    static PATH: std::sync::LazyLock<Option<std::ffi::OsString>> = std::sync::LazyLock::new(|| {
        let mut own = vec![Path::new(env!("CARGO_BIN_EXE_bitopt")).parent()?.to_owned()];
        for config in env::var_os("BITOPT_LLVM_CONFIG").into_iter().chain(["llvm-config-22".into()]) {
            let programs = Command::new(config).arg("--bindir").output().ok()?.stdout;
            own.push(str::from_utf8(&programs).ok()?.trim().into());
        }
        let callers = env::var_os("PATH")?;
        env::join_paths(own.into_iter().chain(env::split_paths(&callers))).ok()
    });
    PATH.as_deref().ok_or_else(|| "LLVM 22 is missing: run tools/setup".into())
}
