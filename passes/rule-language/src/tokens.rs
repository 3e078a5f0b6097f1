//! Cuts a line into words, numbers and symbols.

const PAIRS: [&str; 9] = ["=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"];

/// The rest of a line.
#[derive(Clone, Copy)]
pub(crate) struct Tokens<'a>(pub &'a str);

pub(crate) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl<'a> Tokens<'a> {
    /// The next token, which is empty at the end of the line.
    pub fn peek(self) -> &'a str {
        let text = self.0.trim_start();
        let is_number = text.starts_with(|it: char| it.is_ascii_digit());
        let end = text.find(|it| !(is_word_character(it) || is_number && it == '.')).unwrap_or(text.len());
        match text.chars().next() {
            Some(_) if PAIRS.iter().any(|pair| text.starts_with(pair)) => &text[..2],
            Some(symbol) if end == 0 => &text[..symbol.len_utf8()],
            _ => &text[..end],
        }
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.0 = &self.0.trim_start()[token.len()..];
        token
    }

    /// Takes the next token if it is `token`.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("'{token}'")) }
    }

    pub fn word(&mut self) -> Result<&'a str, String> {
        if self.peek().starts_with(|it: char| it.is_ascii_alphabetic()) {
            Ok(self.take())
        } else {
            self.expected("a name")
        }
    }

    pub fn expected<T>(self, what: &str) -> Result<T, String> {
        match self.peek() {
            "" => Err(format!("expected {what} at the end of the line")),
            found => Err(format!("expected {what}, but found '{found}'")),
        }
    }
}
