//! What a [`FunctionBuilder`](super::FunctionBuilder) refuses.

use super::Inst;

/// Why the pieces do not make a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildError {
    /// The instruction at fault.
    pub inst: Inst,
    /// Its operand at fault, if it is one operand.
    pub operand: Option<usize>,
    /// What is wrong.
    pub message: String,
}

impl std::fmt::Display for BuildError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for BuildError {}
