//! Shifts and rotates: by a number or a register, plain or accumulating, whole or by lanes.

use super::{Form, combine};
use crate::semantics::Term;

pub(super) fn value<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let [a, b, c] = form.inputs();
    Some(match *name {
        ["S2" | "S6", kind, by @ ("i" | "r"), ref shape @ ..] => {
            let shift = |value, amount| match by {
                "i" => by_number(kind, value, amount),
                _ => by_register(kind, value, amount),
            };
            let by_lanes = |width| a.lanes(width).map(|lane| shift(lane, b)).collect::<Option<Vec<_>>>();
            match *shape {
                ["r" | "p"] => shift(a, b)?,
                ["r", "sat"] if by == "i" => saturating_left(a, b),
                ["r", "sat"] => saturating_by_register(kind, a, b),
                ["r" | "p", "rnd"] => halve_rounding_up(shift(a, b)?),
                ["r" | "p", "rnd", "goodsyntax"] => shift_rounding(a, b),
                ["r" | "p", accumulate] => combine(accumulate, a, shift(b, c)?)?,
                ["vh"] => Term::join(by_lanes(16)?),
                ["vw"] => Term::join(by_lanes(32)?),
                ["svw", "trun"] => Term::join(by_lanes(32)?.iter().map(|word| word.slice(0, 16))),
                _ => return None,
            }
        }
        ["S4", operation, kind @ ("asl" | "lsr"), "ri"] => {
            combine(operation.strip_suffix('i')?, a, by_number(kind, b, c)?)?
        }
        ["S2", "addasl", "rrri"] => a + (b << c),
        ["S4", "lsli"] => by_register("lsl", a, b)?,
        ["S5", "vasrhrnd"] => Term::join(a.lanes(16).map(|half| halve_rounding_up(half.ashr(b)))),
        ["S5", "vasrhrnd", "goodsyntax"] => Term::join(a.lanes(16).map(|half| shift_rounding(half, b))),
        ["S5", "asrhub", "sat"] => Term::join(a.lanes(16).map(|half| half.ashr(b).saturate(8, false))),
        ["S5", "asrhub", "rnd", "sat"] => {
            Term::join(a.lanes(16).map(|half| halve_rounding_up(half.ashr(b)).saturate(8, false)))
        }
        _ => return None,
    })
}

fn by_number<'w>(kind: &str, value: Term<'w>, amount: Term<'w>) -> Option<Term<'w>> {
    Some(match kind {
        "asl" | "lsl" => value << amount,
        "asr" => value.ashr(amount),
        "lsr" => value >> amount,
        "rol" => value << amount | value >> (amount.number(value.width().into()) - amount),
        _ => return None,
    })
}

/// A register's low seven bits are a signed amount, and a negative one shifts the other way. This gives its
/// sign, its value if that is clear, and its magnitude if that is set.
fn signed_amount(register: Term<'_>) -> [Term<'_>; 3] {
    [register.bit(6), register.slice(0, 6), -register.slice(0, 7)]
}

pub(super) fn by_register<'w>(kind: &str, value: Term<'w>, register: Term<'w>) -> Option<Term<'w>> {
    let opposite = match kind {
        "asl" => "asr",
        "lsl" => "lsr",
        _ => "asl",
    };
    let [negative, forward, backward] = signed_amount(register);
    Some(negative.select(by_number(opposite, value, backward)?, by_number(kind, value, forward)?))
}

/// A left shift overflows when shifting back does not restore the value.
fn saturating_left<'w>(value: Term<'w>, amount: Term<'w>) -> Term<'w> {
    let shifted = value << amount;
    shifted.unless_overflow(!shifted.ashr(amount).eq(value), value.sign(), true)
}

fn saturating_by_register<'w>(kind: &str, value: Term<'w>, register: Term<'w>) -> Term<'w> {
    let [negative, forward, backward] = signed_amount(register);
    let forward = negative.select(forward.number(0), forward);
    let backward = negative.select(backward, backward.number(0));
    let (left, right) = if kind == "asl" { (forward, backward) } else { (backward, forward) };
    saturating_left(value.ashr(right), left)
}

/// A right shift whose amount counts the halving too, as in the `goodsyntax` forms.
fn shift_rounding<'w>(value: Term<'w>, amount: Term<'w>) -> Term<'w> {
    amount.is_zero().select(value, halve_rounding_up(value.ashr(amount - amount.number(1))))
}

/// `(value + 1) >> 1`, in a form that cannot overflow.
fn halve_rounding_up(value: Term<'_>) -> Term<'_> {
    let width = value.width();
    value.slice(1, width - 1).sext(width) + value.bit(0).zext(width)
}
