//! What is known of a function beside its code.

use super::FloatMode;
use crate::target::Cpu;

/// How the caller widens an argument that is narrower than its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// `zeroext`.
    Zero,
    /// `signext`.
    Sign,
}

/// A parameter of the IR function, as far as the calling convention cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Param {
    /// An integer, pointer or floating-point number of at most 64 bits.
    Scalar {
        /// Its width in the IR.
        bits: u32,
        /// Its extension attribute.
        extension: Option<Extension>,
    },
    /// A `byval` pointer, which takes no register.
    InMemory,
    /// Any other type. Nothing is assumed of it or of the parameters after it.
    Other,
}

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
