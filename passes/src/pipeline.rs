//! The only list of targets, and the passes by name.

use crate::rewrite::{Backend, BuiltIn, Driver, Editor, Group, Observer, Pass, Placement};
use crate::{common, targets};
use bittracker::mir::Function;
use bittracker::target::Target;
use std::fmt;

/// A target's back end for selected code comes before that for its generic code.
const BACKENDS: [&dyn Backend; 4] = [
    &targets::hexagon::Hexagon,
    &targets::aarch64::selected::AArch64,
    &targets::aarch64::generic::BACKEND,
    &targets::amdgpu::BACKEND,
];

/// Where the passes of each target stand in LLVM's pipeline. The first target is the default one.
pub static PLACEMENTS: &[&Placement] = &[
    &targets::hexagon::placement::PLACEMENT,
    &targets::aarch64::placement::PLACEMENT,
    &targets::amdgpu::placement::PLACEMENT,
];

/// The index of the back end for `function`. Selected code that has none of its own gets its target's other one.
fn backend_of(function: &Function) -> usize {
    let mut own = (0..BACKENDS.len()).filter(|&at| BACKENDS[at].target() == function.target());
    if function.is_generic() { own.next_back() } else { own.next() }.expect("every target has a back end")
}

/// The passes that a back end can run.
fn passes_of(backend: &dyn Backend) -> Vec<BuiltIn> {
    common::passes().into_iter().chain(backend.passes()).collect()
}

enum Stage {
    /// A pass of the user's, which runs on any code.
    Custom(Box<dyn Pass>),
    BuiltIn {
        driver: Driver,
        backend: usize,
        /// Whether it takes all that its back end is given, and not only the kind of code that this is for.
        is_common: bool,
    },
}

impl Stage {
    fn new(name: &'static str, passes: &[BuiltIn], repeats: bool, backend: usize, is_common: bool) -> Self {
        Self::BuiltIn {
            driver: Driver::new(name, BACKENDS[backend].target(), passes, repeats),
            backend,
            is_common,
        }
    }

    fn group(group: &Group, backend: usize) -> Self {
        let mut known = passes_of(BACKENDS[backend]);
        let take = |&name: &&str| {
            let position = known.iter().position(|pass| pass.name == name);
            known.swap_remove(position.expect("a group names passes that its back end has, each once"))
        };
        let passes: Vec<_> = group.passes.iter().map(take).collect();
        Self::new(group.name, &passes, group.repeats, backend, false)
    }

    /// The pass or the group called `name`, if that back end has one.
    fn named(name: &str, backend: usize) -> Option<Self> {
        if let Some(group) = BACKENDS[backend].groups().iter().find(|group| group.name == name) {
            return Some(Self::group(group, backend));
        }
        let pass = passes_of(BACKENDS[backend]).into_iter().find(|pass| pass.name == name)?;
        let is_common = common::passes().iter().any(|pass| pass.name == name);
        Some(Self::new(pass.name, &[pass], false, backend, is_common))
    }

    fn covers(&self, function: &Function) -> bool {
        let &Self::BuiltIn { backend, is_common, .. } = self else { return true };
        backend == backend_of(function)
            && (is_common || BACKENDS[backend].is_generic() == function.is_generic())
    }

    fn run(&self, editor: &mut Editor) -> bool {
        match self {
            Self::Custom(pass) => editor.run(pass.as_ref()),
            Self::BuiltIn { driver, .. } => driver.run(editor),
        }
    }
}

/// A list of passes. One pipeline may run on many functions at once.
#[derive(Default)]
pub struct Pipeline {
    stages: Vec<Stage>,
}

/// A name that is not among [`Pipeline::names`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownPass(pub String);

impl fmt::Display for UnknownPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no pass is called '{}'", self.0)
    }
}

impl std::error::Error for UnknownPass {}

impl Pipeline {
    /// The pipeline that runs when none is named. It has a part for selected code and a part for generic code.
    pub fn for_target(target: &Target) -> Self {
        let own = BACKENDS.iter().enumerate().filter(|(_, backend)| backend.target() == target);
        Self { stages: own.map(|(at, backend)| Stage::group(&backend.groups()[0], at)).collect() }
    }

    /// The passes in a comma-separated list, or none for `none`.
    pub fn parse(names: &str) -> Result<Self, UnknownPass> {
        let mut stages = Vec::new();
        for name in names.split(',').map(str::trim).filter(|&name| name != "none") {
            let before = stages.len();
            stages.extend((0..BACKENDS.len()).filter_map(|backend| Stage::named(name, backend)));
            if stages.len() == before {
                return Err(UnknownPass(name.to_owned()));
            }
        }
        Ok(Self { stages })
    }

    /// Adds `pass` at the end. It runs once.
    pub fn push(&mut self, pass: impl Pass + 'static) {
        self.stages.push(Stage::Custom(Box::new(pass)));
    }

    /// Every name that [`Pipeline::parse`] accepts, with a summary.
    pub fn names() -> Vec<(&'static str, &'static str)> {
        let passes = BACKENDS.into_iter().flat_map(passes_of).map(|pass| (pass.name, pass.summary));
        let groups = BACKENDS.into_iter().flat_map(Backend::groups).map(|group| (group.name, group.summary));
        distinct(passes.chain(groups))
    }

    /// The name of every rule of the built-in passes, with the pass that has it.
    pub fn rules() -> Vec<(&'static str, &'static str)> {
        let passes = BACKENDS.into_iter().flat_map(passes_of);
        distinct(passes.flat_map(|pass| pass.rules.into_iter().map(move |rule| (rule.name, pass.name))))
    }

    /// Runs the passes on `function`, and says whether it changed. An `optnone` function never does.
    pub fn run(&self, function: &mut Function, observer: &mut dyn Observer) -> bool {
        let stages: Vec<_> = self.stages.iter().filter(|stage| stage.covers(function)).collect();
        if function.attributes().optimize_none || stages.is_empty() {
            return false;
        }
        let backend = BACKENDS[backend_of(function)];
        let mut editor = Editor::new(function, backend, observer);
        stages.into_iter().fold(false, |changed, stage| stage.run(&mut editor) | changed)
    }
}

/// The first of each, in their order.
fn distinct<T: Copy + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.filter(|&item| seen.insert(item)).collect()
}

#[cfg(test)]
mod tests;
