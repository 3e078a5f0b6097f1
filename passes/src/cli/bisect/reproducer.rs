//! Cuts the culprit's function out of the build, as LLVM IR from which `bitopt llc` makes the same rewrite.

use super::builds::{Builds, Variant};
use super::search::{Culprit, Rewrites};
use crate::cli::symbols::lasting_name;
use crate::cli::toolchain::llvm::{Llvm, cannot_run, output_of};
use crate::cli::toolchain::trial::{Invocation, Plan};
use crate::cli::toolchain::{self, options};
use crate::cli::{Failure, output};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// They tell the plugin where to save the modules that define a function, and which function. See `SavedModules.h`.
const SAVE_FOLDER: &str = "BITOPT_SAVE_FOLDER";
const SAVE_FUNCTION: &str = "BITOPT_SAVE_FUNCTION";

pub struct Reproducer {
    pub script: PathBuf,
    pub source_file: String,
    /// The place of the instruction, and the text of that line if it can be read.
    pub source_line: String,
    /// What the instruction becomes, and why.
    pub change: String,
}

/// A function in a module of its own, and how to compile it as the build does.
struct Extract {
    ir: PathBuf,
    llc_flags: Vec<String>,
    /// The value of `BITOPT_FLAGS`.
    options: String,
}

impl Reproducer {
    pub fn make(
        builds: &mut Builds,
        rewrites: &Rewrites,
        culprit: &Culprit,
        folder: &Path,
    ) -> Result<Self, Failure> {
        let saved = builds.folder("modules")?;
        let plan = Plan { needs_source_lines: true, ..rewrites.plan(culprit.position - 1) };
        let function = lasting_name(&culprit.function);
        builds
            .build(&Variant::Planned(plan), &[(SAVE_FOLDER, &saved), (SAVE_FUNCTION, function.as_ref())])?;
        builds.report("with source lines", "built for a reproducer");
        let invocation = builds.invocation(culprit.output.as_deref());
        let (extract, step) = best_extract(&saved, culprit, invocation)?;
        let messages = extract.compile(step, Path::new("/dev/null"))?;
        let remark = messages.lines().filter_map(|line| line.strip_prefix("remark: ")).next_back();
        let (place, change) = remark
            .and_then(|remark| remark.split_once(&format!(": {}: ", culprit.rewrite.rule)))
            .ok_or_else(|| Failure::input("llc gave no remark on the rewrite"))?;
        let ir = fs::read_to_string(&extract.ir).map_err(Failure::input)?;
        let directory = invocation.map_or(Path::new(""), |it| &it.directory);
        Ok(Self {
            script: extract.write(&ir, step, culprit, folder)?,
            source_file: source_file(&ir).into(),
            source_line: source_line(place, directory).unwrap_or_else(|| start_of_function(&ir)),
            change: change.into(),
        })
    }
}

/// Several modules may have a function of that name. Gives the one in which the culprit is seen again, and the
/// number that `--opt-bisect-limit` has for it there.
fn best_extract(
    saved: &Path,
    culprit: &Culprit,
    invocation: Option<&Invocation>,
) -> Result<(Extract, u64), Failure> {
    let entries = fs::read_dir(saved).map_err(Failure::input)?;
    let modules =
        entries.flatten().map(|it| it.path()).filter(|it| it.extension().is_some_and(|it| it == "bc"));
    let (llvm, mut similar) = (Llvm::find()?, None);
    for module in modules {
        let extract = Extract::new(&llvm, &module, invocation)?;
        let messages = extract.compile(-1, Path::new("/dev/null"))?;
        let mut steps = messages.lines().filter_map(|line| line.strip_prefix("BISECT: running rewrite ("));
        let Some((step, rewrite)) = steps.nth(culprit.number as usize - 1).and_then(|it| it.split_once(") "))
        else {
            continue;
        };
        let step = step.parse().map_err(Failure::input)?;
        if rewrite.starts_with(&format!("{}/{} ", culprit.rewrite.pass, culprit.rewrite.rule)) {
            if rewrite.ends_with(&culprit.rewrite.instruction) {
                return Ok((extract, step));
            }
            // Outside its module, the function may number its registers or name its symbols differently.
            similar = Some((extract, step));
        }
    }
    similar.ok_or_else(|| {
        Failure::input("the function does not get that rewrite when it is compiled on its own")
    })
}

