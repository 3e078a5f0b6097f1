//! Generic code for AMDGPU.

use super::Pattern;
use super::selector::Selector;
use bittracker::mir::{Access, Function};
use bittracker::target::amdgpu::AMDGPU;
use bittracker::target::{Opcode, Target, Type};

pub(super) const PATTERNS: &[Pattern] = &[];

pub(super) struct Amdgpu;

impl super::memory::Addressing for Amdgpu {}

impl super::floats::FloatUnit for Amdgpu {}

impl Selector for Amdgpu {
    fn target(&self) -> &'static Target {
        &AMDGPU
    }

    fn is_legal(
        &self,
        function: &Function,
        _opcode: Opcode,
        _types: &[Type],
        _access: Option<Access>,
    ) -> bool {
        !function.attributes().legalized
    }

    fn amount_type(&self, function: &Function, ty: Type) -> Type {
        if function.attributes().legalized && ty.lane_bits() >= 32 { ty.with_lane_bits(32) } else { ty }
    }

    fn narrows_freely(&self, wide: Type, narrow: Type) -> bool {
        (wide, narrow) == (Type::scalar(64), Type::scalar(32))
    }

    fn diverges(&self) -> bool {
        true
    }
}
