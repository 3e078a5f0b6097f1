//! One operand. What has no form of its own in [`Operand`] is kept as its text.

use super::cursor::{Bytes, Cursor, REGISTER, WORD};
use super::error::{Parse, fault};
use super::parser::{Parser, Stack};
use super::types::parse_type;
use crate::mir::display::REGISTER_WORDS;
use crate::mir::{Block, Operand, RegFlags, VReg, Value};
use crate::target::generic::spelling;
use crate::target::{Opcode, SubReg};

/// Takes a word that describes a register, if one stands here.
#[inline(always)]
fn register_flag(cursor: &mut Cursor<'_>) -> Option<RegFlags> {
    if cursor.peek().is_ascii_lowercase() { register_word(cursor) } else { None }
}

fn register_word(cursor: &mut Cursor<'_>) -> Option<RegFlags> {
    let mut after = *cursor;
    let word = after.take(WORD);
    let &(_, flag) = REGISTER_WORDS.iter().find(|(known, _)| *known == word)?;
    *cursor = after;
    cursor.skip_space();
    Some(flag)
}

/// Whether an instruction that starts here opens with a result.
#[inline]
pub(super) fn sees_register(mut cursor: Cursor<'_>) -> bool {
    matches!(cursor.peek(), b'%' | b'$' | b'_') || register_flag(&mut cursor).is_some()
}

#[inline]
pub(super) fn at_operands_end(cursor: &Cursor<'_>) -> bool {
    matches!(cursor.peek(), b'\n' | b';' | b':' | b'{' | b'}')
}

/// Takes an operand of any form, and returns its text.
pub(super) fn skip_operand<'a>(cursor: &mut Cursor<'a>) -> Parse<&'a str> {
    let start = cursor.at;
    loop {
        cursor.skip_to(const { &Bytes::of(b",;:{}()<>[]\"`/=\n") });
        match cursor.peek() {
            b'(' | b'<' | b'[' => cursor.skip_group()?,
            b'{' if cursor.since(start).ends_with('!') => cursor.skip_group()?,
            b'"' | b'`' => cursor.string().map(drop)?,
            _ if cursor.at == start => return cursor.expected("an operand"),
            _ => return Ok(cursor.since(start).trim_ascii_end()),
        }
    }
}

/// Takes the name after `@` or `&`, or the like, and any offset.
fn skip_symbol(cursor: &mut Cursor<'_>) -> Parse<()> {
    if cursor.peek() == b'"' {
        cursor.string()?;
    } else if cursor.take(WORD).is_empty() {
        return cursor.expected("a name");
    }
    if cursor.peek() == b'(' {
        cursor.skip_group()?;
    }
    let mut offset = *cursor;
    offset.skip_space();
    if offset.eat("+") || offset.eat("-") {
        offset.skip_space();
        offset.number::<u64>()?;
        *cursor = offset;
    }
    Ok(())
}

/// Takes a symbol, if one stands here.
fn eat_symbol(cursor: &mut Cursor<'_>) -> Parse<bool> {
    let found = ["@", "&", "%const.", "%jump-table."].iter().any(|prefix| cursor.eat(prefix));
    if found || cursor.sees("blockaddress(") {
        return skip_symbol(cursor).map(|()| true);
    }
    Ok(false)
}

fn immediate(cursor: &mut Cursor<'_>) -> Parse<i64> {
    let (start, is_negative) = (cursor.at, cursor.eat("-"));
    let size: u64 = cursor.number()?;
    if WORD.has(cursor.peek()) {
        return fault(start, "expected a whole decimal number");
    }
    match 0i64.checked_sub_unsigned(size) {
        _ if !is_negative => Ok(size.cast_signed()),
        Some(number) => Ok(number),
        None => fault(start, "this number is too large"),
    }
}

