//! Compiles each file twice, in a scratch folder, and measures the two objects.

use super::comparison::{FailedFile, File, Project};
use super::object_file::ObjectFile;
use crate::cli::compile_commands::Compilation;
use crate::cli::toolchain::llvm::{Llvm, output_of};
use crate::cli::toolchain::{self, ledger, options};
use crate::cli::{Failure, output};
use rayon::prelude::*;
use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

pub struct Settings<'a> {
    /// They follow each file's own flags.
    pub flags: &'a [OsString],
    pub jobs: Option<NonZeroUsize>,
    pub shows_progress: bool,
    pub keeps_assembly: bool,
}

/// A file that does not compile is among the project's failures, and does not stop the others.
pub fn compare_all(compilations: &[Compilation], settings: &Settings) -> Result<Project, Failure> {
    let builder = Builder { llvm: Llvm::find()?, options: options::from_environment()?, settings };
    let threads = rayon::ThreadPoolBuilder::new().num_threads(settings.jobs.map_or(0, NonZeroUsize::get));
    let progress = Progress { done: Mutex::new(0), total: compilations.len() };
    let here = std::env::current_dir().map_err(Failure::input)?;
    let compare = |compilation: &Compilation| {
        let name = compilation.file.strip_prefix(&here).unwrap_or(&compilation.file).display().to_string();
        let outcome = builder.compare(&name, compilation);
        if settings.shows_progress {
            progress.advance(&name);
        }
        outcome.map_err(|failure| FailedFile { file: name, message: failure.message })
    };
    let threads = threads.build().map_err(Failure::input)?;
    let outcomes: Vec<_> = threads.install(|| compilations.par_iter().with_max_len(1).map(compare).collect());
    let asks_for_lto = settings.flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"-flto"));
    Ok(Project::new(outcomes, asks_for_lto || compilations.iter().any(|it| it.uses_lto)))
}

struct Builder<'a> {
    llvm: Llvm,
    /// The engine's options in the environment.
    options: Vec<String>,
    settings: &'a Settings<'a>,
}

impl Builder<'_> {
    fn compare(&self, name: &str, compilation: &Compilation) -> Result<File, Failure> {
        let scratch = tempfile::tempdir().map_err(Failure::input)?;
        let [stock, ours, ledger] = ["stock.o", "bitopt.o", "ledger"].map(|name| scratch.path().join(name));
        let (stock, ours) = rayon::join(
            || self.compile(compilation, "stock clang", "--off".into(), &stock),
            || self.compile(compilation, "bitopt", format!("--ledger={}", ledger.display()), &ours),
        );
        Ok(File::new(name, stock?, ours?, ledger::read(&ledger)?, self.settings.keeps_assembly))
    }

    /// Both sides go through the wrapper, so that they differ in `option` alone.
    fn compile(
        &self,
        compilation: &Compilation,
        side: &str,
        option: String,
        object: &Path,
    ) -> Result<ObjectFile, Failure> {
        let Compilation { directory, spelling, flags, options, .. } = compilation;
        let mut command = Command::new(toolchain::this_program()?);
        command.env(options::VARIABLE, options::for_environment(&[&self.options[..], &[option]].concat())?);
        command.current_dir(directory).arg("cc").args(flags).args(options).args(self.settings.flags);
        command.args(["-fno-lto", "-w", "-c", "-o"]).arg(object).arg("--").arg(spelling);
        output_of(&mut command, &format!("compile it with {side}"))?;
        ObjectFile::read(object, &self.llvm)
    }
}

struct Progress {
    done: Mutex<usize>,
    total: usize,
}

impl Progress {
    fn advance(&self, file: &str) {
        let mut done = self.done.lock().expect("nothing panics while it holds the lock");
        *done += 1;
        let line = format!("[{done}/{}] {file}", self.total);
        if !std::io::stderr().is_terminal() {
            return output::note(line);
        }
        // A terminal gets one line, which never wraps and is erased at the end.
        let shown = if *done < self.total { line.as_str() } else { "" };
        let _ = write!(std::io::stderr(), "\r\x1b[K\x1b[?7l{shown}\x1b[?7h");
    }
}
