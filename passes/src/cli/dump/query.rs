//! What the user asks about: a register, a variable, or a line of the source.

use bittracker::mir::text::Location;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Query {
    /// A register or a variable, and perhaps one of its bits. For `dump` it may also be a function.
    Name {
        name: String,
        bit: Option<u32>,
    },
    Line(Line),
}

#[derive(Clone)]
pub struct Line {
    pub file: PathBuf,
    pub number: u32,
}

impl std::str::FromStr for Query {
    type Err = String;

    /// `%7`, `%7:3`, `%7[3]`, `green`, `green:3` or `f.c:12`. Only the name of a file has a dot or a slash.
    fn from_str(text: &str) -> Result<Self, String> {
        let indexed = text.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        let indexed = indexed.filter(|(_, index)| index.starts_with(|first: char| first.is_ascii_digit()));
        let numbered = text.rsplit_once(':').filter(|_| !text.contains("::"));
        let Some((name, number)) = indexed.or(numbered) else {
            return Ok(Self::Name { name: text.into(), bit: None });
        };
        let is_file = !name.starts_with('%') && name.contains(['.', '/']);
        match number.parse() {
            Ok(number) if is_file => Ok(Self::Line(Line { file: name.into(), number })),
            Ok(bit) => Ok(Self::Name { name: name.into(), bit: Some(bit) }),
            Err(_) => {
                Err(format!("'{number}' is not the number of a {}", if is_file { "line" } else { "bit" }))
            }
        }
    }
}

impl Query {
    /// Its name, if that can only be a register's.
    pub fn register(&self) -> Option<&str> {
        match self {
            Self::Name { name, .. } if name.starts_with(|c: char| c == '%' || c.is_ascii_digit()) => {
                Some(name)
            }
            _ => None,
        }
    }
}

impl Line {
    /// Whether `location` lies in this line's file, which may be named by the end of its path.
    pub fn shares_file_with(&self, location: &Location) -> bool {
        let path = Path::new(&location.directory).join(&location.file);
        let is_same = |real| fs::canonicalize(&self.file).is_ok_and(|wanted| wanted == real);
        path.ends_with(&self.file)
            || path.file_name() == self.file.file_name() && fs::canonicalize(&path).is_ok_and(is_same)
    }
}
