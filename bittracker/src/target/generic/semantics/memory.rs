//! Loads, stores and branches.

use super::super::*;
use super::Form;
use crate::semantics::Term;

pub(super) fn define(form: Form<'_>) -> Option<()> {
    let writer = form.writer;
    match form.opcode() {
        G_BR => writer.branch_if(writer.constant(1, 1)),
        G_BRCOND => writer.branch_if(form.condition(0)?),
        G_LOAD | G_ZEXTLOAD | G_SEXTLOAD => writer.result(loaded(form, form.input(1)?)?),
        G_STORE => writer.store(form.input(1)?, form.input(0)?.slice(0, size(form, 0)?)),
        G_INDEXED_LOAD | G_INDEXED_ZEXTLOAD | G_INDEXED_SEXTLOAD => {
            let (address, moved) = indexed(form)?;
            writer.result(loaded(form, address)?);
            writer.result(moved);
        }
        G_INDEXED_STORE => {
            let (address, moved) = indexed(form)?;
            writer.store(address, form.input(1)?.slice(0, size(form, 1)?));
            writer.result(moved);
        }
        _ => return None,
    }
    Some(())
}

/// How many bits of the register at `position` are in memory, if those are whole bytes at its low end.
fn size(form: Form<'_>, position: usize) -> Option<u32> {
    let (ty, bits) = (form.ty(position)?, form.key.memory?.bits());
    (bits.is_multiple_of(8) && (bits == ty.bits() || bits < ty.bits() && !ty.is_vector())).then_some(bits)
}

fn loaded<'w>(form: Form<'w>, address: Term<'w>) -> Option<Term<'w>> {
    let (mut value, width) = (address.load(size(form, 0)?), form.ty(0)?.bits());
    if let Some(bits) = form.key.significant_bits.map(|bits| u32::from(bits.get()))
        && bits < value.width()
    {
        let is_outside = !value.slice(bits, value.width() - bits).is_zero();
        value = value.slice(0, bits).zext(value.width()).poison_if(is_outside);
    }
    Some(match form.opcode() {
        G_ZEXTLOAD | G_INDEXED_ZEXTLOAD => value.zext(width),
        G_SEXTLOAD | G_INDEXED_SEXTLOAD => value.sext(width),
        _ => value.any_extend(width),
    })
}

/// The address of the access, and the base with the offset added.
fn indexed(form: Form<'_>) -> Option<(Term<'_>, Term<'_>)> {
    let base = form.input(2)?;
    let moved = base + form.input(3)?.resized(base.width(), true);
    Some((if form.number(4)? == 0 { base } else { moved }, moved))
}
