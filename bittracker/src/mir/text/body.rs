//! The blocks and instructions of a function.

use super::cursor::{Cursor, WORD};
use super::error::{Parse, fault};
use super::layout::{BlockText, InstText};
use super::memory;
use super::operands::{at_operands_end, sees_register, skip_operand};
use super::parser::Parser;
use super::yaml::Scalar;
use crate::mir::{Block, InstFlags, MiFlags, Operand, RegFlags};
use crate::target::{Opcode, OpcodeFlags, Role};
use smallvec::SmallVec;
use std::ops::Range;

/// What llc puts before an instruction. To take it in one step is quicker than to skip its blanks.
const PRINTED_INDENT: &str = "    ";

fn is_label(word: &str) -> bool {
    matches!(word, "pre-instr-symbol" | "post-instr-symbol" | "deactivation-symbol")
}

/// Whether this word opens one of the notes that follow the operands.
fn is_note(word: &str) -> bool {
    matches!(
        word,
        "debug-location" | "debug-instr-number" | "heap-alloc-marker" | "pcsections" | "mmra" | "cfi-type"
    ) || is_label(word)
}

fn span(start: usize, end: usize) -> Range<u32> {
    start as u32..end as u32
}

/// Takes the rest of a line, which must be empty but for a comment.
#[inline]
fn end_line(cursor: &mut Cursor<'_>, expected: &str) -> Parse<()> {
    cursor.skip_space();
    match cursor.peek() {
        b'\n' if !cursor.is_done() => cursor.at += 1,
        b'\n' | b';' => drop(cursor.next_line()),
        _ => return cursor.expected(expected),
    }
    Ok(())
}

/// Moves to the next token, on whichever line.
#[inline]
fn skip_to_token(cursor: &mut Cursor<'_>) {
    cursor.eat(PRINTED_INDENT);
    loop {
        cursor.skip_lines_and_comments(b';');
        let start = cursor.at;
        cursor.skip_space();
        if cursor.at == start {
            return;
        }
    }
}

impl<'a> Parser<'a> {
    /// Parses the value of `body:`.
    pub fn body(&mut self, value: Range<usize>) -> Parse<()> {
        let text = self.file;
        let mut cursor = Cursor::new(text, value.clone());
        if cursor.peek() != b'|' {
            let is_empty = Scalar::of(text, value)?.raw.is_empty();
            return if is_empty { Ok(()) } else { cursor.expected("'|' after 'body:'") };
        }
        cursor.next_line();
        let (end, labels) = self.labels(cursor)?;
        let mut first = Cursor::new(text, cursor.at..labels.first().map_or(end, |label| label.start));
        skip_to_token(&mut first);
        if !first.is_done() {
            return first.expected("a block, such as 'bb.0:', before the first instruction");
        }
        for (index, label) in labels.iter().enumerate() {
            let block_end = labels.get(index + 1).map_or(end, |next| next.start);
            self.block(Block::new(index), Cursor::new(text, label.end..block_end))?;
        }
        Ok(())
    }

    /// Adds every block, so that instructions can name those further down. Returns the end of the body
    /// and the line of each label.
    fn labels(&mut self, mut cursor: Cursor<'a>) -> Parse<(usize, Vec<Range<usize>>)> {
        let (mut labels, mut lines, mut margin) = (Vec::new(), 0, None);
        let mut end = cursor.at;
        while !cursor.is_done() {
            cursor.eat(PRINTED_INDENT);
            cursor.skip_blanks();
            let indent = cursor.at - end;
            if cursor.peek() == b'#' && margin.is_none_or(|margin| indent < margin) {
                cursor.skip_lines_and_comments(b'#');
                if !cursor.is_done() {
                    return fault(
                        end + indent,
                        "a '#' comment ends the body: inside it, comments start with ';'",
                    );
                }
                break;
            }
            if cursor.peek() != b'\n' {
                margin.get_or_insert(indent);
            }
            if cursor.eat("bb.") {
                self.label(&mut cursor)?;
                self.layout.blocks.push(BlockText { insts: 0..0, end: cursor.at, indent: indent + 2 });
                labels.push(end..cursor.at);
            } else {
                cursor.next_line();
            }
            (end, lines) = (cursor.at, lines + 1);
        }
        // Blank lines must not claim memory that instructions of their length could not need.
        let room = lines.min(self.layout.range.len() / 16);
        self.builder.reserve(room);
        self.layout.insts.reserve(room);
        self.operand_offsets.reserve(4 * room);
        Ok((end, labels))
    }

