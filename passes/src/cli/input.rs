//! Reads MIR for any command, and says what is wrong with it as llc would.

use super::Failure;
use bittracker::mir::Function;
use bittracker::mir::text::{Module, Options, ReadError, Source};
use bittracker::target::{Release, Target};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

const SIZE_LIMIT_MIB: u64 = 512;

/// How many characters of a faulty line are shown on either side of the fault.
const EXCERPT_REACH: usize = 120;

/// llc's flags for the target.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Target")]
pub struct TargetArgs {
    /// The target [default: the file's triple, or else the target of its opcodes]
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// The architecture, in place of the triple's
    #[arg(long, value_name = "ARCH")]
    march: Option<String>,
    /// The processor of functions that have no "target-cpu"
    #[arg(long, value_name = "CPU")]
    mcpu: Option<String>,
    /// Features to add to each function's "target-features"
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// With 'fast', fuse floating-point operations that are not marked 'contract' too
    #[arg(long, value_name = "MODE", value_parser = ["fast", "on", "off"])]
    fp_contract: Option<String>,
    /// The major version of the LLVM that wrote the MIR and will read it [default: 22]
    #[arg(long, value_name = "VERSION", value_parser = release)]
    pub llvm: Option<Release>,
}

fn release(number: &str) -> Result<Release, String> {
    number.parse().ok().and_then(Release::numbered).ok_or_else(|| {
        let known: Vec<_> = Release::all().map(|release| release.number().to_string()).collect();
        format!("the known versions are {}", known.join(", "))
    })
}

/// The processor that a flag of llc's such as `-mv55` names: a target's name, then what follows the `m`.
pub fn processor_of_flag(flag: &str) -> Option<String> {
    let version = flag.strip_prefix('-')?.trim_start_matches('-').strip_prefix("mv")?;
    // A target that takes any name for a processor has no such flags.
    for target in Target::all().filter(|target| target.cpu("unknown", "").is_none()) {
        let name = format!("{}v{version}", target.name());
        if target.cpu(&name, "").is_some() {
            return Some(name);
        }
    }
    None
}

impl TargetArgs {
    /// These flags, with the processor that llc's `flags` choose if they have none. MIR does not record it.
    pub fn or_processor_among(&self, flags: &[OsString]) -> Self {
        let chosen = || flags.iter().find_map(|flag| processor_of_flag(flag.to_str()?));
        Self { mcpu: self.mcpu.clone().or_else(chosen), ..self.clone() }
    }

    fn options(&self) -> Result<Options, Failure> {
        let mut options = Options::default();
        options.triple = self.march.clone().or_else(|| self.mtriple.clone()).unwrap_or_default();
        options.cpu = self.mcpu.clone().unwrap_or_default();
        options.features = self.mattr.join(",");
        options.contracts_floats = self.fp_contract.as_deref() == Some("fast");
        options.release = self.llvm.unwrap_or_default();
        let triple = &options.triple;
        if !triple.is_empty() && Target::from_triple(triple).is_none() {
            let known = Target::all().map(Target::name).collect::<Vec<_>>().join(", ");
            return Err(Failure::input(format!("the target '{triple}' is not supported (only: {known})")));
        }
        Ok(options)
    }
}

/// The text of a MIR file, with the name that messages give it.
pub struct Input {
    pub name: String,
    pub text: String,
}

impl Input {
    /// Reads the file at `path`, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let is_stdin = path == "-";
        if is_stdin && io::stdin().is_terminal() {
            return Err(Failure::usage("no input: name a MIR file or pipe one in; --help says more"));
        }
        let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
        let bytes = if is_stdin {
            read_limited(io::stdin().lock(), 0)
        } else {
            File::open(path).and_then(|file| read_limited(&file, file.metadata()?.len()))
        };
        let bytes = bytes.map_err(|error| Failure::input(format!("cannot read {name}: {error}")))?;
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Self { name, text }),
            Err(error) => {
                let offset = error.utf8_error().valid_up_to();
                let shown = &error.as_bytes()[..error.as_bytes().len().min(offset + EXCERPT_REACH)];
                let input = Self { name, text: String::from_utf8_lossy(shown).into_owned() };
                Err(input.failure(ReadError::at(&input.text, offset, "expected MIR text in UTF-8")))
            }
        }
    }

    /// Splits the text into functions.
    pub fn module(&self, target: &TargetArgs) -> Result<Module<'_>, Failure> {
        let options = target.options()?;
        let module = Module::read(&self.text, &options).map_err(|error| self.failure(error))?;
        if module.target().cpu(&options.cpu, "").is_none() {
            return Err(Failure::usage(format!("'{}' is not a known processor", options.cpu)));
        }
        Ok(module)
    }

    /// Parses one function of `module`, which must come from this input.
    pub fn parse<'m>(&self, module: &'m Module, index: usize) -> Result<(Function, Source<'m>), Failure> {
        module.parse(index).map_err(|error| self.failure(error))
    }

    /// The position of the function called `name`. A file with one function needs no name.
    pub fn choose(&self, module: &Module, name: Option<&str>) -> Result<usize, Failure> {
        let (file, count) = (&self.name, module.names().len());
        let listed = |name| nearest(name, module.names());
        match name {
            _ if count == 0 => Err(Failure::input(format!("{file} has no machine function"))),
            None if count == 1 => Ok(0),
            None => Err(Failure::usage(format!(
                "{file} has {count} functions: choose one with --function, such as {}",
                listed("")
            ))),
            Some(name) => module.names().position(|other| other == name).ok_or_else(|| {
                Failure::input(format!("{file} has no function '{name}'; did you mean {}?", listed(name)))
            }),
        }
    }

    /// `file:line:column: message`, the line, and a caret under the column.
    pub fn failure(&self, error: ReadError) -> Failure {
        let line = self.text.trim_start_matches('\u{feff}').lines().nth(error.line - 1).unwrap_or_default();
        let hidden = (error.column - 1).saturating_sub(EXCERPT_REACH);
        let before = error.column - 1 - hidden;
        let printable = |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
        let excerpt: String = line.chars().skip(hidden).take(before + EXCERPT_REACH).map(printable).collect();
        let margin: String = excerpt.chars().take(before).map(|c| if c == '\t' { c } else { ' ' }).collect();
        Failure::input(format!("{}:{error}\n{excerpt}\n{margin}^", self.name))
    }
}

/// `size` is what the file claims to hold. A pipe claims nothing.
fn read_limited(reader: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let limit = SIZE_LIMIT_MIB << 20;
    if size <= limit {
        let mut bytes = Vec::with_capacity(size as usize);
        if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is larger than the limit of {SIZE_LIMIT_MIB} MiB")))
}

/// The few of `names` that are most like `wanted`, as `'a', 'b' or 'c'`. Those that contain it come first,
/// which finds a mangled name.
pub fn nearest(wanted: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let start = |name: &str| name.chars().take(100).collect::<String>();
    let distance = |name: &str| strsim::levenshtein(&start(wanted), &start(name));
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_by_cached_key(|name| (!name.as_ref().contains(wanted), distance(name.as_ref())));
    let quoted: Vec<_> = names.iter().take(3).map(|name| format!("'{}'", name.as_ref())).collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}
