//! Asks clang's driver what it would run. Only it knows the target, the linker, and whether code is generated.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

/// One command that the driver would run.
pub struct Job(Vec<String>);

/// The driver's jobs, or none if `has_stage` refuses its triple. If it fails now it will fail again, and say why.
pub fn jobs(mut driver: Command, args: &[OsString], has_stage: impl Fn(&str) -> bool) -> Vec<Job> {
    let Ok(plan) = driver.arg("-###").args(args).stdin(Stdio::null()).output() else { return Vec::new() };
    let plan = String::from_utf8_lossy(&plan.stderr);
    let from_target = plan.lines().skip_while(|line| !line.strip_prefix("Target: ").is_some_and(&has_stage));
    let commands = from_target.filter(|line| line.starts_with(" \"")).filter_map(shlex::split);
    commands.filter(|words| words.len() > 1).map(Job).collect()
}

impl Job {
    pub fn program(&self) -> &str {
        &self.0[0]
    }

    /// Whether the job is clang's own compiler or assembler.
    pub fn is_clang(&self) -> bool {
        self.0[1].starts_with("-cc1")
    }

    pub fn is_lld(&self) -> bool {
        Path::new(self.program())
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"ld.lld"))
    }

    /// Whether the job can reach LLVM's code generator. lld does if it meets bitcode.
    pub fn may_generate_code(&self) -> bool {
        self.is_lld() || self.0[1] == "-cc1" && self.has_any(&["-emit-obj", "-S", "-emit-codegen-only"])
    }

    pub fn embeds_bitcode(&self) -> bool {
        self.has_any(&["-fembed-bitcode=all", "-fembed-bitcode=bitcode"])
    }

    fn has_any(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }
}
