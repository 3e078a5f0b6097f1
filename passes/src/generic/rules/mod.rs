//! The algebraic rules. `build.rs` turns each `.rules` file beside this one into a module with a list `RULES`, and
//! `docs/algebra.md` describes their language.

mod conditions;

/// Includes the matcher of each file.
macro_rules! include_rules {
    ($($file:ident),*) => {$(
        #[allow(unused_imports)]
        pub(super) mod $file {
            use super::conditions::*;
            use crate::rewrite::{Builder, Rule};
            use bittracker::mir::{MiFlags, Operand};
            use bittracker::semantics::low_mask;
            use bittracker::target::Type;
            use bittracker::target::generic::*;

            include!(concat!(env!("OUT_DIR"), "/", stringify!($file), ".rs"));
        }
    )*};
}

include_rules!(arithmetic, casts, compares, floats, logic, poison, selects, shifts, signs);
