//! Asks clang's driver what it would run. Only it knows the target, the linker, and whether code is generated.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

/// One command that the driver would run.
pub struct Job(Vec<String>);

/// The driver's triple and jobs. If it fails now it will fail again, and say why.
pub fn jobs(mut driver: Command, args: &[OsString]) -> (String, Vec<Job>) {
    let Ok(plan) = driver.arg("-###").args(args).stdin(Stdio::null()).output() else {
        return Default::default();
    };
    let plan = String::from_utf8_lossy(&plan.stderr);
    let triple = plan.lines().find_map(|line| line.strip_prefix("Target: ")).unwrap_or_default();
    let commands = plan.lines().filter(|line| line.starts_with(" \"")).filter_map(shlex::split);
    (triple.to_owned(), commands.filter(|words| words.len() > 1).map(Job).collect())
}

/// Whether an argument of llc's, of clang's compiler or of lld's may turn GlobalISel on.
pub fn may_ask_for_global_isel(word: &str) -> bool {
    word.split_once("-global-isel").is_some_and(|(_, value)| matches!(value, "" | "=1" | "=true"))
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

    pub fn uses_global_isel(&self) -> bool {
        self.0.iter().any(|word| may_ask_for_global_isel(word))
    }

    pub fn embeds_bitcode(&self) -> bool {
        self.has_any(&["-fembed-bitcode=all", "-fembed-bitcode=bitcode"])
    }

    pub fn only_preprocesses(&self) -> bool {
        self.is_clang() && self.has_any(&["-E", "-Eonly"])
    }

    /// The values of these options, whether they follow `=` or are the next word.
    pub fn values<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
        self.0.iter().enumerate().filter_map(|(index, word)| {
            names.iter().find_map(|name| match word.strip_prefix(name)? {
                "" => self.0.get(index + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            })
        })
    }

    /// The options that the job hands to LLVM, as llc takes them.
    pub fn llvm_options(&self) -> Vec<String> {
        let values = self.values(&["-mllvm", "--mllvm", "-plugin-opt", "--plugin-opt"]);
        values.filter(|value| value.starts_with('-')).map(String::from).collect()
    }

    fn has_any(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(&word.as_str()))
    }
}
