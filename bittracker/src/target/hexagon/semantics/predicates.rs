//! What makes and reads predicates: compares, tests, predicate logic, selection and branches.
//!
//! A predicate has eight bits. A scalar compare sets all of them alike, a packed compare sets one for each
//! byte, and a scalar reader looks only at bit 0.

use super::{Form, combine, element};
use crate::semantics::Term;

pub(super) fn value<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let [a, b, c] = form.inputs();
    Some(match *name {
        ["C2", "not"] => !a,
        ["C2", operation @ ("and" | "or" | "xor" | "andn" | "orn")] => combine(operation, a, b)?,
        ["C2", "mux" | "muxii" | "muxir" | "muxri"] => a.bit(0).select(b, c),
        ["C2", "vmux"] => Term::join((0..8).map(|at| a.bit(at).select(b.lane(at, 8), c.lane(at, 8)))),
        ["C2", "mask"] => Term::join(a.lanes(1).map(|bit| bit.sext(8))),
        ["C2", "vitpack"] => (a & a.number(0x55) | b & b.number(0xaa)).zext(32),
        ["A4", "rcmpeq" | "rcmpeqi"] => a.eq(b).zext(32),
        ["A4", "rcmpneq" | "rcmpneqi"] => (!a.eq(b)).zext(32),
        ["A2" | "A4", compare] if compare.starts_with("vcmp") => by_lanes(&compare[4..], a, b)?,
        _ => test(name, a, b)?.sext(8),
    })
}

/// The one bit that a scalar compare or test spreads over its predicate.
fn test<'w>(name: &[&str], a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    let tested_bit = |by| (a >> if by == "r" { b.slice(0, 7) } else { b }).bit(0);
    let in_bounds = |word: Term<'w>| !word.ult(b.lane(0, 32)) & word.ult(b.lane(1, 32));
    let any_byte_equal = || by_lanes("beq", a, b).map(|equal| !equal.is_zero());
    Some(match *name {
        ["C2", "cmpeq" | "cmpeqi" | "cmpeqp"] => a.eq(b),
        ["C2", "cmpgt" | "cmpgti" | "cmpgtp"] => b.slt(a),
        ["C2", "cmpgtu" | "cmpgtui" | "cmpgtup"] => b.ult(a),
        ["C4", "cmpneq" | "cmpneqi"] => !a.eq(b),
        ["C4", "cmplte" | "cmpltei"] => !b.slt(a),
        ["C4", "cmplteu" | "cmplteui"] => !b.ult(a),
        // An extender makes the number wider than the element, and all of it counts.
        ["A4", "cmpbgtui"] => b.ult(a.slice(0, 8).zext(32)),
        ["A4", "cmphgtui"] => b.ult(a.slice(0, 16).zext(32)),
        ["A4", "cmphgti"] => b.slt(a.slice(0, 16).sext(32)),
        ["A4", "cmpheqi"] => b.eq(a.slice(0, 16).sext(32)),
        ["A4", compare] if compare.starts_with("cmp") => {
            let (width, _, condition) = element(&compare[3..])?;
            holds(condition.trim_end_matches('i'), a.slice(0, width), b.slice(0, width))?
        }

        ["C2", "bitsclr" | "bitsclri"] => (a & b).is_zero(),
        ["C4", "nbitsclr" | "nbitsclri"] => !(a & b).is_zero(),
        ["C2", "bitsset"] => (!a & b).is_zero(),
        ["C4", "nbitsset"] => !(!a & b).is_zero(),
        ["S2", "tstbit", by] => tested_bit(by),
        ["S4", "ntstbit", by] => !tested_bit(by),

        ["C2", "all8"] => (!a).is_zero(),
        ["C2", "any8"] => !a.is_zero(),
        ["A4", "vcmpbeq", "any"] => any_byte_equal()?,
        ["A6", "vcmpbeq", "notany"] => !any_byte_equal()?,
        ["A4", "boundscheck"] | ["A4", "boundscheck", "lo"] => in_bounds(a.lane(0, 32)),
        ["A4", "boundscheck", "hi"] => in_bounds(a.lane(1, 32)),
        _ => return None,
    })
}

fn holds<'w>(condition: &str, a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    match condition {
        "eq" => Some(a.eq(b)),
        "gt" => Some(b.slt(a)),
        "gtu" => Some(b.ult(a)),
        _ => None,
    }
}

/// A packed compare such as `hgtu`. With a final `i`, every lane is compared with one number.
fn by_lanes<'w>(compare: &str, a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    let (width, _, condition) = element(compare)?;
    let with_number = condition.strip_suffix('i');
    let lanes = (0..64 / width).map(|index| {
        let other = b.lane(if with_number.is_some() { 0 } else { index }, width);
        Some(holds(with_number.unwrap_or(condition), a.lane(index, width), other)?.sext(width / 8))
    });
    lanes.collect::<Option<Vec<_>>>().map(Term::join)
}

/// Whether a direct jump is taken.
pub(super) fn branch<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    match name {
        ["J2", "jump"] => Some(form.writer.constant(1, 1)),
        ["J2", "jumpt" | "jumptpt" | "jumptnew" | "jumptnewpt"] => Some(form.input(0).bit(0)),
        ["J2", "jumpf" | "jumpfpt" | "jumpfnew" | "jumpfnewpt"] => Some(!form.input(0).bit(0)),
        _ => None,
    }
}
