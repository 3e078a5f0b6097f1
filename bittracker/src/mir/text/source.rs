//! Where the parts of a function stand in the file.

use super::printer::Printer;
use super::{Location, Module};
use crate::mir::{Function, Inst, VReg};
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

/// How to print a function. The default changes as little of its text as it can.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Style<'a> {
    /// Print every instruction from its parsed form, also those that have not changed.
    pub afresh: bool,
    /// Gives the comment, if any, to put after each instruction. It is kept on that line.
    pub comment: Option<&'a dyn Fn(Inst) -> Option<String>>,
}

/// The text of one function. Its methods take the [`Function`] that was parsed with it, edited or not.
pub struct Source<'a> {
    pub(super) module: &'a Module<'a>,
    pub(super) layout: Layout,
}

impl<'a> Source<'a> {
    /// The text as it was read, up to the start of the next function.
    pub fn text(&self) -> &'a str {
        &self.module.text[self.layout.range.clone()]
    }

    /// That text with the edits of `function`.
    pub fn print(&self, function: &Function) -> String {
        self.print_with(function, Style::default())
    }

    /// The same, in another style.
    pub fn print_with(&self, function: &Function, style: Style<'_>) -> String {
        Printer::new(self, function, style).print()
    }

    /// The place in the program's source that `inst` comes from, if debug information gives one.
    pub fn location(&self, function: &Function, inst: Inst) -> Option<Location> {
        let origin = &self.layout.insts[function.provenance(inst).location.index()];
        self.module.ir.location(self.slice(&origin.location))
    }

    pub(super) fn slice(&self, range: &Range<u32>) -> &'a str {
        &self.module.text[range.start as usize..range.end as usize]
    }
}
