//! The language of bitopt's algebraic rules, which `docs/algebra.md` describes.
//!
//! ```
//! let text = "
//! and-not: it keeps the bits that the other input lacks
//!   (xor (and@1 x y) y) => (and (not x) y)
//! ";
//! let rules = bitopt_rules::parse(text)?;
//! assert_eq!(rules[0].rewrites[0].root().opcode, "xor");
//! # Ok::<(), bitopt_rules::Error>(())
//! ```
//!
//! A file is read once into [`Rewrite`]s, with the alternatives of each line written out and the types inferred.
//! The [`matcher`], the [`manual`], the proofs and the fuzzer all start from those. This crate knows which operands
//! an opcode takes, but not what it computes.

mod expression;
mod file;
mod line;
pub mod manual;
pub mod matcher;
mod rewrite;
mod signature;
mod tokens;
mod types;

pub use expression::{Expression, Fact, OPERATORS, Operator};
pub use file::{Error, File, Rule, parse, read_all};
pub use rewrite::{Condition, Def, Instruction, Proof, Rewrite, Role, Type, Value};
pub use signature::{COMMUTATIVE, Signature};
pub use types::{Typing, Widths};

/// The position of a value in [`Rewrite::values`].
pub type ValueId = usize;

/// The position of a type in [`Rewrite::types`].
pub type TypeId = usize;
