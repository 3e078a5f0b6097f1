//! Removes instructions, and with them whatever only they read.

use super::{Editor, Rule};
use bittracker::mir::{Inst, InstFlags, Operand, RegFlags, Use, VReg, Value};
use bittracker::target::Role;
use smallvec::SmallVec;

impl Editor<'_> {
    /// Erases `inst` if it is removable and nothing reads its results.
    pub fn erase(&mut self, rule: &Rule, inst: Inst) -> bool {
        let is_unread = self.function.results(inst).all(|reg| self.function.use_count(reg) == 0);
        is_unread && self.erase_together(rule, &[inst])
    }

    /// Erases removable instructions whose results only they read, as one rewrite.
    pub(crate) fn erase_together(&mut self, rule: &Rule, insts: &[Inst]) -> bool {
        let are_removable = insts.iter().all(|&inst| self.is_removable(inst));
        let goes = are_removable
            && insts.first().is_some_and(|&first| {
                self.recorder.decide(self.function, rule, first, Ok(()), |_| Vec::new())
            });
        if goes {
            self.discard(insts);
        }
        goes
    }

    /// Erases `insts`, then each removable instruction that this leaves unread.
    pub(super) fn discard(&mut self, insts: &[Inst]) {
        let mut pending = SmallVec::<[Inst; 8]>::from_slice(insts);
        while let Some(inst) = pending.pop() {
            if self.function.flags(inst).intersects(InstFlags::ERASED) {
                continue;
            }
            self.function.erase(inst);
            self.analyses.note_edit(inst);
            for position in 0..self.function.operands(inst).len() {
                let operand = self.function.operands(inst)[position];
                if let Some(reg) = operand.defined().filter(|&reg| self.function.def(reg).is_none()) {
                    self.forget_debug_uses(reg);
                }
                if let Some(Value { reg, .. }) = operand.used() {
                    match self.unread_def(reg) {
                        Some(def) => pending.push(def),
                        None => self.worklist.uses_changed(self.function, reg),
                    }
                }
            }
        }
    }

    /// Called when `reg` has lost uses. Erases its definition if nothing needs that any more.
    pub(super) fn discard_if_unread(&mut self, reg: VReg) {
        match self.unread_def(reg) {
            Some(def) => self.discard(&[def]),
            None => self.worklist.uses_changed(self.function, reg),
        }
    }

    fn unread_def(&self, reg: VReg) -> Option<Inst> {
        let is_unread = |reg| self.function.use_count(reg) == 0;
        let def = self.function.def(reg)?;
        (is_unread(reg) && self.is_removable(def) && self.function.results(def).all(is_unread)).then_some(def)
    }

    /// Tells the debugger that the value of `reg` is no longer to be had.
    pub(super) fn forget_debug_uses(&mut self, reg: VReg) {
        let function = &mut *self.function;
        let debug: SmallVec<[Use; 4]> =
            function.uses(reg).filter(|at| function.role(at.inst) == Role::Debug).collect();
        for at in debug {
            let name = function.intern("noreg");
            function.set_operand(at, Operand::Physical { name, flags: RegFlags::empty(), tied: None });
        }
    }
}
