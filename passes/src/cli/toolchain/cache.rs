//! Keeps the compiled plugin in the user's cache.
//!
//! An entry's name is a hash of all that went into it. It is made under a lock and appears by a rename,
//! so parallel builds make it once and never see half of it.

use super::Failure;
use super::llvm::{Llvm, output_of};
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::path::{Path, PathBuf};

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../llvm-plugin/", $name)))),*] };
}

/// The plugin's source, by file name. The first file includes the rest.
const SOURCES: [(&str, &str); 7] =
    sources!["Plugin.cpp", "Edits.h", "Engine.h", "Process.h", "Request.h", "Stages.h", "Wire.h"];

const COMPILER_FLAGS: [&str; 5] = ["-O2", "-fPIC", "-shared", "-fvisibility=hidden", "-w"];

const PLUGIN: &str = "bitopt.so";

/// The name under which the plugin looks for the engine beside itself.
const ENGINE: &str = "bitopt";

/// Names the cache's folder.
const OVERRIDE: &str = "BITOPT_CACHE_DIR";

/// The plugin for `llvm`, compiled now if need be.
pub fn plugin(llvm: &Llvm) -> Result<PathBuf, Failure> {
    let name = format!("plugin-{}", digest((SOURCES, COMPILER_FLAGS, llvm)));
    let entry = entry(&name, |folder| {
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
    let entry = entry(&format!("engine-{digest}"), |folder| {
        let copy = |from: &Path, name| fs::copy(from, folder.join(name)).map(drop);
        copy(&plugin, PLUGIN).and_then(|()| copy(&engine, ENGINE)).map_err(unwritable(folder))
    })?;
    Ok(Bundle { plugin: entry.join(PLUGIN), digest })
}

/// The path of the running `bitopt`.
pub fn this_program() -> Result<PathBuf, Failure> {
    std::env::current_exe().map_err(|error| Failure::input(format!("cannot find bitopt's own path: {error}")))
}

fn digest(value: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(value))
}

fn root() -> Result<PathBuf, Failure> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = || variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let root = variable(OVERRIDE).or_else(|| Some(shared()?.join("bitopt")));
    let root = root.ok_or_else(|| Failure::input(format!("there is no home folder: set {OVERRIDE}")))?;
    std::path::absolute(&root).map_err(unwritable(&root))
}

/// The folder `name` of the cache. If it lacks the plugin, `fill` is given an empty folder that becomes it.
fn entry(name: &str, fill: impl FnOnce(&Path) -> Result<(), Failure>) -> Result<PathBuf, Failure> {
    let root = root()?;
    let entry = root.join(name);
    let is_ready = || entry.join(PLUGIN).exists();
    if is_ready() {
        return Ok(entry);
    }
    let lock = fs::create_dir_all(&root).and_then(|()| File::create(root.join("lock")));
    let _held = lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(unwritable(&root))?;
    if !is_ready() {
        let folder = root.join("unfinished");
        // What an interrupted run or a cache cleaner left behind is of no use.
        for stale in [&folder, &entry].into_iter().filter(|path| path.exists()) {
            fs::remove_dir_all(stale).map_err(unwritable(&root))?;
        }
        fs::create_dir(&folder).map_err(unwritable(&root))?;
        fill(&folder)?;
        fs::rename(&folder, &entry).map_err(unwritable(&root))?;
    }
    Ok(entry)
}

fn unwritable(folder: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| {
        let folder = folder.display();
        Failure::input(format!(
            "cannot keep the plugin in {folder}: {error}\nSet {OVERRIDE} to a writable folder."
        ))
    }
}
