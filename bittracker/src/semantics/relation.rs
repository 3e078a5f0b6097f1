//! How two numbers of one width can compare.

use super::Op;

/// One way in which a first number can compare with a second, both unsigned and signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// They are equal.
    Equal,
    /// They have the same sign, and the first is less.
    Less,
    /// They have the same sign, and the first is greater.
    Greater,
    /// Only the first is negative. So it is less if they are signed, and greater if not.
    FirstNegative,
    /// Only the second is negative.
    SecondNegative,
}

impl Order {
    /// Every one.
    pub const ALL: [Self; 5] =
        [Self::Equal, Self::Less, Self::Greater, Self::FirstNegative, Self::SecondNegative];

    /// That of the second number with the first.
    #[must_use]
    pub fn swapped(self) -> Self {
        match self {
            Self::Equal => Self::Equal,
            Self::Less => Self::Greater,
            Self::Greater => Self::Less,
            Self::FirstNegative => Self::SecondNegative,
            Self::SecondNegative => Self::FirstNegative,
        }
    }

    /// Whether the compare `op` holds of two such numbers.
    pub fn satisfies(self, op: Op) -> bool {
        matches!(
            (op, self),
            (Op::Eq, Self::Equal)
                | (Op::Ult, Self::Less | Self::SecondNegative)
                | (Op::Slt, Self::Less | Self::FirstNegative)
        )
    }
}

/// The orders that two numbers may have, such as those that a branch leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relation(u8);

impl Relation {
    /// The one that has the orders that `allows` accepts.
    pub fn new(allows: impl Fn(Order) -> bool) -> Self {
        Self(Order::ALL.into_iter().map(|order| u8::from(allows(order)) << order as u8).sum())
    }

    /// Whether the numbers may have `order`.
    pub fn allows(self, order: Order) -> bool {
        self.0 >> order as u8 & 1 != 0
    }

    /// That of the second number with the first.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self::new(|order| self.allows(order.swapped()))
    }
}
