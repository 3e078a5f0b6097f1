//! Extensions and widening sums; and the saturations, roundings and shifts that narrow.

use super::super::combine;
use super::{Element, Hvx};
use crate::semantics::{LaneInput, VectorDefinition};

pub(super) fn widen(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    let (operation, mut element, rest) =
        Element::after(&["vunpacko", "vunpack", "vadd", "vsub", "vz", "vs"], name)?;
    element.signed &= operation != "vz";
    let width = 2 * element.width;
    match (operation, rest) {
        ("vunpacko", "") => hvx.each(width, |lanes| {
            Some(lanes.own(1, width) | lanes.own(2, width / 2).concat(lanes.writer.constant(0, width / 2)))
        }),
        ("vunpack", "") => hvx.each(width, |lanes| Some(hvx.read(lanes, (0, element), width, |lane| lane))),
        ("vz" | "vs", "") => hvx.each_dealt(width, |it| Some(hvx.read(it, (0, element), width, |lane| lane))),
        ("vadd" | "vsub", "h" | "w") => hvx.each_dealt(width, |lanes| {
            let [a, b] = [0, 1].map(|input| hvx.read(lanes, (input, element), width, |lane| lane));
            Some(hvx.accumulated(lanes, combine(&operation[1..], a, b)?))
        }),
        _ => None,
    }
}

pub(super) fn narrow(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    let (operation, from, rest) = Element::after(&["vasrv", "vasr", "vround", "vsat", "vpack"], name)?;
    let (to, ending) = Element::split(rest)?;
    if !["", "sat", "_sat", "rndsat"].contains(&ending) {
        return None;
    }
    let count = hvx.count(from.width);
    let place = |lane: u32| match operation {
        "vpack" => LaneInput::at(2 - (lane / count) as usize, lane % count * from.width),
        "vasrv" => LaneInput::at(1, hvx.dealt(from.width, lane)),
        _ => LaneInput::at(2 - lane as usize % 2, lane / 2 * from.width),
    };
    hvx.each(to.width, |lanes| {
        let mut value = lanes.input(from.width, place).extend(from.width + 2, from.signed);
        let amount = match operation {
            "vasr" => Some(lanes.scalar(3, to.width.ilog2())),
            "vasrv" => Some(lanes.own(2, to.width).slice(0, to.width.ilog2())),
            "vround" => Some(value.number(to.width.into())),
            _ => None,
        };
        if let Some(amount) = amount {
            if ending == "rndsat" || operation == "vround" {
                value = value + ((value.number(1) << amount) >> value.number(1));
            }
            value = value.ashr(amount);
        }
        Some(if operation == "vasr" && ending.is_empty() {
            value.slice(0, to.width)
        } else {
            to.saturate(value)
        })
    })
}
