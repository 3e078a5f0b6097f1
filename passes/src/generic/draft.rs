//! What a pattern would put in the place of an instruction. [`inspect`](super::inspect) has the queries.

use super::selector::Selector;
use crate::{Editor, Rule, Sequence};
use bittracker::mir::{Access, Function, Inst, Marks, Operand, VReg};
use bittracker::semantics::sign_extend;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, RegClass, Type};
use smallvec::{SmallVec, smallvec};
use std::cell::RefCell;

/// A rewrite being written. Its methods take `&self`, so that calls can nest as the code does.
pub(crate) struct Draft<'e, 'a> {
    pub editor: &'e Editor<'a>,
    pub function: &'e Function,
    pub selector: &'static dyn Selector,
    /// The root.
    pub inst: Inst,
    pub opcode: Opcode,
    /// The root's first operand, which is its result unless it is a store or a branch.
    pub result: VReg,
    /// The type of that.
    pub ty: Type,
    plan: RefCell<Plan>,
}

/// A finished draft.
pub(crate) struct Plan {
    sequence: Sequence,
    /// The root, and the instructions that go with it.
    old: SmallVec<[Inst; 2]>,
    anchor: Inst,
    /// Old results, with the registers that take their places.
    values: SmallVec<[(VReg, VReg); 2]>,
}

impl<'e, 'a> Draft<'e, 'a> {
    /// `None` unless the first operand of `inst` is a generic register.
    pub fn new(editor: &'e Editor<'a>, inst: Inst) -> Option<Self> {
        let function = editor.function();
        let &Operand::Reg { value, .. } = function.operands(inst).first()? else { return None };
        let (result, ty) = (value.reg, function.class(value.reg).ty()?);
        let plan = Plan {
            sequence: Sequence::new(function),
            old: smallvec![inst],
            anchor: inst,
            values: smallvec![],
        };
        let selector = super::selector::of(function)?;
        Some(Self {
            editor,
            function,
            selector,
            inst,
            opcode: function.opcode(inst),
            result,
            ty,
            plan: plan.into(),
        })
    }

    pub fn finish(self) -> Plan {
        self.plan.into_inner()
    }

    /// Says that `new` takes the place of `old`, a result of the root or of an [absorbed](Self::absorb)
    /// instruction. A result that nothing reads need not be given a value.
    pub fn give(&self, old: VReg, new: VReg) {
        self.plan.borrow_mut().values.push((old, new));
    }

    /// Replaces `inst` too. The new code stands where the first of the replaced instructions stood, which must
    /// dominate the others. What only the root needed goes without this.
    pub fn absorb(&self, inst: Inst) {
        let plan = &mut *self.plan.borrow_mut();
        plan.old.push(inst);
        if self.editor.cfg().inst_dominates(self.function, inst, plan.anchor) {
            plan.anchor = inst;
        }
    }

    /// The type of an old or new register. One that has none seems to have no bits.
    pub fn type_of(&self, reg: VReg) -> Type {
        self.plan.borrow().sequence.class(self.function, reg).ty().unwrap_or(Type::scalar(0))
    }

    /// A new register in the bank of the root.
    pub fn new_reg(&self, ty: Type) -> VReg {
        let class = Some(self.function.class(self.result)).filter(|class| class.is_bank());
        self.plan
            .borrow_mut()
            .sequence
            .new_reg(class.map_or(RegClass::generic(ty), |class| class.with_type(ty)))
    }

    /// Adds any instruction, with its results first.
    pub fn push(&self, opcode: Opcode, operands: &[Operand]) {
        self.plan.borrow_mut().sequence.push(opcode, operands);
    }

    /// Adds one that makes `access`, which is one of `original`'s or was [made from](Access::moved) one.
    pub fn push_access(&self, opcode: Opcode, operands: &[Operand], original: Inst, access: Access) {
        let sequence = &mut self.plan.borrow_mut().sequence;
        sequence.push_access(opcode, operands, original);
        sequence.change_access(access);
    }

    /// Gives the last instruction these marks, and passes `reg` on.
    pub fn marked(&self, reg: VReg, marks: Marks) -> VReg {
        self.plan.borrow_mut().sequence.mark(marks);
        reg
    }

