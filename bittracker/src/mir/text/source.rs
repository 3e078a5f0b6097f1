//! The text that a function was read from.

use super::ir::{Ir, Location};
use super::layout::Layout;
use super::printer::{Printer, Style};
use crate::mir::{Function, Inst};
use std::borrow::Cow;

/// The text of one function. Its methods take the [`Function`] that was parsed with it, edited or not.
pub struct Source<'a> {
    pub(super) file: &'a str,
    pub(super) ir: &'a Ir<'a>,
    pub(super) layout: Layout,
}

impl<'a> Source<'a> {
    /// The text as it was read, up to the start of the next function.
    pub fn text(&self) -> &'a str {
        &self.file[self.layout.range.clone()]
    }

    /// That text with the edits of `function`.
    pub fn print(&self, function: &Function) -> String {
        self.print_with(function, Style::default())
    }

    /// The same, in another style.
    pub fn print_with(&self, function: &Function, style: Style<'_>) -> String {
        self.print_in_pieces(function, style).concat()
    }

    /// The same text in pieces, which spares a copy of the long stretches that have not changed.
    pub fn print_in_pieces(&self, function: &Function, style: Style<'_>) -> Vec<Cow<'a, str>> {
        Printer::new(self.file, &self.layout, function, style).print()
    }

    /// The place in the program's source that `inst` comes from, if debug information gives one.
    pub fn location(&self, function: &Function, inst: Inst) -> Option<Location> {
        let origin = &self.layout.insts[function.provenance(inst).location.index()];
        self.ir.location(&self.file[origin.location.start as usize..origin.location.end as usize])
    }
}
