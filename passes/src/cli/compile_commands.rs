//! Reads `compile_commands.json`, in which CMake, Meson and other build systems list how they compile each file.

use super::toolchain::{CompilerName, expand_response_files};
use super::{Failure, input, overwrite};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "compile_commands.json";

/// Programs that stand before the compiler in a command.
const LAUNCHERS: [&str; 5] = ["bitopt", "ccache", "distcc", "icecc", "sccache"];

/// Flags that say what to write, and take a value. The value may be joined to them.
const OUTPUT_FLAGS: [&str; 7] = ["-o", "--output", "-MF", "-MJ", "-MQ", "-MT", "--serialize-diagnostics"];

/// Flags that say what to write or where to stop, and take no value.
const MODE_FLAGS: [&str; 7] = ["--", "-c", "-S", "-MD", "-MMD", "-MP", "-emit-llvm"];

/// The starts of other flags that write files beside the object.
const SIDE_EFFECTS: [&str; 5] = ["-Wp,-MD,", "-Wp,-MMD,", "-save-temps", "--save-temps", "-ftime-trace"];

/// The starts of the flags that leave the generation of code to the linker, or that need it to be left.
const LTO_FLAGS: [&str; 3] = ["-flto", "-fwhole-program-vtables", "-fvirtual-function-elimination"];

/// How a build compiles one source file.
pub struct Compilation {
    /// Where the compiler must run, since `flags` may hold relative paths.
    pub directory: PathBuf,
    /// The source file, as an absolute path.
    pub file: PathBuf,
    /// The same as the build names it, which is what `__FILE__` gives.
    pub spelling: PathBuf,
    /// Arguments for stock clang. They name no input, output or place to stop, and do not ask for link-time
    /// optimisation. They do say what the compiler's name implies: the target, and C++.
    pub flags: Vec<OsString>,
    /// The `--bitopt-` arguments, which stock clang would refuse.
    pub options: Vec<OsString>,
    /// Whether the build asked for link-time optimisation.
    pub uses_lto: bool,
}

#[derive(serde::Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The compilations of `files`, or all if there are none. `build` is the database, or the folder that holds it.
/// A file that the build compiles several times has several.
pub fn read(build: &Path, files: &[PathBuf]) -> Result<Vec<Compilation>, Failure> {
    let path = database(build);
    let fault = |what: String| Failure::input(format!("{}: {what}", path.display()));
    let text = std::fs::read(&path).map_err(|error| {
        fault(format!("{error}\nCMake writes this file if it is given -DCMAKE_EXPORT_COMPILE_COMMANDS=ON."))
    })?;
    let mut entries: Vec<Entry> = serde_json::from_slice(&text).map_err(|error| fault(error.to_string()))?;
    let base = std::path::absolute(&path).map_err(|error| fault(error.to_string()))?;
    for entry in &mut entries {
        entry.directory = base.with_file_name("").join(&entry.directory);
    }
    let is_of = |entry: &Entry, file: &Path| overwrite::is_same_file(&entry.source(), file);
    if let Some(file) = files.iter().find(|file| !entries.iter().any(|entry| is_of(entry, file))) {
        let known = entries.iter().map(|entry| entry.source().display().to_string());
        let nearest = input::nearest(&file.to_string_lossy(), known);
        let advice = if nearest.is_empty() { nearest } else { format!("; did you mean {nearest}?") };
        return Err(fault(format!("no command compiles {}{advice}", file.display())));
    }
    entries.retain(|entry| files.is_empty() || files.iter().any(|file| is_of(entry, file)));
    let compilation = |entry: &Entry| {
        entry.compilation().map_err(|why| fault(format!("the entry for {} {why}", entry.file.display())))
    };
    entries.iter().map(compilation).collect()
}

/// The file that [`read`] reads.
pub fn database(build: &Path) -> PathBuf {
    if build.is_file() { build.to_owned() } else { build.join(FILE_NAME) }
}

impl Entry {
    fn source(&self) -> PathBuf {
        let path = self.directory.join(&self.file);
        // Only the folder is resolved, since a source that is a link looks for headers beside the link.
        match (path.parent().and_then(|folder| folder.canonicalize().ok()), path.file_name()) {
            (Some(folder), Some(name)) => folder.join(name),
            _ => path,
        }
    }

