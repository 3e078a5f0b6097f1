//! The only list of targets, and the passes by name.

use crate::rewrite::{Backend, BuiltIn, Editor, Group, Observer, Pass, Placement};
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
    let mut own = (0..BACKENDS.len()).filter(|&at| std::ptr::eq(BACKENDS[at].target(), function.target()));
    if function.is_generic() { own.next_back() } else { own.next() }.expect("every target has a back end")
}

/// The passes that a back end can run.
fn passes_of(backend: &dyn Backend) -> Vec<BuiltIn> {
    common::passes().into_iter().chain(backend.passes()).collect()
}

/// The code that a stage understands. It passes over other functions.
#[derive(Clone, Copy)]
enum Scope {
    Any,
    /// All that the back end with this index is given.
    Common(usize),
    /// The kind of code that it is for.
    Own(usize),
}

impl Scope {
    fn covers(self, function: &Function) -> bool {
        match self {
            Self::Any => true,
            Self::Common(at) => at == backend_of(function),
            Self::Own(at) => at == backend_of(function) && BACKENDS[at].is_generic() == function.is_generic(),
        }
    }
}

struct Stage {
    name: &'static str,
    passes: Vec<Box<dyn Pass>>,
    repeats: bool,
    scope: Scope,
}

impl Stage {
    fn single(pass: impl Pass + 'static, scope: Scope) -> Self {
        Self { name: pass.name(), passes: vec![Box::new(pass)], repeats: false, scope }
    }

    fn group(group: &Group, backend: usize) -> Self {
        let pass = |&name: &&str| -> Box<dyn Pass> {
            let pass = passes_of(BACKENDS[backend]).into_iter().find(|pass| pass.name == name);
            Box::new(pass.expect("a group names passes that its back end has"))
        };
        let passes = group.passes.iter().map(pass).collect();
        Self { name: group.name, passes, repeats: group.repeats, scope: Scope::Own(backend) }
    }

    /// The pass or the group called `name`, if that back end has one.
    fn named(name: &str, backend: usize) -> Option<Self> {
        let find = |passes: Vec<BuiltIn>| passes.into_iter().find(|pass| pass.name == name);
        if let Some(group) = BACKENDS[backend].groups().iter().find(|group| group.name == name) {
            return Some(Self::group(group, backend));
        }
        match find(common::passes()) {
            Some(pass) => Some(Self::single(pass, Scope::Common(backend))),
            None => Some(Self::single(find(BACKENDS[backend].passes())?, Scope::Own(backend))),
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
        let own = BACKENDS.iter().enumerate().filter(|(_, backend)| std::ptr::eq(backend.target(), target));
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
        self.stages.push(Stage::single(pass, Scope::Any));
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
        let stages: Vec<_> = self.stages.iter().filter(|stage| stage.scope.covers(function)).collect();
        if function.attributes().optimize_none || stages.is_empty() {
            return false;
        }
        let backend = BACKENDS[backend_of(function)];
        let mut editor = Editor::new(function, backend, observer);
        stages
            .into_iter()
            .fold(false, |changed, stage| editor.run(stage.name, &stage.passes, stage.repeats) | changed)
    }
}

/// The first of each, in their order.
fn distinct<T: Copy + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.filter(|&item| seen.insert(item)).collect()
}
