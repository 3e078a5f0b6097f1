//! Bit-level dataflow analysis for LLVM machine IR.
//!
//! This crate reads code and finds facts. It knows no transformation, and it never prints, exits or
//! opens a file.

pub mod dump;
pub mod interpreter;
pub mod lattice;
pub mod mir;
pub mod semantics;
pub mod solver;
pub mod target;
