//! What can be told from the arguments of clang or llc without running them.

use super::response_files;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// Options that name a file to write, in the next argument or after `=`.
const OUTPUTS: [&str; 10] = [
    "o",
    "output",
    "MF",
    "MJ",
    "dependency-file",
    "serialize-diagnostics",
    "foptimization-record-file",
    "pass-remarks-output",
    "split-dwarf-output",
    "info-output-file",
];

/// Options whose value is no input, though it may spell the output's name, as in `-e main -o main`.
const LABELS: &str = "D U e l u x z MQ MT Xassembler Xclang Xlinker Xpreprocessor arch dumpdir filetype framework \
    install_name main-file-name march mcpu mllvm mtriple split-dwarf-file target";

/// An option's name, and its value if that follows `=`.
fn option(arg: &OsStr) -> Option<(&str, Option<&OsStr>)> {
    let text = arg.as_bytes().strip_prefix(b"-").filter(|text| !text.is_empty())?;
    let mut parts = text.strip_prefix(b"-").unwrap_or(text).splitn(2, |&byte| byte == b'=');
    Some((str::from_utf8(parts.next()?).ok()?, parts.next().map(OsStr::from_bytes)))
}

/// Whether one of these options is there.
pub fn has_option(args: &[OsString], names: &[&str]) -> bool {
    args.iter().filter_map(|arg| option(arg)).any(|(name, _)| names.contains(&name))
}

fn values<'a>(args: &'a [OsString], names: &'a [&str]) -> impl Iterator<Item = &'a OsStr> {
    args.iter().enumerate().filter_map(|(index, arg)| match option(arg)? {
        (name, _) if !names.contains(&name) => None,
        (_, Some(value)) => Some(value),
        (_, None) => args.get(index + 1).map(OsString::as_os_str),
    })
}

/// The last value that one of these options has.
pub fn value_of(args: &[OsString], names: &[&str]) -> Option<String> {
    values(args, names).last().map(|value| value.to_string_lossy().into_owned())
}

/// The files that the options ask to have written.
pub fn outputs(args: &[OsString]) -> Vec<PathBuf> {
    let joined = args.iter().filter_map(|arg| {
        ["-o", "-MF"].iter().find_map(|start| arg.as_bytes().strip_prefix(start.as_bytes()))
    });
    let joined = joined.filter(|value| !value.is_empty()).map(OsStr::from_bytes);
    values(args, &OUTPUTS).chain(joined).map(PathBuf::from).collect()
}

/// The arguments that are neither options nor known to be their values. The input files are among them.
pub fn inputs(args: &[OsString]) -> Vec<PathBuf> {
    let (mut inputs, mut args) = (Vec::new(), args.iter());
    while let Some(arg) = args.next() {
        match option(arg) {
            Some((name, None)) if OUTPUTS.contains(&name) || LABELS.split(' ').any(|it| it == name) => {
                _ = args.next()
            }
            Some(_) => {}
            None => inputs.push(response_files::named_by(arg).unwrap_or(arg.as_ref()).to_owned()),
        }
    }
    inputs
}

/// Every path that the arguments may name, to read or to write.
pub fn paths(args: &[OsString]) -> Vec<PathBuf> {
    let after_equals = args.iter().filter_map(|arg| option(arg)?.1).map(PathBuf::from);
    after_equals.chain(inputs(args)).chain(outputs(args)).collect()
}

/// `flags`, in a form of which clang does not warn when it has no use for them.
pub fn quietly(flags: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let [start, end] = ["--start-no-unused-arguments", "--end-no-unused-arguments"].map(OsString::from);
    [start].into_iter().chain(flags).chain([end]).collect()
}

pub fn joined(name: &str, value: &Path) -> OsString {
    [name.as_ref(), value.as_os_str()].join(OsStr::new(""))
}

/// Whether a file is named as LLVM IR is.
pub fn is_ir(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ll" || extension == "bc")
}
