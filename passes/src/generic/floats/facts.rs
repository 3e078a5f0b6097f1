//! What is known of a floating-point value: from its known bits, from flags, and from what makes it.

use super::Format;
use crate::generic::opcodes::{EXTREMES, ROUNDING};
use crate::rewrite::Builder;
use bittracker::mir::{Denormals, MiFlags, Operand, VReg};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

/// How many definitions deep a question may go.
const DEPTH: u32 = 4;

impl Builder<'_, '_> {
    /// The format of a lane of `reg`. There is none in a `strictfp` function, which stops every rule.
    pub fn format(&self, reg: VReg) -> Option<Format> {
        let ty = self.type_of(reg);
        if self.function.attributes().floats.is_strict || ty.address_space().is_some() {
            return None;
        }
        Format::of_width(ty.lane_bits())
    }

    pub fn keeps_denormals(&self, format: Format) -> bool {
        self.function.attributes().floats.denormals(format.bits) == Denormals::Kept
    }

    /// Whether the selector takes `opcode` on `ty` as it is.
    pub fn is_native(&self, opcode: Opcode, ty: Type) -> bool {
        self.target().selects_float(self.function, opcode, &[ty])
    }

    /// The number with these bits in every lane.
    pub fn float(&self, ty: Type, bits: u64) -> VReg {
        self.splat(ty, self.make(G_FCONSTANT, ty.lane(), [Operand::Imm(bits as i64)]))
    }

    /// The bits of `number` in the format of `ty`.
    pub fn float_bits(&self, ty: Type, number: f64) -> Option<u64> {
        Format::of_width(ty.lane_bits())?.rounded(number)
    }

    /// The value that `reg` negates, by a `G_FNEG` or by an exclusive or with the sign bit.
    pub fn float_negation(&self, reg: VReg) -> Option<VReg> {
        let flipped =
            || self.made_with(reg, G_XOR).filter(|xor| Some(xor.1) == self.format(reg).map(Format::sign));
        self.made_by(reg, G_FNEG).map(|[input]| input).or_else(|| Some(flipped()?.0))
    }

    /// The negation of the old register `reg`.
    pub fn float_negated(&self, reg: VReg) -> VReg {
        let constant = || Some(self.float(self.type_of(reg), self.constant(reg)? ^ self.format(reg)?.sign()));
        self.float_negation(reg).or_else(constant).unwrap_or_else(|| self.op(G_FNEG, &[reg]))
    }

    /// Whether arithmetic never reads `reg` as a zero.
    pub fn is_never_zero(&self, reg: VReg) -> bool {
        self.format(reg).is_some_and(|format| {
            let digits = if self.keeps_denormals(format) { format.sign() - 1 } else { format.infinity() };
            self.known(reg).ones & digits != 0
        })
    }

    /// Whether `reg` is poison if it is a NaN.
    pub fn is_never_nan(&self, reg: VReg) -> bool {
        self.excludes(reg, Class::Nan, DEPTH)
    }

    pub fn is_never_signalling(&self, reg: VReg) -> bool {
        self.excludes(reg, Class::Signalling, DEPTH)
    }

    /// Whether `G_FCANONICALIZE` would leave `reg` as it is.
    pub fn is_canonical(&self, reg: VReg) -> bool {
        self.is_never_signalling(reg) && self.excludes(reg, Class::Unflushed, DEPTH)
    }

    fn excludes(&self, reg: VReg, class: Class, depth: u32) -> bool {
        let Some(format) = self.format(reg) else { return false };
        let known = self.known(reg);
        let is_whole = known.zeros & format.fraction() == format.fraction();
        let by_bits = match class {
            Class::Unflushed => self.keeps_denormals(format) || known.ones & format.infinity() != 0,
            Class::Signalling if known.ones & format.quiet() != 0 => true,
            Class::Nan | Class::Signalling => known.zeros & format.infinity() != 0,
        };
        if is_whole || by_bits {
            return true;
        }
        let (Some((def, opcode)), 1..) = (self.def(reg), depth) else { return false };
        let inputs_do = |skipped| self.reads(def).skip(skipped).all(|it| self.excludes(it, class, depth - 1));
        let quiets = !self.function.attributes().floats.ignores_signalling;
        let flushes = self.function.attributes().floats.denormals(format.bits) == Denormals::Flushed;
        match (opcode, class) {
            (_, Class::Nan | Class::Signalling) if self.function.mi_flags(def).intersects(MiFlags::NNAN) => {
                true
            }
            (G_SITOFP | G_UITOFP, _) => true,
            (G_FNEG | G_FABS, _) | (G_FPEXT | G_FPTRUNC | G_FCANONICALIZE, Class::Nan) => inputs_do(0),
            (G_SELECT, _) => inputs_do(1),
            (G_FMINNUM_IEEE | G_FMAXNUM_IEEE, Class::Signalling) if quiets => true,
            _ if EXTREMES.as_flattened().contains(&opcode) => inputs_do(0),
            (_, Class::Signalling) => quiets && ROUNDING.contains(&opcode),
            (_, Class::Unflushed) => flushes && ROUNDING.contains(&opcode),
            (_, Class::Nan) => false,
        }
    }
}

/// Values that a rule may need to rule out.
#[derive(Clone, Copy)]
enum Class {
    Nan,
    Signalling,
    /// A denormal that arithmetic might flush.
    Unflushed,
}
