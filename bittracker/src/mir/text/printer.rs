//! Splices the edits of a function into the text that it was read from.

use super::cursor::Cursor;
use super::layout::{Field, Layout};
use super::memory;
use super::yaml::line_start;
use crate::mir::{Block, Function, Inst, InstFlags, VReg};
use fixedbitset::FixedBitSet;
use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::ops::Range;

/// How to print a function. The default changes as little of its text as it can.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Style<'a> {
    /// Print every instruction from its parsed form, also those that have not changed.
    pub afresh: bool,
    /// Gives the comment, if any, to put after each instruction. It is kept on that line.
    pub comment: Option<&'a dyn Fn(Inst) -> Option<String>>,
}

/// Unchanged text of this many bytes or more is borrowed, not copied.
const LONG_STRETCH: usize = 256;

pub(super) struct Printer<'a, 'file> {
    layout: &'a Layout,
    function: &'a Function,
    style: Style<'a>,
    /// The file, up to the end of the function.
    text: &'file str,
    newline: &'static str,
    /// The instructions that spell a register's class wrongly, or must now spell it.
    reclassed: FixedBitSet,
    /// The position of each instruction in its block, once a call site asks for it.
    positions: Vec<usize>,
    /// How much of `text` has been copied or skipped.
    done: usize,
    pieces: Vec<Cow<'file, str>>,
    /// What follows `pieces`.
    out: String,
}

impl<'a, 'file> Printer<'a, 'file> {
    pub fn new(file: &'file str, layout: &'a Layout, function: &'a Function, style: Style<'a>) -> Self {
        let mut reclassed = FixedBitSet::with_capacity(function.inst_count());
        for (reg, old) in function.regs().zip(&layout.regs) {
            if old.class != function.class(reg) || old.is_defined && function.def(reg).is_none() {
                reclassed
                    .extend(function.uses(reg).map(|at| at.inst).chain(function.def(reg)).map(Inst::index));
            }
        }
        let first_line = file[layout.range.clone()].split_inclusive('\n').next().unwrap_or_default();
        Self {
            layout,
            function,
            style,
            text: &file[..layout.range.end],
            newline: if first_line.ends_with("\r\n") { "\r\n" } else { "\n" },
            reclassed,
            positions: Vec::new(),
            done: layout.range.start,
            pieces: Vec::new(),
            out: String::new(),
        }
    }

