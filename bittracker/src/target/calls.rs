//! Parameters, as far as a calling convention cares.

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

/// A physical register in which a function receives a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// The register's name, without the `$`.
    pub register: &'static str,
    /// The parameter's width.
    pub bits: u32,
    /// What the register holds above that width.
    pub extension: Option<Extension>,
}