impl Extract {
    fn new(llvm: &Llvm, module: &Path, invocation: Option<&Invocation>) -> Result<Self, Failure> {
        let notes = fs::read_to_string(module.with_extension("txt")).map_err(Failure::input)?;
        let mut notes = notes.lines();
        let (function, ir) = (notes.next().unwrap_or_default(), module.with_extension("ll"));
        let mut extract = llvm.command("llvm-extract")?;
        extract.args(["-S", "--keep-const-init", &format!("--func={function}"), "-o"]).arg(&ir).arg(module);
        output_of(&mut extract, "extract the function")?;
        let mut llc_flags = Vec::from_iter(notes.map(String::from));
        llc_flags.extend(invocation.iter().flat_map(|it| it.llvm_options.clone()));
        let mut words = invocation.map_or_else(options::from_environment, |it| Ok(it.options.clone()))?;
        words.retain(|word| !word.starts_with("--trial"));
        Ok(Self { ir, llc_flags, options: options::for_environment(&words)? })
    }

    /// llc's messages, when the steps after `limit` are skipped. It may well crash, if that is the fault.
    fn compile(&self, limit: impl std::fmt::Display, assembly: &Path) -> Result<String, Failure> {
        let mut llc = Command::new(toolchain::this_program()?);
        llc.env(options::VARIABLE, &self.options).arg("llc").args(&self.llc_flags).arg(&self.ir);
        llc.args(["-pass-remarks=bitopt", &format!("--bitopt-opt-bisect-limit={limit}"), "-o"]).arg(assembly);
        let messages = llc.output().map_err(|error| cannot_run(&llc, error))?.stderr;
        Ok(String::from_utf8_lossy(&messages).into_owned())
    }

    /// Writes the function, the script and the assembly that it gives. Returns the script's path.
    fn write(&self, ir: &str, step: u64, culprit: &Culprit, folder: &Path) -> Result<PathBuf, Failure> {
        let unwritable = |error| Failure::input(format!("{} cannot be written: {error}", folder.display()));
        fs::create_dir_all(folder).map_err(unwritable)?;
        output::write(&folder.join("function.ll"), &[ir])?;
        let quoted = options::for_environment;
        let script = format!(
            "#!/bin/sh\n\
             # Compiles one function up to a rewrite by the rule {rule}: good.s is without it, and bad.s with it.\n\
             cd \"$(dirname \"$0\")\" || exit\n\
             export {variable}={options}\n\
             compile() {{ bitopt llc {flags} function.ll \"$@\"; }}\n\
             compile --bitopt-opt-bisect-limit={before} -o good.s 2> /dev/null\n\
             compile --bitopt-opt-bisect-limit={step} --bitopt-verify -o /dev/null 2>&1 | grep -v '^BISECT'\n\
             compile --bitopt-opt-bisect-limit={step} -o bad.s 2> /dev/null\n\
             diff -u good.s bad.s\n",
            rule = culprit.rewrite.rule,
            variable = options::VARIABLE,
            options = quoted(std::slice::from_ref(&self.options))?,
            flags = quoted(&self.llc_flags)?,
            before = step - 1,
        );
        let path = folder.join("reproduce.sh");
        output::write(&path, &[script])?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).map_err(unwritable)?;
        self.compile(step - 1, &folder.join("good.s"))?;
        self.compile(step, &folder.join("bad.s"))?;
        Ok(path)
    }
}

/// The value of `key` in a line of LLVM IR, without its quotes.
fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let rest = line.split_once(key)?.1;
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split([' ', ',', ')']).next(),
    }
}

/// The line of `ir` that defines the metadata to which `key` in `line` refers.
fn node<'a>(ir: &'a str, line: &str, key: &str) -> Option<&'a str> {
    let start = format!("{} = ", field(line, key)?);
    ir.lines().find(|line| line.starts_with(&start))
}

/// The debug information of the one function in `ir`.
fn subprogram(ir: &str) -> Option<&str> {
    node(ir, ir.lines().find(|line| line.starts_with("define "))?, " !dbg ")
}

/// The file from which the function was compiled. After full LTO, only its debug information says.
fn source_file(ir: &str) -> &str {
    let of_unit = || field(node(ir, node(ir, subprogram(ir)?, " unit: ")?, " file: ")?, "filename: ");
    of_unit().or_else(|| field(ir, "source_filename = ")).unwrap_or_default()
}

/// Stands in for the line of an instruction that has none.
fn start_of_function(ir: &str) -> String {
    let place = subprogram(ir).and_then(|function| {
        Some((field(node(ir, function, " file: ")?, "filename: ")?, field(function, " line: ")?))
    });
    match place {
        Some((file, line)) => {
            format!("{file}:{line}, where the function starts; the instruction has no line")
        }
        None => "unknown; add -g to the build".into(),
    }
}

/// `place` has the form `FILE:LINE:COLUMN`, where the line is 0 if it is not known.
fn source_line(place: &str, directory: &Path) -> Option<String> {
    let (file, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
    let index = line.parse::<usize>().ok()?.checked_sub(1)?;
    let source = fs::read(directory.join(file)).unwrap_or_default();
    let source = String::from_utf8_lossy(&source);
    Some(source.lines().nth(index).map_or(place.into(), |text| format!("{place}: {}", text.trim())))
}
