//! A bit-level optimiser for LLVM machine IR, built on [`bittracker`].

mod generic;
mod hexagon;
mod machine;
mod observer;
mod pipeline;
mod rewrite;
pub mod verify;

pub use observer::{Observer, Outcome, Quiet, Remark};
pub use pipeline::{Pass, Pipeline, UnknownPass};
pub use rewrite::{Editor, Rule, Sequence};
