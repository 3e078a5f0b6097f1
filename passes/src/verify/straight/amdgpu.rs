//! What AMDGPU's own floating-point instructions compute, as AMD's manuals describe them.

use super::arithmetic::Arithmetic;
use super::script::indexed;
use super::values::{Float, Word, extreme};
use bittracker::mir::Operand;

impl<'a> Arithmetic<'a> {
    /// The name of its intrinsic, or else of its opcode.
    fn name(&self) -> &'a str {
        let intrinsic = match self.function.operands(self.inst).get(1) {
            Some(&Operand::Other(text)) => self.function.text(text).strip_prefix("intrinsic(@llvm.amdgcn."),
            _ => None,
        };
        intrinsic.and_then(|name| name.strip_suffix(')')).unwrap_or(self.function.info(self.inst).name)
    }

    /// The term for a conversion of one byte of `word`.
    pub(super) fn byte_on_amdgpu(&self, word: &Word, width: u32) -> Option<String> {
        let low = 8 * self.name().strip_prefix("G_AMDGPU_CVT_F32_UBYTE")?.parse::<u32>().ok()?;
        let byte = format!("((_ extract {} {low}) {})", low + 7, word.bits.as_ref()?);
        (low + 8 <= word.width).then_some(format!("({} RNE {byte})", indexed("to_fp_unsigned", width)?))
    }

    pub(super) fn on_amdgpu(&mut self, numbers: &[Float], width: u32) -> Option<Float> {
        let terms: Vec<_> = numbers.iter().map(Float::term).collect();
        let term = match (self.name(), &terms[..]) {
            // Of these approximations, all that is known is that they are odd functions.
            (name @ ("rcp" | "G_AMDGPU_RCP_IFLAG" | "sin" | "G_FSIN"), [_]) => {
                let key = format!("{name} {}", numbers[0].base);
                let unknown = self.script.declare(&key, &indexed("FloatingPoint", width)?);
                return numbers[0].odd(self.script, width, &unknown);
            }
            ("fmul.legacy", [a, b]) => {
                format!(
                    "(ite (or (fp.isZero {a}) (fp.isZero {b})) {} (fp.mul RNE {a} {b}))",
                    indexed("+zero", width)?
                )
            }
            ("G_AMDGPU_FMIN_LEGACY", [a, b]) => format!("(ite (fp.lt {a} {b}) {a} {b})"),
            ("G_AMDGPU_FMAX_LEGACY", [a, b]) => format!("(ite (fp.geq {a} {b}) {a} {b})"),
            ("fmed3" | "G_AMDGPU_FMED3", [a, b, c]) => {
                let of_all = |is_minimum| extreme(is_minimum, &extreme(is_minimum, a, b), c);
                let top = Float::new(self.script, width, &of_all(false))?.base;
                let rest =
                    format!("(ite (fp.eq {top} {b}) {} {})", extreme(false, a, c), extreme(false, a, b));
                let ordered = format!("(ite (fp.eq {top} {a}) {} {rest})", extreme(false, b, c));
                format!("(ite (or (fp.isNaN {a}) (fp.isNaN {b}) (fp.isNaN {c})) {} {ordered})", of_all(true))
            }
            _ => return None,
        };
        Float::new(self.script, width, &term)
    }
}
