//! Sums, averages, extremes and counts that work lane by lane at one width.

use super::super::combine;
use super::{Element, Hvx, distance};
use crate::semantics::{Term, VectorDefinition};

const OPERATIONS: [&str; 12] = [
    "vaddclb",
    "vadd",
    "vsub",
    "vavg",
    "vnavg",
    "vmin",
    "vmax",
    "vabsdiff",
    "vabs",
    "vcl0",
    "vnormamt",
    "vpopcount",
];

pub(super) fn define(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    match name {
        "vaddcarry" | "vsubcarry" | "vaddcarryo" | "vsubcarryo" => with_carry(hvx, name.starts_with("vsub")),
        "vaddcarrysat" => hvx.each(32, |lanes| {
            let carry = lanes.element(3, 1, |lane| 4 * lane).zext(34);
            Some(Element::W.saturate(lanes.own(1, 32).sext(34) + lanes.own(2, 32).sext(34) + carry))
        }),
        "vsatdw" => hvx.each(32, |it| Some(Element::W.saturate(it.own(1, 32).concat(it.own(2, 32))))),
        "vaddububb_sat" | "vsubububb_sat" => hvx.each(8, |it| {
            combine(&name[1..4], it.own(1, 8).zext(10), it.own(2, 8).sext(10))
                .map(|it| Element::UB.saturate(it))
        }),
        _ => of_one_type(hvx, name.strip_suffix("_dv").unwrap_or(name)),
    }
}

fn of_one_type(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    let (operation, element, rest) = Element::after(&OPERATIONS, name)?;
    let width = element.width;
    hvx.each(width, |lanes| {
        let input = |position| lanes.own(position, width);
        // With room for a carry and a sign.
        let exact = |position| input(position).extend(width + 2, element.signed);
        Some(match (operation, rest) {
            ("vadd" | "vsub", "") => combine(&operation[1..], input(1), input(2))?,
            ("vadd" | "vsub", "sat") => element.saturate(combine(&operation[1..], exact(1), exact(2))?),
            ("vadd" | "vsub", "q" | "nq") => {
                let (old, new) = (input(2), combine(&operation[1..], input(2), input(3))?);
                let [set, clear] = if rest == "q" { [new, old] } else { [old, new] };
                let bits = lanes.own(1, width / 8);
                Term::join((0..width / 8).map(|at| bits.bit(at).select(set.lane(at, 8), clear.lane(at, 8))))
            }
            ("vavg", "") => (exact(1) + exact(2)).slice(1, width),
            ("vavg", "rnd") => (exact(1) + exact(2) + exact(1).number(1)).slice(1, width),
            ("vnavg", "") => (exact(1) - exact(2)).slice(1, width),
            ("vmin", "") => input(1).less(input(2), element.signed).select(input(1), input(2)),
            ("vmax", "") => input(1).less(input(2), element.signed).select(input(2), input(1)),
            ("vabsdiff", "") => distance(exact(1), exact(2)).slice(0, width),
            ("vabs", "") => distance(input(1), input(1).number(0)),
            ("vabs", "_sat") => element.saturate(distance(exact(1), exact(1).number(0))),
            ("vcl0", "") => input(1).leading_zeros(),
            ("vpopcount", "") => input(1).pop_count(),
            ("vnormamt", "") => sign_bits(input(1)) - input(1).number(1),
            ("vaddclb", "") => sign_bits(input(1)) + input(2),
            _ => return None,
        })
    })
}

/// How many of the top bits are equal.
fn sign_bits(value: Term<'_>) -> Term<'_> {
    (value ^ value.sign().sext(value.width())).leading_zeros()
}

/// The second result is the carry out. A form with no carry in adds, or subtracts, plainly.
fn with_carry(hvx: Hvx, subtracts: bool) -> Option<VectorDefinition> {
    VectorDefinition::define_lazily(hvx.widths, hvx.count(32), |lanes| {
        let (a, b) = (lanes.own(2, 32), lanes.own(3, 32));
        let carry = match hvx.widths.get(4) {
            Some(_) => lanes.element(4, 1, |lane| 4 * lane),
            None => lanes.writer.constant(subtracts.into(), 1),
        };
        let sum = a.zext(33) + if subtracts { !b } else { b }.zext(33) + carry.zext(33);
        lanes.result(0, sum.slice(0, 32));
        lanes.result(1, sum.bit(32).sext(4));
        Some(())
    })
}
