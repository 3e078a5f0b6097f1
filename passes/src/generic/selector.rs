//! What the combiner asks of the instruction selector that will follow it.

use super::floats::FloatUnit;
use super::memory::Addressing;
use super::{Pattern, price};
use crate::rewrite::{Backend, BuiltIn, Cost, Group, Sequence};
use bittracker::mir::{Access, Function, Operand, VReg};
use bittracker::semantics::sign_extend;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, OperandInfo, RegClass, Role, Target, Type};
use smallvec::SmallVec;

/// A target's side of the combiner.
pub(crate) trait Selector: Addressing + FloatUnit + Sync {
    fn target(&self) -> &'static Target;

    /// Its own patterns. No other target's code meets them.
    fn patterns(&self) -> &'static [Pattern];

    /// Whether `function` may gain this instruction: a legalized one only if it is legal, and another if the
    /// legalizer can make it so. `types` are in the order in which the opcode's operands first have them, and for
    /// an opcode of the target's own are those of its registers.
    fn is_legal(&self, function: &Function, opcode: Opcode, types: &[Type], access: Option<Access>) -> bool;

    /// The type in which a shift, rotation or field of `ty` takes a constant amount.
    fn amount_type(&self, function: &Function, ty: Type) -> Type;

    /// Whether it costs nothing to compute in `narrow` and to zero-extend the result to `wide`.
    fn narrows_freely(&self, wide: Type, narrow: Type) -> bool;

    /// The widest scalar that one instruction shifts at full speed.
    fn word_bits(&self) -> u32 {
        64
    }

    /// Whether one instruction chooses between two constants.
    fn selects_constants(&self) -> bool {
        false
    }

    /// Whether threads leave a loop at different times, so that a PHI of one value after it must stay.
    fn diverges(&self) -> bool;

    /// The price of an instruction, where it is not the [usual one](price::of).
    fn cost(&self, _function: &Function, _opcode: Opcode, _operands: &[Operand]) -> Option<Cost> {
        None
    }
}

/// The [`Backend`] for a target's generic code.
#[derive(Clone, Copy)]
pub(crate) struct Generic(pub(super) &'static dyn Selector);

pub(crate) const ALL: [&dyn Selector; 2] = [super::AARCH64.0, super::AMDGPU.0];

pub(crate) fn of(function: &Function) -> Option<&'static dyn Selector> {
    ALL.into_iter().find(|selector| std::ptr::eq(selector.target(), function.target()))
}

impl Backend for Generic {
    fn target(&self) -> &'static Target {
        self.0.target()
    }

    fn is_generic(&self) -> bool {
        true
    }

    fn passes(&self) -> Vec<BuiltIn> {
        vec![super::pass()]
    }

    fn groups(&self) -> &'static [Group] {
        &super::GROUPS
    }

    fn cost(&self, function: &Function, opcode: Opcode, operands: &[Operand], _: Option<&Sequence>) -> Cost {
        self.0.cost(function, opcode, operands).unwrap_or_else(|| price::of(function, opcode, operands))
    }

    fn copy_cost(&self) -> Cost {
        price::INSTRUCTION
    }

    fn accepts(&self, function: &Function, sequence: &Sequence) -> bool {
        let is_copy = |opcode| function.target().info(opcode).role == Role::Copy;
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
                types.extend(classes.last().and_then(|class| class.ty()).filter(|_| is_new));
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
