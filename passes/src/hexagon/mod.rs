//! The Hexagon passes, their order and their prices.

mod addresses;
mod compares;
mod constants;
mod constraints;
mod cost;
mod fusion;
mod immediates;
mod loads;
mod opcodes;
mod predicates;
mod reschedule;
mod saturation;
mod simplify;
mod split;
mod stores;
mod synthesis;

pub(crate) use reschedule::RESCHEDULE;
pub(crate) use simplify::SIMPLIFY;

use crate::common::{CONSTANTS, COPY_GENERATION, COPY_PROPAGATION, DEAD_CODE, REDUNDANT};
use crate::machine::{Cost, Machine};
use crate::pipeline::Group;
use crate::rewrite::Constraints;
use crate::{Pipeline, Sequence};
use bittracker::mir::{Function, Operand, VReg};
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{Opcode, Target};

pub(crate) const BIT_SIMPLIFY: Group = Group {
    name: "hexagon-bit-simplify",
    summary: "the default for Hexagon: dead-code to simplify, repeated",
    passes: &[&DEAD_CODE, &CONSTANTS, &REDUNDANT, &COPY_GENERATION, &COPY_PROPAGATION, &SIMPLIFY],
    rounds: 3,
};

pub(crate) const LOOP_RESCHEDULING: Group = Group {
    name: "hexagon-loop-resched-pass",
    summary: "LLVM's name for reschedule",
    passes: &[&RESCHEDULE],
    rounds: 1,
};

pub(crate) struct Hexagon;

impl Machine for Hexagon {
    fn target(&self) -> &'static Target {
        &HEXAGON
    }

    fn default_pipeline(&self) -> Pipeline {
        BIT_SIMPLIFY.pipeline()
    }

    fn cost(&self, function: &Function, opcode: Opcode, operands: &[Operand]) -> Cost {
        cost::of(function, opcode, operands)
    }

    fn constraints(&self) -> Option<&'static dyn Constraints> {
        Some(&constraints::LaterPasses)
    }

    fn rewrites_opaque(&self) -> bool {
        false
    }

    fn copy_cost(&self) -> Cost {
        cost::COPY
    }

    fn load_constant(
        &self,
        function: &Function,
        sequence: &mut Sequence,
        reg: VReg,
        value: u64,
    ) -> Option<()> {
        constants::load(function, sequence, reg, value)
    }
}
