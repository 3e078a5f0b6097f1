//! The two sparse analyses. They know no opcode: each reads the definitions in [`crate::semantics`].

mod arguments;
mod branches;
mod demand;
mod facts;
mod forward;
mod phi;

pub use demand::Demand;
pub use facts::Facts;
