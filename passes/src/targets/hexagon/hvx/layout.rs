//! How the lanes of a computation lie in registers.
//!
//! A computation has a power of two of lanes, and one register holds only some of its wide values. HVX's widening and
//! narrowing instructions keep those in order but for one thing: neighbouring lanes may be dealt out to several registers.
//! So a lane's number has three fields. The lowest and the highest pick its register, and the one between its position.

/// The widths of elements.
pub(super) const WIDTHS: [u32; 3] = [8, 16, 32];
/// Bytes may be dealt out twice, on their way to words.
pub(super) const DEALS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    /// The width of an element. A predicate has an eighth of that for each.
    pub width: u32,
    /// The width of the lowest field of a lane's number.
    pub deals: u32,
}

impl Layout {
    /// How far apart, at most, the numbers of the lanes in one register are: a computation needs as many.
    pub fn span(self, vector_bits: u32) -> u32 {
        (vector_bits / self.width) << self.deals
    }

    /// The first lane in the register that holds `lane`.
    pub fn first_lane(self, lane: u32, vector_bits: u32) -> u32 {
        lane & !(self.span(vector_bits) - (1 << self.deals))
    }
}

/// How one operand holds the lanes of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spread {
    /// In one register.
    Whole,
    /// The even lanes in one register, and the odd ones in another.
    Dealt,
    /// The first half in one register, and the second half in another.
    Halved,
}

impl Spread {
    /// What it adds to [`Layout::deals`].
    pub fn deals(self) -> u32 {
        (self == Self::Dealt).into()
    }

    pub fn registers(self) -> u32 {
        if self == Self::Whole { 1 } else { 2 }
    }

    /// The register and the position of one of `count` lanes.
    pub fn place(self, lane: u32, count: u32) -> (u32, u32) {
        match self {
            Self::Whole => (0, lane),
            Self::Dealt => (lane % 2, lane / 2),
            Self::Halved => (lane / (count / 2), lane % (count / 2)),
        }
    }

    /// The first of `count` lanes in the second register.
    pub fn second(self, count: u32) -> u32 {
        match self {
            Self::Whole => 0,
            Self::Dealt => 1,
            Self::Halved => count / 2,
        }
    }
}
