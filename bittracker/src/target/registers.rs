//! Register classes and subregister indices.

use super::Type;

/// A register class of one target. That of a generic register is a bank or a class, with a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegClass {
    index: u16,
    ty: Type,
}

/// The banks are numbered from here on.
const FIRST_BANK: usize = 0xff00;

impl RegClass {
    pub(crate) const fn new(index: usize) -> Self {
        Self { index: index as u16, ty: Type::NONE }
    }

    pub(super) const fn bank(index: usize) -> Self {
        Self::new(FIRST_BANK + index)
    }

    /// `_(ty)`: a generic register that has no bank yet.
    pub const fn generic(ty: Type) -> Self {
        Self::bank(0).with_type(ty)
    }

    /// The same bank or class with this type.
    #[must_use]
    pub const fn with_type(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    /// The same bank or class with no type.
    #[must_use]
    pub const fn without_type(self) -> Self {
        self.with_type(Type::NONE)
    }

    /// The type, if the register is generic.
    pub const fn ty(self) -> Option<Type> {
        if self.ty.lane_bits() == 0 { None } else { Some(self.ty) }
    }

    /// Whether it names a bank or `_`, and so no class.
    pub const fn is_bank(self) -> bool {
        self.bank_index().is_some()
    }

    pub(super) const fn bank_index(self) -> Option<usize> {
        self.index().checked_sub(FIRST_BANK)
    }

    pub(crate) const fn index(self) -> usize {
        self.index as usize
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
    /// Its width. [`Target::width`](super::Target::width) also knows types and the length of a vector.
    pub width: u16,
    /// Whether that is its width where a vector has 1,024 bits, and shrinks with the vector.
    pub(crate) is_scaled: bool,
    /// One bit for each class that contains this one, itself included.
    pub(crate) superclasses: &'static [u64],
    /// Its subregister indices, each with the class of that part.
    pub parts: &'static [(SubReg, RegClass)],
}

/// The facts about a subregister index.
#[derive(Debug)]
#[non_exhaustive]
pub struct SubRegInfo {
    /// Its name in MIR.
    pub name: &'static str,
    /// Its lowest bit. [`Target::span`](super::Target::span) also knows the length of a vector.
    pub low: u16,
    /// Its width.
    pub width: u16,
    /// As for a [class](ClassInfo).
    pub(crate) is_scaled: bool,
    /// Whether it has the same place in every class. If not, `low` is 0 and means nothing, and an instruction
    /// that reads it has no definition.
    pub is_tracked: bool,
}

/// Where a physical register lies among the machine's 64-bit words. Two registers alias if they share bits of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhysicalReg {
    /// Its first word. A register of more than 64 bits goes on in the next.
    pub word: u16,
    /// Its lowest bit in that word.
    pub low: u8,
    /// Its width.
    pub width: u16,
}

impl PhysicalReg {
    /// Register `number` of a file that starts at word `first` and packs registers of `width` bits.
    pub(super) fn packed(first: u16, number: u16, width: u16) -> Self {
        let low = u32::from(number) * u32::from(width);
        Self { word: first + (low / 64) as u16, low: (low % 64) as u8, width }
    }
}

/// Splits a name such as `r12` into its file and its number, which has no leading zero.
pub(super) fn numbered(name: &str) -> (&str, Option<u16>) {
    let (file, digits) = name.split_at(name.bytes().position(|b| b.is_ascii_digit()).unwrap_or(name.len()));
    (file, digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0')))
}
