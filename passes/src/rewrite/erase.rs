//! Removes instructions, and with them whatever only they read.

use super::{Editor, Rule, reads};
use bittracker::mir::{Function, Inst, InstFlags, Marks, Operand, RegFlags, Use, VReg};
use bittracker::target::{OpcodeFlags, Role};
use smallvec::SmallVec;

const EFFECTS: OpcodeFlags = OpcodeFlags::STORE
    .with(OpcodeFlags::SIDE_EFFECTS)
    .with(OpcodeFlags::CALL)
    .with(OpcodeFlags::RETURN)
    .with(OpcodeFlags::BRANCH)
    .with(OpcodeFlags::TERMINATOR);

pub(super) fn loads(function: &Function, inst: Inst) -> bool {
    function.info(inst).flags.has(OpcodeFlags::LOAD)
}

impl Editor<'_> {
    /// Whether `inst` does nothing but write virtual registers, and flags that nothing reads.
    pub fn is_removable(&self, inst: Inst) -> bool {
        let may_raise = self.function.info(inst).flags.has(OpcodeFlags::RAISES);
        self.only_writes_results(inst) && (!may_raise || self.function.marks(inst).has(Marks::NO_FP_EXCEPT))
    }

    /// Whether it does no more than that, but for floating-point exceptions, and reads no memory.
    pub(crate) fn is_arithmetic(&self, inst: Inst) -> bool {
        self.only_writes_results(inst) && !loads(self.function, inst)
    }

    /// A flag may be sticky, and then counts even if it is marked `dead`. Only a definition can say that it is not.
    fn only_writes_results(&self, inst: Inst) -> bool {
        let (info, operands) = (self.function.info(inst), self.function.operands(inst));
        let are_flags_plain = || self.function.definition(inst).is_some_and(|it| it.overflow().is_none());
        let writes_physical = |operand: &Operand| match *operand {
            Operand::Physical { name, flags, .. } if flags.has(RegFlags::DEF) => {
                !(flags.has(RegFlags::DEAD) && info.implicit_defs.contains(&self.function.text(name)))
            }
            _ => false,
        };
        !info.flags.has(EFFECTS)
            && (info.implicit_defs.is_empty() || are_flags_plain())
            && !self.function.flags(inst).has(InstFlags::ORDERED.with(InstFlags::FROZEN))
            && !matches!(info.role, Role::Debug | Role::InlineAsm | Role::Label)
            && operands.first().is_some_and(|first| first.defined().is_some())
            && !operands.iter().any(writes_physical)
    }

    /// Whether `inst` is removable, and its results follow from its virtual inputs and numbers alone.
    pub fn is_pure(&self, inst: Inst) -> bool {
        let is_fixed = |operand: &Operand| match *operand {
            Operand::Physical { name, flags, .. } => {
                flags.has(RegFlags::DEF) || self.function.target().is_zero_register(self.function.text(name))
            }
            Operand::Other(_) => false,
            _ => operand.used() == operand.input(),
        };
        self.function.definition(inst).is_some()
            && !loads(self.function, inst)
            && self.is_removable(inst)
            && self.function.operands(inst).iter().all(is_fixed)
    }

    /// Whether a load may move past `inst`.
    pub(crate) fn keeps_memory(&self, inst: Inst) -> bool {
        !self.function.info(inst).flags.has(EFFECTS)
            && !self.function.flags(inst).has(InstFlags::ORDERED.with(InstFlags::FROZEN))
            && !matches!(self.function.role(inst), Role::InlineAsm | Role::Label)
    }

    /// Erases `inst` if it is removable and nothing reads its results.
    pub fn erase(&mut self, rule: &Rule, inst: Inst) -> bool {
        let is_unread = self.function.results(inst).all(|reg| self.function.use_count(reg) == 0);
        is_unread && self.erase_together(rule, &[inst])
    }

    /// Erases removable instructions whose results only they read, as one rewrite.
    pub(crate) fn erase_together(&mut self, rule: &Rule, insts: &[Inst]) -> bool {
        let are_removable = insts.iter().all(|&inst| self.is_removable(inst));
        let goes = are_removable
            && insts.first().is_some_and(|&first| self.settle(rule, first, Ok(()), |_| Vec::new()));
        if goes {
            self.discard(insts);
        }
        goes
    }

    /// Erases `insts`, then each removable instruction that this leaves unread.
    pub(super) fn discard(&mut self, insts: &[Inst]) {
        let mut pending = SmallVec::<[Inst; 8]>::from_slice(insts);
        while let Some(inst) = pending.pop() {
            if self.function.flags(inst).has(InstFlags::ERASED) {
                continue;
            }
            self.function.erase(inst);
            for position in 0..self.function.operands(inst).len() {
                let operand = self.function.operands(inst)[position];
                if let Some(reg) = operand.defined().filter(|&reg| self.function.def(reg).is_none()) {
                    self.forget_debug_uses(reg);
                }
                pending.extend(reads(&[operand]).filter_map(|reg| self.unread_def(reg)));
            }
        }
    }

    /// Erases the definition of `reg` if nothing needs it any more.
    pub(super) fn discard_if_unread(&mut self, reg: VReg) {
        self.discard(self.unread_def(reg).as_slice());
    }

    fn unread_def(&self, reg: VReg) -> Option<Inst> {
        let is_unread = |reg| self.function.use_count(reg) == 0;
        let def = self.function.def(reg).filter(|_| is_unread(reg))?;
        (self.is_removable(def) && self.function.results(def).all(is_unread)).then_some(def)
    }

    /// Tells the debugger that the value of `reg` is no longer to be had.
    pub(super) fn forget_debug_uses(&mut self, reg: VReg) {
        let function = &mut *self.function;
        let debug: SmallVec<[Use; 4]> =
            function.uses(reg).filter(|at| function.role(at.inst) == Role::Debug).collect();
        for at in debug {
            let name = function.intern("noreg");
            function.set_operand(at, Operand::Physical { name, flags: RegFlags::NONE, tied: None });
        }
    }
}
