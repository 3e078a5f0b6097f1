//! What is known of a function beside its code.

use super::FloatMode;
use crate::target::{Cpu, Param};

/// What the IR function and the command line say about a machine function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Attributes {
    /// The processor, from `target-cpu` and `target-features`.
    pub cpu: Cpu,
    /// `optsize` or `minsize`.
    pub optimize_size: bool,
    /// `minsize`.
    pub minimize_size: bool,
    /// The `legalized` property: generic code may hold only what the target can select.
    pub legalized: bool,
    /// The floating-point environment.
    pub floats: FloatMode,
    /// `-fp-contract=fast`: any multiply and add may be fused.
    pub contracts_floats: bool,
    /// `noimplicitfloat`: vector and floating-point registers are used only where the program asks for them.
    pub avoids_vectors: bool,
    /// `optnone`.
    pub optimize_none: bool,
    /// The parameters. Empty unless the return type is `void` or a scalar of at most 64 bits, because
    /// other types may add a hidden first parameter.
    pub params: Vec<Param>,
}
