//! Passes, and lists of them.

use crate::{Editor, Observer, Rule, aarch64, common, generic, hexagon, machine};
use bittracker::mir::Function;
use bittracker::target::Target;
use std::fmt;

/// A transformation.
pub trait Pass: Sync {
    /// Its name in `--passes`, statistics and remarks.
    fn name(&self) -> &'static str;

    /// Asks `editor` for the rewrites that it finds.
    fn run(&self, editor: &mut Editor);
}

/// A pass that can be named on the command line.
pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub summary: &'static str,
    pub rules: &'static [&'static Rule],
    pub run: fn(&mut Editor),
}

impl Pass for &'static BuiltIn {
    fn name(&self) -> &'static str {
        self.name
    }

    fn run(&self, editor: &mut Editor) {
        (self.run)(editor);
    }
}

/// A list of passes that goes by the name of the LLVM pass that it replaces.
pub(crate) struct Group {
    pub name: &'static str,
    pub summary: &'static str,
    pub passes: &'static [&'static BuiltIn],
    /// The list is repeated until nothing changes, but at most this often.
    pub rounds: usize,
}

/// The code that a pass understands. It passes over other functions.
#[derive(Clone, Copy)]
enum Scope {
    Any,
    Generic,
    /// The selected code of the target with this name.
    Selected(&'static str),
}

const PASSES: &[(&BuiltIn, Scope)] = &[
    (&common::DEAD_CODE, Scope::Any),
    (&common::CONSTANTS, Scope::Any),
    (&common::REDUNDANT, Scope::Any),
    (&common::COPY_GENERATION, Scope::Any),
    (&common::COPY_PROPAGATION, Scope::Any),
    (&hexagon::SIMPLIFY, Scope::Selected("hexagon")),
    (&hexagon::RESCHEDULE, Scope::Selected("hexagon")),
    (&generic::COMBINE, Scope::Generic),
    (&aarch64::COMBINE, Scope::Selected("aarch64")),
];

fn groups() -> impl Iterator<Item = &'static Group> {
    let selected = [&hexagon::BIT_SIMPLIFY, &hexagon::LOOP_RESCHEDULING, &aarch64::MACHINE_COMBINER];
    selected.into_iter().chain(&generic::GROUPS)
}

impl Scope {
    /// That of the passes with these names together.
    fn of(mut names: impl Iterator<Item = &'static str>) -> Self {
        let narrow = |name| PASSES.iter().find(|entry| entry.0.name == name && !matches!(entry.1, Self::Any));
        names.find_map(narrow).map_or(Self::Any, |entry| entry.1)
    }

    fn covers(self, function: &Function) -> bool {
        match self {
            Self::Any => true,
            Self::Generic => function.is_generic(),
            Self::Selected(target) => function.target().name() == target && !function.is_generic(),
        }
    }
}

struct Stage {
    passes: Vec<Box<dyn Pass>>,
    rounds: usize,
    scope: Scope,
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

impl Group {
    fn stage(&self) -> Stage {
        let passes = self.passes.iter().map(|&pass| Box::new(pass) as Box<dyn Pass>);
        let scope = Scope::of(self.passes.iter().map(|pass| pass.name));
        Stage { passes: passes.collect(), rounds: self.rounds, scope }
    }

    pub fn pipeline(&self) -> Pipeline {
        Pipeline { stages: vec![self.stage()] }
    }
}

impl Pipeline {
    /// The pipeline that runs when none is named. It has a part for selected code and a part for generic code.
    pub fn for_target(target: &Target) -> Self {
        Self {
            stages: machine::for_target(target)
                .flat_map(|machine| machine.default_pipeline().stages)
                .collect(),
        }
    }

    /// The passes in a comma-separated list, or none for `none`.
    pub fn parse(names: &str) -> Result<Self, UnknownPass> {
        let mut pipeline = Self::default();
        for name in names.split(',').map(str::trim).filter(|&name| name != "none") {
            match (
                PASSES.iter().find(|entry| entry.0.name == name),
                groups().find(|group| group.name == name),
            ) {
                (Some(&(pass, scope)), _) => {
                    pipeline.stages.push(Stage { passes: vec![Box::new(pass)], rounds: 1, scope })
                }
                (_, Some(group)) => pipeline.stages.push(group.stage()),
                _ => return Err(UnknownPass(name.to_owned())),
            }
        }
        Ok(pipeline)
    }

    /// Adds `pass` at the end. It runs once.
    pub fn push(&mut self, pass: impl Pass + 'static) {
        self.stages.push(Stage { passes: vec![Box::new(pass)], rounds: 1, scope: Scope::Any });
    }

    /// Every name that [`Pipeline::parse`] accepts, with a summary.
    pub fn names() -> Vec<(&'static str, &'static str)> {
        let passes = PASSES.iter().map(|(pass, _)| (pass.name, pass.summary));
        passes.chain(groups().map(|group| (group.name, group.summary))).collect()
    }

    /// The name of every rule of the built-in passes, with the pass that has it.
    pub fn rules() -> Vec<(&'static str, &'static str)> {
        PASSES.iter().flat_map(|(pass, _)| pass.rules.iter().map(|rule| (rule.name, pass.name))).collect()
    }

    /// Runs the passes on `function`, and says whether it changed. An `optnone` function never does.
    pub fn run(&self, function: &mut Function, observer: &mut dyn Observer) -> bool {
        let stages: Vec<_> = self.stages.iter().filter(|stage| stage.scope.covers(function)).collect();
        if function.attributes().optimize_none || stages.is_empty() {
            return false;
        }
        let mut editor = Editor::new(function, observer);
        stages.into_iter().fold(false, |changed, stage| stage.run(&mut editor) | changed)
    }
}

impl Stage {
    /// Stops as soon as every pass has had a turn since the last change.
    fn run(&self, editor: &mut Editor) -> bool {
        let (mut changed, mut idle) = (false, 0);
        for pass in self.passes.iter().cycle().take(self.rounds * self.passes.len()) {
            idle = if editor.run(pass.as_ref()) { 0 } else { idle + 1 };
            changed |= idle == 0;
            if idle == self.passes.len() {
                break;
            }
        }
        changed
    }
}
