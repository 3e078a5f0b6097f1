//! Loads and stores in the place of a short copy or fill.

use crate::generic::Draft;
use bittracker::mir::{Access, InstFlags, VReg};
use bittracker::target::Type;
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// The offset and type of each piece of the root's `size` bytes. The last may overlap the one before it.
fn pieces(d: &Draft, size: VReg, sides: &[(VReg, Access)]) -> Option<SmallVec<[(i64, Type); 8]>> {
    let is_plain = !d.function.flags(d.inst).has(InstFlags::ORDERED);
    // No call can stand for an inline copy, so even a volatile one is cut up. Its pieces do not overlap.
    let bulk = d.selector.bulk(d.function, d.opcode).filter(|_| is_plain || d.opcode == G_MEMCPY_INLINE)?;
    let (size, widest) = (i64::try_from(d.constant(size)?).ok()?, i64::from(bulk.widest.bits() / 8));
    let piece = |offset: i64, bytes: i64| {
        let ty = if bytes == widest { bulk.widest } else { Type::scalar(8 * bytes as u32) };
        let is_fast = |&(pointer, access): &(VReg, Access)| {
            d.selector.is_fast(d.function, d.type_of(pointer), access.moved(offset, ty))
        };
        (offset >= 0 && offset + bytes <= size && sides.iter().all(is_fast)).then_some((offset, ty))
    };
    let widths = || (0..=widest.ilog2()).map(|log| 1 << log);
    let (mut pieces, mut done) = (SmallVec::new(), 0);
    while done < size {
        let last = widths()
            .find(|&bytes| is_plain && bytes >= size - done)
            .and_then(|bytes| piece(size - bytes, bytes));
        let (offset, ty) = last.or_else(|| widths().rev().find_map(|bytes| piece(done, bytes)))?;
        (pieces.len() < bulk.stores).then(|| pieces.push((offset, ty)))?;
        done = offset + i64::from(ty.bits() / 8);
    }
    Some(pieces)
}

fn access(d: &Draft, is_store: bool) -> Option<Access> {
    d.function.accesses(d.inst).iter().copied().find(|access| access.is_store == is_store)
}

/// A move loads all before it stores anything, because its two sides may overlap.
pub(super) fn copy(d: &Draft) -> Option<()> {
    const BATCH: usize = 8;
    let [to, from, size] = d.inputs()?;
    let (write, read) = (access(d, true)?, access(d, false)?);
    let load = |&(offset, ty): &(i64, Type)| {
        d.load(G_LOAD, ty, d.advanced(from, offset), (d.inst, read.moved(offset, ty)))
    };
    let batch = if d.opcode == G_MEMMOVE { usize::MAX } else { BATCH };
    for pieces in pieces(d, size, &[(to, write), (from, read)])?.chunks(batch) {
        let values: SmallVec<[VReg; BATCH]> = pieces.iter().map(load).collect();
        for (&(offset, ty), value) in pieces.iter().zip(values) {
            d.store(value, d.advanced(to, offset), (d.inst, write.moved(offset, ty)));
        }
    }
    Some(())
}

pub(super) fn fill(d: &Draft) -> Option<()> {
    const ONES: u64 = u64::MAX / 0xff;
    let [to, byte, size] = d.inputs()?;
    let write = access(d, true).filter(|_| d.type_of(byte) == Type::scalar(8))?;
    let repeated = |ty: Type| match d.constant(byte) {
        Some(byte) if ty.lane_bits() <= 64 => d.int(ty, byte * ONES),
        _ if ty.bits() > 64 => d.splat(Type::scalar(8).with_lanes(ty.bits() / 8), byte),
        _ if ty.bits() == 8 => byte,
        _ => d.with_constant(G_MUL, d.resized(G_ZEXT, Type::scalar(ty.bits()), byte), ONES),
    };
    let mut last = None;
    for (offset, ty) in pieces(d, size, &[(to, write)])? {
        let value = match last {
            Some(wider) if d.type_of(wider).bits() == ty.bits() => wider,
            Some(wider) if d.type_of(wider).is_scalar() && d.type_of(wider).bits() > ty.bits() => {
                d.resized(G_ANYEXT, ty, wider)
            }
            _ => repeated(ty),
        };
        d.store(value, d.advanced(to, offset), (d.inst, write.moved(offset, d.type_of(value))));
        last = Some(value);
    }
    Some(())
}
