//! Loads that give just what their users want. As a rule, the new load stands where the old one stood.

use super::MemoryOp;
use crate::generic::inspect::FEW;
use crate::generic::opcodes::EXTENSIONS;
use crate::rewrite::Builder;
use bittracker::mir::{Access, Inst, Use, VReg};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use smallvec::SmallVec;

/// The load that does the work of `load` and then of `extension`.
fn extended(load: Opcode, extension: Opcode) -> Option<Opcode> {
    match (load, extension) {
        (_, G_ANYEXT) => Some(load),
        (G_LOAD | G_ZEXTLOAD, G_ZEXT) | (G_ZEXTLOAD, G_SEXT) => Some(G_ZEXTLOAD),
        (G_LOAD | G_SEXTLOAD, G_SEXT) => Some(G_SEXTLOAD),
        _ => None,
    }
}

pub(super) fn extending_load(b: &Builder) -> Option<()> {
    let extends = |at: Use| EXTENSIONS.contains(&b.function.opcode(at.inst));
    if !b.ty.is_scalar() || !b.function.real_uses(b.result).take(FEW).any(extends) {
        return None;
    }
    let load = b.memory_op(b.inst).filter(|load| load.bits.is_power_of_two())?;
    let extension = |inst: Inst| {
        let opcode = extended(load.opcode, b.function.opcode(inst))?;
        let result = b.function.results(inst).next().filter(|&result| b.def(result).is_some())?;
        Some((inst, opcode, result))
    };
    let users: SmallVec<[_; 4]> = b.few_uses(b.result)?.iter().filter_map(|at| extension(at.inst)).collect();
    let is_legal = |&(opcode, ty): &(Opcode, Type)| {
        ty.bits() <= 64
            && b.target().is_legal(b.function, opcode, &[ty, b.type_of(load.pointer)], Some(load.access))
    };
    // Of the two extensions, that with zeros is the more often free.
    let rank = |&(opcode, ty): &(Opcode, Type)| (opcode != G_LOAD, opcode == G_SEXTLOAD, ty.bits());
    let choices = users.iter().map(|&(_, opcode, result)| (opcode, b.type_of(result)));
    let (opcode, ty) = choices.filter(is_legal).max_by_key(rank)?;
    let wide = b.load(opcode, ty, load.pointer, (load.inst, load.access));
    let mut served = 0;
    for &(inst, own, result) in &users {
        if (own == opcode || own == G_LOAD) && b.type_of(result).bits() <= ty.bits() {
            b.absorb(inst);
            b.replace(result, b.resized(G_ANYEXT, b.type_of(result), wide));
            served += 1;
        }
    }
    let is_read = served < b.function.use_count(b.result);
    b.replace(b.result, if is_read { b.resized(G_ANYEXT, b.ty, wide) } else { b.undefined(b.ty) });
    Some(())
}

/// Some bits of a register, extended to the root's type.
struct Field {
    source: VReg,
    low: u32,
    bits: u32,
    is_signed: bool,
}

/// The field that the root computes.
fn field_of(b: &Builder) -> Option<Field> {
    let small = |reg| u32::try_from(b.constant(reg)?).ok().filter(|&number| number < b.width());
    let (source, low, bits) = match b.opcode {
        G_AND => b.either_way(|source, mask| {
            let mask = b.constant(mask).filter(|mask| mask & mask.wrapping_add(1) == 0)?;
            Some((source, 0, mask.count_ones()))
        })?,
        G_SEXT_INREG => (b.inputs::<1>()?[0], 0, b.number(b.inst)?.try_into().ok()?),
        G_LSHR | G_ASHR => {
            let [source, amount] = b.inputs()?;
            (source, small(amount)?, b.width() - small(amount)?)
        }
        _ => {
            let [source, low, bits] = b.inputs()?;
            (source, small(low)?, small(bits)?)
        }
    };
    let is_signed = matches!(b.opcode, G_SEXT_INREG | G_ASHR | G_SBFX);
    (low + bits <= b.width()).then_some(Field { source, low, bits, is_signed })
}

