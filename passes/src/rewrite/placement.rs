//! Where in LLVM's pipeline the passes of a target belong. The command line knows targets only through this.

use bittracker::target::Target;

/// How to reach one target's passes from LLVM's programs.
#[non_exhaustive]
pub struct Placement {
    /// The instruction set.
    pub target: &'static Target,
    /// Its name in messages.
    pub title: &'static str,
    /// A triple for which clang compiles to it.
    pub triple: &'static str,
    /// The options with which llc stops where the target's default passes start.
    pub stop_options: &'static [&'static str],
    /// The passes that the plugin adds to LLVM's pipeline, in their order.
    pub stages: &'static [PluginStage],
    /// How the switches of the passes that it replaces start, each with what to do instead. The first match counts.
    pub switch_advice: &'static [(&'static str, &'static str)],
}

/// One of the plugin's passes. `llvm-plugin/Stages.h` has a row of the same name, which puts it in its place.
#[non_exhaustive]
pub struct PluginStage {
    /// Its name in LLVM's options.
    pub name: &'static str,
    /// What it runs.
    pub kind: StageKind,
    /// Whether it runs only when the user asks for it.
    pub is_opt_in: bool,
}

/// What a stage of the plugin runs.
#[derive(Clone, Copy)]
pub enum StageKind {
    /// One pass alone, in the place of LLVM's pass of the same name.
    Single {
        /// The name of both.
        pass: &'static str,
    },
    /// The target's default passes, or those that the user names and that have no stage of their own.
    Main {
        /// The pass of LLVM's whose place it takes.
        replaces: &'static str,
    },
    /// The same in the place of one of GlobalISel's combiners, and so only in a compilation that has that pass.
    Combiner {
        /// The name of that pass, and of the list of passes that runs by default.
        pass: &'static str,
    },
    /// Only the passes that the user names for it.
    Late {
        /// The passes of LLVM's that it may follow, in their order.
        anchors: &'static [&'static str],
    },
}

impl PluginStage {
    pub(crate) const fn combiner(name: &'static str, pass: &'static str) -> Self {
        Self { name, kind: StageKind::Combiner { pass }, is_opt_in: false }
    }

    /// Whether only a compilation with GlobalISel has it.
    pub fn needs_global_isel(&self) -> bool {
        matches!(self.kind, StageKind::Combiner { .. })
    }

    /// The pass of LLVM's whose place it takes.
    pub fn replaces(&self) -> Option<&'static str> {
        match self.kind {
            StageKind::Single { pass: name }
            | StageKind::Combiner { pass: name }
            | StageKind::Main { replaces: name } => Some(name),
            StageKind::Late { .. } => None,
        }
    }
}
