//! What LLVM knows about an opcode. What it computes is in [`semantics`](crate::semantics).

use super::{Cpu, RegClass};

/// An opcode of one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(u16);

impl Opcode {
    /// Stands for every opcode that the target's table lacks.
    pub const UNKNOWN: Self = Self(u16::MAX);

    pub(super) const FIRST_GENERIC: usize = 0xf000;

    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    pub(super) const fn generic(index: usize) -> Self {
        Self::new(Self::FIRST_GENERIC + index)
    }

    /// Whether it is one of the [generic opcodes](super::generic).
    pub const fn is_generic(self) -> bool {
        self.index() >= Self::FIRST_GENERIC && self.0 != Self::UNKNOWN.0
    }

    /// The position in [`Target::opcodes`](super::Target::opcodes). Generic opcodes lie past its end.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The instructions that every target shares and that analysis treats by their structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// None of the others.
    Ordinary,
    /// `PHI` and `G_PHI`.
    Phi,
    /// `COPY`.
    Copy,
    /// `REG_SEQUENCE`.
    RegSequence,
    /// `INSERT_SUBREG`.
    InsertSubreg,
    /// `EXTRACT_SUBREG`.
    ExtractSubreg,
    /// `SUBREG_TO_REG`: its input, with the zeros that the instruction which wrote that has left above it.
    SubregToReg,
    /// `IMPLICIT_DEF` and `G_IMPLICIT_DEF`.
    Undefined,
    /// `DBG_VALUE` and the other `DBG_` instructions.
    Debug,
    /// `INLINEASM` and `INLINEASM_BR`.
    InlineAsm,
    /// `EH_LABEL` and the other labels.
    Label,
}

bitflags::bitflags! {
    /// The properties of an opcode.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct OpcodeFlags: u16 {
        /// It may read memory.
        const LOAD = 1;
        /// It may write memory.
        const STORE = 1 << 1;
        /// It must stay for a reason that its operands do not show. Lifetime markers and labels have this.
        const SIDE_EFFECTS = 1 << 2;
        /// It calls a function.
        const CALL = 1 << 3;
        /// It leaves the function.
        const RETURN = 1 << 4;
        /// It may pass control to another block.
        const BRANCH = 1 << 5;
        /// It belongs to the group that ends a block.
        const TERMINATOR = 1 << 6;
        /// Control never reaches the next instruction.
        const BARRIER = 1 << 7;
        /// It takes more operands than its list shows.
        const VARIADIC = 1 << 8;
        /// It has no encoding of its own.
        const PSEUDO = 1 << 9;
        /// Its first two inputs may be exchanged.
        const COMMUTES = 1 << 10;
        /// It may raise a floating-point exception, unless it is marked `nofpexcept`.
        const RAISES = 1 << 11;
    }
}

/// The numbers that an operand's field holds: the multiples of `1 << align_log2` from `min` to `max`.
/// A field that always needs an extender, or a symbol, holds none: its `max` is below its `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImmRange {
    /// The least.
    pub min: i64,
    /// The greatest.
    pub max: i64,
    /// How many low bits must be zero.
    pub align_log2: u8,
    /// Whether an extra instruction word lets it hold any 32-bit number or a symbol.
    pub extendable: bool,
    /// Whether those are its numbers where a vector has 1,024 bits, and shrink with the vector.
    pub(crate) is_scaled: bool,
}

impl ImmRange {
    /// What the field holds on `cpu`.
    #[inline]
    #[must_use]
    pub fn on(self, cpu: &Cpu) -> Self {
        if !self.is_scaled || cpu.vector_bits == 1024 {
            return self;
        }
        Self { min: self.min / 2, max: self.max / 2, align_log2: self.align_log2 - 1, ..self }
    }

    /// Whether the field holds `number` without an extender.
    pub fn holds(&self, number: i64) -> bool {
        (self.min..=self.max).contains(&number) && number.trailing_zeros() >= self.align_log2.into()
    }

    /// Whether the machine instruction gets `number` unchanged, with an extender if need be. LLVM adds one
    /// only for a word that is out of range: from one that is merely misaligned it drops the low bits.
    pub fn encodes(&self, number: i64) -> bool {
        let is_word = (i32::MIN.into()..=u32::MAX.into()).contains(&number);
        let word = i64::from(number as i32);
        let is_cut = || !self.holds(word) && self.holds(word >> self.align_log2 << self.align_log2);
        self.holds(number) || self.extendable && is_word && !is_cut()
    }
}

/// What an opcode takes in one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OperandInfo {
    /// A register.
    Reg {
        /// The class that it must be in.
        class: RegClass,
        /// The result that must get the same physical register.
        tied: Option<u8>,
    },
    /// A number.
    Imm(ImmRange),
    /// A generic register. The operands with one number have one type.
    Typed(u8),
    /// Something else, or anything.
    Other,
}

/// What LLVM knows about an opcode.
#[derive(Debug)]
#[non_exhaustive]
pub struct OpcodeInfo {
    /// Its name in MIR.
    pub name: &'static str,
    /// Which shared instruction it is.
    pub role: Role,
    /// How many of `operands` are results.
    pub results: u8,
    /// Its explicit operands, results first.
    pub operands: &'static [OperandInfo],
    /// The physical registers that it writes besides.
    pub implicit_defs: &'static [&'static str],
    /// The physical registers that it reads besides.
    pub implicit_uses: &'static [&'static str],
    /// Its properties.
    pub flags: OpcodeFlags,
    /// One bit for each issue slot that can run it.
    pub slots: u8,
    /// On Hexagon, the extra cycles after which its first result can be read early.
    pub stall: u8,
    /// On Hexagon, one bit for each operand that it reads early, as it does addresses and factors.
    pub early_reads: u8,
    /// The first [`Cpu::version`](super::Cpu::version) that has it, or 0 if it cannot be assembled alone.
    pub since: u16,
}

impl OpcodeInfo {
    /// Assumes the worst.
    pub(super) const UNKNOWN: Self = Self {
        name: "",
        role: Role::Ordinary,
        results: 0,
        operands: &[],
        implicit_defs: &[],
        implicit_uses: &[],
        flags: OpcodeFlags::LOAD
            .union(OpcodeFlags::STORE)
            .union(OpcodeFlags::SIDE_EFFECTS)
            .union(OpcodeFlags::VARIADIC),
        slots: 0,
        stall: 0,
        early_reads: 0,
        since: u16::MAX,
    };
}

#[cfg(test)]
mod tests {
    use super::ImmRange;

    #[test]
    fn a_misaligned_number_is_encoded_only_out_of_range() {
        let offset = ImmRange { min: -4096, max: 4092, align_log2: 2, extendable: true, is_scaled: false };
        assert!([0, -4096, 4092, 4097, -4097, 0xffff_fffc].iter().all(|&number| offset.encodes(number)));
        assert!(![1, -1, 4095, 0xffff_ffff, 1 << 32].iter().any(|&number| offset.encodes(number)));
        assert!(!ImmRange { extendable: false, ..offset }.encodes(4096));
    }
}
