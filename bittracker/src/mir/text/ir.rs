//! What the embedded IR module says about the machine functions.
//!
//! The module is indexed, not parsed: only the lines that are asked for are read, and what is not
//! understood in them yields no fact.

use super::cursor::{Cursor, WORD, unescape};
use crate::mir::{Denormals, Extension, FloatMode, Param};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::iter::Peekable;
use std::ops::Range;
use std::sync::OnceLock;

/// The width of a pointer on every supported target.
const POINTER_BITS: u32 = 32;

/// How many parts of one type are looked at.
const TYPE_WORK: u32 = 200;

/// A place in the program's source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file, as the compiler was given it.
    pub file: String,
    /// The directory that a relative `file` lies in.
    pub directory: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, or 0 if it is not known.
    pub column: u32,
}

/// The first line of a function's definition.
#[derive(Default)]
pub(super) struct Signature<'a> {
    pub params: Vec<Param>,
    pub optimize_size: bool,
    pub minimize_size: bool,
    pub optimize_none: bool,
    pub avoids_vectors: bool,
    pub floats: FloatMode,
    pub cpu: Option<Token<'a>>,
    pub features: Option<Token<'a>>,
}

#[derive(Default)]
pub(super) struct Ir<'a> {
    text: &'a str,
    range: Range<usize>,
    pub triple: Option<Token<'a>>,
    /// Whether it opens with the comment that LLVM's printer writes.
    pub is_printed: bool,
    /// The offset after `define`, by function.
    pub definitions: FxHashMap<Cow<'a, str>, usize>,
    declarations: FxHashSet<Cow<'a, str>>,
    /// The offset after `attributes #N`, by `N`.
    groups: FxHashMap<&'a str, usize>,
    /// All those offsets, in order. Each bounds the one before, which may lack its closing bracket.
    starts: Vec<usize>,
    /// The offset after `!N`, by `N`.
    metadata: OnceLock<FxHashMap<u32, usize>>,
    /// The offset after `@name = ` for each global variable, and after `%name = ` for each named type.
    named: OnceLock<FxHashMap<Box<str>, usize>>,
}

/// A word, a string without its quotes, or any other character.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub at: usize,
    is_string: bool,
}

impl Token<'_> {
    fn is(&self, text: &str) -> bool {
        !self.is_string && self.text == text
    }

    /// How it changes the number of open brackets.
    fn nesting(&self) -> i32 {
        match self.text {
            _ if self.is_string => 0,
            "(" | "[" | "{" | "<" => 1,
            ")" | "]" | "}" | ">" => -1,
            _ => 0,
        }
    }
}

fn tokens(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut cursor = Cursor::new(text, range);
    std::iter::from_fn(move || {
        cursor.skip_lines_and_comments(b';');
        let at = cursor.at;
        if cursor.peek() == b'"' {
            return Some(Token { text: cursor.string().ok()?, at, is_string: true });
        }
        if cursor.is_done() {
            return None;
        }
        if cursor.take(WORD).is_empty() {
            cursor.at = text.ceil_char_boundary(at + 1);
        }
        Some(Token { text: cursor.since(at), at, is_string: false })
    })
}

/// The first global name.
fn name_among<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Option<Cow<'a, str>> {
    tokens.skip_while(|token| !token.is("@")).nth(1).map(|name| unescape(name.text))
}

impl<'a> Ir<'a> {
    pub fn scan(text: &'a str, range: Range<usize>) -> Self {
        let mut ir = Self { text, range: range.clone(), ..Self::default() };
        let (mut cursor, mut heads) = (Cursor::new(text, range), Vec::new());
        while !cursor.is_done() {
            cursor.skip_blanks();
            let mut line = cursor;
            cursor.next_line();
            if line.eat("define") && line.peek().is_ascii_whitespace() {
                heads.push(line.at);
                ir.starts.push(line.at);
            } else if line.eat("declare") {
                ir.declarations.extend(name_among(tokens(text, line.at..cursor.at)));
            } else if line.eat("attributes #") {
                ir.groups.insert(line.take(WORD), line.at);
                ir.starts.push(line.at);
            } else if line.eat("target triple") {
                ir.triple =
                    tokens(text, line.at..cursor.at).find(|token| token.is_string && !token.text.is_empty());
            } else if line.sees("; ModuleID =") {
                ir.is_printed = true;
            }
        }
        for head in heads {
            ir.definitions.extend(name_among(ir.tokens_from(head)).map(|name| (name, head)));
        }
        ir
    }

    /// Whether there is a module, and `name` is none of its functions. llc prints no name for an unnamed one.
    pub fn lacks(&self, name: &str) -> bool {
        let is_known = self.definitions.contains_key(name) || self.declarations.contains(name);
        !(self.range.is_empty() || is_known || self.is_printed && name.is_empty())
    }

