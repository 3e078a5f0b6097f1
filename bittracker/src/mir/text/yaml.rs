//! As much of YAML as MIR uses. Nothing is loaded: everything found is a range of the file, so that the
//! writer can splice changes into the bytes that were read.

use super::BYTE_ORDER_MARK;
use super::cursor::{Bytes, Cursor, WORD};
use super::error::{Parse, fault};
use memchr::memmem;
use std::borrow::Cow;
use std::ops::Range;

/// A document that is not empty.
pub(super) struct Document {
    /// Where its `---` is, or would be.
    pub start: usize,
    /// From its first token to its end.
    pub content: Range<usize>,
    /// Whether a `...` or another document follows.
    pub closed: bool,
}

pub(super) fn documents(text: &str) -> Vec<Document> {
    let first = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
    let is_marker = |&at: &usize| {
        let mut cursor = Cursor::new(text, at..text.len());
        (cursor.eat("---") || cursor.eat("...")) && cursor.peek().is_ascii_whitespace()
    };
    let lines = ["\n---", "\n..."].into_iter().flat_map(|marker| memmem::find_iter(text.as_bytes(), marker));
    let mut markers: Vec<usize> = lines.map(|newline| newline + 1).chain([first]).filter(is_marker).collect();
    markers.sort_unstable();
    let starts = [(first, first)].into_iter().chain(markers.iter().map(|&marker| (marker, marker + 3)));
    let ends = markers.iter().copied().chain([text.len()]);
    let documents = starts.zip(ends).filter_map(|((start, after_marker), end)| {
        let mut cursor = Cursor::new(text, after_marker..end);
        cursor.skip_lines_and_comments(b'#');
        while cursor.sees("%YAML") {
            cursor.next_line();
            cursor.skip_lines_and_comments(b'#');
        }
        (!cursor.is_done()).then_some(Document { start, content: cursor.at..end, closed: end < text.len() })
    });
    documents.collect()
}

/// Where the line that holds `offset` starts.
pub(super) fn line_start(text: &str, offset: usize) -> usize {
    let before = &text[..offset];
    before
        .rfind('\n')
        .map_or(offset - before.trim_start_matches(BYTE_ORDER_MARK).len(), |newline| newline + 1)
}

/// The outermost keys of a document, each with the range of its value.
pub(super) struct Keys<'a> {
    cursor: Cursor<'a>,
    indent: usize,
}

impl<'a> Keys<'a> {
    pub fn new(text: &'a str, content: Range<usize>) -> Self {
        Self { indent: content.start - line_start(text, content.start), cursor: Cursor::new(text, content) }
    }

    pub fn next(&mut self) -> Parse<Option<(&'a str, Range<usize>)>> {
        let cursor = &mut self.cursor;
        cursor.skip_blanks();
        if cursor.is_done() {
            return Ok(None);
        }
        let key_start = cursor.at;
        let key = cursor.take(WORD);
        cursor.skip_blanks();
        if key.is_empty() || !cursor.eat(":") {
            return fault(key_start, "expected a key of a machine function, such as 'name:' or 'body:'");
        }
        if !cursor.peek().is_ascii_whitespace() {
            return fault(cursor.at, format!("expected a plain space after '{key}:'"));
        }
        cursor.skip_blanks();
        let (start, is_one_word) = (cursor.at, WORD.has(cursor.peek()));
        loop {
            if self.indent == 0 && !is_one_word {
                cursor.skip_indented_lines();
            }
            cursor.next_line();
            let mut line = *cursor;
            line.skip_blanks();
            let is_inside = line.at - cursor.at > self.indent || b"#\n-]}".contains(&line.peek());
            if cursor.is_done() || !is_inside {
                return Ok(Some((key, start..cursor.at)));
            } else if is_one_word && !b"#\n".contains(&line.peek()) {
                return fault(line.at, format!("this line is indented under '{key}:', which has its value"));
            }
        }
    }
}

/// A string, a number or the like, without its quotes.
#[derive(Clone, Copy)]
pub(super) struct Scalar<'a> {
    pub raw: &'a str,
    /// The offset of `raw`.
    pub at: usize,
    quote: u8,
}

