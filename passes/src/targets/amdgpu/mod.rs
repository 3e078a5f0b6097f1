//! Generic code for AMDGPU.

mod addressing;
mod float_unit;
mod index;
mod legal;
mod median;
mod negate;
pub(crate) mod placement;
mod scale;
mod special;
mod uniformity;

use crate::generic::cost::INSTRUCTION;
use crate::generic::opcodes::is_float;
use crate::generic::{Code, FloatUnit, Generic, GenericTarget};
use crate::rewrite::{Builder, Cost, Group, Rule};
use bittracker::mir::{Access, Function, Inst, Operand};
use bittracker::target::amdgpu::{AMDGPU, MULTIPLY_ADD, SIGNED_PRODUCT, UNSIGNED_PRODUCT};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Target, Type};

const RULES: &[Rule] = &[
    Rule::new("amdgpu-negate-source", "the operation can negate its inputs at no cost")
        .enabling()
        .on(&[G_FNEG, G_XOR])
        .builds_all(negate::into_source),
    Rule::new("amdgpu-half-median", "the median of halves is one of them")
        .enabling()
        .on(&[G_FPTRUNC])
        .builds(median::of_halves),
    Rule::new("amdgpu-scale-by-select", "either factor is a power of two")
        .canonicalising("the number of products")
        .on(&[G_FMUL])
        .builds(scale::by_select),
    Rule::new("amdgpu-scale-by-field", "the factor is an exponent with no fraction")
        .on(&[G_FMUL])
        .builds(scale::by_field),
    Rule::new("amdgpu-scaled-index", "one multiply-add widens, scales and adds the index")
        .on(&[G_PTR_ADD])
        .builds(index::scaled),
    Rule::new("amdgpu-byte-to-float", "the number is one byte of a word")
        .canonicalising("the number of plain conversions")
        .on(&[G_UITOFP, G_SITOFP])
        .builds(special::byte_to_float),
    Rule::new("amdgpu-inverse-root", "one instruction gives the reciprocal of a root")
        .canonicalising("the depth of the result")
        .on(&[G_INTRINSIC, G_FSQRT])
        .edits(special::inverse_root),
    Rule::new("amdgpu-short-product", "both factors fit in a word")
        .on(&[G_MUL])
        .builds(special::short_product),
];

const fn own(name: &str) -> Opcode {
    AMDGPU.opcode(name).expect("the table has it")
}

const MEDIAN: Opcode = own("G_AMDGPU_FMED3");
const MIN_LEGACY: Opcode = own("G_AMDGPU_FMIN_LEGACY");
const MAX_LEGACY: Opcode = own("G_AMDGPU_FMAX_LEGACY");
const RECIPROCAL: Opcode = own("G_AMDGPU_RCP_IFLAG");
/// By the byte that is read.
const BYTE_TO_FLOAT: [Opcode; 4] = [
    own("G_AMDGPU_CVT_F32_UBYTE0"),
    own("G_AMDGPU_CVT_F32_UBYTE1"),
    own("G_AMDGPU_CVT_F32_UBYTE2"),
    own("G_AMDGPU_CVT_F32_UBYTE3"),
];

/// The first [version](bittracker::target::Cpu::version) with arithmetic on 16 bits.
const HALVES: u16 = 800;
/// The first with arithmetic on pairs of those, and with their median.
const PAIRS: u16 = 900;

fn version(function: &Function) -> u16 {
    function.attributes().cpu.version
}

/// Whether there is arithmetic on `ty`, which is 16 bits or a pair of them.
fn has_short(function: &Function, ty: Type) -> bool {
    ty.lane_bits() == 16
        && ty.lanes() <= 2
        && version(function) >= if ty.is_vector() { PAIRS } else { HALVES }
}

/// The name of the intrinsic that `inst` calls, after `llvm.amdgcn.`, if it is one with no effects.
fn intrinsic<'a>(b: &Builder<'a, '_>, inst: Inst) -> Option<&'a str> {
    let &Operand::Other(text) = b.function.operands(inst).get(1)? else { return None };
    let name = b.function.text(text).strip_prefix("intrinsic(@llvm.amdgcn.")?.strip_suffix(')');
    if b.function.opcode(inst) == G_INTRINSIC { name } else { None }
}

pub(crate) const BACKEND: Generic = Generic(&Amdgpu);

struct Amdgpu;

impl GenericTarget for Amdgpu {
    fn target(&self) -> &'static Target {
        &AMDGPU
    }

    fn rules(&self) -> &'static [Rule] {
        RULES
    }

    fn groups(&self) -> &'static [Group] {
        &crate::targets::COMBINERS
    }

    fn is_legal(&self, function: &Function, opcode: Opcode, types: &[Type], access: Option<Access>) -> bool {
        self.float_legality(function, opcode, types)
            .unwrap_or_else(|| legal::is_legal(function, opcode, types, access))
    }

    fn amount_type(&self, _function: &Function, ty: Type) -> Type {
        if ty.lane_bits() >= 32 { ty.with_lane_bits(32) } else { ty }
    }

    fn narrows_freely(&self, wide: Type, narrow: Type) -> bool {
        (wide, narrow) == (Type::scalar(64), Type::scalar(32))
    }

    fn word_bits(&self) -> u32 {
        32
    }

    fn selects_constants(&self) -> bool {
        true
    }

    fn diverges(&self) -> bool {
        true
    }

    fn cost(&self, code: Code, opcode: Opcode, operands: &[Operand]) -> Option<Cost> {
        let bits = || code.ty(&operands[0]).bits();
        match opcode {
            // These issue at a quarter of the usual rate, and a division is some dozens of instructions.
            MULTIPLY_ADD | UNSIGNED_PRODUCT | SIGNED_PRODUCT => Some(4 * INSTRUCTION),
            G_MUL | G_UMULH | G_SMULH if bits() >= 32 => {
                Some(4 * INSTRUCTION * (bits() / 32).min(8).pow(2) as Cost)
            }
            G_UDIV | G_SDIV | G_UREM | G_SREM | G_UDIVREM | G_SDIVREM => {
                Some(40 * INSTRUCTION * bits().div_ceil(32).min(8).pow(2) as Cost)
            }
            G_PTR_ADD if bits() == 64 && !code.is_constant(&operands[2]) => Some(2 * INSTRUCTION),
            // The vector unit has no instruction for a field of a double word: it shifts, and then extracts from a word.
            G_UBFX | G_SBFX if code.ty(&operands[0]).bits() == 64 => Some(4 * INSTRUCTION),
            // Most instructions can negate an input, and some multiply-adds can widen one.
            G_FNEG if is_float(code.sole_user(operands)?.0) => Some(0),
            G_FPEXT => {
                let fused = match code.sole_user(operands)? {
                    (G_FNEG, negation) => code.sole_user(negation)?.0,
                    (user, _) => user,
                };
                let (wide, narrow) = (code.ty(&operands[0]), code.ty(&operands[1]));
                (matches!(fused, G_FMA | G_FMAD) && self.widens_freely(code.function, fused, wide, narrow))
                    .then_some(0)
            }
            _ => None,
        }
    }
}
