//! Turns the algebraic rules into Rust, and chooses how `bitopt` is linked.

use bitopt_rules::{matcher, read_all};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

/// The folders whose `.rules` files are compiled.
const RULE_FOLDERS: &[&str] = &["src/generic/rules"];

fn main() -> ExitCode {
    // The opcode tables are full of pointers, and relocating them would take a tenth of the time that a small file does.
    let is = |key: &str, value: &str| env::var(key).is_ok_and(|it| it == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    match RULE_FOLDERS.iter().try_for_each(|folder| write_matchers(Path::new(folder))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            println!("cargo::error={error}");
            ExitCode::FAILURE
        }
    }
}

/// Writes `NAME.rs` for each `NAME.rules` in `folder`.
fn write_matchers(folder: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    for file in read_all(folder)? {
        let name = file.path.file_name().expect("it is a file");
        fs::write(output.join(name).with_extension("rs"), matcher::source(&file.rules))?;
    }
    Ok(())
}
