//! Register classes and subregister indices.

/// A register class of one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegClass(u8);

impl RegClass {
    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u8)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A subregister index of one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SubReg(u8);

impl SubReg {
    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u8)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The facts about a register class.
#[derive(Debug)]
#[non_exhaustive]
pub struct ClassInfo {
    /// Its name in MIR.
    pub name: &'static str,
    /// Its width in tracked bits, from 1 to 64. For a scalar that is the real width. A vector only ever
    /// moves whole, so it is tracked as 16 bits that each stand for a
    /// [granule](crate::mir::Function::granule) of real ones.
    pub width: u8,
    /// The width of a vector register divided by the granule, or 0 for a scalar.
    pub(crate) vector_divisor: u16,
    /// One bit for each class that contains this one, itself included.
    pub(crate) superclasses: u128,
    /// Its subregister indices, each with the class of that part.
    pub parts: &'static [(SubReg, RegClass)],
}

/// The facts about a subregister index.
#[derive(Debug)]
#[non_exhaustive]
pub struct SubRegInfo {
    /// Its name in MIR.
    pub name: &'static str,
    /// Its lowest tracked bit.
    pub low: u8,
    /// Its width in tracked bits.
    pub width: u8,
}

/// Where a physical register lies. Two registers alias if they share bits of one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhysicalReg {
    /// Numbers the widest register that contains it.
    pub word: u16,
    /// Its lowest tracked bit in that register.
    pub low: u8,
    /// Its width in tracked bits.
    pub width: u8,
}
