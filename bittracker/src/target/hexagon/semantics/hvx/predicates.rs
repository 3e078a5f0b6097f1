//! Logic, compares, and what makes or reads a vector predicate.

use super::super::combine;
use super::{Element, Hvx};
use crate::semantics::{Field, LaneInput, VectorDefinition};

pub(super) fn define(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    let logic = |operation| hvx.each(64, |it| combine(operation, it.own(1, 64), it.own(2, 64)));
    match name {
        "vand" | "pred_and" => logic("and"),
        "vor" | "pred_or" => logic("or"),
        "vxor" | "pred_xor" => logic("xor"),
        "pred_and_n" => logic("andn"),
        "pred_or_n" => logic("orn"),
        "vnot" | "pred_not" => hvx.each(64, |it| Some(!it.own(1, 64))),
        "vmux" => hvx.each(8, |it| Some(it.own(1, 1).select(it.own(2, 8), it.own(3, 8)))),
        "vswap" => swap(hvx),
        "vandqrt" | "vandnqrt" | "vandvqv" | "vandvnqv" => hvx.each(8, |lanes| {
            let (bit, byte) = (lanes.own(hvx.input(0), 1), hvx.read(lanes, (1, Element::UB), 8, |lane| lane));
            let kept = if name.contains("nq") { !bit } else { bit }.select(byte, byte.number(0));
            Some(if hvx.accumulates { lanes.own(1, 8) | kept } else { kept })
        }),
        "vandvrt" => hvx.each(1, |lanes| {
            let [a, b] = [0, 1].map(|input| hvx.read(lanes, (input, Element::UB), 8, |lane| lane));
            let is_set = !(a & b).is_zero();
            Some(if hvx.accumulates { lanes.own(1, 1) | is_set } else { is_set })
        }),
        "pred_scalar2" | "pred_scalar2v2" => hvx.each(1, |lanes| {
            let width = hvx.count(8).ilog2();
            let (count, own) = (lanes.scalar(1, width), lanes.number(width, u64::from));
            Some(if name.ends_with("v2") { !(count - count.number(1)).ult(own) } else { own.ult(count) })
        }),
        "shuffeqh" | "shuffeqw" => {
            let width = if name.ends_with('h') { 1 } else { 2 };
            let place = |lane: u32| LaneInput::at(2 - lane as usize % 2, lane / 2 * 2 * width);
            hvx.each(width, |lanes| Some(lanes.input(width, place)))
        }
        _ => compare(hvx, name),
    }
}

fn swap(hvx: Hvx) -> Option<VectorDefinition> {
    VectorDefinition::define_lazily(hvx.widths, hvx.count(8), |lanes| {
        let (bit, a, b) = (lanes.own(1, 1), lanes.own(2, 8), lanes.own(3, 8));
        lanes.result(0, bit.select(a, b));
        lanes.result_at(bit.select(b, a), |lane| Field { operand: 0, low: hvx.vector_bits + 8 * lane });
        Some(())
    })
}

/// The outcome goes to the bit of each byte of the element.
fn compare(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    let (relation, Element { width, signed }, rest) = Element::after(&["veq", "vgt"], name)?;
    hvx.each(width / 8, |lanes| {
        let [a, b] = [2, 1].map(|back| lanes.own(hvx.widths.len() - back, width));
        let outcome = if relation == "veq" { a.eq(b) } else { b.less(a, signed) }.sext(width / 8);
        match rest {
            "" => Some(outcome),
            _ => combine(rest.strip_prefix('_')?, lanes.own(1, width / 8), outcome),
        }
    })
}
