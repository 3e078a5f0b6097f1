//! Finds the installation of LLVM, through its `llvm-config`.

use super::Failure;
use bittracker::target::Release;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The first release that lets a plugin add passes to the code generator's pipeline.
const FIRST_WITH_HOOK: u32 = 21;

/// Names the `llvm-config` to use.
pub const OVERRIDE: &str = "BITOPT_LLVM_CONFIG";

/// A supported installation.
#[derive(Hash)]
pub struct Llvm {
    version: String,
    major: u32,
    programs: PathBuf,
    headers: PathBuf,
    cxx_flags: String,
}

impl Llvm {
    /// The installation that the environment names, or else the first supported one on `PATH`.
    pub fn find() -> Result<Self, Failure> {
        let mut usual: Vec<_> = supported().map(|major| format!("llvm-config-{major}").into()).collect();
        usual.insert(1, "llvm-config".into());
        Self::among(&chosen().unwrap_or(usual))
    }

    /// The same, for a program that has this major version of LLVM built in.
    pub fn matching(program: &str, major: u32) -> Result<Self, Failure> {
        if !supported().any(|known| known == major) {
            return Err(Failure::input(format!(
                "bitopt needs LLVM {}, but {program} has LLVM {major}",
                listed(supported())
            )));
        }
        let candidates =
            chosen().unwrap_or(vec![format!("llvm-config-{major}").into(), "llvm-config".into()]);
        Self::first_of(&candidates, &[major]).map_err(|faults| {
            missing(&format!("{program} has LLVM {major}, whose headers bitopt needs, but {faults}"), major)
        })
    }

    /// The first supported installation among those of these `llvm-config` programs.
    pub fn among(candidates: &[OsString]) -> Result<Self, Failure> {
        Self::first_of(candidates, &Vec::from_iter(supported())).map_err(|faults| {
            missing(
                &format!("bitopt needs LLVM {}, but {faults}", listed(supported())),
                Release::default().number(),
            )
        })
    }

    /// The first installation with one of these major versions, or else what is wrong with each.
    fn first_of(candidates: &[OsString], majors: &[u32]) -> Result<Self, String> {
        let mut faults = Vec::new();
        for candidate in candidates {
            match Self::ask(candidate) {
                Ok(llvm) if majors.contains(&llvm.major) => return Ok(llvm),
                Ok(llvm) => faults.push(format!("{} is version {}", candidate.display(), llvm.version)),
                Err(fault) => faults.push(format!("{} {fault}", candidate.display())),
            }
        }
        Err(faults.join("; and "))
    }

    fn ask(config: &OsString) -> Result<Self, String> {
        let questions = ["--version", "--bindir", "--includedir", "--cxxflags"];
        let output = Command::new(config).args(questions).output();
        let output = output.map_err(|error| format!("cannot be run: {error}"))?;
        let answers = String::from_utf8_lossy(&output.stdout);
        let [version, programs, headers, cxx_flags] = answers.lines().collect::<Vec<_>>()[..] else {
            return Err("does not answer as llvm-config does".into());
        };
        Ok(Self {
            version: version.into(),
            major: major_of(version).ok_or_else(|| format!("is version {version}"))?,
            programs: programs.into(),
            headers: headers.into(),
            cxx_flags: cxx_flags.into(),
        })
    }

    /// Its facts about opcodes.
    pub fn release(&self) -> Release {
        Release::numbered(self.major).unwrap_or_default()
    }

    /// A command that runs one of LLVM's programs.
    pub fn command(&self, name: &str) -> Result<Command, Failure> {
        let path = self.programs.join(name);
        if !path.exists() {
            return Err(missing(&format!("LLVM {} has no {}", self.version, path.display()), self.major));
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
            return Err(missing(
                &format!("LLVM's headers are not in {}", self.headers.display()),
                self.major,
            ));
        }
        let mut command = self.command("clang++")?;
        // llvm-config does not quote its -I flag, so a path with spaces must not be split with the rest.
        let include = format!("-I{}", self.headers.display());
        command.args(self.cxx_flags.replace(&include, "").split_whitespace()).arg(include);
        Ok(command)
    }
}

/// The major versions in which the plugin works, the default first.
fn supported() -> impl Iterator<Item = u32> {
    Release::all().map(Release::number).filter(|&major| major >= FIRST_WITH_HOOK)
}

fn listed(majors: impl Iterator<Item = u32>) -> String {
    Vec::from_iter(majors.map(|major| major.to_string())).join(" or ")
}

/// The `llvm-config` that the environment names, as the only candidate.
fn chosen() -> Option<Vec<OsString>> {
    std::env::var_os(OVERRIDE).map(|program| vec![program])
}

/// The first number of a version such as `22.1.8`.
pub fn major_of(version: &str) -> Option<u32> {
    version.split('.').next()?.parse().ok()
}

fn missing(what: &str, major: u32) -> Failure {
    Failure::input(format!(
        "{what}\nInstall LLVM {major} with its headers and clang (on Debian: apt install llvm-{major}-dev \
         clang-{major}), or set {OVERRIDE} to the llvm-config of such an installation."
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
