//! The words that MIR writes before an opcode.

bitflags::bitflags! {
    /// The flags of one instruction, such as `nsw` and `contract`, which LLVM calls `MIFlag`s.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct MiFlags: u32 {
        /// `frame-setup`.
        const FRAME_SETUP = 1;
        /// `frame-destroy`.
        const FRAME_DESTROY = 1 << 1;
        /// `nnan`: a NaN is poison.
        const NNAN = 1 << 2;
        /// `ninf`: an infinity is poison.
        const NINF = 1 << 3;
        /// `nsz`: the sign of a zero does not matter.
        const NSZ = 1 << 4;
        /// `arcp`.
        const ARCP = 1 << 5;
        /// `contract`: it may be fused with another operation.
        const CONTRACT = 1 << 6;
        /// `afn`.
        const AFN = 1 << 7;
        /// `reassoc`: it may be regrouped.
        const REASSOC = 1 << 8;
        /// `nuw`: unsigned overflow is poison.
        const NUW = 1 << 9;
        /// `nsw`: signed overflow is poison.
        const NSW = 1 << 10;
        /// `exact`: a remainder is poison.
        const EXACT = 1 << 11;
        /// `nofpexcept`.
        const NO_FP_EXCEPT = 1 << 12;
        /// `nomerge`.
        const NO_MERGE = 1 << 13;
        /// `unpredictable`.
        const UNPREDICTABLE = 1 << 14;
        /// `noconvergent`.
        const NO_CONVERGENT = 1 << 15;
        /// `nneg`: a negative input is poison.
        const NNEG = 1 << 16;
        /// `disjoint`: a bit that both inputs set is poison.
        const DISJOINT = 1 << 17;
        /// `nusw`: an address that wraps is poison.
        const NUSW = 1 << 18;
        /// `samesign`: inputs of different signs are poison.
        const SAMESIGN = 1 << 19;
        /// `inbounds`: an address outside the object is poison.
        const INBOUNDS = 1 << 20;
    }
}

/// By bit, which is the order in which llc prints them.
const WORDS: &str = "frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw exact \
                     nofpexcept nomerge unpredictable noconvergent nneg disjoint nusw samesign inbounds";

impl MiFlags {
    /// Those that assert something of the operands. If it is false, the result is poison.
    pub const POISON_GENERATING: Self = (Self::NNAN.union(Self::NINF).union(Self::NUW).union(Self::NSW))
        .union(Self::EXACT.union(Self::NNEG).union(Self::DISJOINT))
        .union(Self::NUSW.union(Self::SAMESIGN).union(Self::INBOUNDS));

    pub(crate) fn named(word: &str) -> Option<Self> {
        WORDS.split(' ').position(|known| known == word).map(|bit| Self::from_bits_retain(1 << bit))
    }

    /// The words, as llc prints them.
    pub(crate) fn words(self) -> impl Iterator<Item = &'static str> {
        let known = WORDS.split(' ').zip(0..).take_while(move |&(_, bit)| self.bits() >> bit != 0);
        known.filter(move |&(_, bit)| self.bits() >> bit & 1 != 0).map(|(word, _)| word)
    }
}
