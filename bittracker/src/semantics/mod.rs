//! What instructions compute.
//!
//! An opcode's meaning is written once, as a [`Definition`] in a small bit-vector algebra. Known bits,
//! demanded bits, concrete values and proofs are all readings of that one definition. An opcode with a register of
//! more than 64 bits has a [`VectorDefinition`]: the definition of one lane, and a lane map.

mod algebra;
pub mod bdd;
mod concrete;
mod once;
mod reading;
mod relation;
mod routing;
pub mod smt;
mod vector;
mod writer;

pub use algebra::{Definition, Node, NodeId, Op, Operation, Store};
pub use concrete::{low_mask, sign_extend};
pub(crate) use once::written_once;
pub use reading::Goal;
pub use relation::{Order, Relation};
pub(crate) use vector::Lanes;
pub use vector::{
    Computation, Control, Field, LaneInput, LaneMap, OperandWord, VectorDefinition, word_count, word_width,
};
pub(crate) use writer::{Term, Writer};
