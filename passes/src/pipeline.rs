//! Passes, and lists of them.

use crate::{Editor, Observer, Rule, generic, hexagon, machine};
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

const PASSES: [&BuiltIn; 7] = [
    &generic::DEAD_CODE,
    &generic::CONSTANTS,
    &generic::REDUNDANT,
    &generic::COPY_GENERATION,
    &generic::COPY_PROPAGATION,
    &hexagon::SIMPLIFY,
    &hexagon::RESCHEDULE,
];

const GROUPS: [&Group; 2] = [&hexagon::BIT_SIMPLIFY, &hexagon::LOOP_RESCHEDULING];

struct Stage {
    passes: Vec<Box<dyn Pass>>,
    rounds: usize,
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
        Stage { passes: passes.collect(), rounds: self.rounds }
    }

    pub fn pipeline(&self) -> Pipeline {
        Pipeline { stages: vec![self.stage()] }
    }
}

impl Pipeline {
    /// The pipeline that runs when none is named.
    pub fn for_target(target: &Target) -> Self {
        machine::for_target(target).default_pipeline()
    }

    /// The passes in a comma-separated list, or none for `none`.
    pub fn parse(names: &str) -> Result<Self, UnknownPass> {
        let mut pipeline = Self::default();
        for name in names.split(',').map(str::trim).filter(|&name| name != "none") {
            match (
                PASSES.iter().find(|pass| pass.name == name),
                GROUPS.iter().find(|group| group.name == name),
            ) {
                (Some(&pass), _) => pipeline.push(pass),
                (_, Some(group)) => pipeline.stages.push(group.stage()),
                _ => return Err(UnknownPass(name.to_owned())),
            }
        }
        Ok(pipeline)
    }

    /// Adds `pass` at the end. It runs once.
    pub fn push(&mut self, pass: impl Pass + 'static) {
        self.stages.push(Stage { passes: vec![Box::new(pass)], rounds: 1 });
    }

    /// Every name that [`Pipeline::parse`] accepts, with a summary.
    pub fn names() -> Vec<(&'static str, &'static str)> {
        let passes = PASSES.iter().map(|pass| (pass.name, pass.summary));
        passes.chain(GROUPS.iter().map(|group| (group.name, group.summary))).collect()
    }

    /// The name of every rule of the built-in passes, with the pass that has it.
    pub fn rules() -> Vec<(&'static str, &'static str)> {
        PASSES.iter().flat_map(|pass| pass.rules.iter().map(|rule| (rule.name, pass.name))).collect()
    }

    /// Runs the passes on `function`, and says whether it changed. An `optnone` function never does.
    pub fn run(&self, function: &mut Function, observer: &mut dyn Observer) -> bool {
        if function.attributes().optimize_none || self.stages.is_empty() {
            return false;
        }
        let mut editor = Editor::new(function, observer);
        self.stages.iter().fold(false, |changed, stage| stage.run(&mut editor) | changed)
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