    fn tokens_from(&self, offset: usize) -> impl Iterator<Item = Token<'a>> + use<'a> {
        let next = self.starts.get(self.starts.partition_point(|&start| start <= offset));
        tokens(self.text, offset..next.copied().unwrap_or(self.range.end))
    }

    pub fn signature(&self, name: &str) -> Signature<'a> {
        let mut signature = Signature::default();
        let Some(&start) = self.definitions.get(name) else { return signature };
        let tokens = &mut self.tokens_from(start);
        let result: Vec<_> = tokens.take_while(|token| !token.is("@")).map(|token| token.text).collect();
        tokens.nth(1); // The name and the opening bracket.
        let params = parameters(tokens);
        let is_named_type = matches!(result[..], [.., "%", _]);
        if !is_named_type && result.last().is_some_and(|&kind| kind == "void" || scalar_bits(kind).is_some())
        {
            signature.params = params;
        }
        let mut attributes: Vec<_> = tokens.take_while(|token| !token.is("{")).collect();
        let groups = attributes.windows(2).filter(|pair| pair[0].is("#"));
        let mut groups: Vec<_> = groups.filter_map(|pair| self.groups.get(pair[1].text)).collect();
        groups.sort_unstable();
        groups.dedup();
        for &group in groups {
            attributes.extend(self.tokens_from(group).take_while(|token| !token.is("}")));
        }
        let has = |word| attributes.iter().any(|token| token.is(word));
        let value =
            |key| attributes.windows(3).rfind(|at| at[0].text == key && at[1].is("=")).map(|at| at[2]);
        let denormals = |key| {
            let is_kept = value(key)?.text.split(',').all(|side| side == "ieee");
            Some(if is_kept { Denormals::Kept } else { Denormals::Unknown })
        };
        let others = denormals("denormal-fp-math").unwrap_or_default();
        let singles = denormals("denormal-fp-math-f32").unwrap_or(others);
        Signature {
            floats: FloatMode { singles, others, is_strict: has("strictfp"), ignores_signalling: false },
            minimize_size: has("minsize"),
            optimize_size: has("optsize") || has("minsize"),
            optimize_none: has("optnone"),
            avoids_vectors: has("noimplicitfloat"),
            cpu: value("target-cpu"),
            features: value("target-features"),
            ..signature
        }
    }

    /// The place that `reference` names: `!7`, or a `!DILocation` written out.
    pub fn location(&self, reference: &'a str) -> Option<Location> {
        let node = self.node(reference.strip_prefix('!')?).unwrap_or(reference);
        let file = self.node(field(self.node(field(node, "scope")?)?, "file")?)?;
        let number = |key| field(node, key).and_then(|digits| digits.parse().ok());
        Some(Location {
            file: unescape(field(file, "filename")?).into_owned(),
            directory: unescape(field(file, "directory").unwrap_or("")).into_owned(),
            line: number("line").filter(|&line| line != 0)?,
            column: number("column").unwrap_or(0),
        })
    }

    /// The debug information of the function `name`.
    pub fn subprogram(&self, name: &str) -> Option<&'a str> {
        let head = Cursor::new(self.text, *self.definitions.get(name)?..self.range.end).next_line();
        self.node(head.rsplit_once("!dbg !")?.1.split(' ').next()?)
    }

    /// How many low bits hold the values that the range `!number` allows, unless it wraps.
    pub fn significant_bits(&self, number: &str) -> Option<u32> {
        let (_, list) = self.node(number)?.split_once('{')?;
        let bound = |typed: &str| typed.split_whitespace().nth(1)?.parse::<u64>().ok();
        let bounds: Vec<_> = list.split_once('}')?.0.split(',').map(bound).collect::<Option<_>>()?;
        let last = bounds.last()?.checked_sub(1)?;
        bounds.is_sorted_by(|low, high| low < high).then(|| last.max(1).ilog2() + 1)
    }

    /// The [size](crate::mir::Function::symbol_size) of the variable that is spelled `symbol`.
    pub fn variable_size(&self, symbol: &str) -> Option<u64> {
        let line = self.definition_line(symbol)?;
        let mut rest = tokens(line, 0..line.len()).peekable();
        let words: Vec<_> = rest
            .by_ref()
            .map(|token| token.text)
            .take_while(|&word| !matches!(word, "global" | "constant"))
            .collect();
        let has = |known: &[&str]| words.iter().any(|word| known.contains(word));
        let is_plain = has(&["dso_local", "internal", "private", "hidden", "protected"])
            && !has(&["thread_local", "extern_weak"])
            && !line.contains("sanitize_memtag");
        if is_plain { self.least_size(&mut rest, &mut TYPE_WORK.clone()) } else { None }
    }

    /// Takes a type, and gives its size without any padding. It gives up when `work` has run out.
    fn least_size(
        &self,
        rest: &mut Peekable<impl Iterator<Item = Token<'a>>>,
        work: &mut u32,
    ) -> Option<u64> {
        *work = work.checked_sub(1)?;
        match rest.next()?.text {
            "%" => {
                let name = rest.next()?;
                let line = self.definition_line(&if name.is_string {
                    format!("%\"{}\"", name.text)
                } else {
                    format!("%{}", name.text)
                })?;
                let members: Vec<_> = tokens(line, 0..line.len()).skip(1).take(*work as usize).collect();
                self.least_size(&mut members.into_iter().peekable(), work)
            }
            "<" if rest.peek()?.is("{") => self.least_size(rest, work).inspect(|_| _ = rest.next()),
            "[" | "<" => {
                let count: u64 = rest.next()?.text.parse().ok()?;
                rest.next_if(|token| token.is("x"))?;
                let size = self.least_size(rest, work)?;
                rest.next();
                size.checked_mul(count)
            }
            "{" => {
                let mut size = 0u64;
                while rest.next_if(|token| token.is("}")).is_none() {
                    size = size.checked_add(self.least_size(rest, work)?)?;
                    rest.next_if(|token| token.is(","));
                }
                Some(size)
            }
            word => Some(u64::from(scalar_bits(word)? / 8)),
        }
    }

    fn definition_line(&self, name: &str) -> Option<&'a str> {
        let index = self.named.get_or_init(|| {
            let (mut index, mut cursor) = (FxHashMap::default(), Cursor::new(self.text, self.range.clone()));
            while !cursor.is_done() {
                cursor.skip_blanks();
                let start = cursor.at;
                if let Some((name, rest)) = cursor.next_line().split_once(" = ")
                    && (name.starts_with('@') || rest.starts_with("type "))
                {
                    index.insert(name.into(), start + name.len() + " = ".len());
                }
            }
            index
        });
        Some(Cursor::new(self.text, *index.get(name)?..self.range.end).next_line())
    }

    pub fn node(&self, number: &str) -> Option<&'a str> {
        let index = self.metadata.get_or_init(|| {
            let (mut index, mut cursor) = (FxHashMap::default(), Cursor::new(self.text, self.range.clone()));
            while !cursor.is_done() {
                cursor.skip_blanks();
                if cursor.eat("!") {
                    index.extend(cursor.number::<u32>().ok().map(|number| (number, cursor.at)));
                }
                cursor.next_line();
            }
            index
        });
        Some(Cursor::new(self.text, *index.get(&number.parse().ok()?)?..self.range.end).next_line())
    }
}

