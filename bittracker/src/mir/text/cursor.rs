//! The lexer: a position in a stretch of the file. Offsets count from the start of the file.
//!
//! The cursor stops only next to ASCII bytes, so every slice that it takes is on character boundaries.

use super::error::{Parse, fault};
use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

/// A set of bytes.
pub(super) struct Bytes([bool; 256]);

impl Bytes {
    const fn new(letters_and_digits: bool, others: &[u8]) -> Self {
        let (mut set, mut byte) = ([false; 256], 0);
        while byte < 256 {
            set[byte] = letters_and_digits && (byte as u8).is_ascii_alphanumeric();
            byte += 1;
        }
        let mut at = 0;
        while at < others.len() {
            set[others[at] as usize] = true;
            at += 1;
        }
        Self(set)
    }

    pub const fn of(bytes: &[u8]) -> Self {
        Self::new(false, bytes)
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }
}

/// What keywords and the names of opcodes, blocks and symbols are made of.
pub(super) const WORD: &Bytes = &Bytes::new(true, b"_-.$");
/// The same for a register, whose name ends at the dot of a subregister.
pub(super) const REGISTER: &Bytes = &Bytes::new(true, b"_-$");
const BLANK: &Bytes = &Bytes::of(b" \t\r");
const IN_GROUP: &Bytes = &Bytes::of(b"()[]{}<>\"`\n");

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, range: Range<usize>) -> Self {
        Self { text: &text[..range.end], at: range.start }
    }

    /// The same position, in a text that stops at `end`.
    pub fn until(self, end: usize) -> Self {
        Self::new(self.text, self.at..end)
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The byte that lies `distance` ahead. The text seems to be followed by newlines.
    #[inline]
    pub fn ahead(&self, distance: usize) -> u8 {
        self.text.as_bytes().get(self.at + distance).copied().unwrap_or(b'\n')
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.ahead(0)
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline]
    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    #[inline]
    pub fn sees(&self, prefix: &str) -> bool {
        self.text.as_bytes().get(self.at..self.at + prefix.len()) == Some(prefix.as_bytes())
    }

    #[inline]
    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.sees(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    #[inline]
    pub fn expect(&mut self, prefix: &str) -> Parse<()> {
        if self.eat(prefix) { Ok(()) } else { self.expected(format_args!("'{prefix}'")) }
    }

    #[cold]
    pub fn expected<T>(&self, what: impl Display) -> Parse<T> {
        fault(self.at, format!("expected {what}"))
    }

    #[inline]
    fn skip_while(&mut self, goes_on: impl Fn(u8) -> bool) {
        let mut at = self.at;
        while self.text.as_bytes().get(at).is_some_and(|&byte| goes_on(byte)) {
            at += 1;
        }
        self.at = at;
    }

    /// Takes the longest run of `set`, which holds only ASCII.
    #[inline]
    pub fn take(&mut self, set: &Bytes) -> &'a str {
        let start = self.at;
        self.skip_while(|byte| set.has(byte));
        self.since(start)
    }

    #[inline]
    pub fn skip_to(&mut self, stops: &Bytes) {
        self.skip_while(|byte| !stops.has(byte));
    }

    #[inline]
    pub fn skip_blanks(&mut self) {
        self.skip_while(|byte| BLANK.has(byte));
    }

    /// Skips blanks and `/* */` comments.
    #[inline]
    pub fn skip_space(&mut self) {
        self.skip_blanks();
        if self.peek() == b'/' {
            self.skip_inline_comments();
        }
    }

    /// Skips space, and takes `separator` and the space after it if it comes next.
    #[inline]
    pub fn eat_separator(&mut self, separator: u8) -> bool {
        if self.peek() != separator {
            self.skip_space();
            if self.peek() != separator {
                return false;
            }
        }
        self.at += 1;
        self.skip_space();
        true
    }

    #[cold]
    fn skip_inline_comments(&mut self) {
        while self.sees("/*") {
            let mut end = Self { at: self.at + 2, ..*self };
            while end.peek() != b'\n' && !end.sees("*/") {
                end.at += 1;
            }
            if !end.eat("*/") {
                return;
            }
            *self = end;
            self.skip_blanks();
        }
    }

    /// Skips blanks, newlines and the comments that run from `comment` to the end of their line.
    #[inline]
    pub fn skip_lines_and_comments(&mut self, comment: u8) {
        loop {
            self.skip_while(|byte| byte.is_ascii_whitespace());
            if self.peek() != comment {
                return;
            }
            self.next_line();
        }
    }

    /// Moves past the next newline, and returns what came before it.
    #[inline]
    pub fn next_line(&mut self) -> &'a str {
        let start = self.at;
        let end = memchr::memchr(b'\n', self.rest()).map_or(self.text.len(), |length| start + length);
        self.at = (end + 1).min(self.text.len());
        &self.text[start..end]
    }

    /// Moves ahead quickly, but not past a newline that anything other than a space follows. It may stop short.
    pub fn skip_indented_lines(&mut self) {
        const STEP: usize = 64;
        // With no early exit, the compiler tests a whole step with a few vector instructions.
        let is_indented = |bytes: &[u8; STEP + 1]| {
            (0..STEP).fold(true, |all, at| all & ((bytes[at] != b'\n') | (bytes[at + 1] == b' ')))
        };
        while self.rest().first_chunk().is_some_and(is_indented) {
            self.at += STEP;
        }
        self.at = self.text.floor_char_boundary(self.at);
    }

    /// Takes a decimal number.
    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Parse<T> {
        const DIGITS_THAT_FIT: usize = 19;
        let (start, mut end, mut wrapped) = (self.at, self.at, 0u64);
        while let Some(&digit @ b'0'..=b'9') = self.text.as_bytes().get(end) {
            wrapped = wrapped.wrapping_mul(10).wrapping_add((digit - b'0').into());
            end += 1;
        }
        self.at = end;
        match T::try_from(wrapped) {
            Ok(number) if (1..=DIGITS_THAT_FIT).contains(&(end - start)) => Ok(number),
            _ => self.unusual_number(start),
        }
    }

    /// The number that has been taken from `start`, which has no digits, or many.
    #[cold]
    fn unusual_number<T: TryFrom<u64>>(&self, start: usize) -> Parse<T> {
        match self.since(start).parse::<u64>().map(T::try_from) {
            _ if self.at == start => self.expected("a number"),
            Ok(Ok(number)) => Ok(number),
            _ => fault(start, "this number is too large"),
        }
    }

    /// Takes the string that opens here, and returns what lies between its quotes.
    pub fn string(&mut self) -> Parse<&'a str> {
        let (start, quote) = (self.at, self.peek());
        match memchr::memchr2(quote, b'\n', &self.rest()[1..]) {
            Some(length) if self.ahead(1 + length) == quote => {
                self.at += length + 2;
                Ok(&self.text[start + 1..self.at - 1])
            }
            _ => fault(start, "this string is never closed"),
        }
    }

    /// Skips the bracket that opens here and all up to its partner, which must be on the same line.
    pub fn skip_group(&mut self) -> Parse<()> {
        let (start, mut depth) = (self.at, 0);
        loop {
            match self.peek() {
                b'\n' => return fault(start, "this bracket is never closed"),
                b'"' | b'`' => self.string().map(drop)?,
                b'(' | b'[' | b'{' | b'<' => (depth, self.at) = (depth + 1, self.at + 1),
                _ => (depth, self.at) = (depth - 1, self.at + 1),
            }
            if depth == 0 {
                return Ok(());
            }
            self.skip_to(IN_GROUP);
        }
    }
}

/// Undoes the escapes of a string in which a backslash and two hexadecimal digits stand for a byte, and any
/// other backslash protects the next character.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let (mut bytes, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let digits = text.get(at..).and_then(|rest| rest.strip_prefix('\\')?.get(..2));
        if let Some(byte) = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            bytes.push(byte);
            at += 3;
        } else {
            at += usize::from(text.as_bytes()[at] == b'\\');
            bytes.extend(text.as_bytes().get(at));
            at += 1;
        }
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}
