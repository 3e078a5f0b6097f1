//! Collects what a rule would put in the place of an instruction.
//!
//! Most attempts fail before they write anything. So a builder is only a view, and what it is told goes into storage that
//! the editor keeps for all attempts.

use super::{Cost, Editor, Rule, Sequence};
use bittracker::mir::{Access, Function, Inst, MiFlags, Operand, VReg};
use bittracker::target::{Opcode, OperandInfo, RegClass, Type};
use smallvec::SmallVec;
use std::cell::{Ref, RefMut};

/// One attempt of a rule on one instruction, its *root*. The methods take `&self`, so that calls can nest as the code does.
pub(crate) struct Builder<'e, 'a> {
    pub editor: &'e Editor<'a>,
    pub function: &'e Function,
    /// The root.
    pub inst: Inst,
    pub opcode: Opcode,
    /// The root's first operand, which is its result unless it is a store or a branch.
    pub result: VReg,
    /// The type of that. In selected code it has no bits.
    pub ty: Type,
}

/// A rewrite that has not been checked yet.
pub(super) struct Pending {
    is_used: bool,
    pub sequence: Sequence,
    /// The instructions that the sequence replaces besides the root.
    absorbed: SmallVec<[Inst; 2]>,
    /// Old results, with the registers that take their places.
    replacements: SmallVec<[(VReg, VReg); 2]>,
    /// An instruction whose exceptions the sequence raises instead.
    fused: Option<Inst>,
    constrains_classes: bool,
    is_declined: bool,
}

impl Pending {
    pub fn new(function: &Function) -> Self {
        Self {
            is_used: false,
            sequence: Sequence::new(function),
            absorbed: SmallVec::new(),
            replacements: SmallVec::new(),
            fused: None,
            constrains_classes: false,
            is_declined: false,
        }
    }

    fn clear(&mut self) {
        self.sequence.clear();
        self.absorbed.clear();
        self.replacements.clear();
        (self.is_used, self.fused, self.constrains_classes, self.is_declined) = (false, None, false, false);
    }

    /// The root, and the instructions that go with it.
    fn replaced(&self, root: Inst) -> SmallVec<[Inst; 4]> {
        std::iter::once(root).chain(self.absorbed.iter().copied()).collect()
    }

    fn gain(&self, editor: &Editor, root: Inst) -> Cost {
        let forced_out = self.fused.filter(|&inst| !editor.is_removable(inst));
        editor.gain(&self.replaced(root), &self.sequence) + forced_out.map_or(0, |inst| editor.cost(inst))
    }

    /// Makes the sequence write each old result that has been given a replacement.
    fn write_results(&mut self, editor: &Editor) {
        for at in 0..self.replacements.len() {
            let (old, new) = self.replacements[at];
            if self.sequence.position(new).is_none() {
                self.sequence.assign(editor.backend.copy(), old, &[Operand::read(new)]);
                continue;
            }
            self.sequence.rename(new, old);
            for later in self.replacements.iter_mut().filter(|pair| pair.1 == new) {
                later.1 = old;
            }
        }
        self.sequence.prune(editor.function);
    }
}

impl<'e, 'a> Builder<'e, 'a> {
    /// `None` unless the first operand of `inst` is a virtual register, and in generic code one with a type.
    #[inline]
    pub fn new(editor: &'e Editor<'a>, inst: Inst) -> Option<Self> {
        let function = editor.function();
        let &Operand::Reg { value, .. } = function.operands(inst).first()? else { return None };
        let ty = if function.is_generic() { function.class(value.reg).ty()? } else { Type::scalar(0) };
        Some(Self { editor, function, inst, opcode: function.opcode(inst), result: value.reg, ty })
    }

