//! AND, OR and XOR, by their structure.

use super::casts::EXTENSIONS;
use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::VReg;
use bittracker::target::Opcode;
use bittracker::target::generic::*;

const LOGIC: &[Opcode] = &[G_AND, G_OR, G_XOR];

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(
        Rule::new("mask-twice", "the second mask decides those bits").enabling(),
        &[G_AND],
        mask_twice,
    ),
    Pattern::new(Rule::new("same-hands", "both inputs went through the same operation"), LOGIC, same_hands),
    Pattern::new(
        Rule::new("and-not", "it keeps the bits that the other input lacks").enabling(),
        &[G_XOR],
        and_not,
    ),
];

fn mask_twice(d: &Draft) -> Option<VReg> {
    let (middle, mask) = d.made_with(d.result, G_AND)?;
    if let Some((input, first)) = d.made_with(middle, G_AND) {
        return Some(if first & mask == 0 {
            d.int(d.ty, 0)
        } else {
            d.with_constant(G_AND, input, first & mask)
        });
    }
    let (input, set) = d.made_with(middle, G_OR)?;
    (set & mask == 0).then(|| d.with_constant(G_AND, input, mask))
}

fn same_hands(d: &Draft) -> Option<VReg> {
    let [a, b] = d.inputs()?;
    let (_, hand) = d.def(a)?;
    if EXTENSIONS.contains(&hand) || hand == G_TRUNC {
        let ([a], [b]) = (d.private(a, hand)?, d.private(b, hand)?);
        // Where the narrow operation is free, the wide one can only cost more.
        let is_worse =
            hand == G_TRUNC && (d.selector.narrows_freely(d.type_of(a), d.ty) || d.type_of(a).bits() > 64);
        return (d.type_of(a) == d.type_of(b) && !is_worse)
            .then(|| d.typed(hand, d.ty, &[d.op(d.opcode, &[a, b])]));
    }
    let ([a, first], [b, second]) = (d.private(a, hand)?, d.private(b, hand)?);
    let distributes = matches!(hand, G_AND | G_SHL | G_LSHR | G_ASHR) && d.are_same(first, second);
    distributes.then(|| d.op(hand, &[d.op(d.opcode, &[a, b]), first]))
}

/// Most targets have one instruction for the result.
fn and_not(d: &Draft) -> Option<VReg> {
    d.either_way(|both, kept| {
        let [a, b] = d.private(both, G_AND)?;
        let other = [(a, b), (b, a)].into_iter().find(|pair| pair.0 == kept)?.1;
        Some(d.op(G_AND, &[d.not(other), kept]))
    })
}
