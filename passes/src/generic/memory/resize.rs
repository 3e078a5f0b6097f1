//! Loads that give just what their readers want. As a rule, the new load stands where the old one stood.

use super::Transfer;
use crate::generic::Draft;
use bittracker::mir::{Access, Inst, VReg};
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

pub(super) fn extending_load(d: &Draft) -> Option<()> {
    let load = d.transfer(d.inst).filter(|load| d.ty.is_scalar() && load.bits.is_power_of_two())?;
    let extension = |inst: Inst| {
        let opcode = extended(load.opcode, d.function.opcode(inst))?;
        let result = d.function.results(inst).next().filter(|&result| d.def(result).is_some())?;
        Some((inst, opcode, result))
    };
    let readers: SmallVec<[_; 4]> =
        d.few_uses(d.result)?.iter().filter_map(|at| extension(at.inst)).collect();
    let is_legal = |&(opcode, ty): &(Opcode, Type)| {
        ty.bits() <= 64
            && d.selector.is_legal(d.function, opcode, &[ty, d.type_of(load.pointer)], Some(load.access))
    };
    // Of the two extensions, that with zeros is the more often free.
    let rank = |&(opcode, ty): &(Opcode, Type)| (opcode != G_LOAD, opcode == G_SEXTLOAD, ty.bits());
    let choices = readers.iter().map(|&(_, opcode, result)| (opcode, d.type_of(result)));
    let (opcode, ty) = choices.filter(is_legal).max_by_key(rank)?;
    let wide = d.load(opcode, ty, load.pointer, (load.inst, load.access));
    let mut served = 0;
    for &(inst, own, result) in &readers {
        if (own == opcode || own == G_LOAD) && d.type_of(result).bits() <= ty.bits() {
            d.absorb(inst);
            d.give(result, d.resized(G_ANYEXT, d.type_of(result), wide));
            served += 1;
        }
    }
    let is_read = served < d.function.use_count(d.result);
    d.give(d.result, if is_read { d.resized(G_ANYEXT, d.ty, wide) } else { d.undefined(d.ty) });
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
fn field_of(d: &Draft) -> Option<Field> {
    let small = |reg| u32::try_from(d.constant(reg)?).ok().filter(|&number| number < d.width());
    let (source, low, bits) = match d.opcode {
        G_AND => d.either_way(|source, mask| {
            let mask = d.constant(mask).filter(|mask| mask & mask.wrapping_add(1) == 0)?;
            Some((source, 0, mask.count_ones()))
        })?,
        G_SEXT_INREG => (d.inputs::<1>()?[0], 0, d.number(d.inst)?.try_into().ok()?),
        G_LSHR | G_ASHR => {
            let [source, amount] = d.inputs()?;
            (source, small(amount)?, d.width() - small(amount)?)
        }
        _ => {
            let [source, low, bits] = d.inputs()?;
            (source, small(low)?, small(bits)?)
        }
    };
    let is_signed = matches!(d.opcode, G_SEXT_INREG | G_ASHR | G_SBFX);
    (low + bits <= d.width()).then_some(Field { source, low, bits, is_signed })
}

/// Puts the new code in the place of `load`, which `path` leads to from the root.
fn take_over(d: &Draft, load: &Transfer, path: &[VReg]) -> Option<()> {
    for &reg in path {
        d.absorb(d.def(reg)?.0);
    }
    d.absorb(load.inst);
    // They have readers until the rewrite is made, so they need values. Nothing will read those.
    path.iter().chain([&load.value]).for_each(|&reg| d.give(reg, d.undefined(d.type_of(reg))));
    Some(())
}

pub(super) fn field(d: &Draft) -> Option<VReg> {
    let Field { mut source, mut low, bits, is_signed } = field_of(d).filter(|_| d.ty.is_scalar())?;
    let mut path = SmallVec::<[VReg; 2]>::new();
    if let Some([whole]) = d.private(source, G_TRUNC) {
        path.push(std::mem::replace(&mut source, whole));
    }
    let shifted = d.made_with(source, G_LSHR).or_else(|| d.made_with(source, G_ASHR));
    if let Some((whole, amount @ 0..64)) = shifted.filter(|_| d.has_one_use(source)) {
        path.push(std::mem::replace(&mut source, whole));
        low += amount as u32;
    }
    let load = d.load_of(source)?;
    let is_bytes = low.is_multiple_of(8) && bits.is_power_of_two() && (8..d.width()).contains(&bits);
    if !is_bytes || low + bits > load.bits {
        return None;
    }
    let opcode = if is_signed { G_SEXTLOAD } else { G_ZEXTLOAD };
    if !d.has_one_use(source) {
        // The other readers do not care what stands above the loaded bits.
        (load.opcode == G_LOAD && bits == load.bits && path.is_empty()).then_some(())?;
        let value = d.load(opcode, d.ty, load.pointer, (load.inst, load.access));
        d.absorb(load.inst);
        d.give(source, value);
        return Some(value);
    }
    let part = load.access.moved((low / 8).into(), Type::scalar(bits));
    let access = if bits == load.bits { load.access } else { instead(d, &load, part)? };
    take_over(d, &load, &path)?;
    Some(d.load(opcode, d.ty, d.advanced(load.pointer, (low / 8).into()), (load.inst, access)))
}

/// `part`, if it may take the place of `load`.
fn instead(d: &Draft, load: &Transfer, part: Access) -> Option<Access> {
    let pointer = d.type_of(load.pointer);
    let pays = d.selector.narrows(d.function, pointer, load.access, part)
        && d.selector.is_fast(d.function, pointer, part);
    (load.is_plain && pays).then_some(part)
}

pub(super) fn lane(d: &Draft) -> Option<VReg> {
    let [vector, index] = d.inputs()?;
    let (load, ty) = (d.load_of(vector).filter(|_| d.has_one_use(vector))?, d.type_of(vector));
    if load.bits != ty.bits() || d.ty != ty.lane() || !d.width().is_multiple_of(8) {
        return None;
    }
    let bytes = u64::from(d.width() / 8);
    let (pointer, part) = if let Some(index) = d.constant(index) {
        let offset = (index < ty.lanes().into()).then(|| index * bytes)? as i64;
        take_over(d, &load, &[])?;
        (d.advanced(load.pointer, offset), load.access.moved(offset, d.ty))
    } else {
        // The index may come after the load, so this one stands at the root. A bad index only gave poison,
        // and must not lead outside the vector.
        (ty.lanes().is_power_of_two() && d.are_fresh(&[load])).then_some(())?;
        let number = Type::scalar(d.type_of(load.pointer).bits());
        let index = d.resized(G_ZEXT, number, d.op(G_FREEZE, &[index]));
        let offset = d.with_constant(G_MUL, d.with_constant(G_AND, index, (ty.lanes() - 1).into()), bytes);
        (d.op(G_PTR_ADD, &[load.pointer, offset]), load.access.any_lane(d.ty))
    };
    Some(d.load(G_LOAD, d.ty, pointer, (load.inst, instead(d, &load, part)?)))
}
