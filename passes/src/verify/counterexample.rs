//! Inputs that part two versions of a function, and how to tell a user.

use bittracker::interpreter::{Difference, Event, Inputs};
use bittracker::mir::Function;
use std::fmt;

/// Inputs on which the interpreter has seen two versions of a function differ. It prints as what each did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The inputs.
    pub inputs: Inputs,
    /// The first events that differ.
    pub difference: Difference,
    descriptions: [String; 2],
}

impl Counterexample {
    pub(super) fn new([before, after]: [&Function; 2], inputs: Inputs, difference: Difference) -> Self {
        let describe = |function, event: Option<Event>| {
            event.map_or("nothing more happens".into(), |event| event.describe(function).to_string())
        };
        let descriptions = [describe(before, difference.before), describe(after, difference.after)];
        Self { inputs, difference, descriptions }
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "before: {}\nafter:  {}", self.descriptions[0], self.descriptions[1])
    }
}
