//! Sums, products, quotients and compares of integers.

use super::super::*;
use super::{Form, Results};
use crate::semantics::{Term, low_mask};
use crate::target::MiFlags;

pub(super) fn value(form: Form<'_>) -> Option<Term<'_>> {
    let opcode = form.opcode();
    if opcode == G_ICMP {
        return compare(form);
    }
    let a = form.input(1)?;
    if opcode == G_ABS {
        return Some(a.abs());
    }
    let b = form.input(2)?;
    if opcode == G_PTR_ADD {
        return Some(a + b.resized(a.width(), true));
    }
    let signed = matches!(
        opcode,
        G_SMULH | G_SMIN | G_SMAX | G_SDIV | G_SREM | G_SADDSAT | G_SSUBSAT | G_ABDS | G_SCMP
    );
    Some(match opcode {
        G_ADD | G_SUB | G_MUL => {
            let value =
                form.poison_under(MiFlags::NUW, wrapped(opcode, a, b), || overflows(opcode, a, b, false));
            form.poison_under(MiFlags::NSW, value, || overflows(opcode, a, b, true))
        }
        G_UMULH | G_SMULH => a.high_product(b, signed),
        G_UMIN | G_SMIN => a.less(b, signed).select(a, b),
        G_UMAX | G_SMAX => a.less(b, signed).select(b, a),
        G_ABDU | G_ABDS => a.less(b, signed).select(b - a, a - b),
        G_UDIV | G_SDIV => {
            let [quotient, remainder] = divide(a, b, signed);
            form.poison_under(MiFlags::EXACT, quotient, || !remainder.is_zero())
        }
        G_UREM | G_SREM => divide(a, b, signed)[1],
        G_UADDSAT | G_SADDSAT | G_USUBSAT | G_SSUBSAT => {
            let plain = if matches!(opcode, G_UADDSAT | G_SADDSAT) { G_ADD } else { G_SUB };
            let bound = match signed {
                true => a.sign().sext(a.width()) ^ a.number(low_mask(a.width() - 1) as i64),
                false => a.number(-i64::from(plain == G_ADD)),
            };
            overflows(plain, a, b, signed).select(bound, wrapped(plain, a, b))
        }
        G_UCMP | G_SCMP => b.less(a, signed).zext(form.width()) - a.less(b, signed).zext(form.width()),
        _ => return None,
    })
}

/// The opcodes with two results.
pub(super) fn pair(form: Form<'_>) -> Option<Results<'_>> {
    let (opcode, a, b) = (form.opcode(), form.input(2)?, form.input(3)?);
    let signed = matches!(opcode, G_SADDO | G_SSUBO | G_SMULO | G_SADDE | G_SSUBE | G_SDIVREM);
    let plain = match opcode {
        G_UDIVREM | G_SDIVREM => return Some(divide(a, b, signed).into()),
        G_UADDO | G_SADDO | G_UADDE | G_SADDE => G_ADD,
        G_USUBO | G_SSUBO | G_USUBE | G_SSUBE => G_SUB,
        G_UMULO | G_SMULO => G_MUL,
        _ => return None,
    };
    let (mut value, mut overflow) = (wrapped(plain, a, b), overflows(plain, a, b, signed));
    if let Some(carry) = form.condition(4) {
        // The second step can only undo a signed overflow of the first, or overflow where that did not.
        let whole = wrapped(plain, value, carry.zext(a.width()));
        let edge = if signed { 1 << (a.width() - 1) } else { 0 };
        let crosses = if plain == G_ADD { whole } else { value }.eq(a.number(edge));
        (value, overflow) = (whole, overflow ^ (carry & crosses));
    }
    Some([value, form.truth(1, overflow)?].into())
}

fn wrapped<'w>(opcode: crate::target::Opcode, a: Term<'w>, b: Term<'w>) -> Term<'w> {
    match opcode {
        G_ADD => a + b,
        G_SUB => a - b,
        _ => a * b,
    }
}

fn overflows<'w>(opcode: crate::target::Opcode, a: Term<'w>, b: Term<'w>, signed: bool) -> Term<'w> {
    let value = wrapped(opcode, a, b);
    match (opcode, signed) {
        (G_ADD, false) => value.ult(a),
        (G_SUB, false) => a.ult(b),
        (G_ADD, true) => ((value ^ a) & (value ^ b)).sign(),
        (G_SUB, true) => ((value ^ a) & (a ^ b)).sign(),
        (_, false) => !a.high_product(b, false).is_zero(),
        (_, true) => !a.high_product(b, true).eq(value.sign().sext(a.width())),
    }
}

/// The quotient and the remainder. Where LLVM leaves the behaviour undefined, they are poison.
fn divide<'w>(a: Term<'w>, b: Term<'w>, signed: bool) -> [Term<'w>; 2] {
    if !signed {
        return [a.udiv(b), a.urem(b)].map(|it| it.poison_if(b.is_zero()));
    }
    let negated_if = |sign: Term<'w>, size: Term<'w>| sign.select(-size, size);
    let results =
        [negated_if((a ^ b).sign(), a.abs().udiv(b.abs())), negated_if(a.sign(), a.abs().urem(b.abs()))];
    let overflows = a.eq(a.number(1 << (a.width() - 1))) & b.eq(b.number(-1));
    results.map(|it| it.poison_if(b.is_zero() | overflows))
}

fn compare(form: Form<'_>) -> Option<Term<'_>> {
    let (predicate, a, b) = (Predicate::from_number(form.number(1)?)?, form.input(2)?, form.input(3)?);
    let signed = predicate.intersects(Predicate::SIGNED);
    let holds =
        match [Predicate::LESS, Predicate::EQUAL, Predicate::GREATER].map(|it| predicate.intersects(it)) {
            [false, _, false] => a.eq(b),
            [true, _, true] => !a.eq(b),
            [true, false, _] => a.less(b, signed),
            [true, true, _] => !b.less(a, signed),
            [_, false, true] => b.less(a, signed),
            [_, true, true] => !a.less(b, signed),
        };
    Some(form.poison_under(MiFlags::SAMESIGN, form.truth(0, holds)?, || a.sign() ^ b.sign()))
}