    fn label(&mut self, cursor: &mut Cursor<'a>) -> Parse<()> {
        let start = cursor.at - "bb.".len();
        let number = cursor.number()?;
        let name = cursor.eat(".").then(|| cursor.take(WORD));
        let block = self.builder.add_block(number, name);
        if self.blocks.insert(number, block).is_some() {
            return fault(start, format!("bb.{number} is defined twice"));
        }
        cursor.skip_space();
        if cursor.peek() == b'(' {
            let start = cursor.at;
            cursor.skip_group()?;
            let indirect =
                ["landing-pad", "inlineasm-br-indirect-target", "ehfunclet-entry", "ehscope-entry"];
            if cursor.since(start).split(['(', ',', ')']).any(|word| indirect.contains(&word.trim())) {
                self.builder.set_entered_indirectly(block);
            }
            cursor.skip_space();
        }
        cursor.expect(":")?;
        end_line(cursor, "the end of the line")
    }

    /// Parses the lines after a label.
    fn block(&mut self, block: Block, mut cursor: Cursor<'a>) -> Parse<()> {
        let first = self.layout.insts.len();
        let (mut end, mut lists_successors, mut bundle) = (cursor.at, false, None);
        self.after_barrier = false;
        self.targets.clear();
        loop {
            skip_to_token(&mut cursor);
            if cursor.is_done() {
                break;
            } else if cursor.eat("successors:") {
                self.successors(block, &mut cursor)?;
                lists_successors = true;
            } else if cursor.eat("liveins:") {
                cursor.next_line();
            } else if bundle.is_some() && cursor.eat("}") {
                bundle = None;
                end_line(&mut cursor, "the end of the line")?;
            } else {
                self.instruction(block, &mut cursor, bundle.is_some())?;
                if bundle.is_none() && cursor.eat("{") {
                    bundle = Some(cursor.at - 1);
                } else {
                    end_line(&mut cursor, "',' or the end of the line")?;
                }
            }
            end = cursor.at;
        }
        if let Some(brace) = bundle {
            return fault(brace, "this bundle is never closed");
        }
        if !lists_successors {
            self.infer_successors(block);
        }
        let text = &mut self.layout.blocks[block.index()];
        (text.insts, text.end) = (first..self.layout.insts.len(), end);
        Ok(())
    }

    fn successors(&mut self, block: Block, cursor: &mut Cursor<'a>) -> Parse<()> {
        cursor.skip_space();
        let mut goes_on = !at_operands_end(cursor);
        while goes_on {
            cursor.skip_space();
            cursor.expect("%bb.")?;
            let successor = self.block_reference(cursor)?;
            self.builder.add_edge(block, successor);
            cursor.skip_space();
            if cursor.peek() == b'(' {
                cursor.skip_group()?;
                cursor.skip_space();
            }
            goes_on = cursor.eat(",");
        }
        end_line(cursor, "',' or the end of the line")
    }

    /// As in llc: every block that is named, and the next one unless the last instruction bars the way.
    fn infer_successors(&mut self, block: Block) {
        let next = Block::new(block.index() + 1);
        let falls_through = !self.after_barrier && next.index() < self.layout.blocks.len();
        for &successor in &self.targets {
            self.builder.add_edge(block, successor);
        }
        if falls_through {
            self.builder.add_edge(block, next);
        }
    }