    fn words(&self) -> Result<Vec<OsString>, String> {
        let words = match (&self.arguments, &self.command) {
            (Some(arguments), _) => arguments.clone(),
            (None, Some(command)) => shlex::split(command).ok_or("has a command with an open quote")?,
            (None, None) => return Err("has neither \"arguments\" nor \"command\"".into()),
        };
        let words = Vec::from_iter(words.into_iter().map(OsString::from));
        expand_response_files(&words, &self.directory).map_err(|it| format!("cannot be read: {}", it.message))
    }

    fn compilation(&self) -> Result<Compilation, String> {
        let (options, words): (Vec<_>, Vec<_>) =
            self.words()?.into_iter().partition(|word| word.to_string_lossy().starts_with("--bitopt-"));
        let is_launcher = |word: &OsString| LAUNCHERS.iter().any(|name| Path::new(word).ends_with(name));
        let mut words = words.into_iter().skip_while(is_launcher);
        let compiler = words.next().ok_or("names no compiler")?;
        let mut flags =
            CompilerName::parse(compiler.as_ref()).map_or(Vec::new(), |name| name.implied_flags());
        let (file, mut spelling, mut uses_lto) = (self.source(), self.file.clone(), false);
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let starts_with_any = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
            if OUTPUT_FLAGS.contains(&&*text) {
                words.next();
            } else if matches!(&*text, "-Xclang" | "-mllvm" | "-include") {
                let value = words.next();
                if !value.as_ref().is_some_and(|value| loads_bitopt(&value.to_string_lossy())) {
                    flags.extend([word].into_iter().chain(value));
                }
            } else if starts_with_any(&LTO_FLAGS) {
                uses_lto = true;
            } else if overwrite::is_same_file(&self.directory.join(&word), &file) {
                spelling = word.into();
            } else if !(MODE_FLAGS.contains(&&*text)
                || starts_with_any(&OUTPUT_FLAGS)
                || starts_with_any(&SIDE_EFFECTS)
                || loads_bitopt(&text))
            {
                flags.push(word);
            }
        }
        Ok(Compilation { directory: self.directory.clone(), file, spelling, flags, options, uses_lto })
    }
}

/// Whether `flag` comes from `bitopt flags`.
fn loads_bitopt(flag: &str) -> bool {
    let loads = flag.starts_with("-fplugin=") || flag.starts_with("-fpass-plugin=");
    flag.starts_with("-fplugin-arg-bitopt-") || loads && flag.ends_with("/bitopt.so")
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn read_entries(entries: serde_json::Value, files: &[&str]) -> Result<Vec<Compilation>, Failure> {
        let build = tempfile::tempdir().unwrap();
        std::fs::write(build.path().join(FILE_NAME), entries.to_string()).unwrap();
        std::fs::write(build.path().join("flags.rsp"), "-DB='x y' --bitopt-stats").unwrap();
        read(build.path(), &Vec::from_iter(files.iter().map(|file| build.path().join(file))))
    }

    #[test]
    fn keeps_only_what_decides_the_code() {
        let command = "ccache /opt/hexagon-linux-musl-clang++ -O2 -flto=thin -MD -MT a.o -MFa.d @flags.rsp \
                       -fplugin=/cache/bitopt.so -Xclang -fpass-plugin=/cache/bitopt.so \
                       -mllvm -opt-bisect-limit=3 -o a.o -c ./a.cpp";
        let all =
            read_entries(json!([{"directory": ".", "file": "a.cpp", "command": command}]), &[]).unwrap();
        let flags = all[0].flags.join("|".as_ref());
        assert_eq!(
            flags,
            "--driver-mode=g++|--target=hexagon-linux-musl|-O2|-DB=x y|-mllvm|-opt-bisect-limit=3"
        );
        assert_eq!(all[0].options, ["--bitopt-stats"]);
        assert!(all[0].uses_lto && all[0].file.is_absolute() && all[0].directory.is_absolute());
    }

    #[test]
    fn chooses_files() {
        let entry =
            |file| json!({"directory": ".", "file": file, "arguments": ["bitopt", "cc", "-Os", file]});
        let chosen = read_entries(json!([entry("a.c"), entry("b.c")]), &["b.c"]).unwrap();
        assert!(matches!(&chosen[..], [only] if only.file.ends_with("b.c") && only.flags == ["-Os"]));
        let failure = read_entries(json!([entry("a.c")]), &["c.c"]).err().unwrap();
        assert!(failure.message.contains("no command compiles"), "{}", failure.message);
    }

    #[test]
    fn says_where_the_database_is_wrong() {
        let failure = read_entries(json!([{"file": "a.c"}]), &[]).err().unwrap();
        assert!(
            failure.message.ends_with("missing field `directory` at line 1 column 15"),
            "{}",
            failure.message
        );
    }
}