/// Puts the new code in the place of `load`, which `path` leads to from the root.
pub(super) fn take_over(b: &Builder, load: &MemoryOp, path: &[VReg]) -> Option<()> {
    for &reg in path {
        b.absorb(b.def(reg)?.0);
    }
    b.absorb(load.inst);
    // They have users until the rewrite is made, so they need values. Nothing will read those.
    path.iter().chain([&load.value]).for_each(|&reg| b.replace(reg, b.undefined(b.type_of(reg))));
    Some(())
}

pub(super) fn field(b: &Builder) -> Option<VReg> {
    let may_be_loaded = |input| {
        matches!(b.defining_opcode(input), G_LOAD | G_ZEXTLOAD | G_SEXTLOAD | G_TRUNC | G_LSHR | G_ASHR)
    };
    if !b.ty.is_scalar() || !b.reads(b.inst).any(may_be_loaded) {
        return None;
    }
    let Field { mut source, mut low, bits, is_signed } = field_of(b)?;
    let mut path = SmallVec::<[VReg; 2]>::new();
    if let Some([whole]) = b.single_use(source, G_TRUNC) {
        path.push(std::mem::replace(&mut source, whole));
    }
    let shifted = b.made_with(source, G_LSHR).or_else(|| b.made_with(source, G_ASHR));
    if let Some((whole, amount @ 0..64)) = shifted
        && b.has_one_use(source)
    {
        path.push(std::mem::replace(&mut source, whole));
        low += amount as u32;
    }
    let load = b.load_of(source)?;
    let is_bytes = low.is_multiple_of(8) && bits.is_power_of_two() && (8..b.width()).contains(&bits);
    if !is_bytes || low + bits > load.bits {
        return None;
    }
    let opcode = if is_signed { G_SEXTLOAD } else { G_ZEXTLOAD };
    if !b.has_one_use(source) {
        // The other users do not care what stands above the loaded bits.
        if load.opcode != G_LOAD || bits != load.bits || !path.is_empty() {
            return None;
        }
        let value = b.load(opcode, b.ty, load.pointer, (load.inst, load.access));
        b.absorb(load.inst);
        b.replace(source, value);
        return Some(value);
    }
    let part = load.access.moved((low / 8).into(), Type::scalar(bits));
    let access = if bits == load.bits { load.access } else { instead(b, &load, part)? };
    take_over(b, &load, &path)?;
    Some(b.load(opcode, b.ty, b.advanced(load.pointer, (low / 8).into()), (load.inst, access)))
}

/// `part`, if it may take the place of `load`.
fn instead(b: &Builder, load: &MemoryOp, part: Access) -> Option<Access> {
    let pointer = b.type_of(load.pointer);
    let pays = b.target().narrows(b.function, pointer, load.access, part)
        && b.target().is_fast(b.function, pointer, part);
    (load.is_plain && pays).then_some(part)
}

pub(super) fn lane(b: &Builder) -> Option<VReg> {
    let [vector, index] = b.inputs()?;
    let (load, ty) = (b.load_of(vector)?, b.type_of(vector));
    if !b.has_one_use(vector) || load.bits != ty.bits() || b.ty != ty.lane() || !b.width().is_multiple_of(8) {
        return None;
    }
    let bytes = u64::from(b.width() / 8);
    let (pointer, part) = if let Some(index) = b.constant(index) {
        if index >= ty.lanes().into() {
            return None;
        }
        let offset = (index * bytes) as i64;
        take_over(b, &load, &[])?;
        (b.advanced(load.pointer, offset), load.access.moved(offset, b.ty))
    } else {
        // The index may come after the load, so this one stands at the root. A bad index only gave poison,
        // and must not lead outside the vector.
        if !ty.lanes().is_power_of_two() || !b.are_fresh(&[load], b.inst) {
            return None;
        }
        let number = Type::scalar(b.type_of(load.pointer).bits());
        let index = b.resized(G_ZEXT, number, b.op(G_FREEZE, &[index]));
        let offset = b.with_constant(G_MUL, b.with_constant(G_AND, index, (ty.lanes() - 1).into()), bytes);
        (b.op(G_PTR_ADD, &[load.pointer, offset]), load.access.any_lane(b.ty))
    };
    Some(b.load(G_LOAD, b.ty, pointer, (load.inst, instead(b, &load, part)?)))
}
