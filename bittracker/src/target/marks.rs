//! The words that MIR writes before an opcode.

bit_flags! {
    /// The flags of one instruction, such as `nsw` and `contract`.
    Marks(u32) {
        /// `frame-setup`.
        FRAME_SETUP = 0,
        /// `frame-destroy`.
        FRAME_DESTROY = 1,
        /// `nnan`: a NaN is poison.
        NNAN = 2,
        /// `ninf`: an infinity is poison.
        NINF = 3,
        /// `nsz`: the sign of a zero does not matter.
        NSZ = 4,
        /// `arcp`.
        ARCP = 5,
        /// `contract`: it may be fused with another operation.
        CONTRACT = 6,
        /// `afn`.
        AFN = 7,
        /// `reassoc`: it may be regrouped.
        REASSOC = 8,
        /// `nuw`: unsigned overflow is poison.
        NUW = 9,
        /// `nsw`: signed overflow is poison.
        NSW = 10,
        /// `exact`: a remainder is poison.
        EXACT = 11,
        /// `nofpexcept`.
        NO_FP_EXCEPT = 12,
        /// `nomerge`.
        NO_MERGE = 13,
        /// `unpredictable`.
        UNPREDICTABLE = 14,
        /// `noconvergent`.
        NO_CONVERGENT = 15,
        /// `nneg`: a negative input is poison.
        NNEG = 16,
        /// `disjoint`: a bit that both inputs set is poison.
        DISJOINT = 17,
        /// `nusw`: an address that wraps is poison.
        NUSW = 18,
        /// `samesign`: inputs of different signs are poison.
        SAMESIGN = 19,
        /// `inbounds`: an address outside the object is poison.
        INBOUNDS = 20,
    }
}

/// By bit, which is the order in which llc prints them.
const WORDS: &str = "frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw exact \
                     nofpexcept nomerge unpredictable noconvergent nneg disjoint nusw samesign inbounds";

impl Marks {
    /// Those that promise something of the operands. A broken promise makes the result poison.
    pub const PROMISES: Self = (Self::NNAN.with(Self::NINF).with(Self::NUW).with(Self::NSW))
        .with(Self::EXACT.with(Self::NNEG).with(Self::DISJOINT))
        .with(Self::NUSW.with(Self::SAMESIGN).with(Self::INBOUNDS));

    /// Those that both sets have.
    #[must_use]
    pub const fn common(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn named(word: &str) -> Option<Self> {
        WORDS.split(' ').position(|known| known == word).map(|bit| Self(1 << bit))
    }

    /// The words, as llc prints them.
    pub(crate) fn words(self) -> impl Iterator<Item = &'static str> {
        let known = WORDS.split(' ').zip(0..).take_while(move |&(_, bit)| self.0 >> bit != 0);
        known.filter(move |&(_, bit)| self.0 >> bit & 1 != 0).map(|(word, _)| word)
    }
}