impl<'a> Parser<'a> {
    /// Parses an operand that follows the opcode.
    #[inline]
    pub fn operand(&mut self, cursor: &mut Cursor<'a>) -> Parse<Operand> {
        match cursor.peek() {
            b'0'..=b'9' | b'-' => immediate(cursor).map(Operand::Imm),
            b'%' if !cursor.ahead(1).is_ascii_digit() => self.percent_operand(cursor),
            b'%' => {
                // Most operands are a number and nothing more.
                let mut after = *cursor;
                after.at += 1;
                let reg = self.numbered_reg(after.number()?, cursor.at)?;
                if !matches!(after.peek(), b',' | b'\n') {
                    return self.register(cursor, RegFlags::empty());
                }
                *cursor = after;
                Ok(Operand::read(reg))
            }
            b'$' | b'_' => self.register(cursor, RegFlags::empty()),
            _ => match register_flag(cursor) {
                Some(flag) => self.register(cursor, flag),
                None => self.text_operand(cursor),
            },
        }
    }

    fn percent_operand(&mut self, cursor: &mut Cursor<'a>) -> Parse<Operand> {
        let start = cursor.at;
        if cursor.eat("%bb.") {
            let block = self.block_reference(cursor)?;
            self.targets.push(block);
            Ok(Operand::Block(block))
        } else if cursor.eat("%subreg.") {
            self.subregister(cursor).map(Operand::SubIndex)
        } else if cursor.eat("%stack.") {
            self.stack_object(Stack::Local, cursor, start)
        } else if cursor.eat("%fixed-stack.") {
            self.stack_object(Stack::Fixed, cursor, start)
        } else if cursor.sees("%const.") || cursor.sees("%jump-table.") {
            self.text_operand(cursor)
        } else {
            self.register(cursor, RegFlags::empty())
        }
    }

    fn text_operand(&mut self, cursor: &mut Cursor<'a>) -> Parse<Operand> {
        let start = cursor.at;
        let mut symbol = *cursor;
        if symbol.eat("target-flags") && symbol.peek() == b'(' {
            symbol.skip_group()?;
            symbol.skip_space();
            if symbol.eat("%bb.") {
                let block = self.block_reference(&mut symbol)?;
                self.targets.push(block);
            }
        }
        if eat_symbol(&mut symbol)? {
            *cursor = symbol;
            return Ok(Operand::Symbol(self.builder.intern(cursor.since(start))));
        }
        if !(cursor.peek().is_ascii_alphabetic() || matches!(cursor.peek(), b'!' | b'<')) {
            return cursor.expected("an operand");
        }
        Ok(Operand::Other(self.builder.intern(skip_operand(cursor)?)))
    }

    /// Parses what follows `%bb.`.
    pub fn block_reference(&mut self, cursor: &mut Cursor<'a>) -> Parse<Block> {
        let start = cursor.at - "%bb.".len();
        let number = cursor.number()?;
        if cursor.eat(".") {
            cursor.take(WORD);
        }
        self.blocks
            .get(&number)
            .map_or_else(|| fault(start, format!("there is no block bb.{number}")), |&block| Ok(block))
    }

    fn stack_object(&mut self, stack: Stack, cursor: &mut Cursor<'a>, start: usize) -> Parse<Operand> {
        let id = cursor.number()?;
        if cursor.eat(".") {
            cursor.take(WORD);
        }
        let Some(object) = self.stack.get_mut(&(stack, id)) else {
            return fault(start, format!("there is no stack object {}", cursor.since(start)));
        };
        let name = *object.name.get_or_insert_with(|| self.builder.intern(cursor.since(start)));
        Ok(Operand::Frame { name, align_log2: object.align_log2 })
    }

    fn subregister(&mut self, cursor: &mut Cursor<'a>) -> Parse<SubReg> {
        let (start, name, target) = (cursor.at, cursor.take(WORD), self.names.target);
        let unknown = || fault(start, format!("'{name}' is not a subregister of {}", target.name()));
        target.subreg(name).map_or_else(unknown, Ok)
    }

