//! Runs machine functions on numbers, and compares two versions of one.
//!
//! All that a function takes from outside comes from its [`Inputs`]: registers, memory, addresses, and the
//! results of calls and other opaque instructions. None of it depends on how registers or instructions
//! are numbered, so two versions of a function meet the same world, and must leave the same [`Event`]s.
//!
//! ```
//! use bittracker::interpreter::{Inputs, Program};
//! use bittracker::mir::Function;
//!
//! fn agree(before: &Function, after: &Function) -> bool {
//!     let (before, after) = (Program::new(before), Program::new(after));
//!     (0..100).all(|seed| before.difference(&after, &Inputs::new(seed), 1000).is_none())
//! }
//! ```

mod bits;
mod inputs;
mod lower;
mod machine;
mod program;
mod trace;

pub use bits::Bits;
pub use inputs::{Draw, Inputs, Name};
pub use program::{Action, Effect, Place, Program, Source, Step};
pub use trace::{Difference, End, Event, Observed, Trace};