/// The value of `key: value` in a metadata node, without any `!`.
pub(super) fn field<'a>(node: &'a str, key: &str) -> Option<&'a str> {
    let mut rest = tokens(node, 0..node.len()).skip_while(|token| !token.is(key)).skip(2);
    rest.find(|token| !token.is("!")).map(|token| token.text)
}

/// Reads a parameter list from after its opening bracket.
fn parameters<'a>(tokens: &mut impl Iterator<Item = Token<'a>>) -> Vec<Param> {
    let (mut params, mut words, mut depth) = (Vec::new(), Vec::new(), 0);
    for token in tokens {
        let is_outermost = depth == 0;
        depth += token.nesting();
        if depth < 0 || is_outermost && token.is(",") {
            // What follows a `%` is the parameter's name, which may look like an attribute.
            let name = words.iter().skip(1).position(|&word| word == "%").map_or(words.len(), |at| at + 1);
            params.extend(parameter(&words[..name]));
            words.clear();
        } else if is_outermost && !token.is_string {
            words.push(token.text);
        }
        if depth < 0 {
            break;
        }
    }
    params
}

fn parameter(words: &[&str]) -> Option<Param> {
    let (&kind, attributes) = words.split_first().filter(|(kind, _)| **kind != "...")?;
    let has = |word| attributes.contains(&word);
    let is_special =
        |word: &&str| matches!(*word, "inalloca" | "preallocated" | "nest") || word.starts_with("swift");
    let extension = has("zeroext").then_some(Extension::Zero).or(has("signext").then_some(Extension::Sign));
    Some(match scalar_bits(if has("*") { "ptr" } else { kind }) {
        _ if has("byval") => Param::InMemory,
        Some(bits) if !attributes.iter().any(is_special) => Param::Scalar { bits, extension },
        _ => Param::Other,
    })
}

fn scalar_bits(kind: &str) -> Option<u32> {
    match kind {
        "ptr" | "*" => Some(POINTER_BITS),
        "half" | "bfloat" => Some(16),
        "float" => Some(32),
        "double" => Some(64),
        _ => kind.strip_prefix('i')?.parse().ok().filter(|bits| (1..=64).contains(bits)),
    }
}
