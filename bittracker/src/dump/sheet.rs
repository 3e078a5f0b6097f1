//! Text in columns and colours. Control characters are written as escapes, so that no name from the input
//! can break a line or drive a terminal.

use std::fmt::{self, Display, Write};

/// What a piece of text stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tint {
    Plain,
    Heading,
    Faint,
    Constant,
    Copy,
    Inverted,
    Notable,
    Dead,
}

impl Tint {
    /// The parameter of the terminal's "select graphic rendition" sequence.
    fn rendition(self) -> u8 {
        match self {
            Self::Plain => 0,
            Self::Heading => 1,
            Self::Faint => 2,
            Self::Dead => 31,
            Self::Constant => 32,
            Self::Notable => 33,
            Self::Inverted => 35,
            Self::Copy => 36,
        }
    }
}

#[derive(Default)]
pub(super) struct Sheet {
    text: String,
    column: usize,
    color: bool,
}

impl Sheet {
    pub fn new(color: bool) -> Self {
        Self { color, ..Self::default() }
    }

    /// What `write` puts on a sheet without colour.
    pub fn plain(write: impl FnOnce(&mut Self)) -> String {
        let mut sheet = Self::default();
        write(&mut sheet);
        sheet.text
    }

    pub fn put(&mut self, text: impl Display) -> &mut Self {
        write!(self, "{text}").expect("a sheet takes any text");
        self
    }

    pub fn tinted(&mut self, tint: Tint, text: impl Display) -> &mut Self {
        self.select(tint).put(text).select(Tint::Plain)
    }

    /// Moves to `column`, or one space on if that has been reached.
    pub fn pad(&mut self, column: usize) -> &mut Self {
        let spaces = column.saturating_sub(self.column).max(1);
        self.put(format_args!("{:spaces$}", ""))
    }

    pub fn end_line(&mut self) -> &mut Self {
        self.text.push('\n');
        self.column = 0;
        self
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn select(&mut self, tint: Tint) -> &mut Self {
        if self.color {
            self.text += &format!("\x1b[{}m", tint.rendition());
        }
        self
    }
}

impl Write for Sheet {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if character.is_control() {
                self.put(character.escape_default());
            } else {
                self.text.push(character);
                self.column += 1;
            }
        }
        Ok(())
    }
}

/// The width of a column that holds those of `texts` that are no wider than `limit`. The others overflow,
/// so that one long call does not push every line to the right.
pub(super) fn column_width<T: AsRef<str>>(texts: impl IntoIterator<Item = T>, limit: usize) -> usize {
    let widths = texts.into_iter().map(|text| text.as_ref().chars().count());
    widths.filter(|&width| width <= limit).max().unwrap_or(0)
}
