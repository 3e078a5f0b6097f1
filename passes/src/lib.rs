//! A bit-level optimiser for LLVM machine IR, built on [`bittracker`].

mod observer;
mod pipeline;
pub mod verify;

pub use observer::{Observer, Outcome, Quiet, Remark};
pub use pipeline::{Pipeline, UnknownPass};
