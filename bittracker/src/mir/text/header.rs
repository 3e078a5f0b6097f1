//! The keys of a function's document.

use super::cursor::Cursor;
use super::error::{Parse, fault};
use super::layout::Field;
use super::parser::{Parser, Stack, StackObject};
use super::yaml::{self, Keys, Scalar};
use crate::mir::Denormals;
use std::ops::Range;

/// The value of a key that an entry must have. `other` is a value that it does have.
fn required<'a>(value: Option<Scalar<'a>>, key: &str, other: Option<Scalar<'a>>) -> Parse<Scalar<'a>> {
    value.map_or_else(|| fault(other.map_or(0, |other| other.at), format!("this entry has no '{key}:'")), Ok)
}

/// Takes an entry of `registers:` if it has the very form that llc prints, and returns its id and class.
/// These lines are over a third of a function's text, so they bypass the general reader of lists.
fn printed_register<'a>(cursor: &mut Cursor<'a>) -> Option<(Scalar<'a>, Scalar<'a>)> {
    let mut line = *cursor;
    if !line.eat("\n  - { id: ") {
        return None;
    }
    let id = Scalar::word(&mut line);
    if !line.eat(", class: ") {
        return None;
    }
    let class = Scalar::word(&mut line);
    if !line.eat(", preferred-register: '', flags: [  ] }") {
        return None;
    }
    *cursor = line;
    Some((id, class))
}

impl Parser<'_> {
    pub fn document(&mut self, content: Range<usize>) -> Parse<()> {
        let text = self.file;
        let (mut keys, mut seen, mut body) = (Keys::new(text, content), Vec::new(), None);
        while let Some((key, value)) = keys.next()? {
            let start = value.start;
            match key {
                "name" => {}
                "body" => body = Some(value),
                "registers" => self.registers(value)?,
                "liveins" => self.live_ins(value)?,
                "stack" => self.stack_objects(Stack::Local, value)?,
                "fixedStack" => self.stack_objects(Stack::Fixed, value)?,
                "callSites" | "calledGlobals" => self.call_sites(value)?,
                "machineFunctionInfo" => self.float_mode(value),
                "legalized" => {
                    self.builder.attributes_mut().legalized = Scalar::of(text, value)?.raw == "true"
                }
                "isSSA" if Scalar::of(text, value)?.raw == "false" => {
                    return fault(
                        start,
                        "the function is no longer in SSA form: stop llc before PHI elimination",
                    );
                }
                // An unknown key is kept, but code that went unread would only seem to be optimised.
                _ if key.starts_with("bb.") || text[start..].starts_with('|') => {
                    let key_start = yaml::line_start(text, start);
                    return fault(key_start, "expected 'body: |', with the blocks indented under it");
                }
                _ => continue,
            }
            if seen.contains(&key) {
                return fault(
                    yaml::line_start(text, start),
                    format!("a second '{key}:'; is a '---' missing?"),
                );
            }
            seen.push(key);
        }
        body.map_or(Ok(()), |body| self.body(body))
    }

    fn registers(&mut self, list: Range<usize>) -> Parse<()> {
        let text = self.file;
        let mut rest = Cursor::new(text, list.clone());
        while let Some((id, class)) = printed_register(&mut rest) {
            self.register_entry(id, class)?;
        }
        yaml::for_each_entry(text, rest.at..list.end, ["id", "class"], |[id, class]| {
            self.register_entry(required(id, "id", class)?, required(class, "class", id)?)
        })?;
        // A list in brackets is left alone: the class at a new register's definition is enough for llc.
        let mut first = Cursor::new(text, list.clone());
        first.skip_lines_and_comments(b'#');
        if first.peek() == b'-' {
            let indent = first.at - yaml::line_start(text, first.at);
            self.layout.fields.push((list.end..list.end, Field::NewRegisters { indent }));
        }
        Ok(())
    }

    fn register_entry(&mut self, id: Scalar<'_>, class: Scalar<'_>) -> Parse<()> {
        let reg = self.numbered_reg(id.number()?, id.at)?;
        self.layout.fields.push((class.range(), Field::Class(reg)));
        self.give_class(reg, class.raw, class.at)
    }

    fn live_ins(&mut self, list: Range<usize>) -> Parse<()> {
        let text = self.file;
        yaml::for_each_entry(text, list, ["virtual-reg"], |[value]| {
            let Some(value) = value.filter(|value| !value.raw.is_empty()) else { return Ok(()) };
            let mut cursor = Cursor::new(text, value.range());
            cursor.expect("%")?;
            let reg = self.virtual_reg(&mut cursor)?;
            self.layout.fields.push((value.range(), Field::LiveIn(reg)));
            Ok(())
        })
    }

    /// The switches of a `mode:` block, each of which is on unless it is listed as off. The rest is the target's
    /// own business, so what cannot be read is no fault: it only leaves the mode unknown.
    fn float_mode(&mut self, info: Range<usize>) {
        const SWITCHES: [&str; 5] = [
            "ieee",
            "fp32-input-denormals",
            "fp32-output-denormals",
            "fp64-fp16-input-denormals",
            "fp64-fp16-output-denormals",
        ];
        let mut is_off = [false; 5];
        let read = yaml::for_each_entry(self.file, info, SWITCHES, |values| {
            for (is_off, value) in is_off.iter_mut().zip(values) {
                *is_off |= value.is_some_and(|value| value.raw == "false");
            }
            Ok(())
        });
        let mode = &mut self.builder.attributes_mut().floats;
        mode.ignores_signalling = is_off[0];
        for (denormals, is_off) in [(&mut mode.singles, &is_off[1..3]), (&mut mode.others, &is_off[3..])] {
            match is_off {
                [false, false] if read.is_ok() => {}
                [true, true] => *denormals = Denormals::Flushed,
                _ => *denormals = Denormals::Unknown,
            }
        }
    }

    fn stack_objects(&mut self, stack: Stack, list: Range<usize>) -> Parse<()> {
        yaml::for_each_entry(self.file, list, ["id", "alignment"], |[id, alignment]| {
            let id = required(id, "id", alignment)?;
            let bytes = alignment.map_or(Ok(1u64), |alignment| alignment.number())?.max(1);
            if !bytes.is_power_of_two() {
                return fault(alignment.unwrap_or(id).at, "an alignment must be a power of two");
            }
            let object = StackObject { align_log2: bytes.ilog2() as u8, name: None };
            match self.stack.insert((stack, id.number()?), object) {
                Some(_) => fault(id.at, "this stack object is defined twice"),
                None => Ok(()),
            }
        })
    }

    /// These lists name a call by the position of its block and its own position in there.
    fn call_sites(&mut self, list: Range<usize>) -> Parse<()> {
        yaml::for_each_entry(self.file, list, ["bb", "offset"], |[block, offset]| {
            let (block, offset) = (required(block, "bb", offset)?, required(offset, "offset", block)?);
            let field = Field::CallOffset { block: block.number()?, offset: offset.number()? };
            self.layout.fields.push((offset.range(), field));
            Ok(())
        })
    }
}
