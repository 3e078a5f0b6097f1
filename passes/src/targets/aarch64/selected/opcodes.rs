//! The opcodes that the AArch64 rules name. A misspelt constant fails the build.

use bittracker::target::aarch64::AARCH64;
use bittracker::target::{Opcode, OperandInfo, RegClass};

pub(super) const fn named(name: &str) -> Opcode {
    AARCH64.opcode(name).expect("the opcode table has every name that a rule uses")
}

/// An opcode at 32 and at 64 bits.
#[derive(Clone, Copy)]
pub(super) struct Scalar([Opcode; 2]);

impl Scalar {
    pub fn at(self, width: u32) -> Opcode {
        self.0[usize::from(width > 32)]
    }

    pub fn has(self, opcode: Opcode) -> bool {
        self.0.contains(&opcode)
    }
}

macro_rules! scalars {
    ($($constant:ident = $head:literal $tail:literal),* $(,)?) => {$(
        pub(super) const $constant: Scalar =
            Scalar([named(concat!($head, "W", $tail)), named(concat!($head, "X", $tail))]);
    )*};
}

scalars! {
    ADD = "ADD" "rr", ADDS = "ADDS" "rr", ADD_IMM = "ADD" "ri", ADDS_IMM = "ADDS" "ri",
    SUB = "SUB" "rr", SUBS = "SUBS" "rr", SUB_IMM = "SUB" "ri", SUBS_IMM = "SUBS" "ri",
    ORR = "ORR" "rr", ORR_IMM = "ORR" "ri", EOR = "EOR" "rr", EOR_IMM = "EOR" "ri",
    AND_IMM = "AND" "ri", UBFM = "UBFM" "ri", SBFM = "SBFM" "ri", EXTR = "EXTR" "rri",
    CSINC = "CSINC" "r", CSINV = "CSINV" "r", OR_SHIFTED = "ORR" "rs",
    MADD = "MADD" "rrr", MSUB = "MSUB" "rrr",
}

pub(super) const MOV_IMM: Scalar = Scalar([named("MOVi32imm"), named("MOVi64imm")]);
pub(super) const COPY: Opcode = named("COPY");

/// The opcode that computes the same result as `opcode` and sets no flags.
pub(super) fn without_flags(opcode: Opcode) -> Opcode {
    let pairs = [(ADDS, ADD), (SUBS, SUB), (ADDS_IMM, ADD_IMM), (SUBS_IMM, SUB_IMM)];
    let mut pairs = pairs.into_iter().flat_map(|(setting, plain)| setting.0.into_iter().zip(plain.0));
    pairs.find(|pair| pair.0 == opcode).map_or(opcode, |pair| pair.1)
}

/// The class of the first result of `opcode`.
pub(super) fn result_class(opcode: Opcode) -> Option<RegClass> {
    match *AARCH64.info(opcode).operands.first()? {
        OperandInfo::Reg { class, .. } => Some(class),
        _ => None,
    }
}
