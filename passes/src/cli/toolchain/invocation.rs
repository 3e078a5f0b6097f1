//! The two ways to call bitopt as a compiler without a subcommand: through a link that is named like a compiler,
//! and as a launcher in front of one, as in `bitopt clang-22 -c f.c`.

use super::llvm::{self, Llvm, output_of};
use super::wrappers::{self, Compiler};
use super::{CompilerName, Failure, cache, options};
use crate::cli::overwrite;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Programs that may stand between bitopt and the compiler.
const CACHES: [&str; 1] = ["ccache"];

/// Programs that may not, since the compiler would run where the plugin is not.
const DISTRIBUTORS: [&str; 2] = ["distcc", "icecc"];

/// Runs the compiler, if `words` call for one in either way. They start with the name of this program.
pub fn as_compiler(words: &[OsString]) -> Option<Result<ExitCode, Failure>> {
    let (program, args) = words.split_first()?;
    match CompilerName::parse(program.as_ref()) {
        // A copy or a hard link has no other name by which the plugin could start its engine.
        Some(_) if args == ["engine"] => None,
        Some(name) => Some(through_link(&name, args)),
        None => {
            let (own, command) = args.split_at(args.iter().take_while(|it| options::is_own(it)).count());
            is_launched(Path::new(command.first()?)).then(|| launch(own, command))
        }
    }
}

fn through_link(name: &CompilerName, args: &[OsString]) -> Result<ExitCode, Failure> {
    let llvm = match name.release {
        Some(release) => find_llvm(|| Ok(format!("llvm-config-{release}").into()))?,
        None => Llvm::find()?,
    };
    let target = name.target_flag().filter(|_| !wrappers::bypasses_driver(args));
    let compiler = Compiler::of(llvm, if name.is_cxx { "clang++" } else { "clang" })?;
    wrappers::clang(compiler, target.into_iter().chain(args.iter().cloned()).collect())
}

fn is_one_of(program: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| program.ends_with(name))
}

/// Whether the first argument is a program to launch, and neither a subcommand nor the filter's input.
fn is_launched(program: &Path) -> bool {
    let has_such_a_name = CompilerName::parse(program).is_some()
        || is_one_of(program, &CACHES)
        || is_one_of(program, &DISTRIBUTORS);
    let is_other_file = program.is_file() && which::which(program).is_err();
    let is_flag = program.as_os_str().as_encoded_bytes().starts_with(b"-");
    has_such_a_name && program != "cc" && program != "c++" && !is_other_file && !is_flag
}

fn launch(own: &[OsString], command: &[OsString]) -> Result<ExitCode, Failure> {
    let (launchers, command) =
        command.split_at(command.iter().take_while(|it| is_one_of(it.as_ref(), &CACHES)).count());
    let (name, args) = command.split_first().ok_or_else(|| Failure::usage("no compiler follows ccache"))?;
    if is_one_of(name.as_ref(), &DISTRIBUTORS) {
        return Err(Failure::usage(format!(
            "{0} cannot take the plugin to other hosts\nRun `bitopt links` on each, and compile with `{0} bitopt-cc`.",
            name.display()
        )));
    }
    let path = which::which(name).map_err(|_| Failure::input(format!("cannot find {}", name.display())))?;
    let args = Vec::from_iter(args.iter().cloned());
    let args = wrappers::with_last(args, own.to_vec());
    if overwrite::is_same_file(&path, &cache::this_program()?) {
        let mut command = wrappers::launched(launchers, &path);
        command.args(args);
        return wrappers::replace_process(command);
    }
    let llvm = find_llvm(|| Ok(installation_of(&path)?.join("llvm-config")))?;
    wrappers::clang(Compiler { llvm, path, launchers: launchers.to_vec(), is_users: true }, args)
}

/// The LLVM that the environment names, or else that of the `llvm-config` that `config` gives.
fn find_llvm(config: impl FnOnce() -> Result<PathBuf, Failure>) -> Result<Llvm, Failure> {
    if std::env::var_os(llvm::OVERRIDE).is_some() { Llvm::find() } else { Llvm::among(&[config()?.into()]) }
}

/// The folder of the programs that belong with `compiler`, for whose LLVM the plugin must be compiled.
fn installation_of(compiler: &Path) -> Result<PathBuf, Failure> {
    let real = compiler.canonicalize().unwrap_or_default();
    let is_clang = real.file_name().is_some_and(|name| name.to_string_lossy().starts_with("clang"));
    if is_clang && real.with_file_name("llvm-config").exists() {
        return Ok(real.with_file_name(""));
    }
    // It may be a script, or a link to ccache.
    let version = output_of(Command::new(compiler).arg("--version"), "ask the compiler for its version")?;
    let version = String::from_utf8_lossy(&version);
    let folder = version.lines().find_map(|line| line.strip_prefix("InstalledDir: "));
    folder.map(PathBuf::from).ok_or_else(|| {
        Failure::usage(format!("{} is not clang, so it cannot load bitopt's plugin", compiler.display()))
    })
}
