//! The combiner of generic code. It names no target: each one supplies a [`GenericTarget`].
//!
//! The algebraic rules are text, in [`rules`]. Searches, rules on memory, and rules that follow a chain of any length
//! are Rust, with one file for each family. Both kinds look at one instruction through a
//! [`Builder`](crate::rewrite::Builder), to which [`inspect`] adds the queries and [`emit`] the constructors for generic
//! code. A new instruction has no flag such as `nsw` unless its rule gives it one.

mod backend;
mod bit_fields;
mod branches;
mod casts;
mod code;
mod compares;
pub(crate) mod cost;
mod division;
mod emit;
pub(crate) mod floats;
mod inspect;
mod known;
mod memory;
mod merge_compares;
pub(crate) mod opcodes;
mod overflow;
mod pointers;
mod rules;
mod selects;
mod shifts;
mod target;
mod vectors;

pub(crate) use backend::Generic;
pub(crate) use code::Code;
pub(crate) use target::{Addressing, Bulk, FloatUnit, GenericTarget};

use crate::rewrite::Rule;

/// Of the rules for one opcode, the first that is accepted wins. The target's own come last.
const FAMILIES: &[&[Rule]] = &[
    rules::poison::RULES,
    known::RULES,
    rules::casts::RULES,
    casts::RULES,
    memory::RULES,
    pointers::RULES,
    bit_fields::RULES,
    rules::shifts::RULES,
    shifts::RULES,
    rules::logic::RULES,
    merge_compares::RULES,
    rules::compares::RULES,
    compares::RULES,
    rules::signs::RULES,
    overflow::RULES,
    rules::arithmetic::RULES,
    division::RULES,
    rules::selects::RULES,
    selects::RULES,
    floats::RULES,
    rules::floats::RULES,
    vectors::RULES,
    branches::RULES,
];
