//! The words that pass between the plugin and the engine. `llvm-plugin/README.md` gives the messages, and
//! `llvm-plugin/Wire.h` has the same constants.

use std::borrow::Cow;
use std::io::{self, Read, Write};

pub const PROTOCOL_VERSION: u32 = 6;

/// Stands for an absent index.
pub const NONE: u32 = u32::MAX;

/// In the first word of an instruction: a word of `MiFlags` follows.
pub const HAS_MI_FLAGS: u32 = 1 << 31;

/// In the first word of an instruction: a list of accesses follows its operands.
pub const HAS_ACCESSES: u32 = 1 << 30;

/// The first word of a message that follows the greeting.
pub mod request {
    pub const OPTIMIZE: u32 = 0;
    pub const ASK_SHUFFLES: u32 = 1;
    pub const CHECK_LOOPS: u32 = 2;
}

/// The first word of an answer.
pub mod status {
    pub const DONE: u32 = 0;
    pub const FAILED: u32 = 1;
}

/// The first word of an operand.
pub mod operand {
    pub const VIRTUAL: u32 = 0;
    pub const PHYSICAL: u32 = 1;
    pub const IMMEDIATE: u32 = 2;
    pub const BLOCK: u32 = 3;
    pub const SUB_INDEX: u32 = 4;
    pub const FRAME: u32 = 5;
    pub const SYMBOL: u32 = 6;
    pub const OTHER: u32 = 7;
    /// A plain read or write of a whole virtual register. The rest of the word is its index.
    pub const SHORT_READ: u32 = 8;
    pub const SHORT_WRITE: u32 = 9;
    /// The rest of the word is a signed number.
    pub const SHORT_IMMEDIATE: u32 = 10;
    /// In an answer: a symbol of the input, and then a number to add to it.
    pub const OFFSET_SYMBOL: u32 = 11;
    /// In an answer: the name of an intrinsic follows.
    pub const INTRINSIC: u32 = 12;
    pub const KIND_MASK: u32 = 15;
    /// The bits of `RegFlags`, or the value of a short operand, come above the kind.
    pub const KIND_BITS: u32 = 4;
    pub const FLAGS_MASK: u32 = 0x1ff;
    pub const TIED: u32 = 1 << 15;
}

/// Where an instruction's flags, and an operand's subregister index or alignment, start in their word.
pub const DETAIL_SHIFT: u32 = 16;

/// Why a message cannot be served.
pub type Fault = Cow<'static, str>;

pub const MALFORMED: Fault = Cow::Borrowed("the plugin's message is malformed");

/// Reads the next message into `buffer`. Returns false when the plugin has closed the channel.
pub fn receive(channel: &mut impl Read, buffer: &mut Vec<u8>) -> io::Result<bool> {
    let mut length = [0; 4];
    match channel.read_exact(&mut length) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(false),
        other => other?,
    }
    let size = 4 * u64::from(u32::from_ne_bytes(length));
    buffer.clear();
    Ok(channel.take(size).read_to_end(buffer)? as u64 == size)
}

/// The unread part of a message.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn word(&mut self) -> Result<u32, Fault> {
        let (word, rest) = self.0.split_first_chunk().ok_or(MALFORMED)?;
        self.0 = rest;
        Ok(u32::from_ne_bytes(*word))
    }

    /// A word that must be less than `limit`.
    pub fn below(&mut self, limit: usize) -> Result<usize, Fault> {
        Some(self.word()? as usize).filter(|&index| index < limit).ok_or(MALFORMED)
    }

    pub fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        let size = self.word()? as usize;
        let (padded, rest) = self.0.split_at_checked(size.next_multiple_of(4)).ok_or(MALFORMED)?;
        self.0 = rest;
        // The strict check is several times faster than the lossy one.
        let bytes = &padded[..size];
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed))
    }

    pub fn skip_string(&mut self) -> Result<(), Fault> {
        let size = self.word()? as usize;
        self.0 = self.0.get(size.next_multiple_of(4)..).ok_or(MALFORMED)?;
        Ok(())
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let count = self.below(self.0.len() / 4)?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }
}

/// The entry of `table` that a message names.
pub fn entry<T>(table: &[T], index: u32) -> Result<&T, Fault> {
    table.get(index as usize).ok_or(MALFORMED)
}

/// An answer under construction.
pub struct Writer(Vec<u8>);

impl Writer {
    pub fn new(status: u32) -> Self {
        let mut writer = Self(vec![0; 4]);
        writer.word(status);
        writer
    }

    pub fn word(&mut self, word: u32) {
        self.0.extend(word.to_ne_bytes());
    }

    pub fn index(&mut self, index: usize) {
        self.word(index as u32);
    }

    pub fn string(&mut self, text: &str) {
        self.index(text.len());
        self.0.extend(text.as_bytes());
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (start, mut count) = (self.0.len(), 0);
        self.word(0);
        for item in items {
            write(self, item)?;
            count += 1;
        }
        self.patch(start, count);
        Ok(())
    }

    pub fn send(mut self, channel: &mut impl Write) -> io::Result<()> {
        self.patch(0, self.0.len() / 4 - 1);
        channel.write_all(&self.0)
    }

    fn patch(&mut self, offset: usize, count: usize) {
        self.0[offset..offset + 4].copy_from_slice(&(count as u32).to_ne_bytes());
    }
}