    fn pending(&self) -> RefMut<'e, Pending> {
        let mut pending = self.editor.pending.borrow_mut();
        pending.is_used = true;
        pending
    }

    /// The new instructions so far.
    pub fn sequence(&self) -> Ref<'e, Sequence> {
        Ref::map(self.editor.pending.borrow(), |pending| &pending.sequence)
    }

    /// The class of an old or a new register.
    #[inline]
    pub fn class(&self, reg: VReg) -> RegClass {
        if reg.index() < self.function.regs().len() {
            return self.function.class(reg);
        }
        self.sequence().class(self.function, reg)
    }

    pub fn new_reg_in(&self, class: RegClass) -> VReg {
        self.pending().sequence.new_reg(class)
    }

    /// Adds an instruction, with its results first.
    pub fn push(&self, opcode: Opcode, operands: &[Operand]) {
        self.pending().sequence.push(opcode, operands);
    }

    /// Adds one that makes `access`, which is one of `original`'s or was [made from](Access::moved) one.
    pub fn push_access(&self, opcode: Opcode, operands: &[Operand], original: Inst, access: Access) {
        let sequence = &mut self.pending().sequence;
        sequence.push_access(opcode, operands, original);
        sequence.change_access(access);
    }

    /// Gives the last instruction these flags. Without this it has none.
    pub fn set_flags(&self, flags: MiFlags) {
        self.pending().sequence.set_flags(flags);
    }

    /// Says that `new` takes the place of `old`, a result of the root or of an [absorbed](Self::absorb) instruction. A
    /// result that nothing reads needs no replacement.
    pub fn replace(&self, old: VReg, new: VReg) {
        self.pending().replacements.push((old, new));
    }

    /// Replaces `inst` too. The new code stands where the first of the replaced instructions stood, which must dominate
    /// the others. What only the root needed goes without this.
    pub fn absorb(&self, inst: Inst) {
        self.pending().absorbed.push(inst);
    }

    /// Says that the new code does the work of `inst`, which only the root needs. It then goes even if it may raise a
    /// floating-point exception.
    pub fn fuse_with(&self, inst: Inst) {
        self.pending().fused = Some(inst);
    }

    /// Lets the editor narrow the classes of old registers to those that the new instructions need.
    pub fn constrain_classes(&self) {
        self.pending().constrains_classes = true;
    }

    /// How much the cost falls if the instructions so far replace the root.
    pub fn gain(&self) -> Cost {
        self.editor.pending.borrow().gain(self.editor, self.inst)
    }

    /// Says that the rewrite does not pay, for a reason that the cost does not show. It is reported, and not made.
    pub fn decline(&self) {
        self.pending().is_declined = true;
    }
}

impl Editor<'_> {
    /// Lets `find` describe a rewrite of `inst`, and says whether it was made.
    #[inline]
    pub(crate) fn build(
        &mut self,
        rule: &Rule,
        inst: Inst,
        find: impl FnOnce(&Builder) -> Option<()>,
    ) -> bool {
        if self.pending.get_mut().is_used {
            self.pending.get_mut().clear();
        }
        let Some(builder) = Builder::new(self, inst) else { return false };
        find(&builder).is_some() && self.commit(rule, inst)
    }

    #[inline(never)]
    fn commit(&mut self, rule: &Rule, root: Inst) -> bool {
        let mut pending = self.pending.replace(Pending::new(self.function));
        let is_made = self.carry_out(rule, root, &mut pending);
        pending.clear();
        pending.sequence.renumber(self.function);
        self.pending.replace(pending);
        is_made
    }

    fn carry_out(&mut self, rule: &Rule, root: Inst, pending: &mut Pending) -> bool {
        let (function, sequence) = (&*self.function, &pending.sequence);
        let keeps_type =
            |&(old, new): &(VReg, VReg)| function.class(old).ty() == sequence.class(function, new).ty();
        if !pending.replacements.iter().all(keeps_type) {
            return false;
        }
        if let ([(old, new)], []) = (&pending.replacements[..], &pending.absorbed[..])
            && sequence.position(*new).is_none()
            && self.is_removable(root)
        {
            return self.replace_reg(rule, *old, *new);
        }
        pending.write_results(self);
        let (old, sequence) = (pending.replaced(root), &pending.sequence);
        if pending.is_declined {
            self.decline(rule, &old, sequence, pending.gain(self, root));
            return false;
        }
        let is_above = |inst, anchor| self.cfg().inst_dominates(self.function, inst, anchor);
        let anchor = pending
            .absorbed
            .iter()
            .fold(root, |anchor, &inst| if is_above(inst, anchor) { inst } else { anchor });
        let narrowed =
            if pending.constrains_classes { self.constrain_classes(sequence) } else { SmallVec::new() };
        if !self.replace_priced(rule, &old, anchor, sequence, |editor| pending.gain(editor, root)) {
            for (reg, class) in narrowed.into_iter().rev() {
                self.function.set_class(reg, class);
            }
            return false;
        }
        if let Some(fused) = pending.fused
            && self.function.results(fused).all(|reg| self.function.use_count(reg) == 0)
        {
            self.discard(&[fused]);
        }
        true
    }

    /// Returns the registers that it has narrowed, each with the class that it had.
    fn constrain_classes(&mut self, sequence: &Sequence) -> SmallVec<[(VReg, RegClass); 4]> {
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
