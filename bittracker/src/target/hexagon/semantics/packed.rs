//! Arithmetic on the bytes, halfwords or words of a register, lane by lane or summed across them.

use super::{Form, combine, element};
use crate::semantics::Term;

pub(super) fn value<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let [a, b] = form.inputs();
    Some(match *name {
        ["A2", "vraddub" | "vrsadub", ..] => byte_sums(form, name),
        ["M2", kind @ ("vraddh" | "vradduh")] => {
            let halves = a.lanes(16).chain(b.lanes(16)).map(|half| half.extend(32, kind == "vraddh"));
            halves.reduce(|sum, half| sum + half)?
        }
        ["A5", "vaddhubs"] => {
            let sums = a.lanes(16).zip(b.lanes(16)).map(|(x, y)| x.sext(17) + y.sext(17));
            Term::join(sums.map(|sum| sum.saturate(8, false)))
        }
        ["S2", "vrndpackwh"] => Term::join(a.lanes(32).map(|word| (word + word.number(0x8000)).lane(1, 16))),
        ["S2", "vrndpackwhs"] => {
            let sums = a.lanes(32).map(|word| word.sext(33)).map(|word| word + word.number(0x8000));
            Term::join(sums.map(|sum| sum.saturate(32, true).lane(1, 16)))
        }
        ["S4", kind] => crossed(kind.strip_prefix("vx")?, a, b)?,
        ["S2", kind, ref options @ ..] => narrow(after_v(kind)?.strip_prefix("sat")?, options, a)?,
        ["A2" | "M2" | "M6", kind] => by_lanes(after_v(kind)?, a, b)?,
        _ => return None,
    })
}

/// A packed opcode's name starts with `v` if it works on pairs, and with `sv` if on single registers.
fn after_v(name: &str) -> Option<&str> {
    name.strip_prefix("sv").or_else(|| name.strip_prefix('v'))
}

/// `name` is an operation, an element and options, as in `avg` `uh` `r`.
fn by_lanes<'w>(name: &str, a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    let operations = ["add", "sub", "avg", "navg", "absdiff", "abs", "min", "max"];
    let operation = operations.into_iter().find(|operation| name.starts_with(operation))?;
    let (width, signed, options) = element(&name[operation.len()..])?;
    let wide = |lane: Term<'w>| lane.extend(width + 2, signed);
    let lane = |index| {
        let (x, y) = (a.lane(index, width), || b.lane(index, width));
        Some(match (operation, options) {
            ("add" | "sub", "") => combine(operation, x, y())?,
            ("add" | "sub", "s") => combine(operation, wide(x), wide(y()))?.saturate(width, signed),
            ("avg", _) => halve(wide(x) + wide(y()), options).slice(0, width),
            ("navg", "") => halve(wide(x) - wide(y()), options).slice(0, width),
            ("navg", _) => halve(wide(x) - wide(y()), options).saturate(width, signed),
            ("absdiff", "") => (wide(x) - wide(y())).abs().slice(0, width),
            ("abs", "") => x.abs(),
            ("abs", "sat") => wide(x).abs().saturate(width, signed),
            ("min", "") => x.less(y(), signed).select(x, y()),
            ("max", "") => x.less(y(), signed).select(y(), x),
            _ => return None,
        })
    };
    (0..a.width() / width).map(lane).collect::<Option<Vec<_>>>().map(Term::join)
}

/// Each lane of `a` meets the neighbouring lane of `b`. `name` is the operation of the even lanes, that of
/// the odd ones, the element and options, as in `add` `sub` `h` `r`.
fn crossed<'w>(name: &str, a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    let (operations, rest) = name.split_at_checked(6)?;
    let (width, _, options) = element(rest)?;
    let lane = |index: u32| {
        let [x, y] = [a.lane(index, width), b.lane(index ^ 1, width)].map(|lane| lane.sext(width + 2));
        let sum = combine(&operations[3 * (index as usize % 2)..][..3], x, y)?;
        Some(if options == "r" { halve(sum, options) } else { sum }.saturate(width, true))
    };
    (0..64 / width).map(lane).collect::<Option<Vec<_>>>().map(Term::join)
}

/// Half of `value`, rounded down; to even with the option `cr`; and up with any other.
fn halve<'w>(value: Term<'w>, rounding: &str) -> Term<'w> {
    let adjusted = match rounding {
        "" => value,
        "cr" => value + value.bit(1).zext(value.width()),
        _ => value + value.number(1),
    };
    adjusted.slice(1, value.width() - 1)
}

/// Saturates each lane to half its width. `name` is the two elements, as in `h` `ub`.
fn narrow<'w>(name: &str, options: &[&str], value: Term<'w>) -> Option<Term<'w>> {
    let (from, _, rest) = element(name)?;
    let (to, signed, _) = element(rest)?;
    let stride = if options == ["nopack"] { from } else { to };
    let lanes = Term::join(value.lanes(from).map(|lane| lane.saturate(to, signed).extend(stride, signed)));
    Some(lanes.zext(lanes.width().max(32)))
}

/// Each word gets the sum of its bytes in both inputs, or of the distances between those bytes.
fn byte_sums<'w>(form: Form<'w>, name: &[&str]) -> Term<'w> {
    let [a, b] = form.last_inputs();
    let byte = |index| {
        let [x, y] = [a, b].map(|input| input.lane(index, 8).zext(32));
        if name[1] == "vraddub" { x + y } else { (x - y).abs() }
    };
    Term::join([0, 1].map(|word| {
        let sum = (1..4).fold(byte(4 * word), |sum, index| sum + byte(4 * word + index));
        if name.ends_with(&["acc"]) { form.input(0).lane(word, 32) + sum } else { sum }
    }))
}
