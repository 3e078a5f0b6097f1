//! A whole file: its target, its IR module and the extent of each function.

use super::cursor::{Cursor, WORD};
use super::error::{Parse, fault};
use super::ir::Ir;
use super::names::Names;
use super::parser::Parser;
use super::yaml::{self, Document, Keys, Scalar};
use super::{ReadError, Source};
use crate::mir::{Attributes, Function};
use crate::target::{Release, Target};
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::ops::Range;

/// What llc's command line would say about the target. An empty string says nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `-mtriple` or `-march`. It overrides the file's triple.
    pub triple: String,
    /// `-mcpu`, for the functions that have no `target-cpu`.
    pub cpu: String,
    /// `-mattr`, added to the `target-features` of each function.
    pub features: String,
    /// `-fp-contract=fast`: any multiply and add may be fused.
    pub contracts_floats: bool,
    /// The release of LLVM that wrote the text, and that will read the result.
    pub release: Release,
}

/// A MIR file, split into functions that have not been parsed yet.
pub struct Module<'a> {
    text: &'a str,
    target: &'static Target,
    target_names: Names,
    ir: Ir<'a>,
    options: Options,
    functions: Vec<(Cow<'a, str>, Document)>,
}

impl<'a> Module<'a> {
    /// Splits `text`, which must be shorter than 4 GiB.
    pub fn read(text: &'a str, options: &Options) -> Result<Self, ReadError> {
        Self::split(text, options).map_err(|fault| fault.locate(text))
    }

    fn split(text: &'a str, options: &Options) -> Parse<Self> {
        if u32::try_from(text.len()).is_err() {
            return fault(0, "the text is longer than 4 GiB");
        }
        if let Some(end) = text.find(['\r', '\n'])
            && !text[end..].trim_start_matches('\r').starts_with('\n')
        {
            return fault(end, "lines must end in LF or CRLF, not in CR alone");
        }
        let mut documents = yaml::documents(text).into_iter().peekable();
        let ir = match documents.next_if(|first| text[first.content.clone()].starts_with('|')) {
            Some(ir) if !ir.closed => return cut_off(text, "the IR module"),
            Some(ir) => Ir::scan(text, ir.content),
            None if documents.peek().is_none() => return fault(0, "the input holds no MIR"),
            None => Ir::default(),
        };
        let (mut functions, mut names) = (Vec::new(), FxHashSet::default());
        for document in documents {
            let name = name_of(text, &document)?;
            if !names.insert(name.unescaped()) {
                return fault(name.at, format!("the function '{}' is defined twice", name.raw));
            }
            // Without its IR function, its processor and `optnone` would be lost unnoticed.
            if ir.lacks(&name.unescaped()) {
                if ir.is_printed && name.range().end == text.len() {
                    return cut_off(text, "the name of a function");
                }
                let shown = name.raw.escape_debug();
                return fault(name.at, format!("the IR module has no 'define' line for '{shown}'"));
            }
            functions.push((name.unescaped(), document));
        }
        let target = match (options.triple.as_str(), ir.triple) {
            ("", None) => recognize(text, functions.first().map_or(text.len(), |first| first.1.start))?,
            ("", Some(triple)) => target_of(triple.text, triple.at)?,
            (triple, _) => target_of(triple, 0)?,
        };
        let target = target.in_release(options.release);
        Ok(Self { text, target, target_names: Names::new(target), ir, options: options.clone(), functions })
    }

