//! The operands of an instruction.

use super::{Block, Text, VReg};
use crate::target::SubReg;

/// A virtual register, or one of its subregisters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    /// The register.
    pub reg: VReg,
    /// The part that is meant, or `None` for all of it.
    pub sub: Option<SubReg>,
}

impl From<VReg> for Value {
    fn from(reg: VReg) -> Self {
        Self { reg, sub: None }
    }
}

bitflags::bitflags! {
    /// The words that MIR writes before a register.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct RegFlags: u16 {
        /// The instruction writes the register.
        const DEF = 1;
        /// The operand is not part of the opcode's explicit list.
        const IMPLICIT = 1 << 1;
        /// Nothing reads the written value.
        const DEAD = 1 << 2;
        /// This is the last read.
        const KILLED = 1 << 3;
        /// The value read does not matter.
        const UNDEF = 1 << 4;
        /// The value comes from the same bundle.
        const INTERNAL = 1 << 5;
        /// The register is written before the inputs are read.
        const EARLY_CLOBBER = 1 << 6;
        /// Only debug information reads the register.
        const DEBUG = 1 << 7;
        /// The register may be renamed.
        const RENAMABLE = 1 << 8;
    }
}

/// One operand. Results come first, as in LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A virtual register.
    Reg {
        /// The register and subregister.
        value: Value,
        /// How it is accessed.
        flags: RegFlags,
        /// The result that the input spells as `(tied-def N)`. Ties that follow from the opcode are in
        /// its [`OpcodeInfo`](crate::target::OpcodeInfo).
        tied: Option<u16>,
    },
    /// A physical register, or `noreg`.
    Physical {
        /// Its lower-case name, without the `$`.
        name: Text,
        /// How it is accessed.
        flags: RegFlags,
        /// As for [`Operand::Reg`].
        tied: Option<u16>,
    },
    /// A number.
    Imm(i64),
    /// A basic block.
    Block(Block),
    /// A subregister index, as in `REG_SEQUENCE`.
    SubIndex(SubReg),
    /// The address of a stack object.
    Frame {
        /// Its spelling, such as `%stack.0.buffer`.
        name: Text,
        /// How many of its low bits are zero.
        align_log2: u8,
    },
    /// A value that the linker fixes: a global, external symbol, block address, jump table or constant
    /// pool entry, with its offset and target flags. It may be zero.
    Symbol(Text),
    /// Anything else, such as a register mask or metadata.
    Other(Text),
}

impl Operand {
    /// A plain read of `value`.
    pub fn read(value: impl Into<Value>) -> Self {
        Self::Reg { value: value.into(), flags: RegFlags::empty(), tied: None }
    }

    /// A plain write of `reg`.
    pub fn write(reg: VReg) -> Self {
        Self::Reg { value: reg.into(), flags: RegFlags::DEF, tied: None }
    }

    /// The virtual register that this operand reads, `undef` or not.
    pub fn used(&self) -> Option<Value> {
        match *self {
            Self::Reg { value, flags, .. } if !flags.intersects(RegFlags::DEF) => Some(value),
            _ => None,
        }
    }

    /// The virtual register that this operand reads, unless the read is `undef`.
    pub fn input(&self) -> Option<Value> {
        match *self {
            Self::Reg { value, flags, .. } if !flags.intersects(RegFlags::DEF.union(RegFlags::UNDEF)) => {
                Some(value)
            }
            _ => None,
        }
    }

    /// The virtual register that this operand writes.
    pub fn defined(&self) -> Option<VReg> {
        match *self {
            Self::Reg { value, flags, .. } if flags.intersects(RegFlags::DEF) => Some(value.reg),
            _ => None,
        }
    }

    /// The number, if this operand is one.
    pub fn imm(&self) -> Option<i64> {
        match *self {
            Self::Imm(number) => Some(number),
            _ => None,
        }
    }

    /// The block, if this operand is one.
    pub fn block(&self) -> Option<Block> {
        match *self {
            Self::Block(block) => Some(block),
            _ => None,
        }
    }
}
