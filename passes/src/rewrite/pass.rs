//! Passes, and the lists of them that a back end names.

use super::{Editor, Rule};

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
    pub rules: Vec<&'static Rule>,
    /// What runs in the place of the driver.
    pub(super) whole: Option<fn(&mut Editor)>,
    pub(super) is_final: bool,
    /// Whether it has a turn only in the first round of a list that repeats.
    pub(super) runs_once: bool,
}

impl BuiltIn {
    /// The driver offers each instruction to these rules in their order, until one changes something: first in an exact
    /// sweep, and then in a relaxed one.
    pub fn new(
        name: &'static str,
        summary: &'static str,
        families: impl IntoIterator<Item = &'static [Rule]>,
    ) -> Self {
        Self {
            name,
            summary,
            rules: families.into_iter().flatten().collect(),
            whole: None,
            is_final: false,
            runs_once: false,
        }
    }

    /// `run` looks at the function as a whole, and makes its edits in the names of `rules`.
    pub fn whole(
        name: &'static str,
        summary: &'static str,
        rules: &'static [Rule],
        run: fn(&mut Editor),
    ) -> Self {
        Self { whole: Some(run), ..Self::new(name, summary, [rules]) }
    }

    /// In a list that is repeated, it runs just once, when the others have finished. It must come after them.
    pub fn finally(self) -> Self {
        Self { is_final: true, ..self }
    }

    /// Leaves it out of the later rounds, in which it would find nothing new.
    pub fn once(self) -> Self {
        Self { runs_once: true, ..self }
    }
}

/// A list of passes that goes by the name of the LLVM pass that it replaces.
pub(crate) struct Group {
    pub name: &'static str,
    pub summary: &'static str,
    /// The names of common passes, and of the back end's own.
    pub passes: &'static [&'static str],
    /// Whether the list is repeated until nothing changes.
    pub repeats: bool,
}