    /// An instruction with one result, of the type `ty`.
    pub fn make(&self, opcode: Opcode, ty: Type, inputs: impl IntoIterator<Item = Operand>) -> VReg {
        let reg = self.new_reg(ty);
        let operands: SmallVec<[_; 5]> = std::iter::once(Operand::write(reg)).chain(inputs).collect();
        self.push(opcode, &operands);
        reg
    }

    /// The same, where every input is a register.
    pub fn typed(&self, opcode: Opcode, ty: Type, inputs: &[VReg]) -> VReg {
        self.make(opcode, ty, inputs.iter().map(|&reg| Operand::read(reg)))
    }

    /// The same, where the result has the type of the first input.
    pub fn op(&self, opcode: Opcode, inputs: &[VReg]) -> VReg {
        self.typed(opcode, self.type_of(inputs[0]), inputs)
    }

    /// `opcode` on `input` and a constant of its type.
    pub fn with_constant(&self, opcode: Opcode, input: VReg, value: u64) -> VReg {
        self.op(opcode, &[input, self.int(self.type_of(input), value)])
    }

    /// `value` in every lane. A lane of more than 64 bits gets it sign-extended.
    pub fn int(&self, ty: Type, value: u64) -> VReg {
        let number = sign_extend(value, ty.lane_bits().min(64));
        self.splat(ty, self.make(G_CONSTANT, ty.lane(), [Operand::Imm(number)]))
    }

    /// `lane` in every lane of `ty`.
    pub fn splat(&self, ty: Type, lane: VReg) -> VReg {
        if ty.is_vector() { self.typed(G_BUILD_VECTOR, ty, &vec![lane; ty.lanes() as usize]) } else { lane }
    }

    pub fn undefined(&self, ty: Type) -> VReg {
        self.typed(G_IMPLICIT_DEF, ty, &[])
    }

    pub fn not(&self, input: VReg) -> VReg {
        self.with_constant(G_XOR, input, u64::MAX)
    }

    pub fn negated(&self, input: VReg) -> VReg {
        self.op(G_SUB, &[self.int(self.type_of(input), 0), input])
    }

    /// A constant amount for a shift of `ty`.
    pub fn amount(&self, ty: Type, amount: u32) -> VReg {
        self.int(self.selector.amount_type(self.function, ty), amount.into())
    }

    /// A shift or rotation by a constant, or `input` itself for none.
    pub fn shift(&self, opcode: Opcode, input: VReg, amount: u32) -> VReg {
        if amount == 0 { input } else { self.op(opcode, &[input, self.amount(self.type_of(input), amount)]) }
    }

    /// `input` as a `ty`: itself, its low bits, or what the opcode `extension` makes of it.
    pub fn resized(&self, extension: Opcode, ty: Type, input: VReg) -> VReg {
        match self.type_of(input).lane_bits() {
            bits if bits == ty.lane_bits() => input,
            bits => self.typed(if bits < ty.lane_bits() { extension } else { G_TRUNC }, ty, &[input]),
        }
    }

    /// A `G_ICMP` or `G_FCMP` whose result has the type `ty`.
    pub fn compare(&self, ty: Type, predicate: Predicate, [a, b]: [VReg; 2]) -> VReg {
        let opcode = if predicate.has(Predicate::INTEGER) { G_ICMP } else { G_FCMP };
        self.make(opcode, ty, [Operand::Imm(predicate.number()), Operand::read(a), Operand::read(b)])
    }
}

impl Plan {
    /// Asks the editor for the rewrite, and says whether it was made.
    pub fn carry_out(mut self, editor: &mut Editor, rule: &Rule) -> bool {
        let function = editor.function();
        if self
            .values
            .iter()
            .any(|&(old, new)| function.class(old).ty() != self.sequence.class(function, new).ty())
        {
            return false;
        }
        if let (&[(old, new)], &[inst]) = (&self.values[..], &self.old[..])
            && self.sequence.position(new).is_none()
            && editor.is_removable(inst)
        {
            return editor.replace_reg(rule, old, new);
        }
        for at in 0..self.values.len() {
            let (old, new) = self.values[at];
            if self.sequence.position(new).is_some() {
                self.sequence.rename(new, old);
                self.values.iter_mut().filter(|value| value.1 == new).for_each(|value| value.1 = old);
            } else {
                self.sequence.assign(editor.backend().copy(), old, &[Operand::read(new)]);
            }
        }
        self.sequence.prune(function);
        editor.replace_at(rule, &self.old, self.anchor, &self.sequence)
    }
}
