//! Sets of generic opcodes that several rules need.

use bittracker::target::Opcode;
use bittracker::target::generic::*;

pub(super) const EXTENSIONS: &[Opcode] = &[G_ZEXT, G_SEXT, G_ANYEXT];

/// Each minimum of floats with its maximum.
pub(crate) const EXTREMES: [[Opcode; 2]; 4] = [
    [G_FMINNUM, G_FMAXNUM],
    [G_FMINNUM_IEEE, G_FMAXNUM_IEEE],
    [G_FMINIMUMNUM, G_FMAXIMUMNUM],
    [G_FMINIMUM, G_FMAXIMUM],
];

/// The operations whose result is never a signalling NaN, nor a denormal if those are flushed.
pub(super) const ROUNDING: &[Opcode] = &[
    G_FADD,
    G_FSUB,
    G_FMUL,
    G_FDIV,
    G_FMA,
    G_FMAD,
    G_FLDEXP,
    G_FSQRT,
    G_FPEXT,
    G_FPTRUNC,
    G_SITOFP,
    G_UITOFP,
    G_FCANONICALIZE,
    G_FRINT,
    G_FNEARBYINT,
    G_INTRINSIC_TRUNC,
    G_INTRINSIC_ROUND,
    G_INTRINSIC_ROUNDEVEN,
];

/// Whether `opcode` is one of the common operations that read or make floating-point numbers.
pub(crate) fn is_float(opcode: Opcode) -> bool {
    ROUNDING.contains(&opcode)
        || EXTREMES.as_flattened().contains(&opcode)
        || matches!(opcode, G_FCONSTANT | G_FNEG | G_FABS | G_FCOPYSIGN | G_FCMP | G_FPTOSI | G_FPTOUI)
}
