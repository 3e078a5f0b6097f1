//! Addition, subtraction, logic, minimum and maximum, rounding and saturation, on whole registers and on
//! single halfwords.

use super::{Form, combine, element, halves, low_ones};
use crate::semantics::Term;

pub(super) fn value<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let [a, b, c] = form.inputs();
    Some(match *name {
        ["A2", "add" | "addi" | "addp"] | ["PS", "fi"] => a + b,
        ["A2", "sub" | "subri" | "subp"] => a - b,
        ["A2", "addsp"] => a.sext(64) + b,
        ["A2", "addspl"] => a.lane(0, 32).sext(64) + b,
        ["A2", "addsph"] => a.lane(1, 32).sext(64) + b,
        ["A2", "negp"] => -a,
        ["A2", "abs" | "absp"] => a.abs(),
        ["M2", "acci" | "accii"] | ["S4", "addaddi"] => a + (b + c),
        ["M2", "nacci" | "naccii"] => a - (b + c),
        ["M2", "subacc"] | ["S4", "subaddi"] => a + (b - c),

        ["A2", "and" | "andir" | "andp"] => a & b,
        ["A2", "or" | "orir" | "orp"] => a | b,
        ["A2", "xor" | "xorp"] => a ^ b,
        ["A4", "andn" | "andnp"] => a & !b,
        ["A4", "orn" | "ornp"] => a | !b,
        ["A2", "notp"] => !a,
        ["S4", "or", "andi" | "andix"] => a | b & c,
        ["S4", "or", "ori"] => a | b | c,
        ["M2" | "M4" | "C4", outer @ ("and" | "or" | "xor"), inner] => {
            combine(outer, a, combine(inner, b, c)?)?
        }

        ["A2", "min" | "minp"] => a.slt(b).select(a, b),
        ["A2", "max" | "maxp"] => a.slt(b).select(b, a),
        ["A2", "minu" | "minup"] => a.ult(b).select(a, b),
        ["A2", "maxu" | "maxup"] => a.ult(b).select(b, a),
        ["A4", "modwrapu"] => a.sign().select(a + b, a.ult(b).select(a, a - b)),

        ["A2", operation @ ("addh" | "subh"), place, ref options @ .., letters] => {
            halfword(&operation[..3], place == "h16", options == ["sat"], letters, a, b)?
        }
        ["A4", "round", "ri" | "rr", ref options @ ..] => round(a, b.slice(0, 5), options == ["sat"]),
        ["A4", "cround", "ri" | "rr"] => round_to_even(a, b.slice(0, 5)),
        ["A2", operation] => saturating(operation, a, b)?,
        _ => return None,
    })
}

fn saturating<'w>(operation: &str, a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    Some(match operation {
        "addsat" => (a.sext(33) + b.sext(33)).saturate(32, true),
        "subsat" => (a.sext(33) - b.sext(33)).saturate(32, true),
        "negsat" => (-a.sext(33)).saturate(32, true),
        "abssat" => a.sext(33).abs().saturate(32, true),
        "addpsat" => saturating_pair_sum(a, b),
        "roundsat" => saturating_pair_sum(a, a.number(1 << 31)).lane(1, 32),
        "sat" => a.saturate(32, true),
        _ => {
            let (width, signed, _) = element(operation.strip_prefix("sat")?)?;
            a.saturate(width, signed).extend(32, signed)
        }
    })
}

/// There is no wider sum to clamp. It overflows when its sign is that of neither input.
fn saturating_pair_sum<'w>(a: Term<'w>, b: Term<'w>) -> Term<'w> {
    let sum = a + b;
    sum.unless_overflow(((a ^ sum) & (b ^ sum)).sign(), a.sign(), true)
}

fn halfword<'w>(
    operation: &str,
    to_high_half: bool,
    saturates: bool,
    letters: &str,
    a: Term<'w>,
    b: Term<'w>,
) -> Option<Term<'w>> {
    // Despite its name, the `l16_hl` form reads the low half of the first input and the high of the second.
    let [x, y] = halves(if !to_high_half && letters == "hl" { "lh" } else { letters }, a, b)?;
    let half = if saturates {
        combine(operation, x.sext(17), y.sext(17))?.saturate(16, true)
    } else {
        combine(operation, x, y)?
    };
    Some(if to_high_half { half.concat(half.number(0)) } else { half.sext(32) })
}

/// Drops `count` low bits of a word, with a tie rounded up.
fn round<'w>(word: Term<'w>, count: Term<'w>, saturates: bool) -> Term<'w> {
    let wide = word.sext(33);
    let sum = wide + (wide.number(1) << count >> count.number(1));
    if saturates { sum.saturate(32, true).ashr(count) } else { sum.ashr(count).slice(0, 32) }
}

/// Drops `count` low bits of a word, with a tie rounded to the even neighbour.
fn round_to_even<'w>(word: Term<'w>, count: Term<'w>) -> Term<'w> {
    let wide = word.sext(33);
    let dropped = low_ones(wide, count);
    let odd = (wide >> count).bit(0).zext(33) & dropped;
    (wide + (dropped >> count.number(1)) + odd).ashr(count).slice(0, 32)
}

/// The sum of two pairs and a carry, and the carry out as a predicate.
pub(super) fn with_carry<'w>(form: Form<'w>, name: &[&str]) -> Option<[Term<'w>; 2]> {
    let [a, b, carry] = form.inputs();
    let b = match name {
        ["A4", "addp", "c"] => b,
        ["A4", "subp", "c"] => !b,
        _ => return None,
    };
    let sum = a + b + carry.bit(0).zext(64);
    Some([sum, (a & b | (a | b) & !sum).sign().sext(8)])
}
