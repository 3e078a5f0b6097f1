//! The passes that know no instruction set.

mod comparison;
mod conditions;
mod constants;
mod copy_generation;
pub(crate) mod copy_propagation;
mod dead_code;
mod redundant;

pub(crate) use comparison::Comparison;

use crate::rewrite::BuiltIn;

/// Every back end has these.
pub(crate) fn passes() -> Vec<BuiltIn> {
    vec![
        dead_code::pass(),
        constants::pass(),
        redundant::pass(),
        copy_generation::pass(),
        copy_propagation::pass(),
    ]
}
