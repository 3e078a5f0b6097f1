//! Makes users read another register.

use super::cost::Tally;
use super::{Editor, Outcome, Rule, Sequence};
use bittracker::mir::{Operand, RegFlags, Use, VReg, Value};
use bittracker::target::{Role, SubReg};
use smallvec::SmallVec;

/// How many uses a backward sweep may hand from one register to the next, and on again.
const HANDED_ON: usize = 32;

impl Editor<'_> {
    /// Makes every user of `old` read `new`, which must hold the same demanded bits.
    ///
    /// Like its two siblings, this leaves alone the users that cannot take the new value, and gives them
    /// a `COPY` of it if that lets the old definition go. It returns whether anything changed.
    pub fn replace_reg(&mut self, rule: &Rule, old: VReg, new: VReg) -> bool {
        self.replace_uses(rule, old.into(), new.into())
    }

    /// Makes every user of `old` read the part `sub` of `new`.
    pub fn replace_reg_with_sub(&mut self, rule: &Rule, old: VReg, new: VReg, sub: SubReg) -> bool {
        self.replace_uses(rule, old.into(), Value { reg: new, sub: Some(sub) })
    }

    /// Makes every user of the part `old_sub` of `old` read the part `new_sub` of `new`, or all of `new`.
    pub fn replace_sub_with_sub(
        &mut self,
        rule: &Rule,
        (old, old_sub): (VReg, SubReg),
        (new, new_sub): (VReg, Option<SubReg>),
    ) -> bool {
        self.replace_uses(rule, Value { reg: old, sub: Some(old_sub) }, Value { reg: new, sub: new_sub })
    }

    /// Like [`Editor::replace_reg`] where `new` is the same computation as `old`, but may carry a flag
    /// such as `nsw` that the users of `old` could not count on.
    pub(crate) fn merge(&mut self, rule: &Rule, old: VReg, new: VReg) -> bool {
        let merged = self.replace_reg(rule, old, new);
        if merged && let Some(def) = self.function.def(new) {
            self.drop_poison_flags(def);
        }
        merged
    }

    /// [`Editor::replace_reg`] or [`Editor::replace_reg_with_sub`], as `new` needs.
    pub(crate) fn replace_result(&mut self, rule: &Rule, old: VReg, new: Value) -> bool {
        match new.sub {
            None => self.replace_reg(rule, old, new.reg),
            Some(sub) => self.replace_reg_with_sub(rule, old, new.reg, sub),
        }
    }

    fn replace_uses(&mut self, rule: &Rule, old: Value, new: Value) -> bool {
        let function = &*self.function;
        let Some(def) = function.def(old.reg) else { return false };
        if old.reg == new.reg {
            return false;
        }
        let mut moves = SmallVec::<[(Use, Value); 8]>::new();
        let mut refusal = None;
        for at in function.uses(old.reg) {
            let Some(read) = self.translate(at, old, new) else { continue };
            match read.ok_or(Outcome::Class).and_then(|read| self.check_read(at, read).map(|()| read)) {
                Ok(read) => moves.push((at, read)),
                Err(outcome) if function.role(at.inst) != Role::Debug => refusal = Some(outcome),
                Err(_) => {}
            }
        }
        let is_copy = function.role(def) == Role::Copy;
        if refusal.is_some() && old.sub.is_none() && !is_copy && function.results(def).count() == 1 {
            let operands = [Operand::write(old.reg), Operand::read(new)];
            let copy = Sequence::single(function, self.backend.copy(), &operands);
            let is_alike = self
                .class_of(new)
                .is_some_and(|class| self.is_in(old, class) || self.is_in(new, function.class(old.reg)));
            if is_alike && self.is_removable(def) && self.gain(&[def], &copy) > 0 {
                return self.replace(rule, def, &copy);
            }
        }
        let verdict = match refusal {
            _ if moves.iter().any(|(at, _)| function.role(at.inst) != Role::Debug) => Ok(()),
            Some(outcome) => Err(outcome),
            None => return false,
        };
        if !self.recorder.decide(self.function, rule, def, verdict, |function| {
            vec![function.display_value(new).to_string()]
        }) {
            return false;
        }
        let is_exact = self.analyses.relaxed.is_none()
            || self.facts().words(self.function, old).eq(self.trusted_words(new));
        if self.analyses.relaxed.is_some()
            && moves.len() > HANDED_ON
            && let Some(heir) = self.function.def(new.reg)
        {
            self.worklist.postpone(heir);
        }
        for (at, read) in moves {
            if is_exact || self.function.role(at.inst) != Role::Debug {
                self.set_read(at, read, is_exact);
            }
        }
        self.worklist.uses_changed(self.function, new.reg);
        self.discard_if_unread(old.reg);
        true
    }

    /// Makes the one read at `at` a read of `new`, which must hold the same bits as far as the user's
    /// demanded bits depend on them. Something must die for that to pay.
    pub fn replace_read(&mut self, rule: &Rule, at: Use, new: Value) -> bool {
        let Some(old) = self.function.operands(at.inst)[at.operand].used() else { return false };
        let verdict = self.check_read(at, new);
        let mut operands = SmallVec::<[Operand; 5]>::from_slice(self.function.operands(at.inst));
        operands[at.operand] = Operand::read(new);
        let edited = Sequence::single(self.function, self.function.opcode(at.inst), &operands);
        let gain = |editor: &Self| {
            let mut tally = Tally::default();
            tally.add(new.reg, 1);
            editor.released(&mut tally, [old.reg].into_iter())
        };
        if verdict.is_ok() && !self.pays(rule, &[at.inst], &edited, gain) {
            return false;
        }
        let goes = self.recorder.decide(self.function, rule, at.inst, verdict, |it| edited.describe(it));
        if goes {
            self.set_read(at, new, false);
            self.worklist.uses_changed(self.function, new.reg);
            self.discard_if_unread(old.reg);
        }
        goes
    }

    /// If the read at `at` lies within `old`: the same part of `new`, if that has a name.
    fn translate(&self, at: Use, old: Value, new: Value) -> Option<Option<Value>> {
        let read = self.function.operands(at.inst)[at.operand].used()?;
        if read == old {
            return Some(Some(new));
        }
        let ((low, width), (old_low, old_width)) = (self.function.span(read), self.function.span(old));
        let offset = low.checked_sub(old_low).filter(|offset| offset + width <= old_width)?;
        Some(self.part(new.reg, self.function.span(new).0 + offset, width))
    }

    pub(super) fn set_read(&mut self, at: Use, value: Value, is_exact: bool) {
        let Operand::Reg { value: old, flags, tied } = self.function.operands(at.inst)[at.operand] else {
            return;
        };
        if self.function.role(at.inst) != Role::Debug {
            self.clear_kills(value.reg);
            self.analyses.note_edit(at.inst);
            self.analyses.note_release(old.reg);
            self.worklist.inst_changed(self.function, at.inst);
        }
        self.function
            .set_operand(at, Operand::Reg { value, flags: flags.difference(RegFlags::KILLED), tied });
        if !is_exact {
            self.mark_user_altered(at);
        }
    }
}
