//! Copies, extensions and truncations.

use super::pattern::COPY;
use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::VReg;
use bittracker::target::generic::*;

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(Rule::new("generic-copy", "the result is a copy of this register"), &[COPY], copy),
    Pattern::new(
        Rule::new("extend-truncated", "the upper bits may be those that were cut off"),
        &[G_ANYEXT],
        extend_truncated,
    ),
];

fn copy(d: &Draft) -> Option<VReg> {
    let [source] = d.inputs()?;
    d.editor.is_in(source, d.function.class(d.result)).then_some(source)
}

fn extend_truncated(d: &Draft) -> Option<VReg> {
    let [whole] = d.made_by(d.inputs::<1>()?[0], G_TRUNC)?;
    Some(d.resized(G_ANYEXT, d.ty, whole))
}
