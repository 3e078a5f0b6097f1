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
mod signs;

pub(crate) use format::Format;

use super::Pattern;
use crate::Rule;
use bittracker::mir::Function;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

/// Each minimum with its maximum.
pub(crate) const EXTREMES: [[Opcode; 2]; 4] = [
    [G_FMINNUM, G_FMAXNUM],
    [G_FMINNUM_IEEE, G_FMAXNUM_IEEE],
    [G_FMINIMUMNUM, G_FMAXIMUMNUM],
    [G_FMINIMUM, G_FMAXIMUM],
];

pub(crate) const PATTERNS: &[Pattern] = &[
    Pattern::new(
        Rule::new("float-fold", "the inputs are constants").enabling(),
        &[G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FSQRT],
        fold::arithmetic,
    ),
    Pattern::new(
        Rule::new("float-fold-extreme", "the inputs are constants").enabling(),
        EXTREMES.as_flattened(),
        fold::arithmetic,
    ),
    Pattern::new(
        Rule::new("float-fold-cast", "the input is a constant").enabling(),
        &[G_FPEXT, G_FPTRUNC, G_SITOFP, G_UITOFP, G_FPTOSI, G_FPTOUI],
        fold::cast,
    ),
    Pattern::new(
        Rule::new("float-extreme-of-nan", "a NaN decides a minimum or maximum"),
        EXTREMES.as_flattened(),
        extremes::of_nan,
    ),
    Pattern::new(
        Rule::new("float-select-extreme", "the choice is that of a minimum or maximum"),
        &[G_SELECT],
        extremes::of_select,
    ),
    Pattern::new(
        Rule::new("float-canonical", "the input is already canonical"),
        &[G_FCANONICALIZE],
        signs::already_canonical,
    ),
    Pattern::new(
        Rule::new("float-subtract-from-zero", "this subtraction only changes the sign").enabling(),
        &[G_FSUB],
        signs::subtracted_from_zero,
    ),
    Pattern::new(
        Rule::new("float-negated-inputs", "the operation can do without the negations").enabling(),
        &[G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FMA, G_FMAD],
        signs::negated_inputs,
    ),
    Pattern::new(
        Rule::new("float-fuse", "one instruction multiplies and adds").enabling(),
        &[G_FADD, G_FSUB],
        fuse::product,
    ),
    Pattern::new(
        Rule::new("float-fuse-widened", "one instruction widens, multiplies and adds").enabling(),
        &[G_FADD, G_FSUB],
        fuse::widened_product,
    ),
    Pattern::new(
        Rule::new("float-fuse-chain", "the sum may be regrouped so that both products are fused").enabling(),
        &[G_FADD, G_FSUB],
        fuse::chain,
    ),
    Pattern::new(
        Rule::new("float-constant-right", "the selector looks for a constant on the right").enabling(),
        &[
            G_FADD,
            G_FMUL,
            G_FMINNUM,
            G_FMAXNUM,
            G_FMINNUM_IEEE,
            G_FMAXNUM_IEEE,
            G_FMINIMUMNUM,
            G_FMAXIMUMNUM,
            G_FMINIMUM,
            G_FMAXIMUM,
        ],
        fold::constant_right,
    ),
];

/// Whether `opcode` is one of the common operations that read or make floating-point numbers.
pub(crate) fn is_float(opcode: Opcode) -> bool {
    facts::ROUNDING.contains(&opcode)
        || EXTREMES.as_flattened().contains(&opcode)
        || matches!(opcode, G_FCONSTANT | G_FNEG | G_FABS | G_FCOPYSIGN | G_FCMP | G_FPTOSI | G_FPTOUI)
}

/// What a target can do with floating-point numbers.
pub(crate) trait FloatUnit {
    /// Whether the selector takes this floating-point instruction as it is.
    fn selects_float(&self, function: &Function, opcode: Opcode, types: &[Type]) -> bool;

    /// Whether the legalizer can replace one that it does not take.
    fn legalizes_float(&self, function: &Function, opcode: Opcode, types: &[Type]) -> bool;

    /// `G_FMA` or `G_FMAD`, if that is better than a multiplication and an addition of `ty`.
    fn multiply_add(&self, function: &Function, ty: Type) -> Option<Opcode>;

    /// Whether that opcode on `wide` can read inputs of the type `narrow` at no cost.
    fn widens_freely(&self, _function: &Function, _fused: Opcode, _wide: Type, _narrow: Type) -> bool {
        false
    }

    /// Whether a multiply-add is as cheap as an addition, so that a product may be computed more than once.
    fn fuses_eagerly(&self) -> bool {
        false
    }

    /// Whether `function` may gain this instruction, or `None` if it is not one on floating-point numbers.
    fn float_legality(&self, function: &Function, opcode: Opcode, types: &[Type]) -> Option<bool> {
        is_float(opcode).then(|| {
            self.selects_float(function, opcode, types)
                || !function.attributes().legalized && self.legalizes_float(function, opcode, types)
        })
    }
}
