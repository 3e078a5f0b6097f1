//! Reads a file of rules, and writes out the alternatives of each line.

use crate::tokens::is_word_character;
use crate::{Proof, Rewrite, line};
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

/// The rules of one file.
pub struct File {
    /// Where it is.
    pub path: PathBuf,
    /// Its rules, in order.
    pub rules: Vec<Rule>,
}

/// A named group of rewrites. The first that matches is proposed.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// Its name in statistics and remarks.
    pub name: String,
    /// A phrase that says why it holds.
    pub reason: String,
    /// What a rewrite lowers if it leaves the cost as it is. Without this it must lower the cost.
    pub order: Option<String>,
    /// The rules of LLVM's whose work it does.
    pub covers: Vec<String>,
    /// The source of its rewrites, shared guards and limits of proof, with the names of sets written out.
    pub lines: Vec<String>,
    /// One for each choice on each line.
    pub rewrites: Vec<Rewrite>,
}

/// A mistake in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Where, counting from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.message)
    }
}

impl std::error::Error for Error {}

/// Reads each file in and below `folder` whose name ends in `.rules`, in the order of their paths.
pub fn read_all(folder: &Path) -> io::Result<Vec<File>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(read_all(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "rules") {
            let located = |error| io::Error::other(format!("{}:{error}", path.display()));
            let rules = parse(&fs::read_to_string(&path)?).map_err(located)?;
            files.push(File { path, rules });
        }
    }
    Ok(files)
}

/// A line with those that continue it, and without comments.
struct Line {
    number: usize,
    indent: usize,
    text: String,
}

fn lines(text: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for (index, whole) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        let code = whole.split_once("//").map_or(whole, |(code, _)| code).trim_end();
        let (indent, text) = (code.len() - code.trim_start().len(), code.trim_start().to_owned());
        match lines.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.indent > 0 && indent > last.indent => last.text += &format!(" {text}"),
            _ => lines.push(Line { number: index + 1, indent, text }),
        }
    }
    lines
}

#[derive(Default)]
struct Reader {
    rules: Vec<Rule>,
    /// Each name with the alternatives that it stands for.
    sets: Vec<(String, String)>,
    /// The guards and conditions for the rest of the present rule.
    shared: String,
    /// How far the rest of it is proved.
    proof: Proof,
}

/// Parses the text of one file.
pub fn parse(text: &str) -> Result<Vec<Rule>, Error> {
    let mut reader = Reader::default();
    let mut heading = 0;
    let check_last = |reader: &Reader, line| match reader.rules.last() {
        Some(rule) if rule.rewrites.is_empty() => {
            Err(Error { line, message: "this rule has no rewrite".into() })
        }
        _ => Ok(()),
    };
    for line in lines(text) {
        if line.indent == 0 {
            check_last(&reader, std::mem::replace(&mut heading, line.number))?;
        }
        let outcome = if line.indent == 0 { reader.heading(&line.text) } else { reader.item(&line) };
        outcome.map_err(|message| Error { line: line.number, message })?;
    }
    check_last(&reader, heading)?;
    Ok(reader.rules)
}

