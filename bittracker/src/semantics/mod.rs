//! What instructions compute.
//!
//! An opcode's meaning is written once, as a [`Definition`] in a small bit-vector algebra. Known bits,
//! demanded bits, concrete values and proofs are all readings of that one definition.

mod algebra;
mod concrete;
mod once;
mod reading;
pub mod smt;
mod writer;

pub use algebra::{Definition, Node, NodeId, Op, Store};
pub use concrete::{low_mask, sign_extend};
pub(crate) use once::written_once;
pub use reading::{Goal, Operation};
pub(crate) use writer::{Term, Writer};
