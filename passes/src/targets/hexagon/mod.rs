//! The back end for Hexagon: its passes, their order, its costs and its constraints.

mod addresses;
mod compares;
mod constants;
mod constraints;
mod cost;
mod fusion;
mod immediates;
mod loads;
mod opcodes;
pub(crate) mod placement;
mod predicates;
mod repair;
mod reschedule;
mod roots;
mod saturation;
mod simplify;
mod split;
mod stores;
mod synthesis;

use crate::rewrite::{Backend, BuiltIn, Constraints, Cost, Group, Sequence};
use bittracker::mir::{Function, Operand, VReg};
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{Opcode, Target};

const GROUPS: &[Group] = &[
    Group {
        name: "hexagon-bit-simplify",
        summary: "the default for Hexagon: dead-code to repair, repeated",
        passes: &[
            "dead-code",
            "constants",
            "redundant",
            "copy-generation",
            "copy-propagation",
            "simplify",
            "repair",
        ],
        repeats: true,
    },
    Group {
        name: "hexagon-loop-resched-pass",
        summary: "LLVM's name for reschedule",
        passes: &["reschedule"],
        repeats: false,
    },
];

pub(crate) struct Hexagon;

impl Backend for Hexagon {
    fn target(&self) -> &'static Target {
        &HEXAGON
    }

    fn passes(&self) -> Vec<BuiltIn> {
        vec![simplify::pass(), repair::pass(), reschedule::pass()]
    }

    fn groups(&self) -> &'static [Group] {
        GROUPS
    }

    fn cost(&self, function: &Function, opcode: Opcode, operands: &[Operand], _: Option<&Sequence>) -> Cost {
        cost::of(function, opcode, operands)
    }

    fn constraints(&self) -> Option<&'static dyn Constraints> {
        Some(&constraints::LaterPasses)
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
