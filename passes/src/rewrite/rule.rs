//! The one type of rule.
//!
//! Rewriting ends because of one law. A rule *improves*: the cost falls. Or it *canonicalises*: the cost does not rise,
//! and an order that it states falls. Or it is one of a few *enablers*, which may raise the cost to prepare for others,
//! and which no rule may undo. The editor holds each rule to the cost of its kind.

use super::analyses::Movement;
use super::{Builder, Cost, Editor, Outcome};
use bittracker::mir::{Inst, VReg};
use bittracker::target::{Opcode, OpcodeInfo};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Improves,
    /// With a phrase for the order that falls.
    Canonicalises(&'static str),
    Enables,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Value(fn(&Builder) -> Option<VReg>),
    Results(fn(&Builder) -> Option<()>),
    Edit(fn(&mut Editor, &Rule, Inst) -> bool),
}

/// A kind of rewrite. Statistics, bisection and remarks go by its name.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub(crate) name: &'static str,
    pub(super) reason: &'static str,
    kind: Kind,
    roots: &'static [Opcode],
    more_roots: Option<fn(Opcode, &OpcodeInfo) -> bool>,
    pub(super) is_relaxed: bool,
    needs_move: bool,
    /// The driver passes over a rule that has none. It names some of the rewrites that another rule's search finds.
    action: Option<Action>,
}

impl Rule {
    /// A rule called `name`, which must lower the cost. `reason` is a phrase that says why it holds.
    pub const fn new(name: &'static str, reason: &'static str) -> Self {
        Self {
            name,
            reason,
            kind: Kind::Improves,
            roots: &[],
            more_roots: None,
            is_relaxed: false,
            needs_move: false,
            action: None,
        }
    }

    /// Lets the rule leave the cost as it is. `order` is a phrase that says what falls instead.
    #[must_use]
    pub const fn canonicalising(self, order: &'static str) -> Self {
        Self { kind: Kind::Canonicalises(order), ..self }
    }

    /// Lets the rule raise the cost, because it only prepares for others.
    #[must_use]
    pub const fn enabling(self) -> Self {
        Self { kind: Kind::Enables, ..self }
    }

    /// Starts from instructions with these opcodes. A rule that says nothing of opcodes starts from all.
    pub(crate) const fn on(self, roots: &'static [Opcode]) -> Self {
        Self { roots, ..self }
    }

    /// Starts from the opcodes that pass `test`, which is asked once for each.
    pub(crate) const fn when(self, test: fn(Opcode, &OpcodeInfo) -> bool) -> Self {
        Self { more_roots: Some(test), ..self }
    }

    /// Starts only from instructions that may have a [moved result](Editor::moved_result). Most have none.
    pub(crate) const fn on_moves(self) -> Self {
        Self { needs_move: true, ..self }
    }

    /// Moves it to the sweep in which only the [demanded](Editor::demanded) bits need be kept.
    pub(crate) const fn relaxed(self) -> Self {
        Self { is_relaxed: true, ..self }
    }

    /// `find` gives the register, old or new, that takes the place of the root's first result.
    pub(crate) const fn builds(self, find: fn(&Builder) -> Option<VReg>) -> Self {
        Self { action: Some(Action::Value(find)), ..self }
    }

    /// `find` writes or [replaces](Builder::replace) each result of the root itself.
    pub(crate) const fn builds_all(self, find: fn(&Builder) -> Option<()>) -> Self {
        Self { action: Some(Action::Results(find)), ..self }
    }

    /// `edit` speaks to the editor itself, and says whether it changed anything.
    pub(crate) const fn edits(self, edit: fn(&mut Editor, &Rule, Inst) -> bool) -> Self {
        Self { action: Some(Action::Edit(edit)), ..self }
    }

    #[cfg(test)]
    pub(crate) fn is_enabling(&self) -> bool {
        self.kind == Kind::Enables
    }

    pub(super) fn has_action(&self) -> bool {
        self.action.is_some()
    }

    /// What it asks of an instruction, besides its opcode.
    #[inline]
    pub(super) fn least_movement(&self) -> Movement {
        match (self.needs_move, self.is_relaxed) {
            (false, _) => Movement::None,
            (true, true) => Movement::Partial,
            (true, false) => Movement::Whole,
        }
    }

    pub(super) fn starts_from(&self, opcode: Opcode, info: &OpcodeInfo) -> bool {
        match self.more_roots {
            Some(test) => self.roots.contains(&opcode) || test(opcode, info),
            None => self.roots.is_empty() || self.roots.contains(&opcode),
        }
    }

    /// Tries the rule on `inst`, and says whether it changed anything.
    #[inline]
    pub(super) fn apply(&self, editor: &mut Editor, inst: Inst) -> bool {
        match self.action {
            None => false,
            Some(Action::Edit(edit)) => edit(editor, self, inst),
            Some(Action::Results(find)) => editor.build(self, inst, find),
            Some(Action::Value(find)) => editor.build(self, inst, |builder| {
                builder.replace(builder.result, find(builder)?);
                Some(())
            }),
        }
    }

    /// Whether a rewrite that lowers the cost by `gain` keeps the law for this rule's kind.
    pub(super) fn check_gain(&self, gain: impl FnOnce() -> Cost) -> Result<(), Outcome> {
        let pays = match self.kind {
            Kind::Improves => gain() > 0,
            Kind::Canonicalises(_) => gain() >= 0,
            Kind::Enables => true,
        };
        if pays { Ok(()) } else { Err(Outcome::Cost) }
    }
}
