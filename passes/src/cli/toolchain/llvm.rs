//! Finds the installation of LLVM, through its `llvm-config`.

use super::Failure;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The release whose opcodes and pipeline the passes and the plugin are written for.
const RELEASE: &str = "22";

/// Names the `llvm-config` to use.
pub const OVERRIDE: &str = "BITOPT_LLVM_CONFIG";

/// A supported installation.
#[derive(Hash)]
pub struct Llvm {
    version: String,
    programs: PathBuf,
    headers: PathBuf,
    cxx_flags: String,
}

impl Llvm {
    /// The installation that the environment names, or else the first supported one on `PATH`.
    pub fn find() -> Result<Self, Failure> {
        let candidates = match std::env::var_os(OVERRIDE) {
            Some(program) => vec![program],
            None => vec![format!("llvm-config-{RELEASE}").into(), "llvm-config".into()],
        };
        Self::among(&candidates)
    }

    /// The first supported installation among those of these `llvm-config` programs.
    pub fn among(candidates: &[OsString]) -> Result<Self, Failure> {
        let mut faults = Vec::new();
        for candidate in candidates {
            match Self::ask(candidate) {
                Ok(llvm) => return Ok(llvm),
                Err(fault) => faults.push(format!("{} {fault}", candidate.display())),
            }
        }
        Err(missing(&format!("bitopt needs LLVM {RELEASE}, but {}", faults.join("; and "))))
    }

    fn ask(config: &OsString) -> Result<Self, String> {
        let questions = ["--version", "--bindir", "--includedir", "--cxxflags"];
        let output = Command::new(config).args(questions).output();
        let output = output.map_err(|error| format!("cannot be run: {error}"))?;
        let answers = String::from_utf8_lossy(&output.stdout);
        let [version, programs, headers, cxx_flags] = answers.lines().collect::<Vec<_>>()[..] else {
            return Err("does not answer as llvm-config does".into());
        };
        if version.split('.').next() != Some(RELEASE) {
            return Err(format!("is version {version}"));
        }
        Ok(Self {
            version: version.into(),
            programs: programs.into(),
            headers: headers.into(),
            cxx_flags: cxx_flags.into(),
        })
    }

    /// A command that runs one of LLVM's programs.
    pub fn command(&self, name: &str) -> Result<Command, Failure> {
        let path = self.programs.join(name);
        if !path.exists() {
            return Err(missing(&format!("LLVM {} has no {}", self.version, path.display())));
        }
        Ok(Command::new(path))
    }

    /// The target that a `.ll` or `.bc` file names. If the file cannot be read, llc will say why.
    pub fn triple_of_ir(&self, path: &Path) -> Option<String> {
        // Reading a pipe would leave nothing for llc.
        if !path.is_file() {
            return None;
        }
        let text = match path.extension()?.to_str()? {
            "bc" => self.command("llvm-dis").ok()?.args(["-o", "-", "--"]).arg(path).output().ok()?.stdout,
            "ll" => std::fs::read(path).ok()?,
            _ => return None,
        };
        let text = String::from_utf8_lossy(&text);
        let line = text.lines().find_map(|line| line.trim_start().strip_prefix("target triple"))?;
        line.split('"').nth(1).map(String::from)
    }

    /// A command that compiles C++ against LLVM's headers.
    pub fn plugin_compiler(&self) -> Result<Command, Failure> {
        if !self.headers.join("llvm/Pass.h").exists() {
            return Err(missing(&format!("LLVM's headers are not in {}", self.headers.display())));
        }
        let mut command = self.command("clang++")?;
        // llvm-config does not quote its -I flag, so a path with spaces must not be split with the rest.
        let include = format!("-I{}", self.headers.display());
        command.args(self.cxx_flags.replace(&include, "").split_whitespace()).arg(include);
        Ok(command)
    }
}

fn missing(what: &str) -> Failure {
    Failure::input(format!(
        "{what}\nInstall LLVM {RELEASE} with its headers and clang (on Debian: apt install llvm-{RELEASE}-dev \
         clang-{RELEASE}), or set {OVERRIDE} to the llvm-config of such an installation."
    ))
}

/// Why `command` did not start.
pub fn cannot_run(command: &Command, error: std::io::Error) -> Failure {
    Failure::input(format!("cannot run {}: {error}", command.get_program().display()))
}

/// The standard output of a command that must succeed. Its messages are shown only if it fails.
pub fn output_of(command: &mut Command, task: &str) -> Result<Vec<u8>, Failure> {
    let output = command.output().map_err(|error| cannot_run(command, error))?;
    if !output.status.success() {
        let messages = String::from_utf8_lossy(&output.stderr);
        return Err(Failure::input(format!("cannot {task} ({}):\n{}", output.status, messages.trim_end())));
    }
    Ok(output.stdout)
}