    /// Parses what follows the `%` of a register.
    #[inline]
    pub fn virtual_reg(&mut self, cursor: &mut Cursor<'a>) -> Parse<VReg> {
        let start = cursor.at - 1;
        if cursor.peek().is_ascii_digit() {
            return self.numbered_reg(cursor.number()?, start);
        }
        match cursor.take(REGISTER) {
            "" => cursor.expected("the name or number of a register"),
            name => Ok(self.named_reg(name, start)),
        }
    }

    /// Parses a register with the words before it, which add to `flags`.
    pub fn register(&mut self, cursor: &mut Cursor<'a>, mut flags: RegFlags) -> Parse<Operand> {
        while let Some(flag) = register_flag(cursor) {
            flags = flags.union(flag);
        }
        if cursor.eat("%") {
            let reg = self.virtual_reg(cursor)?;
            let sub = if cursor.eat(".") { Some(self.subregister(cursor)?) } else { None };
            cursor.skip_blanks();
            if cursor.peek() == b':' && cursor.ahead(1) != b':' {
                cursor.at += 1;
                cursor.skip_blanks();
                let start = cursor.at;
                self.give_class(reg, cursor.take(WORD), start)?;
            }
            return Ok(Operand::Reg {
                value: Value { reg, sub },
                flags,
                tied: self.tie_and_type(cursor, Some(reg))?,
            });
        }
        let name = match cursor.peek() {
            b'$' if REGISTER.has(cursor.ahead(1)) => &cursor.take(REGISTER)[1..],
            b'_' if cursor.eat("_") => "noreg",
            _ => return cursor.expected("a register"),
        };
        Ok(Operand::Physical {
            name: self.builder.intern(name),
            flags,
            tied: self.tie_and_type(cursor, None)?,
        })
    }

    /// Takes `(tied-def N)` and the type of `reg`, where they stand here.
    #[inline]
    fn tie_and_type(&mut self, cursor: &mut Cursor<'a>, reg: Option<VReg>) -> Parse<Option<u16>> {
        cursor.skip_blanks();
        if cursor.peek() == b'(' { self.brackets(cursor, reg) } else { Ok(None) }
    }

    #[inline(never)]
    fn brackets(&mut self, cursor: &mut Cursor<'a>, reg: Option<VReg>) -> Parse<Option<u16>> {
        let mut tied = None;
        while cursor.eat("(") {
            match reg {
                Some(reg) if !cursor.sees("tied-def") && self.names.target.generic_opcodes().len() > 0 => {
                    let start = cursor.at;
                    self.give_type(reg, parse_type(self.names.target, cursor)?, start)?;
                }
                _ => {
                    cursor.expect("tied-def")?;
                    cursor.skip_space();
                    tied = Some(cursor.number()?);
                }
            }
            cursor.expect(")")?;
        }
        Ok(tied)
    }

    /// Turns the constant, predicate or mask among the operands of a generic instruction into numbers, and
    /// finds the size of its variable.
    pub fn decode(&mut self, opcode: Opcode) {
        if let [_, Operand::Symbol(symbol)] = self.operands[..]
            && let Some(size @ 1..) = self.ir.variable_size(self.builder.function().text(symbol))
        {
            self.builder.set_symbol_size(symbol, size);
        }
        let Some(at) = self.operands.iter().position(|operand| matches!(operand, Operand::Other(_))) else {
            return;
        };
        let Operand::Other(text) = self.operands[at] else { return };
        let function = self.builder.function();
        let ty = self.operands[0].defined().and_then(|reg| function.class(reg).ty());
        if let Some(numbers) = spelling::read(opcode, at, ty, function.text(text)) {
            let slot = self.operand_offsets.len() - self.operands.len() + at;
            let offset = self.operand_offsets[slot];
            self.operand_offsets.splice(slot..=slot, numbers.iter().map(|_| offset));
            self.operands.splice(at..=at, numbers.into_iter().map(Operand::Imm));
        }
    }
}
