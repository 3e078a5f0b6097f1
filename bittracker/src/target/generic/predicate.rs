//! What a compare asks.

bitflags::bitflags! {
    /// The outcomes for which `G_ICMP` or `G_FCMP` is true, and how the inputs are read.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Predicate: u8 {
        /// The inputs are equal.
        const EQUAL = 1;
        /// The first is greater.
        const GREATER = 1 << 1;
        /// The first is less.
        const LESS = 1 << 2;
        /// One is a NaN.
        const UNORDERED = 1 << 3;
        /// They are integers.
        const INTEGER = 1 << 4;
        /// They are signed integers. An equality is never signed.
        const SIGNED = 1 << 5;
    }
}

/// By outcomes.
const FLOAT_NAMES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule",
    "une", "true",
];
const UNSIGNED_NAMES: [&str; 7] = ["", "eq", "ugt", "uge", "ult", "ule", "ne"];
const SIGNED_NAMES: [&str; 6] = ["", "", "sgt", "sge", "slt", "sle"];
/// By the two bits above the outcomes.
const NAMES: [&[&str]; 4] = [&FLOAT_NAMES, &UNSIGNED_NAMES, &[], &SIGNED_NAMES];

impl Predicate {
    /// `intpred(eq)`.
    pub const EQ: Self = Self::INTEGER.union(Self::EQUAL);
    /// `intpred(ne)`.
    pub const NE: Self = Self::INTEGER.union(Self::LESS).union(Self::GREATER);

    /// The predicate that an operand holds as `number`.
    pub fn from_number(number: i64) -> Option<Self> {
        Some(Self::from_bits_retain(number.try_into().ok()?)).filter(|predicate| predicate.name().is_some())
    }

    /// The number that an operand holds.
    pub fn number(self) -> i64 {
        self.bits().into()
    }

    /// The one that holds when this does not.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self::from_bits_retain(self.bits() ^ if self.intersects(Self::INTEGER) { 7 } else { 15 })
    }

    /// The one that says the same of the exchanged inputs.
    #[must_use]
    pub fn swapped(self) -> Self {
        if self.intersects(Self::LESS) == self.intersects(Self::GREATER) {
            self
        } else {
            Self::from_bits_retain(self.bits() ^ 6)
        }
    }

    pub(super) fn name(self) -> Option<&'static str> {
        NAMES
            .get(usize::from(self.bits() >> 4))?
            .get(usize::from(self.bits() & 15))
            .copied()
            .filter(|name| !name.is_empty())
    }

    /// The predicate of `G_ICMP` or of `G_FCMP` that MIR spells `name`.
    pub const fn named(name: &str, is_integer: bool) -> Option<Self> {
        let mut number = 0;
        while number < 64 {
            let (predicate, names) = (Self::from_bits_retain(number), NAMES[number as usize >> 4]);
            let outcomes = number as usize & 15;
            if predicate.intersects(Self::INTEGER) == is_integer
                && outcomes < names.len()
                && spells(names[outcomes], name)
            {
                return Some(predicate);
            }
            number += 1;
        }
        None
    }
}

/// Whether `name` is `known`, and not a gap in a list.
const fn spells(known: &str, name: &str) -> bool {
    let (mut known, mut name) = (known.as_bytes(), name.as_bytes());
    while let ([first, rest @ ..], [its_first, its_rest @ ..]) = (known, name)
        && *first == *its_first
    {
        if rest.is_empty() && its_rest.is_empty() {
            return true;
        }
        (known, name) = (rest, its_rest);
    }
    false
}
