//! AMDGPU's floating-point instructions.

use super::{Amdgpu, HALVES, PAIRS, has_short, version};
use crate::generic::FloatUnit;
use crate::generic::floats::Format;
use bittracker::mir::{Denormals, Function};
use bittracker::target::amdgpu::{FMA_MIX, MAD, MAD_MIX};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use std::f64::consts::TAU;

fn has(function: &Function, feature: u64) -> bool {
    function.attributes().cpu.features & feature != 0
}

fn flushes(function: &Function, bits: u32) -> bool {
    function.attributes().floats.denormals(bits) == Denormals::Flushed
}

/// Whether an instruction can hold this constant without a word of its own.
pub(super) fn is_inline(function: &Function, format: Format, bits: u64) -> bool {
    // The processor's double is one step below the nearest.
    let turn = format.rounded(TAU.recip()).map(|nearest| nearest - u64::from(format == Format::DOUBLE));
    bits == 0
        || format.log2(bits).is_some_and(|exponent| (-1..=2).contains(&exponent))
        || Some(bits) == turn && version(function) >= HALVES
}

impl FloatUnit for Amdgpu {
    fn selects_float(&self, function: &Function, opcode: Opcode, types: &[Type]) -> bool {
        let is_wide = |ty: Type| ty.is_scalar() && matches!(ty.bits(), 32 | 64);
        let is_native = |ty| is_wide(ty) || has_short(function, ty);
        let is_scalar = |ty: Type| ty.is_scalar() && is_native(ty);
        let [half, single] = [16, 32].map(Type::scalar);
        match (opcode, types) {
            (G_FCONSTANT, &[ty]) => is_wide(ty) || ty == half,
            (G_FADD | G_FMUL | G_FMA | G_FCANONICALIZE | G_FNEG | G_FABS, &[ty]) => is_native(ty),
            (G_FSUB, &[ty]) => is_scalar(ty) && ty.bits() < 64,
            (G_FMAD, &[ty]) if ty == half => {
                (HALVES..1000).contains(&version(function)) && flushes(function, 16)
            }
            (G_FMAD, &[ty]) => ty == single && has(function, MAD) && flushes(function, 32),
            (G_FMINNUM_IEEE | G_FMAXNUM_IEEE | G_FMINNUM | G_FMAXNUM, &[ty]) => {
                let is_plain = matches!(opcode, G_FMINNUM | G_FMAXNUM);
                is_native(ty)
                    && version(function) < 1200
                    && is_plain == function.attributes().floats.ignores_signalling
            }
            (G_INTRINSIC_TRUNC | G_INTRINSIC_ROUNDEVEN, &[ty]) => {
                is_scalar(ty) && (ty == single || version(function) >= 700)
            }
            (G_FLDEXP, &[ty, exponent]) => is_scalar(ty) && exponent == Type::scalar(ty.bits().min(32)),
            (G_FCMP, &[result, ty]) => result == Type::scalar(1) && is_scalar(ty),
            (G_FPEXT, &[wide, narrow]) | (G_FPTRUNC, &[narrow, wide]) => {
                is_wide(wide) && narrow == Type::scalar(wide.bits() / 2)
            }
            (G_SITOFP | G_UITOFP, &[float, integer]) | (G_FPTOSI | G_FPTOUI, &[integer, float]) => {
                is_wide(float) && integer == single
            }
            _ => false,
        }
    }

    fn legalizes_float(&self, function: &Function, opcode: Opcode, types: &[Type]) -> bool {
        let is_float = |ty: &Type| Format::of_width(ty.lane_bits()).is_some();
        match opcode {
            G_FMAD | G_FMINNUM_IEEE | G_FMAXNUM_IEEE => false,
            G_FMINIMUM | G_FMAXIMUM | G_FMINIMUMNUM | G_FMAXIMUMNUM if version(function) < HALVES => false,
            G_FNEARBYINT => types.iter().all(|ty| is_float(ty) && ty.is_scalar()),
            G_FCMP => matches!(types, [result, ty] if result.lane_bits() == 1 && is_float(ty)),
            _ => types.iter().all(is_float),
        }
    }

    /// `G_FMAD` waits for the legalizer, which splits vectors. Fused singles are slow before gfx9.
    fn multiply_add(&self, function: &Function, ty: Type) -> Option<Opcode> {
        if self.selects_float(function, G_FMAD, &[ty.lane()]) {
            return function.attributes().legalized.then_some(G_FMAD);
        }
        let since = match ty.lane_bits() {
            16 => HALVES,
            32 => PAIRS,
            _ => 0,
        };
        (version(function) >= since).then_some(G_FMA)
    }

    fn widens_freely(&self, function: &Function, fused: Opcode, wide: Type, narrow: Type) -> bool {
        (wide.lane_bits(), narrow.lane_bits()) == (32, 16)
            && has(function, if fused == G_FMAD { MAD_MIX } else { FMA_MIX })
            && flushes(function, 32)
    }

    fn erases_canonicalize(&self) -> bool {
        true
    }

    fn fuses_eagerly(&self) -> bool {
        true
    }
}