    fn instruction(&mut self, block: Block, cursor: &mut Cursor<'a>, in_bundle: bool) -> Parse<()> {
        let (start, first_operand) = (cursor.at, self.operand_offsets.len() as u32);
        let mut flags = InstFlags::empty();
        self.results(cursor)?;
        let (mi_flags, name_start, name) = opcode_name(cursor)?;
        let opcode = self.names.opcode(name).unwrap_or(Opcode::UNKNOWN);
        let info = self.names.target.info(opcode);
        let known_targets = self.targets.len();
        let mut text = InstText { first_operand, opcode: name_start as u32, ..InstText::default() };
        self.inputs_and_notes(cursor, &mut text, &mut flags)?;
        if opcode.is_generic() {
            self.decode(opcode);
        }
        let (mut is_plain_access, mut accesses) = (cursor.eat("::"), SmallVec::<[_; 2]>::new());
        if is_plain_access {
            cursor.skip_space();
            let start = cursor.at;
            let end = memory::operands(cursor, |operand| {
                is_plain_access &= memory::is_plain(self.names.target, operand);
                if opcode.is_generic() {
                    accesses.extend(memory::access(self.names.target, self.ir, operand));
                }
            })?;
            text.memory = span(start, end);
        }
        if !is_plain_access && info.flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE)) {
            flags = flags.union(InstFlags::ORDERED);
        }
        if in_bundle || cursor.peek() == b'{' {
            flags = flags.union(InstFlags::BUNDLED);
        }
        text.whole = span(start, start + cursor.since(start).trim_ascii_end().len());
        self.layout.insts.push(text);
        match info.role {
            Role::Debug => {}
            _ => {
                self.after_barrier =
                    info.flags.intersects(OpcodeFlags::BARRIER) || in_bundle && self.after_barrier
            }
        }
        if info.role == Role::Phi {
            self.targets.truncate(known_targets);
        }
        let inst = match opcode {
            Opcode::UNKNOWN => self.builder.add_unknown_inst(block, name, &self.operands, flags),
            _ => self.builder.add_inst(block, opcode, &self.operands, flags),
        };
        if mi_flags != MiFlags::empty() {
            self.builder.set_mi_flags(inst, mi_flags);
        }
        accesses.into_iter().for_each(|access| self.builder.add_access(inst, access));
        Ok(())
    }

    #[inline]
    fn push_operand(&mut self, operand: Operand, start: usize) {
        self.operands.push(operand);
        self.operand_offsets.push(start as u32);
    }

    /// Parses what stands before the `=`, if there is one.
    fn results(&mut self, cursor: &mut Cursor<'a>) -> Parse<()> {
        self.operands.clear();
        if !sees_register(*cursor) {
            return Ok(());
        }
        loop {
            let start = cursor.at;
            let result = self.register(cursor, RegFlags::DEF)?;
            self.push_operand(result, start);
            if cursor.eat_separator(b'=') {
                return Ok(());
            }
            if !cursor.eat_separator(b',') {
                return cursor.expected("'='");
            }
        }
    }

    fn inputs_and_notes(
        &mut self,
        cursor: &mut Cursor<'a>,
        text: &mut InstText,
        flags: &mut InstFlags,
    ) -> Parse<()> {
        cursor.skip_space();
        let mut goes_on = !at_operands_end(cursor);
        while goes_on {
            let (start, mut after_word) = (cursor.at, *cursor);
            let may_be_note = matches!(cursor.peek(), b'c' | b'd' | b'h' | b'm' | b'p');
            let word = if may_be_note { after_word.take(WORD) } else { "" };
            if may_be_note && is_note(word) {
                after_word.skip_space();
                *cursor = after_word;
                let end = after_word.at + skip_operand(cursor)?.len();
                let extended = |notes: &Range<u32>| {
                    span(if notes.is_empty() { start } else { notes.start as usize }, end)
                };
                text.notes = extended(&text.notes);
                if word == "debug-location" {
                    text.location = span(after_word.at, end);
                } else if matches!(word, "pcsections" | "mmra") {
                    text.access_notes = extended(&text.access_notes);
                    *flags = flags.union(InstFlags::ANNOTATED);
                } else if is_label(word) {
                    *flags = flags.union(InstFlags::BUNDLED);
                }
            } else if text.notes.is_empty() {
                let operand = self.operand(cursor)?;
                self.push_operand(operand, start);
            } else {
                return fault(start, "operands must come before notes such as 'debug-location'");
            }
            goes_on = cursor.eat_separator(b',');
        }
        Ok(())
    }
}

/// Takes the flags of an instruction and then its opcode, which it returns with its offset.
fn opcode_name<'a>(cursor: &mut Cursor<'a>) -> Parse<(MiFlags, usize, &'a str)> {
    let mut mi_flags = MiFlags::empty();
    loop {
        if !cursor.peek().is_ascii_alphabetic() {
            return cursor.expected("an opcode");
        }
        let (start, may_be_flag) = (cursor.at, cursor.peek().is_ascii_lowercase());
        match cursor.take(WORD) {
            word if may_be_flag && let Some(mark) = MiFlags::named(word) => mi_flags = mi_flags.union(mark),
            word => return Ok((mi_flags, start, word)),
        }
        cursor.skip_space();
    }
}
