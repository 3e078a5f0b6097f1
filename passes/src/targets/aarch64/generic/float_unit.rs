//! AArch64's floating-point unit.

use super::AArch64;
use crate::generic::FloatUnit;
use bittracker::mir::Function;
use bittracker::target::aarch64::{FULL_FP16, NO_NEON};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

/// Whether there is arithmetic on `ty`.
fn is_native(function: &Function, ty: Type) -> bool {
    let has = |feature| function.attributes().cpu.features & feature != 0;
    let is_lane = matches!(ty.lane_bits(), 32 | 64) || ty.lane_bits() == 16 && has(FULL_FP16);
    is_lane && (ty.is_scalar() || matches!(ty.bits(), 64 | 128) && !has(NO_NEON))
}

impl FloatUnit for AArch64 {
    fn selects_float(&self, function: &Function, opcode: Opcode, types: &[Type]) -> bool {
        match (opcode, types) {
            (G_FCONSTANT | G_FADD | G_FSUB | G_FMUL | G_FDIV | G_FMA | G_FNEG | G_FABS, &[ty])
            | (G_FMINNUM | G_FMAXNUM | G_FMINIMUM | G_FMAXIMUM, &[ty]) => is_native(function, ty),
            (G_FCMP, &[result, ty]) => {
                result == Type::scalar(32) && ty.is_scalar() && is_native(function, ty)
            }
            (G_FPEXT | G_FPTRUNC, _) => {
                types.iter().all(|ty| ty.is_scalar() && matches!(ty.bits(), 16 | 32 | 64))
            }
            _ => false,
        }
    }

    fn legalizes_float(&self, _function: &Function, opcode: Opcode, types: &[Type]) -> bool {
        let is_widened_or_split = matches!(opcode, G_FCONSTANT | G_FADD | G_FSUB | G_FMUL | G_FDIV | G_FMA)
            || matches!(opcode, G_FNEG | G_FABS | G_FCMP | G_FMINNUM | G_FMAXNUM | G_FMINIMUM | G_FMAXIMUM);
        let is_usual = |ty: &Type| {
            matches!(ty.lane_bits(), 16 | 32 | 64) && (ty.is_scalar() || matches!(ty.bits(), 64 | 128 | 256))
        };
        is_widened_or_split && types.last().is_some_and(is_usual)
    }

    fn multiply_add(&self, function: &Function, ty: Type) -> Option<Opcode> {
        is_native(function, ty).then_some(G_FMA)
    }
}