impl Reader {
    fn heading(&mut self, text: &str) -> Result<(), String> {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|it| is_word_character(it) || it == '-');
        match (text.split_once(": "), text.split_once(" = ")) {
            (Some((name, reason)), _) if is_name(name) => {
                self.rules.push(Rule { name: name.into(), reason: reason.into(), ..Rule::default() });
                (self.shared, self.proof) = Default::default();
            }
            (_, Some((name, members))) if is_name(name) => {
                self.sets.push((name.into(), self.written_out(members)))
            }
            _ => return Err("expected 'NAME: REASON' or 'SET = A|B'".into()),
        }
        Ok(())
    }

    fn item(&mut self, line: &Line) -> Result<(), String> {
        let text = self.written_out(&line.text);
        let rule = self.rules.last_mut().ok_or("expected 'NAME: REASON' before this line")?;
        match line.text.split_once(' ').unwrap_or((&line.text, "")) {
            ("lowers", order) => rule.order = Some(order.into()),
            ("covers", names) => rule.covers.extend(names.split_whitespace().map(str::to_owned)),
            ("opaque", "") => self.proof = Proof::Opaque,
            ("proved", limit) => {
                let bits = limit.strip_prefix("up to ").and_then(|it| it.strip_suffix(" bits")?.parse().ok());
                self.proof = Proof::UpTo(bits.ok_or("expected 'proved up to N bits'")?);
                rule.lines.push(text);
            }
            ("if" | "when", _) => {
                self.shared += &format!(" {text}");
                rule.lines.push(text);
            }
            _ => {
                for choice in choices(&(text.clone() + &self.shared)) {
                    rule.rewrites.push(Rewrite { proof: self.proof, ..line::parse(&choice, line.number)? });
                }
                rule.lines.push(text);
            }
        }
        Ok(())
    }

    /// `text` with the alternatives of each set in the place of its name.
    fn written_out(&self, text: &str) -> String {
        let members =
            |word: &str| self.sets.iter().find(|set| set.0 == word).map_or(word, |set| &set.1).to_owned();
        map_words(text, is_word_character, members)
    }
}

/// `text` with what `change` makes of each longest run of the characters that `belongs` accepts.
fn map_words(text: &str, belongs: fn(char) -> bool, mut change: impl FnMut(&str) -> String) -> String {
    let mut changed = String::new();
    for piece in text.split_inclusive(|it| !belongs(it)) {
        let word = piece.trim_end_matches(|it| !belongs(it));
        changed += &(change(word) + &piece[word.len()..]);
    }
    changed
}

/// `text` once for each choice among its alternatives. Those that are spelled alike get the same choice.
fn choices(text: &str) -> Vec<String> {
    let belongs = |character| is_word_character(character) || character == '|';
    let is_choice = |word: &&str| word.contains('|') && !word.split('|').any(str::is_empty);
    let Some(first) = text.split(|it| !belongs(it)).find(is_choice) else { return vec![text.to_owned()] };
    let choose =
        |choice: &str| map_words(text, belongs, |word| if word == first { choice } else { word }.to_owned());
    first.split('|').flat_map(|choice| choices(&choose(choice))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alternatives_that_are_spelled_alike_agree() {
        let text =
            "\u{feff}right = lshr|ashr\r\nr: why\r\n  (and|or (right x K) // both\r\n    (right y K)) => x";
        let texts: Vec<_> = parse(text).unwrap().remove(0).rewrites.into_iter().map(|it| it.text).collect();
        let expected = [("and", "lshr"), ("and", "ashr"), ("or", "lshr"), ("or", "ashr")]
            .map(|(outer, inner)| format!("({outer} ({inner} x K) ({inner} y K)) => x"));
        assert_eq!(texts, expected);
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        let cases = [
            ("(add x y) => z", "the pattern has no 'z' before this"),
            ("(add x y => x", "expected a number or a constant, but found '=>'"),
            ("x => x", "a pattern must be an instruction"),
            ("(select x y) => x", "'select' does not take these operands"),
            ("(icmp olt x y) => x", "'olt' is no predicate of icmp"),
            ("(add x C) => x if y == 0", "expected a number or a constant, but found 'y'"),
            ("(add x C) => x if zeros(C)", "facts are about inputs, and 'C' is none"),
            ("(add x C) => x if big(C)", "there is no function 'big'"),
            ("(uaddo x 0) => x", "expected ',' at the end of the line"),
            ("(add x y) => (zext (trunc x))", "the type of a new value does not follow"),
            ("proved up to eight bits", "expected 'proved up to N bits'"),
        ];
        for (line, message) in cases {
            let error = parse(&format!("// First.\nr: why\n  {line}\n")).unwrap_err();
            assert!(error.line == 3 && error.message.starts_with(message), "{line}: {error}");
        }
        assert_eq!(parse("r: why\n\ns: why\n").unwrap_err().to_string(), "1: this rule has no rewrite");
    }
}
