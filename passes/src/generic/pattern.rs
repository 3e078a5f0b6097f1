//! A rule, with the opcodes that it starts from and the function that looks for it.

use super::Draft;
use crate::{Editor, Rule};
use bittracker::mir::{Function, Inst, VReg};
use bittracker::target::aarch64::AARCH64;
use bittracker::target::{Opcode, Role};

/// Among the roots of a pattern, stands for `COPY`.
pub(crate) const COPY: Opcode = AARCH64.opcode("COPY").expect("every target has it");

#[derive(Clone, Copy)]
enum Find {
    Value(fn(&Draft) -> Option<VReg>),
    Whole(fn(&Draft) -> Option<()>),
    Custom(fn(&mut Editor, &Rule, Inst) -> Option<bool>),
}

#[derive(Clone, Copy)]
pub(crate) struct Pattern {
    rule: Rule,
    /// Empty for every generic opcode.
    roots: &'static [Opcode],
    find: Find,
    pub is_relaxed: bool,
}

impl Pattern {
    /// `find` gives the register, old or new, that takes the place of the root's first result.
    pub const fn new(rule: Rule, roots: &'static [Opcode], find: fn(&Draft) -> Option<VReg>) -> Self {
        Self { rule, roots, find: Find::Value(find), is_relaxed: false }
    }

    /// `find` [gives](Draft::give) each result of the root its value, if it has any.
    pub const fn whole(rule: Rule, roots: &'static [Opcode], find: fn(&Draft) -> Option<()>) -> Self {
        Self { rule, roots, find: Find::Whole(find), is_relaxed: false }
    }

    /// `edit` speaks to the editor itself, and says whether it changed anything.
    pub const fn custom(
        rule: Rule,
        roots: &'static [Opcode],
        edit: fn(&mut Editor, &Rule, Inst) -> Option<bool>,
    ) -> Self {
        Self { rule, roots, find: Find::Custom(edit), is_relaxed: false }
    }

    /// Moves it to the phase in which only the [wanted](Editor::demanded) bits need be kept.
    pub const fn relaxed(self) -> Self {
        Self { is_relaxed: true, ..self }
    }

    pub fn roots(&self) -> impl Iterator<Item = Opcode> {
        self.roots.iter().copied().chain(AARCH64.generic_opcodes().filter(|_| self.roots.is_empty()))
    }

    pub fn apply(&self, editor: &mut Editor, inst: Inst) -> bool {
        let plan = match self.find {
            Find::Custom(edit) => return edit(editor, &self.rule, inst) == Some(true),
            Find::Whole(find) => {
                Draft::new(editor, inst).and_then(|draft| find(&draft).map(|()| draft.finish()))
            }
            Find::Value(find) => Draft::new(editor, inst).and_then(|draft| {
                draft.give(draft.result, find(&draft)?);
                Some(draft.finish())
            }),
        };
        plan.is_some_and(|plan| plan.carry_out(editor, &self.rule))
    }
}

/// The root under which `inst` is looked up. No pattern starts from an opcode of a target's own.
pub(crate) fn key(function: &Function, inst: Inst) -> Option<Opcode> {
    match function.opcode(inst) {
        opcode if opcode.is_generic() => Some(opcode),
        _ => (function.role(inst) == Role::Copy).then_some(COPY),
    }
}

pub(crate) const fn count(families: &[&[Pattern]]) -> usize {
    match families {
        [] => 0,
        [first, rest @ ..] => first.len() + count(rest),
    }
}

/// The rule of each pattern, of which there are `N`.
pub(crate) const fn rules<const N: usize>(families: &'static [&'static [Pattern]]) -> [Rule; N] {
    let (mut rules, mut done, mut family) = ([families[0][0].rule; N], 0, 0);
    while family < families.len() {
        let mut at = 0;
        while at < families[family].len() {
            rules[done] = families[family][at].rule;
            (at, done) = (at + 1, done + 1);
        }
        family += 1;
    }
    rules
}
