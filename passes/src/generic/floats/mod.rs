//! Floating-point arithmetic on halves, singles and doubles, and on vectors of them.
//!
//! A rewrite keeps every number, with the sign of a zero unless `nsz` waives it, and under the function's
//! denormal mode. The sign and payload of a NaN that arithmetic makes are open, but a quiet NaN stays quiet.
//! Only `contract` and `reassoc` allow another rounding. No rule touches a `strictfp` function.

mod extremes;
mod facts;
mod fold;
mod format;
mod fuse;
mod power;
mod signs;

pub(crate) use format::Format;

use super::opcodes::EXTREMES;
use crate::rewrite::Rule;
use bittracker::target::generic::*;

pub(super) const RULES: &[Rule] = &[
    Rule::new("float-fold", "the inputs are constants")
        .on(&[G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FSQRT, G_FMA])
        .builds(fold::arithmetic),
    Rule::new("float-fold-extreme", "the inputs are constants")
        .on(EXTREMES.as_flattened())
        .builds(fold::arithmetic),
    Rule::new("float-fold-cast", "the input is a constant")
        .on(&[G_FPEXT, G_FPTRUNC, G_SITOFP, G_UITOFP, G_FPTOSI, G_FPTOUI])
        .builds(fold::cast),
    Rule::new("float-into-select", "the operation folds into both choices")
        .on(&[G_FADD, G_FSUB, G_FMUL, G_FDIV])
        .builds(fold::into_select),
    Rule::new("float-power", "a few products give this power").on(&[G_FPOWI]).builds(power::expand),
    Rule::new("float-extreme-of-nan", "a NaN decides a minimum or maximum")
        .on(EXTREMES.as_flattened())
        .builds(extremes::of_nan),
    Rule::new("float-select-extreme", "the choice is that of a minimum or maximum")
        .on(&[G_SELECT])
        .builds(extremes::of_select),
    Rule::new("float-negated-inputs", "the operation can do without the negations")
        .canonicalising("the number of negated inputs")
        .on(&[G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FMA, G_FMAD])
        .builds(signs::negated_inputs),
    Rule::new("float-fuse", "one instruction multiplies and adds")
        .canonicalising("the number of plain sums")
        .on(&[G_FADD, G_FSUB])
        .builds(fuse::product),
    Rule::new("float-fuse-widened", "one instruction widens, multiplies and adds")
        .canonicalising("the number of plain sums")
        .on(&[G_FADD, G_FSUB])
        .builds(fuse::widened_product),
    Rule::new("float-fuse-chain", "the sum may be regrouped so that both products are fused")
        .canonicalising("the number of plain sums")
        .on(&[G_FADD, G_FSUB])
        .builds(fuse::chain),
];
