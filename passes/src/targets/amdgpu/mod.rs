//! Generic code for AMDGPU.

mod addressing;
mod float_unit;
mod index;
mod legal;
mod median;
mod negate;
pub(crate) mod placement;
mod scale;

use crate::Rule;
use crate::generic::floats::FloatUnit;
use crate::generic::price::INSTRUCTION;
use crate::generic::selector::Selector;
use crate::generic::{Draft, Pattern};
use crate::rewrite::Cost;
use bittracker::mir::{Access, Function, Inst, Operand};
use bittracker::target::amdgpu::AMDGPU;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Target, Type};

pub(crate) const PATTERNS: &[Pattern] = &[
    Pattern::whole(
        Rule::new("amdgpu-negate-source", "the operation can negate its inputs at no cost").enabling(),
        &[G_FNEG, G_XOR],
        negate::into_source,
    ),
    Pattern::new(
        Rule::new("amdgpu-half-median", "the median of halves is one of them").enabling(),
        &[G_FPTRUNC],
        median::of_halves,
    ),
    Pattern::new(
        Rule::new("amdgpu-scale-by-select", "either factor is a power of two").enabling(),
        &[G_FMUL],
        scale::by_select,
    ),
    Pattern::new(
        Rule::new("amdgpu-scale-by-field", "the factor is an exponent with no fraction"),
        &[G_FMUL],
        scale::by_field,
    ),
    Pattern::new(
        Rule::new("amdgpu-scaled-index", "one multiply-add widens, scales and adds the index").enabling(),
        &[G_PTR_ADD],
        index::scaled,
    ),
];

const fn own(name: &str) -> Opcode {
    AMDGPU.opcode(name).expect("the table has it")
}

const MEDIAN: Opcode = own("G_AMDGPU_FMED3");
const MIN_LEGACY: Opcode = own("G_AMDGPU_FMIN_LEGACY");
const MAX_LEGACY: Opcode = own("G_AMDGPU_FMAX_LEGACY");
const RECIPROCAL: Opcode = own("G_AMDGPU_RCP_IFLAG");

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
fn intrinsic<'a>(d: &Draft<'a, '_>, inst: Inst) -> Option<&'a str> {
    let &Operand::Other(text) = d.function.operands(inst).get(1)? else { return None };
    let name = d.function.text(text).strip_prefix("intrinsic(@llvm.amdgcn.")?.strip_suffix(')');
    name.filter(|_| d.function.opcode(inst) == G_INTRINSIC)
}

pub(crate) struct Amdgpu;

impl Selector for Amdgpu {
    fn target(&self) -> &'static Target {
        &AMDGPU
    }

    fn patterns(&self) -> &'static [Pattern] {
        PATTERNS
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

    /// The vector unit has no instruction for a field of a double word: it shifts, and then extracts from a
    /// word.
    fn cost(&self, function: &Function, opcode: Opcode, operands: &[Operand]) -> Option<Cost> {
        let source = operands.get(1)?.used().filter(|_| matches!(opcode, G_UBFX | G_SBFX))?.reg;
        (source.index() < function.regs().len() && function.width(source) == 64).then_some(2 * INSTRUCTION)
    }
}