impl<'a> Scalar<'a> {
    /// Takes the scalar that starts at the cursor. Without quotes it ends at a comment or one of `stops`.
    #[inline]
    fn take(cursor: &mut Cursor<'a>, stops: &Bytes) -> Parse<Self> {
        let (start, quote) = (cursor.at, cursor.peek());
        if quote != b'\'' && quote != b'"' {
            cursor.skip_to(stops);
            return Ok(Self { raw: cursor.since(start).trim_ascii_end(), at: start, quote: 0 });
        }
        cursor.at += 1;
        while cursor.peek() != quote || quote == b'\'' && cursor.ahead(1) == quote {
            let escapes = cursor.peek() == if quote == b'"' { b'\\' } else { quote };
            cursor.at += 1 + usize::from(escapes);
            if cursor.is_done() {
                return fault(start, "this string is never closed");
            }
        }
        let raw = cursor.since(start + 1);
        cursor.at += 1;
        Ok(Self { raw, at: start + 1, quote })
    }

    /// Takes a name or number that has no quotes.
    pub fn word(cursor: &mut Cursor<'a>) -> Self {
        Self { at: cursor.at, raw: cursor.take(WORD), quote: 0 }
    }

    /// The scalar that is the value of an outermost key.
    pub fn of(text: &'a str, value: Range<usize>) -> Parse<Self> {
        let mut cursor = Cursor::new(text, value);
        cursor.skip_lines_and_comments(b'#');
        Self::take(&mut cursor, const { &Bytes::of(b"#\n") })
    }

    pub fn range(&self) -> Range<usize> {
        self.at..self.at + self.raw.len()
    }

    pub fn number<T: std::str::FromStr>(&self) -> Parse<T> {
        self.raw.parse().or_else(|_| fault(self.at, "expected a number"))
    }

    /// The characters that it stands for.
    pub fn unescaped(&self) -> Cow<'a, str> {
        match self.quote {
            b'\'' if self.raw.contains('\'') => self.raw.replace("''", "'").into(),
            b'"' if self.raw.contains('\\') => unescape(self.raw).into(),
            _ => self.raw.into(),
        }
    }
}

/// The characters of a string in double quotes.
fn unescape(raw: &str) -> String {
    let (mut text, mut rest) = (String::new(), raw.chars());
    while let Some(next) = rest.next() {
        let escaped = if next == '\\' { rest.next() } else { None };
        let mut code = |digits| {
            let number = u32::from_str_radix(&rest.by_ref().take(digits).collect::<String>(), 16).ok();
            number.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        };
        text.push(match escaped {
            None => next,
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            Some(letter) => {
                let mut named = "0abtnvfreN_LP"
                    .chars()
                    .zip("\0\x07\x08\t\n\x0b\x0c\r\x1b\u{85}\u{a0}\u{2028}\u{2029}".chars());
                named.find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1)
            }
        });
    }
    text
}

/// Calls `visit` for each mapping in a list, in either of YAML's styles, with the values of those `keys`
/// that it has. The mappings of nested lists count as members of the outer one.
pub(super) fn for_each_entry<'a, const N: usize>(
    text: &'a str,
    list: Range<usize>,
    keys: [&str; N],
    mut visit: impl FnMut([Option<Scalar<'a>>; N]) -> Parse<()>,
) -> Parse<()> {
    let mut cursor = Cursor::new(text, list);
    let mut values = [None; N];
    loop {
        cursor.skip_lines_and_comments(b'#');
        let is_done = cursor.is_done();
        match cursor.peek() {
            b'-' | b'{' | b'\n' => {
                if values.iter().any(Option::is_some) {
                    visit(std::mem::replace(&mut values, [None; N]))?;
                }
                if is_done {
                    return Ok(());
                }
                cursor.at += 1;
            }
            b',' | b'}' | b'[' | b']' => cursor.at += 1,
            _ => {
                let key = Scalar::take(&mut cursor, const { &Bytes::of(b":,}]#\n") })?;
                if cursor.eat(":") {
                    cursor.skip_blanks();
                    let value = Scalar::take(&mut cursor, const { &Bytes::of(b",{}[]#\n") })?;
                    if let Some(position) = keys.iter().position(|&wanted| wanted == key.raw) {
                        values[position] = Some(value);
                    }
                }
            }
        }
    }
}
