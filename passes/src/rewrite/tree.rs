//! Replaces a small tree of instructions, for rules that weigh time as well as size.

use super::{Editor, Rule, Sequence};
use crate::Outcome;
use bittracker::mir::{Inst, Operand, Text, VReg};
use bittracker::target::{OperandInfo, RegClass};
use smallvec::SmallVec;

impl Editor<'_> {
    /// The name of a physical register, for a new instruction to read.
    pub(crate) fn physical_name(&mut self, name: &str) -> Text {
        self.function.intern(name)
    }

    /// Whether the class of `reg` can be narrowed to lie within `class`.
    pub(crate) fn can_be_in(&self, reg: VReg, class: RegClass) -> bool {
        self.function.target().common_subclass(self.function.class(reg), class).is_some()
    }

    /// Like [`Editor::replace`], but the caller says whether the rewrite `pays`, and registers are narrowed to the
    /// classes that `sequence` needs. It takes over the work of `absorbed`, floating-point exceptions included.
    pub(crate) fn replace_tree(
        &mut self,
        rule: &Rule,
        root: Inst,
        absorbed: Option<Inst>,
        sequence: &Sequence,
        pays: bool,
    ) -> bool {
        if !pays {
            return self.settle(rule, root, Err(Outcome::Cost), |function| sequence.describe(function));
        }
        let narrowed = self.narrow_for(sequence);
        if !self.replace(&rule.enabling(), root, sequence) {
            narrowed.into_iter().rev().for_each(|(reg, class)| self.function.set_class(reg, class));
            return false;
        }
        let is_unread =
            |&inst: &Inst| self.function.results(inst).all(|reg| self.function.use_count(reg) == 0);
        self.discard(absorbed.filter(is_unread).as_slice());
        true
    }

    /// Returns the registers that it has narrowed, each with the class that it had.
    fn narrow_for(&mut self, sequence: &Sequence) -> SmallVec<[(VReg, RegClass); 4]> {
        let (target, mut narrowed) = (self.function.target(), SmallVec::new());
        for pair in
            sequence.steps.iter().flat_map(|step| step.operands.iter().zip(target.info(step.opcode).operands))
        {
            if let (&Operand::Reg { value, .. }, &OperandInfo::Reg { class, .. }) = pair
                && value.sub.is_none()
                && sequence.position(value.reg).is_none()
                && let Some(common) = target.common_subclass(self.function.class(value.reg), class)
            {
                narrowed.push((value.reg, self.function.class(value.reg)));
                self.function.set_class(value.reg, common);
            }
        }
        narrowed
    }
}
