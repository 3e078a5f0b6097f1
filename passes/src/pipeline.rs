//! The passes and their order.

use crate::Observer;
use bittracker::mir::Function;
use bittracker::target::Target;

/// A list of passes. One pipeline may run on many functions at once.
#[derive(Default)]
pub struct Pipeline {}

/// A name that is not among [`Pipeline::names`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownPass(pub String);

impl Pipeline {
    /// The pipeline that runs when none is named.
    pub fn for_target(_target: &Target) -> Self {
        Self {}
    }

    /// The passes in a comma-separated list, or none for `none`.
    pub fn parse(_names: &str) -> Result<Self, UnknownPass> {
        Ok(Self {})
    }

    /// Every name that [`Pipeline::parse`] accepts, with a summary.
    pub fn names() -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    /// The name of every rule of the built-in passes, with the pass that has it.
    pub fn rules() -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    /// Runs the passes on `function`, and says whether it changed.
    pub fn run(&self, _function: &mut Function, _observer: &mut dyn Observer) -> bool {
        false
    }
}
