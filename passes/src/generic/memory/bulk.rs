//! Loads and stores in the place of a short copy or fill.

use crate::rewrite::Builder;
use bittracker::mir::{Access, InstFlags, VReg};
use bittracker::target::Type;
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// The offset and type of each piece of the root's `size` bytes. The last may overlap the one before it.
fn pieces(b: &Builder, size: VReg, sides: &[(VReg, Access)]) -> Option<SmallVec<[(i64, Type); 8]>> {
    let is_plain = !b.function.flags(b.inst).intersects(InstFlags::ORDERED);
    // No call can stand for an inline copy, so even a volatile one is cut up. Its pieces do not overlap.
    if !is_plain && b.opcode != G_MEMCPY_INLINE {
        return None;
    }
    let bulk = b.target().bulk(b.function, b.opcode)?;
    let (size, widest) = (i64::try_from(b.constant(size)?).ok()?, i64::from(bulk.widest.bits() / 8));
    let piece = |offset: i64, bytes: i64| {
        let ty = if bytes == widest { bulk.widest } else { Type::scalar(8 * bytes as u32) };
        let is_fast = |&(pointer, access): &(VReg, Access)| {
            b.target().is_fast(b.function, b.type_of(pointer), access.moved(offset, ty))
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
        if pieces.len() == bulk.stores {
            return None;
        }
        pieces.push((offset, ty));
        done = offset + i64::from(ty.bits() / 8);
    }
    Some(pieces)
}

fn access(b: &Builder, is_store: bool) -> Option<Access> {
    b.function.accesses(b.inst).iter().copied().find(|access| access.is_store == is_store)
}

/// A move loads all before it stores anything, because its two sides may overlap.
pub(super) fn copy(b: &Builder) -> Option<()> {
    const BATCH: usize = 8;
    let [to, from, size] = b.inputs()?;
    let (write, read) = (access(b, true)?, access(b, false)?);
    let load = |&(offset, ty): &(i64, Type)| {
        b.load(G_LOAD, ty, b.advanced(from, offset), (b.inst, read.moved(offset, ty)))
    };
    let batch = if b.opcode == G_MEMMOVE { usize::MAX } else { BATCH };
    for pieces in pieces(b, size, &[(to, write), (from, read)])?.chunks(batch) {
        let values: SmallVec<[VReg; BATCH]> = pieces.iter().map(load).collect();
        for (&(offset, ty), value) in pieces.iter().zip(values) {
            b.store(value, b.advanced(to, offset), (b.inst, write.moved(offset, ty)));
        }
    }
    Some(())
}

pub(super) fn fill(b: &Builder) -> Option<()> {
    const ONES: u64 = u64::MAX / 0xff;
    let [to, byte, size] = b.inputs()?;
    if b.type_of(byte) != Type::scalar(8) {
        return None;
    }
    let write = access(b, true)?;
    let repeated = |ty: Type| match b.constant(byte) {
        Some(byte) if ty.lane_bits() <= 64 => b.int(ty, byte * ONES),
        _ if ty.bits() > 64 => b.splat(Type::scalar(8).with_lanes(ty.bits() / 8), byte),
        _ if ty.bits() == 8 => byte,
        _ => b.with_constant(G_MUL, b.resized(G_ZEXT, Type::scalar(ty.bits()), byte), ONES),
    };
    let mut last = None;
    for (offset, ty) in pieces(b, size, &[(to, write)])? {
        let value = match last {
            Some(wider) if b.type_of(wider).bits() == ty.bits() => wider,
            Some(wider) if b.type_of(wider).is_scalar() && b.type_of(wider).bits() > ty.bits() => {
                b.resized(G_ANYEXT, ty, wider)
            }
            _ => repeated(ty),
        };
        b.store(value, b.advanced(to, offset), (b.inst, write.moved(offset, b.type_of(value))));
        last = Some(value);
    }
    Some(())
}