    pub fn print(mut self) -> Vec<Cow<'file, str>> {
        let layout = self.layout;
        let body = layout.blocks.first().map_or(0, |block| block.end);
        let (above, below) =
            layout.fields.split_at(layout.fields.partition_point(|field| field.0.start < body));
        above.iter().for_each(|(range, field)| self.field(range, field));
        self.function.blocks().for_each(|block| self.block(block));
        below.iter().for_each(|(range, field)| self.field(range, field));
        self.copy_to(self.text.len());
        self.pieces.push(self.out.into());
        self.pieces
    }

    fn put(&mut self, text: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.out, "{text}");
    }

    fn copy_to(&mut self, offset: usize) {
        if offset <= self.done {
            return;
        }
        let stretch = &self.text[std::mem::replace(&mut self.done, offset)..offset];
        if stretch.len() < LONG_STRETCH {
            self.out.push_str(stretch);
        } else {
            self.pieces.extend([self.out.clone().into(), stretch.into()]);
            self.out.clear();
        }
    }

    /// Copies what comes before `range`, and leaves `range` out.
    fn cut(&mut self, range: Range<usize>) {
        self.copy_to(range.start);
        self.done = range.end;
    }

    /// Starts a new line at `offset`, which is the start of a line or the end of the file.
    fn open_line(&mut self, offset: usize, indent: usize) {
        self.copy_to(offset);
        let last = match self.pieces.last() {
            Some(piece) if self.out.is_empty() => piece,
            _ => self.out.as_str(),
        };
        if !last.ends_with('\n') {
            self.out.push_str(self.newline);
        }
        self.out.extend(std::iter::repeat_n(' ', indent));
    }

    fn class_name(&self, reg: VReg) -> &'static str {
        self.function.target().class_info(self.function.class(reg)).name
    }

    fn field(&mut self, range: &Range<usize>, field: &Field) {
        let (function, regs) = (self.function, &self.layout.regs);
        match *field {
            Field::Class(reg) if regs[reg.index()].class != function.class(reg) => {
                self.cut(range.clone());
                self.put(self.class_name(reg));
            }
            Field::LiveIn(reg) if regs[reg.index()].is_defined && function.def(reg).is_none() => {
                self.cut(range.clone());
            }
            Field::NewRegisters { indent } => {
                for reg in function.regs().skip(regs.len()).filter(|&reg| function.def(reg).is_some()) {
                    self.open_line(range.start, indent);
                    let (name, class, newline) =
                        (function.reg_name(reg).to_string(), self.class_name(reg), self.newline);
                    self.put(format_args!("- {{ id: {}, class: {class} }}{newline}", &name[1..]));
                }
            }
            Field::CallOffset { block, offset } => {
                let call = self.layout.blocks.get(block).and_then(|block| block.insts.clone().nth(offset));
                if let Some(moved) = call.map(|call| self.position(call)).filter(|&moved| moved != offset) {
                    self.cut(range.clone());
                    self.put(moved);
                }
            }
            Field::Class(_) | Field::LiveIn(_) => {}
        }
    }

    fn position(&mut self, inst: usize) -> usize {
        if self.positions.is_empty() {
            self.positions.resize(self.function.inst_count(), 0);
            for (position, inst) in
                self.function.blocks().flat_map(|block| self.function.insts(block).enumerate())
            {
                self.positions[inst.index()] = position;
            }
        }
        self.positions[inst]
    }

    fn range_of(&self, inst: usize) -> Range<usize> {
        let whole = &self.layout.insts[inst].whole;
        whole.start as usize..whole.end as usize
    }

    fn block(&mut self, block: Block) {
        let text = &self.layout.blocks[block.index()];
        let mut old = text.insts.clone();
        for inst in self.function.insts(block) {
            if inst.index() < self.function.input_inst_count() {
                (old.start..inst.index()).for_each(|erased| self.erase(erased));
                old.start = inst.index() + 1;
                self.old_instruction(inst);
                continue;
            }
            let neighbour =
                old.clone().next().or(text.insts.clone().next_back()).map(|inst| self.range_of(inst).start);
            let line = neighbour.map(|start| line_start(self.text, start)..start);
            let offset = match &line {
                Some(line) if !old.is_empty() => line.start,
                _ => text.end,
            };
            self.open_line(offset, line.map_or(text.indent, |line| line.len()));
            self.instruction(inst);
            self.comment(inst);
            self.out.push_str(self.newline);
        }
        old.for_each(|erased| self.erase(erased));
    }

    /// Removes an instruction's line, or only the instruction if a comment shares the line.
    fn erase(&mut self, inst: usize) {
        let range = self.range_of(inst);
        let mut after = Cursor::new(self.text, range.end..self.text.len());
        after.skip_blanks();
        if after.peek() == b'\n' {
            after.next_line();
            self.cut(line_start(self.text, range.start)..after.at);
        } else {
            self.cut(range.start..after.at);
        }
    }

    fn old_instruction(&mut self, inst: Inst) {
        let range = self.range_of(inst.index());
        if self.style.afresh
            || self.function.flags(inst).intersects(InstFlags::EDITED)
            || self.reclassed[inst.index()]
        {
            self.cut(range.clone());
            self.instruction(inst);
        }
        if self.style.comment.is_some() {
            let rest = Cursor::new(self.text, range.end..self.text.len()).next_line();
            let end = range.end + rest.trim_ascii_end().len();
            // In a bundle, a line may hold a second instruction, which a comment would hide.
            if self.layout.insts.get(inst.index() + 1).is_none_or(|next| next.whole.start as usize > end) {
                self.copy_to(end);
                self.comment(inst);
            }
        }
    }

    fn comment(&mut self, inst: Inst) {
        if let Some(comment) = self.style.comment.and_then(|comment| comment(inst)) {
            self.put(format_args!(" ; {}", comment.replace(char::is_control, " ")));
        }
    }

    /// Prints `inst` from its parsed form, with what its provenance lends it.
    fn instruction(&mut self, inst: Inst) {
        let (layout, function, text) = (self.layout, self.function, self.text);
        let slice = |range: &Range<u32>| &text[range.start as usize..range.end as usize];
        let (own, from) = (layout.insts.get(inst.index()), function.provenance(inst));
        let has_inputs =
            function.write_inst(&mut self.out, inst, function.mi_flags(inst).words()) == Ok(true);
        let lender = from.memory.map(|lender| &layout.insts[lender.index()]);
        let notes = match own {
            Some(own) => [("", slice(&own.notes)), ("", "")],
            None => [
                ("", lender.map_or("", |lender| slice(&lender.access_notes))),
                ("debug-location ", slice(&layout.insts[from.location.index()].location)),
            ],
        };
        for (position, (key, note)) in notes.into_iter().filter(|(_, note)| !note.is_empty()).enumerate() {
            self.out.extend([if has_inputs || position > 0 { ", " } else { " " }, key, note]);
        }
        let memory = lender.map_or("", |lender| slice(&lender.memory));
        let derived = function
            .changed_access(inst)
            .and_then(|access| memory::derived(function.target(), memory, access));
        if !memory.is_empty() {
            self.out.extend([" :: ", derived.as_deref().unwrap_or(memory)]);
        }
    }
}
