//! The domains, each with a transfer for every operation of the algebra: known bits, demanded bits and [ranges](Range).
//!
//! A bit is 0, 1, or *bit k of register R*, plain or inverted. A bit of which nothing is known names
//! itself, and is the *origin* of every copy of it. A name never points to another name, and among equal
//! bits of one register the lowest is the origin. So identical entries mean equal bits.

mod arithmetic;
mod bit;
mod cell;
mod compare;
mod demanded;
#[cfg(test)]
mod exhaustive;
mod known;
mod layer;
mod logic;
mod naming;
mod range;
mod transfer;

pub use bit::Bit;
pub use cell::{Cell, Run};
pub use layer::Layer;
pub(crate) use naming::{is_temporary, temporary};
pub use range::Range;
pub use transfer::Transfer;
