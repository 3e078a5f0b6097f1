//! Register classes, types and accesses as words. `llvm-plugin/Generic.h` is the other end.

use super::names::Names;
use super::wire::{DETAIL_SHIFT, Fault, MALFORMED, Reader, Writer, entry};
use bittracker::mir::Access;
use bittracker::target::{RegClass, Target, Type};

/// The lower half of the word of a register that has only a type.
const NO_CLASS: u32 = 0xffff;

/// Its upper half, if that is not the width of a scalar and a type follows.
const LONG_TYPE: u32 = 0xffff;

// The flags in the word of an access.
const IS_STORE: u32 = 1 << 8;
const IS_ATOMIC: u32 = 1 << 9;
const IS_PLACED: u32 = 1 << 10;

fn read_type(message: &mut Reader, target: &Target) -> Result<Option<Type>, Fault> {
    let (shape, space) = (message.word()?, message.word()?);
    let (lanes, bits) = (shape >> 16, shape & 0xffff);
    let lane = space.checked_sub(1).map_or(Type::scalar(bits), |space| target.pointer(space));
    if lane.bits() != bits {
        return Err(format!("the type {lane} has {bits} bits, which is not supported").into());
    }
    Ok((bits != 0).then(|| lane.with_lanes(lanes)))
}

fn write_type(out: &mut Writer, ty: Type) {
    out.word(ty.lanes() << 16 | ty.lane_bits());
    out.word(ty.address_space().map_or(0, |space| space + 1));
}

#[inline]
pub fn read_class(message: &mut Reader, names: &Names) -> Result<RegClass, Fault> {
    let word = message.word()?;
    let ty = match word >> 16 {
        0 => None,
        LONG_TYPE => read_type(message, names.target)?,
        bits => Some(Type::scalar(bits)),
    };
    if word & NO_CLASS == NO_CLASS {
        return ty.map(RegClass::generic).ok_or(MALFORMED);
    }
    let class = entry(&names.classes, word & NO_CLASS)?.ok_or("a register has an unknown class")?;
    Ok(ty.map_or(class, |ty| class.with_type(ty)))
}

pub fn write_class(out: &mut Writer, names: &Names, class: RegClass) -> Result<(), Fault> {
    let number = if class.is_bank() { NO_CLASS } else { names.class_number(class)? as u32 };
    match class.ty() {
        None => out.word(number),
        Some(ty) if ty.is_scalar() => out.word(number | ty.bits() << 16),
        Some(ty) => {
            out.word(number | LONG_TYPE << 16);
            write_type(out, ty);
        }
    }
    Ok(())
}

pub fn read_access(message: &mut Reader, target: &Target) -> Result<Access, Fault> {
    let word = message.word()?;
    let mut access = Access::new(read_type(message, target)?, word as u8, word & IS_STORE != 0);
    access.is_atomic = word & IS_ATOMIC != 0;
    access.significant_bits = std::num::NonZero::new((word >> DETAIL_SHIFT) as u8);
    Ok(access)
}

pub fn write_access(out: &mut Writer, access: Access) -> Result<(), Fault> {
    let flags = if access.is_store { IS_STORE } else { 0 } | if access.is_placed { IS_PLACED } else { 0 };
    out.word(u32::from(access.align_log2) | flags);
    write_type(out, access.ty.ok_or("a new access has no size")?);
    out.word(access.offset as u32);
    out.word((access.offset >> 32) as u32);
    Ok(())
}
