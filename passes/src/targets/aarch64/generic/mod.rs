//! Generic code for AArch64.

mod addressing;
mod float_unit;
mod globals;
mod legal;
mod multiply;
mod pieces;
mod reductions;
mod simd;
#[cfg(test)]
mod tests;

use crate::generic::cost::{EXTENSION, INSTRUCTION};
use crate::generic::{Code, Generic, GenericTarget};
use crate::rewrite::{Cost, Group, Rule};
use bittracker::mir::{Access, Function, Operand};
use bittracker::target::aarch64::AARCH64;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Target, Type};

const RULES: &[Rule] = &[
    Rule::new("multiply-by-shifts", "the factor is next to a power of two")
        .on(&[G_MUL])
        .builds(multiply::by_constant)
        .relaxed(),
    Rule::new("widening-multiply", "the factors fit in half of each lane")
        .on(&[G_MUL])
        .builds(multiply::widening),
    Rule::new("global-offset", "the linker can add the offset").on(&[G_PTR_ADD]).edits(globals::offset),
    Rule::new("pairwise-sum", "one instruction adds the first two lanes")
        .on(&[G_EXTRACT_VECTOR_ELT])
        .builds(simd::pairwise_sum),
    Rule::new("widening-reduction", "one instruction widens the lanes as it adds them")
        .on(&[G_VECREDUCE_ADD])
        .builds(reductions::widening),
    Rule::new("select-bits", "each bit comes from one of two vectors").on(&[G_OR]).builds(simd::select_bits),
    Rule::new("shift-pieces", "the selector can join and cut a word only by shifts")
        .on(&[G_MERGE_VALUES, G_UNMERGE_VALUES])
        .builds_all(pieces::by_shifts),
    Rule::new("store-zeros", "the zero register can be stored twice")
        .enabling()
        .on(&[G_STORE])
        .builds_all(simd::store_zeros),
];

pub(crate) const BACKEND: Generic = Generic(&AArch64);

struct AArch64;

impl GenericTarget for AArch64 {
    fn target(&self) -> &'static Target {
        &AARCH64
    }

    fn rules(&self) -> &'static [Rule] {
        RULES
    }

    fn groups(&self) -> &'static [Group] {
        &crate::targets::COMBINERS
    }

    fn is_legal(&self, function: &Function, opcode: Opcode, types: &[Type], access: Option<Access>) -> bool {
        legal::is_legal(function, opcode, types, access)
    }

    fn amount_type(&self, function: &Function, ty: Type) -> Type {
        if function.attributes().legalized && !ty.is_vector() { Type::scalar(64) } else { ty }
    }

    fn narrows_freely(&self, wide: Type, narrow: Type) -> bool {
        (wide, narrow) == (Type::scalar(64), Type::scalar(32))
    }

    fn has_multiply_subtract(&self) -> bool {
        true
    }

    fn diverges(&self) -> bool {
        false
    }

    fn cost(&self, code: Code, opcode: Opcode, operands: &[Operand]) -> Option<Cost> {
        if let Some(cost) = vector_cost(code, opcode, operands) {
            return Some(cost);
        }
        // The whole function would fall back to SelectionDAG.
        if pieces::is_unselectable(code, opcode, operands) {
            return Some(50 * INSTRUCTION);
        }
        if opcode != G_MUL || !code.function.attributes().legalized {
            return None;
        }
        match code.ty(&operands[0]) {
            // There is no such instruction: each lane is taken out, multiplied and put back.
            ty if ty.is_vector() && ty.lane_bits() == 64 => Some(8 * INSTRUCTION),
            // A constant must be put in a register, and the product takes three cycles.
            _ => operands.iter().any(|it| code.is_constant(it)).then_some(7 * INSTRUCTION / 2),
        }
    }
}

/// The cost of an instruction on vectors that the legalizer will split into several.
fn vector_cost(code: Code, opcode: Opcode, operands: &[Operand]) -> Option<Cost> {
    let registers = |bits: u32| bits.div_ceil(128).min(64) as Cost;
    let ty = |position: usize| code.ty(&operands[position]);
    match opcode {
        G_ADD | G_SUB | G_MUL if ty(0).bits() > 128 && ty(0).is_vector() => {
            Some(registers(ty(0).bits()) * if opcode == G_MUL { 3 * INSTRUCTION / 2 } else { INSTRUCTION })
        }
        // Each step doubles the lanes.
        G_ZEXT | G_SEXT if ty(0).is_vector() && ty(1).lane_bits() >= 8 => {
            let steps = (0..(ty(0).lane_bits() / ty(1).lane_bits()).ilog2().max(1))
                .map(|step| registers(ty(0).bits() >> step));
            Some(EXTENSION * steps.sum::<Cost>())
        }
        G_VECREDUCE_ADD => Some(INSTRUCTION * (1 + registers(ty(1).bits()))),
        _ => None,
    }
}
