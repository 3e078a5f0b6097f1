//! What is wrong with a file, and where.

use std::fmt;

/// A fault at a byte offset of the file. It is boxed so that results stay small on the fast path.
pub(super) struct Fault(Box<(usize, String, bool)>);

pub(super) type Parse<T> = Result<T, Fault>;

#[cold]
pub(super) fn fault<T>(offset: usize, message: impl Into<String>) -> Parse<T> {
    Err(Fault(Box::new((offset, message.into(), false))))
}

/// A fault in code that may be valid, but that a function cannot hold.
#[cold]
pub(super) fn unsupported<T>(offset: usize, message: impl Into<String>) -> Parse<T> {
    Err(Fault(Box::new((offset, message.into(), true))))
}

impl Fault {
    pub fn locate(self, text: &str) -> ReadError {
        let (offset, message, is_unsupported) = *self.0;
        ReadError { is_unsupported, ..ReadError::at(text, offset, message) }
    }
}

/// Why a text cannot be read. It prints as `line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// The line of the file, from 1.
    pub line: usize,
    /// The character of that line, from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    /// Whether the function may be valid, and only uses what is not supported, such as a scalable vector.
    pub is_unsupported: bool,
}

impl ReadError {
    /// An error at the byte `offset` of `text`.
    pub fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let before = text[..text.floor_char_boundary(offset)].trim_start_matches(super::BYTE_ORDER_MARK);
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            line: memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1,
            column: before[line_start..].chars().count() + 1,
            message: message.into(),
            is_unsupported: false,
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for ReadError {}
