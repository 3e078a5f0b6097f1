//! What generic instructions are likely to cost once they are selected.

use super::{Code, GenericTarget};
use crate::rewrite::Cost;
use bittracker::mir::Operand;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Role, Type};

pub(crate) const INSTRUCTION: Cost = 100;
/// Some extensions need no instruction.
pub(crate) const EXTENSION: Cost = 80;
/// That of a shift or extension whose user is likely to do its work.
pub(super) const ABSORBED: Cost = 30;
/// That of an instruction that seldom leaves any code, but may hide a pattern from the selector.
const FORMALITY: Cost = 10;

/// The cost of an instruction of `code`.
pub(super) fn of(target: &dyn GenericTarget, code: Code, opcode: Opcode, operands: &[Operand]) -> Cost {
    if !opcode.is_generic()
        && matches!(code.function.target().info(opcode).role, Role::Copy | Role::Undefined)
    {
        return 0;
    }
    if let Some(cost) = target.cost(code, opcode, operands) {
        return cost;
    }
    let ty = |position: usize| operands.get(position).map_or(Type::scalar(0), |operand| code.ty(operand));
    let user = || code.sole_user(operands).map(|user| user.0);
    let words = || words(target, ty(0));
    match opcode {
        // Most constants become part of their users.
        G_CONSTANT | G_FCONSTANT | G_IMPLICIT_DEF => 0,
        G_TRUNC | G_ANYEXT if user() == Some(G_BUILD_VECTOR) => 0,
        G_TRUNC | G_ANYEXT if ty(0).is_vector() => EXTENSION,
        G_PTRTOINT | G_INTTOPTR if ty(0).lane_bits() > ty(1).lane_bits() => EXTENSION,
        G_TRUNC | G_ANYEXT | G_BITCAST | G_PTRTOINT | G_INTTOPTR | G_FREEZE | G_PHI => FORMALITY,
        // LLVM's later passes learn from these, so nothing is gained when one goes.
        G_ASSERT_ZEXT | G_ASSERT_SEXT | G_ASSERT_ALIGN => 0,
        // The inputs are extended, and the sum is compared with its own extension.
        G_UADDO | G_SADDO | G_USUBO | G_SSUBO if ty(0).is_scalar() && ty(0).bits() < 32 => 4 * INSTRUCTION,
        G_UMULO | G_SMULO => 4 * INSTRUCTION * words().pow(2),
        G_MERGE_VALUES | G_UNMERGE_VALUES => FORMALITY,
        G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC | G_CONCAT_VECTORS => {
            // A run of one register is filled at once.
            let runs = operands[1..]
                .chunk_by(|a, b| a.used() == b.used())
                .filter_map(|run| code.defining_opcode(&run[0]));
            match runs.filter(|&part| !matches!(part, G_CONSTANT | G_FCONSTANT | G_IMPLICIT_DEF)).count() {
                0 => 0,
                computed => FORMALITY + INSTRUCTION / 2 * computed as Cost,
            }
        }
        G_SHUFFLE_VECTOR => INSTRUCTION + INSTRUCTION / 2 * ty(0).lanes().div_ceil(ty(1).lanes()) as Cost,
        // It goes through memory.
        G_EXTRACT_VECTOR_ELT if !code.is_constant(&operands[2]) => 5 * INSTRUCTION,
        G_SHL if words() == 1 && is_absorbed(code, opcode, operands) => ABSORBED,
        G_SHL | G_LSHR | G_ASHR | G_ROTL | G_ROTR | G_FSHL | G_FSHR => shift(target, ty(0)),
        G_UBFX | G_SBFX => shift(target, ty(0)) + 1,
        G_ZEXT | G_SEXT if is_absorbed(code, opcode, operands) => ABSORBED,
        // Other widths make an extract, which hides more from the selector than a mask does.
        G_SEXT_INREG if !matches!(operands.last(), Some(Operand::Imm(8 | 16 | 32))) => {
            INSTRUCTION + FORMALITY
        }
        G_ZEXT | G_SEXT | G_SEXT_INREG => EXTENSION,
        G_ICMP => {
            // Less than a word is extended first, and an outcome that is used as a number is fetched from the flags.
            let extensions =
                if ty(2).is_scalar() && (2..32).contains(&ty(2).bits()) { 2 * EXTENSION } else { 0 };
            extensions + if matches!(user(), Some(G_ZEXT | G_SEXT)) { 2 * INSTRUCTION } else { INSTRUCTION }
        }
        // The choices must be in registers, and so a condition that is one must be fetched from the flags.
        G_SELECT if ty(0).lane_bits() == 1 => 3 * INSTRUCTION,
        G_SELECT if !target.selects_constants() => {
            INSTRUCTION * (1 + operands[2..].iter().filter(|it| code.is_constant(it)).count() as Cost)
        }
        G_FNEG if matches!(user(), Some(G_FMA | G_FMAD)) => 0,
        G_AND | G_OR | G_XOR => INSTRUCTION * words(),
        G_MUL | G_UMULH | G_SMULH => 150 * words().pow(2),
        // It is a call.
        G_FPOWI => 20 * INSTRUCTION,
        G_UDIV | G_SDIV => 1000 * words().pow(2),
        G_UREM | G_SREM | G_UDIVREM | G_SDIVREM => 1200 * words().pow(2),
        _ => INSTRUCTION,
    }
}

/// A scalar that is wider than the target's word is computed in this many pieces.
fn words(target: &dyn GenericTarget, ty: Type) -> Cost {
    if ty.is_scalar() { ty.bits().div_ceil(target.word_bits()).clamp(1, 64) as Cost } else { 1 }
}

/// Of two shifts that each take one instruction, that of 32 bits lets more be known and be folded.
pub(super) fn shift(target: &dyn GenericTarget, ty: Type) -> Cost {
    match words(target, ty) {
        1 if ty.lane_bits() > 32 => INSTRUCTION + FORMALITY,
        1 => INSTRUCTION,
        words => 3 * INSTRUCTION * (words - 1),
    }
}

/// Whether the one user of a shift or extension is likely to do its work: an address scales and extends its
/// index, and a sum or logic shifts one input.
fn is_absorbed(code: Code, opcode: Opcode, operands: &[Operand]) -> bool {
    let is_index = |operands| code.sole_user(operands).is_some_and(|user| user.0 == G_PTR_ADD);
    code.sole_user(operands).is_some_and(|(user, its_operands)| match (opcode, user) {
        (_, G_PTR_ADD) => true,
        // A constant that is added to an index can become the offset.
        (G_SHL, G_ADD | G_OR) if its_operands.iter().any(|it| code.is_constant(it)) => is_index(its_operands),
        (G_SHL, G_ADD | G_OR | G_XOR) => !its_operands.iter().any(|it| code.is_constant(it)),
        (G_ZEXT | G_SEXT, G_SHL) => is_index(its_operands),
        _ => false,
    })
}
