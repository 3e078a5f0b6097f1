//! Sums of all the lanes of an extended vector. They are found before the legalizer splits that vector.

use super::legal::{DOT_PRODUCTS, LONG_SUMS};
use crate::rewrite::Builder;
use bittracker::mir::{Operand, VReg};
use bittracker::target::Type;
use bittracker::target::aarch64::DOT_PRODUCT;
use bittracker::target::generic::*;

/// A vector of more registers than this is left alone.
const REGISTERS: u32 = 8;

pub(super) fn widening(b: &Builder) -> Option<VReg> {
    let [wide] = b.inputs()?;
    if b.is_legalized() || b.type_of(wide).lane() != b.ty {
        return None;
    }
    dot_product(b, wide).or_else(|| long_sum(b, wide))
}

/// The vector that `reg` extends, and whether with its signs.
fn extended(b: &Builder, reg: VReg) -> Option<(VReg, bool)> {
    let (opcode, narrow) = b.extension(reg).filter(|found| found.0 != G_ANYEXT)?;
    Some((narrow, opcode == G_SEXT))
}

/// `vector` in pieces that each fill a register.
fn registers(b: &Builder, vector: VReg) -> Option<Vec<VReg>> {
    let ty = b.type_of(vector);
    if matches!(ty.bits(), 64 | 128) {
        return Some(vec![vector]);
    }
    let count = ty.bits() / 128;
    if !ty.bits().is_multiple_of(128) || count > REGISTERS {
        return None;
    }
    let pieces: Vec<_> = (0..count).map(|_| b.new_reg(ty.with_lanes(ty.lanes() / count))).collect();
    let operands: Vec<_> =
        pieces.iter().map(|&piece| Operand::write(piece)).chain([Operand::read(vector)]).collect();
    b.push(G_UNMERGE_VALUES, &operands);
    Some(pieces)
}

/// So few lanes cannot overflow twice their width.
fn long_sum(b: &Builder, wide: VReg) -> Option<VReg> {
    let (narrow, is_signed) = extended(b, wide)?;
    let (bits, lanes) = (b.type_of(narrow).lane_bits(), b.type_of(narrow).lanes());
    if !matches!(bits, 8 | 16 | 32) || lanes < 4 || b.width() < 2 * bits {
        return None;
    }
    let lane = Type::scalar((2 * bits).max(32));
    let sum_of = |piece| {
        let sums = b.typed(LONG_SUMS[usize::from(is_signed)], lane.with_lanes(128 / lane.bits()), &[piece]);
        let first = b.typed(G_EXTRACT_VECTOR_ELT, lane, &[sums, b.int(Type::scalar(64), 0)]);
        b.resized(G_ANYEXT, Type::scalar(2 * bits), first)
    };
    let sum = registers(b, narrow)?.into_iter().map(sum_of).reduce(|x, y| b.op(G_ADD, &[x, y]))?;
    Some(b.resized(if is_signed { G_SEXT } else { G_ZEXT }, b.ty, sum))
}

/// The products may have been made in 16 bits and then extended.
fn dot_product(b: &Builder, wide: VReg) -> Option<VReg> {
    if b.function.attributes().cpu.features & DOT_PRODUCT == 0 || b.width() != 32 {
        return None;
    }
    let outer = extended(b, wide);
    let products = outer.map_or(wide, |found| found.0);
    let [x, y] = b.made_by(products, G_MUL)?;
    let ((x, is_signed), (y, is_alike)) = (extended(b, x)?, extended(b, y)?);
    let are_bytes = b.type_of(x).lane_bits() == 8
        && b.type_of(y) == b.type_of(x)
        && b.type_of(products).lane_bits() >= 16;
    if !are_bytes || is_alike != is_signed || outer.is_some_and(|found| found.1 != is_signed) {
        return None;
    }
    let pairs = registers(b, x)?.into_iter().zip(registers(b, y)?);
    let zeros = b.int(b.ty.with_lanes(b.type_of(x).bits().min(128) / 32), 0);
    let sums = pairs.fold(zeros, |sums, (x, y)| b.op(DOT_PRODUCTS[usize::from(is_signed)], &[sums, x, y]));
    Some(b.typed(G_VECREDUCE_ADD, b.ty, &[sums]))
}
