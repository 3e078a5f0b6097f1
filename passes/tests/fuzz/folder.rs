//! A scratch folder in which programs are built and run.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
pub const BITOPT: &str = env!("CARGO_BIN_EXE_bitopt");

/// All that a build for Hexagon is told, but for its level and processor. lld cannot link small data.
pub const HEXAGON: &str = "--target=hexagon-unknown-linux-musl -G0 -ffreestanding -fno-crash-diagnostics -c";
/// Makes stock clang a reference, by switching off the passes that are known to miscompile.
pub const REFERENCE: &str = "-mllvm -hexagon-bit=false -mllvm -hexagon-loop-resched=false \
                             -mllvm -enable-pipeliner=false -mllvm -disable-hexagon-hwloops";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The one way to start a program here, since Csmith and QEMU leave files in their working directory.
    pub fn run<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> Output {
        self.feed(words, &[])
    }

    /// The same, with this standard input.
    pub fn feed<'w>(&self, words: impl IntoIterator<Item = &'w str>, input: &[u8]) -> Output {
        let words: Vec<_> = words.into_iter().collect();
        self.write("input", input);
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.0).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let outcome = command.stdin(fs::File::open(self.path("input")).unwrap()).output();
        outcome.unwrap_or_else(|error| panic!("cannot run {}: {error}", words[0]))
    }

    /// Runs a step that cannot fail: `command`, which is split at spaces, with `paths` after it.
    pub fn build(&self, command: &str, paths: &[&str]) {
        let output = self.run(command.split(' ').chain(paths.iter().copied()));
        assert!(output.status.success(), "{command}: {}", text(&output.stderr));
    }

    /// Builds the tests' C library for Hexagon, and gives the object's path.
    pub fn runtime(&self) -> String {
        let source = format!("{PACKAGE}/../testdata/toolchain/Inputs/runtime.c");
        self.build(&format!("clang-22 {HEXAGON} -fno-pic -O0 -mv60"), &[&source]);
        self.path("runtime.o").display().to_string()
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
