//! Keeps the compiled plugin in the user's cache.
//!
//! An entry's name is a hash of all that went into it. It is made under a lock and appears by a rename,
//! so parallel builds make it once and never see half of it. It holds a checksum of its files, and is made
//! again when they no longer match.

use super::llvm::{Llvm, output_of};
use super::{Failure, trust};
use std::fs::{self, DirBuilder, File, Permissions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../llvm-plugin/", $name)))),*] };
}

/// The plugin's source, by file name. The first file includes the rest.
const SOURCES: &[(&str, &str)] = &sources![
    "Plugin.cpp",
    "CarriedDependences.h",
    "CombinedHalves.h",
    "Combiners.h",
    "Dependences.h",
    "Edits.h",
    "Engine.h",
    "FoldedIncrements.h",
    "Generic.h",
    "Guards.h",
    "HardwareLoops.h",
    "LoopAliasing.h",
    "PairCopies.h",
    "PipelinedLoops.h",
    "PrintApart.h",
    "Process.h",
    "Releases.h",
    "Request.h",
    "SavedLoops.h",
    "SavedModules.h",
    "ScalarSelection.h",
    "Stages.h",
    "VectorProducts.h",
    "VectorSelection.h",
    "Wire.h"
];

/// The LLVM in rustc has no run-time type information to link against, and the plugin needs none.
const COMPILER_FLAGS: [&str; 6] = ["-O2", "-fPIC", "-shared", "-fno-rtti", "-fvisibility=hidden", "-w"];

const PLUGIN: &str = "bitopt.so";

/// The name under which the plugin looks for the engine beside itself.
const ENGINE: &str = "bitopt";

const CHECKSUM: &str = "checksum";

/// Of folders and programs, whatever the umask: only their owner may write them.
const MODE: u32 = 0o755;

/// Names the cache's folder.
const OVERRIDE: &str = "BITOPT_CACHE_DIR";

fn plugin_entry(llvm: &Llvm) -> String {
    format!("plugin-{}", digest((SOURCES, COMPILER_FLAGS, llvm)))
}

/// The plugin for `llvm`, if the cache has it in good order.
pub fn ready_plugin(llvm: &Llvm) -> Option<PathBuf> {
    let entry = root().ok()?.canonicalize().ok()?.join(plugin_entry(llvm));
    matches!(is_ready(&entry, &[PLUGIN]), Ok(true)).then(|| entry.join(PLUGIN))
}

/// The plugin for `llvm`, compiled now if need be.
pub fn plugin(llvm: &Llvm) -> Result<PathBuf, Failure> {
    let entry = entry(&plugin_entry(llvm), &[PLUGIN], |folder| {
        let mut compiler = llvm.plugin_compiler()?;
        for (name, text) in SOURCES {
            fs::write(folder.join(name), text).map_err(unwritable(folder))?;
        }
        compiler.current_dir(folder).args(COMPILER_FLAGS).args([SOURCES[0].0, "-o", PLUGIN]);
        output_of(&mut compiler, "compile bitopt's plugin for LLVM").map(drop)
    })?;
    Ok(entry.join(PLUGIN))
}

/// A plugin that has a copy of this program beside it, and so needs nothing in the environment.
pub struct Bundle {
    pub plugin: PathBuf,
    /// Differs whenever the plugin or the engine does.
    pub digest: String,
}

/// The bundle for `llvm`, made now if need be.
pub fn bundle(llvm: &Llvm) -> Result<Bundle, Failure> {
    let (plugin, engine) = (plugin(llvm)?, this_program()?);
    let code = fs::read(&engine).map_err(|error| Failure::input(format!("{}: {error}", engine.display())))?;
    let digest = digest((llvm, code));
    let entry = entry(&format!("engine-{digest}"), &[PLUGIN, ENGINE], |folder| {
        let copy = |from: &Path, name| fs::copy(from, folder.join(name)).map(drop);
        copy(&plugin, PLUGIN).and_then(|()| copy(&engine, ENGINE)).map_err(unwritable(folder))
    })?;
    Ok(Bundle { plugin: entry.join(PLUGIN), digest })
}

