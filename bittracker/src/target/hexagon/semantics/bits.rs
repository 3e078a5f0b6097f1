//! Bit fields, single bits and bit counts.

use super::{Form, low_ones, shifts};
use crate::semantics::Term;

pub(super) fn value<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let [a, b, c, d] = form.inputs();
    let width = form.width();
    // A negative position, read as a large one, selects no bit.
    let single_bit = |by| a.number(1) << if by == "r" { b.slice(0, 7) } else { b };
    // The `_rp` forms take a field's length and signed offset from the two words of a pair.
    let length_in = |pair: Term<'w>| pair.slice(32, 6);
    let moved_by_pair = || shifts::by_register("lsr", a.zext(64), b);
    Some(match *name {
        ["S2", "extractu" | "extractup"] => low_field(a >> c, b),
        ["S4", "extract" | "extractp"] => signed_low_field(a >> c, b),
        ["S2", "extractu" | "extractup", "rp"] => low_field(moved_by_pair()?, length_in(b)).slice(0, width),
        ["S4", "extract" | "extractp", "rp"] => {
            signed_low_field(moved_by_pair()?, length_in(b).zext(7)).slice(0, width)
        }
        ["S2", "insert" | "insertp"] => insert(a, b, c, d),
        ["S2", "insert" | "insertp", "rp"] => {
            c.bit(6).select(a.number(0), insert(a, b, length_in(c), c.slice(0, 6)))
        }
        ["S2", kind @ ("tableidxb" | "tableidxh" | "tableidxw" | "tableidxd")] => {
            let scale = a.number("bhwd".find(&kind[8..])? as i64);
            insert(a, shifts::by_register("lsr", b, d + scale)?, c, scale)
        }
        ["A4", "bitspliti"] => split(a, b),
        ["A4", "bitsplit"] => split(a, b.slice(0, 5)),
        ["S2", "mask"] => low_ones(a, a) << b,

        ["S2", "setbit", by] => a | single_bit(by),
        ["S2", "clrbit", by] => a & !single_bit(by),
        ["S2", "togglebit", by] => a ^ single_bit(by),
        ["S2", "brev" | "brevp"] => a.reverse(),

        _ => count(name, a, b)?,
    })
}

fn low_field<'w>(value: Term<'w>, length: Term<'w>) -> Term<'w> {
    value & low_ones(value, length)
}

fn signed_low_field<'w>(value: Term<'w>, length: Term<'w>) -> Term<'w> {
    let above = length.number(value.width().into()) - length;
    (value << above).ashr(above)
}

fn insert<'w>(old: Term<'w>, field: Term<'w>, length: Term<'w>, offset: Term<'w>) -> Term<'w> {
    let mask = low_ones(old, length) << offset;
    old & !mask | field << offset & mask
}

fn split<'w>(word: Term<'w>, position: Term<'w>) -> Term<'w> {
    (word >> position).concat(low_field(word, position))
}

fn count<'w>(name: &[&str], a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    let leading_zeros = |value: Term<'w>| value.leading_zeros().slice(0, 32);
    let sign_bits = || leading_zeros(a ^ a.sign().sext(a.width()));
    Some(match name {
        ["S2", "cl0" | "cl0p"] => leading_zeros(a),
        ["S2", "cl1" | "cl1p"] => leading_zeros(!a),
        ["S2", "ct0" | "ct0p"] => leading_zeros(a.reverse()),
        ["S2", "ct1" | "ct1p"] => leading_zeros(!a.reverse()),
        ["S2", "clb" | "clbp"] => sign_bits(),
        ["S4", "clbaddi" | "clbpaddi"] => sign_bits() + b,
        ["S2", "clbnorm"] | ["S4", "clbpnorm"] => {
            let count = sign_bits();
            a.is_zero().select(count.number(0), count - count.number(1))
        }
        ["S5", "popcountp"] => a.pop_count().slice(0, 32),
        ["S4", "parity"] | ["S2", "parityp"] => (a & b).pop_count().bit(0).zext(32),
        _ => return None,
    })
}