    /// The instruction set.
    pub fn target(&self) -> &'static Target {
        self.target
    }

    /// The names of the functions, in the order of the file.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.functions.iter().map(|(name, _)| &**name)
    }

    /// The text before the first function. The file is this and the text of each function.
    pub fn preamble(&self) -> &'a str {
        &self.text[..self.start_of(0)]
    }

    /// The text of the function at this position of [`Module::names`].
    ///
    /// # Panics
    /// If there is no such function.
    pub fn function_text(&self, index: usize) -> &'a str {
        &self.text[self.range_of(index)]
    }

    /// Parses and checks the function at this position of [`Module::names`].
    ///
    /// # Panics
    /// If there is no such function.
    pub fn parse(&self, index: usize) -> Result<(Function, Source<'_>), ReadError> {
        self.parse_function(index).map_err(|fault| fault.locate(self.text))
    }

    /// Parses every function, for a caller that will not print them.
    pub fn functions(&self) -> Result<Vec<Function>, ReadError> {
        (0..self.functions.len()).map(|index| Ok(self.parse(index)?.0)).collect()
    }

    fn start_of(&self, index: usize) -> usize {
        self.functions.get(index).map_or(self.text.len(), |(_, document)| document.start)
    }

    fn range_of(&self, index: usize) -> Range<usize> {
        self.functions[index].1.start..self.start_of(index + 1)
    }

    fn parse_function(&self, index: usize) -> Parse<(Function, Source<'_>)> {
        let (name, document) = &self.functions[index];
        let attributes = self.attributes(name, document)?;
        let mut parser =
            Parser::new(self.text, &self.ir, &self.target_names, name, attributes, self.range_of(index));
        let parsed = parser.document(document.content.clone());
        // People leave out the last `...`, but llc does not. Where it is missing from llc's output and
        // the code stops short, any other complaint would only mislead.
        let is_complete = parser.after_barrier && self.functions.len() >= self.ir.definitions.len();
        if !document.closed && self.ir.is_printed && !is_complete {
            return cut_off(self.text, &format!("the function '{name}'"));
        }
        parsed?;
        let (function, layout) = parser.finish()?;
        Ok((function, Source { file: self.text, ir: &self.ir, layout }))
    }

    fn attributes(&self, name: &str, document: &Document) -> Parse<Attributes> {
        let signature = self.ir.signature(name);
        let cpu_name = signature.cpu.map_or(self.options.cpu.as_str(), |cpu| cpu.text);
        let features = [signature.features.map_or("", |features| features.text), &self.options.features];
        let Some(cpu) = self.target.cpu(cpu_name, features.join(",").trim_matches(',')) else {
            let at = signature.cpu.map_or(document.content.start, |cpu| cpu.at);
            return fault(at, format!("'{cpu_name}' is not a known {} processor", self.target.name()));
        };
        Ok(Attributes {
            cpu,
            optimize_size: signature.optimize_size,
            minimize_size: signature.minimize_size,
            legalized: false,
            avoids_vectors: signature.avoids_vectors,
            contracts_floats: self.options.contracts_floats,
            floats: signature.floats,
            optimize_none: signature.optimize_none,
            params: signature.params,
        })
    }
}

fn cut_off<T>(text: &str, inside: &str) -> Parse<T> {
    fault(text.trim_ascii_end().len(), format!("the file is cut off: it ends inside {inside}, with no '...'"))
}

fn name_of<'a>(text: &'a str, document: &Document) -> Parse<Scalar<'a>> {
    let mut keys = Keys::new(text, document.content.clone());
    while let Some((key, value)) = keys.next()? {
        if key == "name" {
            return Scalar::of(text, value);
        }
    }
    fault(document.content.start, "this machine function has no 'name:'")
}

fn supported() -> String {
    Target::all().map(Target::name).collect::<Vec<_>>().join(", ")
}

fn target_of(triple: &str, at: usize) -> Parse<&'static Target> {
    let unsupported = || fault(at, format!("the target '{triple}' is not supported (only: {})", supported()));
    Target::from_triple(triple).map_or_else(unsupported, Ok)
}

/// The target of the first opcode that belongs to one alone. Any target does for code that all of them share.
fn recognize(text: &str, start: usize) -> Parse<&'static Target> {
    let (mut cursor, mut foreign) = (Cursor::new(text, start..text.len()), None);
    while !cursor.is_done() {
        let line_start = cursor.at;
        let line = cursor.next_line().split([';', '#']).next().unwrap_or_default();
        let mut words = Cursor::new(text, line_start + line.find('=').map_or(0, |at| at + 1)..cursor.at);
        let mut word = || {
            words.skip_blanks();
            Some((words.at, words.take(WORD))).filter(|(_, word)| !word.is_empty())
        };
        let is_opcode = |&(at, word): &(usize, &str)| {
            word.starts_with(|first: char| first.is_ascii_uppercase())
                && !text[at + word.len()..].starts_with(':')
        };
        let Some((at, name)) = std::iter::from_fn(&mut word).find(is_opcode) else { continue };
        let mut owners = Target::all().filter(|target| target.opcode(name).is_some());
        match (owners.next(), owners.next()) {
            (None, _) => _ = foreign.get_or_insert((at, name)),
            (Some(target), None) => return Ok(target),
            (Some(_), Some(_)) => {}
        }
    }
    match (foreign, Target::all().next()) {
        (None, Some(any)) => Ok(any),
        (foreign, _) => {
            let (at, name) = foreign.unwrap_or_default();
            fault(at, format!("no target is named, and '{name}' is not an opcode of {}", supported()))
        }
    }
}
