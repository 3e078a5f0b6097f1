//! The floating-point environment of a function.

/// What arithmetic does with numbers too small to be normal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denormals {
    /// It reads and writes them as IEEE 754 says.
    #[default]
    Kept,
    /// It reads and writes them as zeros of the same sign.
    Flushed,
    /// It may do either, or something else.
    Unknown,
}

/// What the IR function's attributes and the `mode:` block of `machineFunctionInfo:` say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FloatMode {
    /// At single precision.
    pub singles: Denormals,
    /// At every other precision.
    pub others: Denormals,
    /// `strictfp`: the function may change the rounding mode and read the exception flags.
    pub is_strict: bool,
    /// `ieee: false`: arithmetic may pass a signalling NaN on without making it quiet.
    pub ignores_signalling: bool,
}

impl FloatMode {
    /// What holds for numbers of this width.
    pub fn denormals(self, bits: u32) -> Denormals {
        if bits == 32 { self.singles } else { self.others }
    }
}
