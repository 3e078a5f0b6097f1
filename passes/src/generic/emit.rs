//! Writes generic instructions. Each method gives the register that holds its result.

use crate::rewrite::Builder;
use bittracker::mir::{MiFlags, Operand, VReg};
use bittracker::semantics::sign_extend;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, RegClass, Type};
use smallvec::SmallVec;

impl Builder<'_, '_> {
    /// A new register in the bank of the root.
    pub fn new_reg(&self, ty: Type) -> VReg {
        let class = self.function.class(self.result);
        self.new_reg_in(if class.is_bank() { class.with_type(ty) } else { RegClass::generic(ty) })
    }

    /// Gives the last instruction these flags, and passes `reg` on.
    pub fn with_flags(&self, reg: VReg, flags: MiFlags) -> VReg {
        self.set_flags(flags);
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

    /// The type of a constant amount for a shift of `ty`.
    pub fn amount_type(&self, ty: Type) -> Type {
        self.target().amount_type(self.function, ty)
    }

    /// A constant amount for a shift of `ty`.
    pub fn amount(&self, ty: Type, amount: u32) -> VReg {
        self.int(self.amount_type(ty), amount.into())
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
        let opcode = if predicate.intersects(Predicate::INTEGER) { G_ICMP } else { G_FCMP };
        self.make(opcode, ty, [Operand::Imm(predicate.number()), Operand::read(a), Operand::read(b)])
    }
}
