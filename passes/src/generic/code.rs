//! Looks round an instruction that may not be in its function yet.

use crate::rewrite::Sequence;
use bittracker::mir::{Function, Operand, VReg};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

/// A function, with the instructions that a rule would add to it.
#[derive(Clone, Copy)]
pub(crate) struct Code<'a> {
    pub function: &'a Function,
    pub pending: Option<&'a Sequence>,
}

impl<'a> Code<'a> {
    /// The sequence that makes `reg`, if it is a new register.
    fn sequence_of(self, reg: VReg) -> Option<&'a Sequence> {
        self.pending.filter(|sequence| sequence.position(reg).is_some())
    }

    /// The type of a register. Any other operand seems to have no bits.
    pub fn ty(self, operand: &Operand) -> Type {
        let Operand::Reg { value, .. } = *operand else { return Type::scalar(0) };
        let class = match self.pending {
            Some(sequence) => sequence.class(self.function, value.reg),
            None => self.function.class(value.reg),
        };
        class.ty().unwrap_or(Type::scalar(0))
    }

    /// The opcode that defines what `operand` reads.
    pub fn defining_opcode(self, operand: &Operand) -> Option<Opcode> {
        let reg = operand.used()?.reg;
        let Some(sequence) = self.sequence_of(reg) else {
            return Some(self.function.opcode(self.function.def(reg)?));
        };
        let defines = |operands: &[Operand]| operands.iter().any(|it| it.defined() == Some(reg));
        sequence.instructions().find(|step| defines(step.1)).map(|step| step.0)
    }

    pub fn is_constant(self, operand: &Operand) -> bool {
        self.defining_opcode(operand) == Some(G_CONSTANT)
    }

    /// The opcode and the operands of the one user of the first of `operands`.
    pub fn sole_user(self, operands: &[Operand]) -> Option<(Opcode, &'a [Operand])> {
        let (function, reg) = (self.function, operands.first()?.defined()?);
        if let Some(sequence) = self.sequence_of(reg) {
            let reads = |operands: &[Operand]| operands.iter().any(|it| it.used() == Some(reg.into()));
            let mut users = sequence.instructions().filter(|step| reads(step.1));
            let (Some((opcode, operands, _)), None) = (users.next(), users.next()) else { return None };
            return Some((opcode, operands));
        }
        let user = function.sole_user(reg)?;
        Some((function.opcode(user), function.operands(user)))
    }
}
