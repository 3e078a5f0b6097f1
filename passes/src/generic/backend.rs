//! The back end for a target's generic code.

use super::{Code, FAMILIES, GenericTarget, cost};
use crate::rewrite::{Backend, Builder, BuiltIn, Cost, Group, Sequence};
use bittracker::mir::{Function, Operand, VReg};
use bittracker::semantics::sign_extend;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, OperandInfo, RegClass, Role, Target, Type};
use smallvec::SmallVec;

/// The [`Backend`] for a target's generic code.
pub(crate) struct Generic(pub &'static dyn GenericTarget);

impl Builder<'_, '_> {
    pub fn target(&self) -> &'static dyn GenericTarget {
        self.editor.backend_as::<Generic>().expect("only this back end has the generic rules").0
    }
}

impl Backend for Generic {
    fn target(&self) -> &'static Target {
        self.0.target()
    }

    fn is_generic(&self) -> bool {
        true
    }

    fn passes(&self) -> Vec<BuiltIn> {
        let summary = "generic code: every rule of the GlobalISel combiners";
        vec![BuiltIn::new("generic-combine", summary, FAMILIES.iter().copied().chain([self.0.rules()]))]
    }

    fn groups(&self) -> &'static [Group] {
        self.0.groups()
    }

    fn cost(
        &self,
        function: &Function,
        opcode: Opcode,
        operands: &[Operand],
        pending: Option<&Sequence>,
    ) -> Cost {
        cost::of(self.0, Code { function, pending }, opcode, operands)
    }

    fn copy_cost(&self) -> Cost {
        cost::INSTRUCTION
    }

    fn accepts(&self, function: &Function, sequence: &Sequence) -> bool {
        let is_copy = |opcode| opcode == G_ASSERT_ZEXT || function.target().info(opcode).role == Role::Copy;
        sequence.instructions().filter(|step| !is_copy(step.0)).all(|(opcode, operands, access)| {
            let info = function.target().info(opcode);
            let (mut classes, mut types) = (SmallVec::<[RegClass; 4]>::new(), SmallVec::<[Type; 4]>::new());
            for (position, operand) in operands.iter().enumerate() {
                let Operand::Reg { value, .. } = operand else { continue };
                classes.push(sequence.class(function, value.reg));
                let is_new = match info.operands.get(position) {
                    _ if opcode == G_UNMERGE_VALUES => position == 0 || position + 1 == operands.len(),
                    Some(index @ OperandInfo::Typed(_)) => !info.operands[..position].contains(index),
                    _ => !opcode.is_generic() || operands.iter().any(|it| matches!(it, Operand::Other(_))),
                };
                if is_new {
                    types.extend(sequence.class(function, value.reg).ty());
                }
            }
            keeps_banks(opcode, &classes) && self.0.is_legal(function, opcode, &types, access)
        })
    }

    fn load_constant(
        &self,
        function: &Function,
        sequence: &mut Sequence,
        reg: VReg,
        value: u64,
    ) -> Option<()> {
        let ty = sequence.class(function, reg).ty().filter(|ty| !ty.is_vector() && ty.bits() <= 64)?;
        sequence.assign(G_CONSTANT, reg, &[Operand::Imm(sign_extend(value, ty.bits()))]);
        Some(())
    }
}

/// Once registers have banks, what is legal depends on them. So only the operations on words that every bank for
/// integers has are emitted, with all their registers in one bank.
fn keeps_banks(opcode: Opcode, classes: &[RegClass]) -> bool {
    let word = |class: &RegClass| class.with_type(Type::scalar(32));
    let has_bank = |class: &RegClass| class.is_bank() && word(class) != RegClass::generic(Type::scalar(32));
    let is_plain =
        matches!(opcode, G_CONSTANT | G_ADD | G_SUB | G_AND | G_OR | G_XOR | G_SHL | G_LSHR | G_ASHR);
    let is_word = opcode == G_CONSTANT || classes.first().is_some_and(|class| *class == word(class));
    !classes.iter().any(has_bank)
        || is_plain && is_word && classes.iter().all(|class| word(class) == word(&classes[0]))
}
