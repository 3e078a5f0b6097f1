//! Casts, logic, shifts, fields, counts and selects.

use super::super::*;
use super::{Form, reaches};
use crate::semantics::{Term, low_mask};
use crate::target::MiFlags;

pub(super) fn value(form: Form<'_>) -> Option<Term<'_>> {
    if form.opcode() == G_SELECT {
        return Some(form.condition(1)?.select(form.input(2)?, form.input(3)?));
    }
    unary(form, form.input(1)?).or_else(|| binary(form, form.input(1)?, form.input(2)?))
}

fn unary<'w>(form: Form<'w>, a: Term<'w>) -> Option<Term<'w>> {
    let (opcode, width) = (form.opcode(), form.width());
    let low_bits = |signed| Some(a.slice(0, form.number(2)? as u32).extend(width, signed));
    // An assertion is a copy, so every bit of its input matters.
    let asserted = |known: Term<'w>| a.eq(known).select(known, known);
    Some(match opcode {
        G_ZEXT => form.poison_under(MiFlags::NNEG, a.zext(width), || a.sign()),
        G_SEXT => a.sext(width),
        G_ANYEXT => a.any_extend(width),
        G_TRUNC => {
            let low = a.slice(0, width);
            let loses = |signed| !low.extend(a.width(), signed).eq(a);
            form.poison_under(MiFlags::NSW, form.poison_under(MiFlags::NUW, low, || loses(false)), || {
                loses(true)
            })
        }
        G_TRUNC_SSAT_S | G_TRUNC_SSAT_U | G_TRUNC_USAT_U => {
            let (low, keeps_sign) = (a.slice(0, width), opcode == G_TRUNC_SSAT_S);
            let is_negative = if opcode == G_TRUNC_USAT_U { a.sign().number(0) } else { a.sign() };
            let bound = is_negative.sext(width) ^ low.number(low_mask(width - u32::from(keeps_sign)) as i64);
            low.extend(a.width(), keeps_sign).eq(a).select(low, bound)
        }
        G_PTRTOINT | G_INTTOPTR => a.resized(width, false),
        G_SEXT_INREG => low_bits(true)?,
        G_ASSERT_ZEXT | G_ASSERT_SEXT => asserted(low_bits(opcode == G_ASSERT_SEXT)?),
        G_ASSERT_ALIGN => asserted(a & a.number(!low_mask(form.number(2)?.max(1).trailing_zeros()) as i64)),
        G_FREEZE => a.frozen(),
        G_CONSTANT_FOLD_BARRIER => a.hidden(),
        G_BITREVERSE => a.reverse(),
        G_BSWAP if width.is_multiple_of(8) => Term::join(a.lanes(8).rev()),
        G_CTPOP => a.pop_count().resized(width, false),
        G_CTLZ | G_CTLZ_ZERO_UNDEF | G_CTTZ | G_CTTZ_ZERO_UNDEF => {
            let counted = if matches!(opcode, G_CTLZ | G_CTLZ_ZERO_UNDEF) { a } else { a.reverse() };
            let count = counted.leading_zeros().resized(width, false);
            if matches!(opcode, G_CTLZ | G_CTTZ) { count } else { count.poison_if(a.is_zero()) }
        }
        _ => return None,
    })
}

fn binary<'w>(form: Form<'w>, a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    let (opcode, width) = (form.opcode(), form.width());
    let shifted = match opcode {
        G_AND => return Some(a & b),
        G_OR => return Some(form.poison_under(MiFlags::DISJOINT, a | b, || !(a & b).is_zero())),
        G_XOR => return Some(a ^ b),
        G_PTRMASK if b.width() == width => return Some(a & b),
        G_ROTL | G_ROTR => return Some(funnel(a, a, b, opcode == G_ROTL)),
        G_FSHL | G_FSHR => return Some(funnel(a, b, form.input(3)?, opcode == G_FSHL)),
        G_UBFX | G_SBFX => return Some(field(a, b, form.input(3)?, opcode == G_SBFX)),
        G_SHL => {
            let value = form.poison_under(MiFlags::NUW, a << b, || !((a << b) >> b).eq(a));
            form.poison_under(MiFlags::NSW, value, || !(a << b).ashr(b).eq(a))
        }
        G_LSHR | G_ASHR => {
            let value = if opcode == G_LSHR { a >> b } else { a.ashr(b) };
            form.poison_under(MiFlags::EXACT, value, || !(value << b).eq(a))
        }
        G_USHLSAT => ((a << b) >> b).eq(a).select(a << b, a.number(-1)),
        G_SSHLSAT => {
            let bound = a.sign().sext(width) ^ a.number(low_mask(width - 1) as i64);
            (a << b).ashr(b).eq(a).select(a << b, bound)
        }
        _ => return None,
    };
    Some(shifted.poison_if(reaches(b, width)))
}

/// Shifts `high` above `low` by `amount` modulo their width, and keeps the half that it moves towards.
fn funnel<'w>(high: Term<'w>, low: Term<'w>, amount: Term<'w>, is_left: bool) -> Term<'w> {
    let amount = amount.zext(amount.width().max(8));
    let width = amount.number(high.width().into());
    let by =
        if high.width().is_power_of_two() { amount & (width - width.number(1)) } else { amount.urem(width) };
    if is_left { (high << by) | (low >> (width - by)) } else { (low >> by) | (high << (width - by)) }
}

fn field<'w>(a: Term<'w>, low: Term<'w>, size: Term<'w>, signed: bool) -> Term<'w> {
    let [low, size] = [low, size].map(|it| it.zext(it.width().max(8)));
    let width = low.number(a.width().into());
    let raised = (a >> low) << (width - size);
    let value = if signed { raised.ashr(width - size) } else { raised >> (width - size) };
    value.poison_if(reaches(low, a.width()) | (width - low).ult(size))
}