/// The path of the running `bitopt`.
pub fn this_program() -> Result<PathBuf, Failure> {
    std::env::current_exe().map_err(|error| Failure::input(format!("cannot find bitopt's own path: {error}")))
}

/// A file called `name` that holds `text`, in the folder `folder` of the cache.
pub fn file(folder: &str, name: &str, text: &str) -> Result<PathBuf, Failure> {
    let write = |folder: &Path| fs::write(folder.join(name), text).map_err(unwritable(folder));
    Ok(entry(folder, &[name], write)?.join(name))
}

pub fn digest(value: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(value))
}

fn root() -> Result<PathBuf, Failure> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = || variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let root = variable(OVERRIDE).or_else(|| Some(shared()?.join("bitopt")));
    root.ok_or_else(|| Failure::input(format!("there is no home folder: set {OVERRIDE}")))
}

/// The folder `name` of the cache. Unless it has all of `files` undamaged, `fill` is given an empty folder that
/// becomes it.
fn entry(
    name: &str,
    files: &[&str],
    fill: impl FnOnce(&Path) -> Result<(), Failure>,
) -> Result<PathBuf, Failure> {
    let root = root()?;
    let made = DirBuilder::new().recursive(true).mode(MODE).create(&root);
    // With no link in the path, what is loaded is what was checked.
    let root = made.and_then(|()| root.canonicalize()).map_err(unwritable(&root))?;
    let entry = root.join(name);
    if is_ready(&entry, files)? {
        return Ok(entry);
    }
    let lock = File::options().create(true).append(true).open(root.join("lock"));
    let _held = lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(unwritable(&root))?;
    if !is_ready(&entry, files)? {
        let folder = root.join("unfinished");
        // What an interrupted run or a cache cleaner left behind is of no use.
        remove(&folder).and_then(|()| remove(&entry)).map_err(unwritable(&root))?;
        DirBuilder::new().mode(0o700).create(&folder).map_err(unwritable(&root))?;
        fill(&folder)?;
        seal(&folder, files).and_then(|()| fs::rename(&folder, &entry)).map_err(unwritable(&root))?;
    }
    Ok(entry)
}

/// Whether `entry` has all of `files` as they were made. It is a failure if another user could change them.
fn is_ready(entry: &Path, files: &[&str]) -> Result<bool, Failure> {
    trust::check(entry, files).map_err(|doubt| {
        Failure::input(format!(
            "the plugin's cache is not safe to use: {doubt}\nDelete the cache, or set {OVERRIDE} to a folder \
             that only you can write."
        ))
    })?;
    Ok(match (fs::read_to_string(entry.join(CHECKSUM)), checksum(entry, files)) {
        (Ok(recorded), Ok(actual)) => recorded == actual,
        _ => false,
    })
}

/// Covers what the files hold, and whether their owner may run them.
fn checksum(folder: &Path, files: &[&str]) -> io::Result<String> {
    let mut contents = Vec::new();
    for path in files.iter().map(|name| folder.join(name)) {
        contents.push((fs::read(&path)?, fs::metadata(&path)?.permissions().mode() & 0o100));
    }
    Ok(digest(contents))
}

/// Sets the permissions of a finished folder, and records its checksum.
fn seal(folder: &Path, files: &[&str]) -> io::Result<()> {
    for name in files {
        fs::set_permissions(folder.join(name), Permissions::from_mode(MODE))?;
    }
    fs::write(folder.join(CHECKSUM), checksum(folder, files)?)?;
    fs::set_permissions(folder.join(CHECKSUM), Permissions::from_mode(0o644))?;
    fs::set_permissions(folder, Permissions::from_mode(MODE))
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

fn unwritable(folder: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| {
        let folder = folder.display();
        Failure::input(format!(
            "cannot keep the plugin in {folder}: {error}\nSet {OVERRIDE} to a writable folder."
        ))
    }
}
