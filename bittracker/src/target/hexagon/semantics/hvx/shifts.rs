//! Shifts that keep the width of an element.

use super::{Element, Hvx};
use crate::semantics::VectorDefinition;

pub(super) fn define(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    if name == "vrotr" {
        return hvx.each(32, |it| {
            Some((it.own(1, 32).concat(it.own(1, 32)) >> it.own(2, 32).slice(0, 5)).slice(0, 32))
        });
    }
    let (operation, Element { width, .. }, rest) = Element::after(&["vasl", "vasr", "vlsr"], name)?;
    hvx.each(width, |lanes| {
        let value = lanes.own(hvx.input(0), width);
        let right = |amount| if operation == "vlsr" { value >> amount } else { value.ashr(amount) };
        match rest {
            "" => {
                let amount = lanes.scalar(hvx.input(1), width.ilog2());
                Some(
                    hvx.accumulated(lanes, if operation == "vasl" { value << amount } else { right(amount) }),
                )
            }
            // Each lane has its own amount, and a negative one shifts the other way.
            "v" => {
                let amount = lanes.own(2, width).slice(0, width.ilog2() + 1);
                let is_negative = amount.slt(amount.number(0));
                Some(match operation {
                    "vasl" => is_negative.select(right(-amount), value << amount),
                    _ => is_negative.select(value << -amount, right(amount)),
                })
            }
            _ => None,
        }
    })
}
