//! Where the parts of a function stand in the file.

use crate::mir::VReg;
use crate::target::RegClass;
use std::ops::Range;

#[derive(Default)]
pub(super) struct InstText {
    pub whole: Range<u32>,
    /// Where the opcode starts.
    pub opcode: u32,
    /// The notes after the operands, the debug location among them.
    pub notes: Range<u32>,
    /// Those of the notes that go with its memory access: `pcsections` and `mmra`, which llc wants side by side.
    pub access_notes: Range<u32>,
    /// What follows `debug-location`.
    pub location: Range<u32>,
    /// What follows `::`.
    pub memory: Range<u32>,
    /// How many operands the earlier instructions have.
    pub first_operand: u32,
}

pub(super) struct BlockText {
    pub insts: Range<usize>,
    /// The end of its last line that is not a comment.
    pub end: usize,
    /// That of a new instruction, if there is no old one to follow.
    pub indent: usize,
}

/// A register as it was read.
pub(super) struct RegText {
    pub class: RegClass,
    pub is_defined: bool,
}

/// A value outside the body that an edit may falsify.
pub(super) enum Field {
    /// The class in an entry of `registers:`.
    Class(VReg),
    /// The end of `registers:`.
    NewRegisters { indent: usize },
    /// The virtual register in an entry of `liveins:`.
    LiveIn(VReg),
    /// The position of a call in its block.
    CallOffset { block: usize, offset: usize },
}

#[derive(Default)]
pub(super) struct Layout {
    pub range: Range<usize>,
    /// In the order of the file.
    pub fields: Vec<(Range<usize>, Field)>,
    pub blocks: Vec<BlockText>,
    pub insts: Vec<InstText>,
    pub regs: Vec<RegText>,
}
