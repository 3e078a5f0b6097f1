//! The back end for Hexagon: its passes, their order, its costs and its constraints.

mod addresses;
mod bounds;
mod carries;
mod chains;
mod clamps;
mod compares;
mod cone;
mod constants;
mod constraints;
mod cost;
mod counters;
mod extenders;
mod extensions;
mod finish;
mod fusion;
mod hvx;
mod idioms;
mod immediates;
mod loads;
mod opcodes;
pub(crate) mod placement;
mod predicates;
mod products;
mod repair;
mod reschedule;
mod roots;
mod saturation;
mod schedule;
mod shorten;
mod simplify;
mod split;
mod stores;
mod synthesis;

use crate::rewrite::{Backend, BuiltIn, Constraints, Cost, Editor, Group, Sequence};
use bittracker::mir::{Function, Inst, Operand, VReg};
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{Opcode, Target};

const GROUPS: &[Group] = &[
    Group {
        name: "hexagon-bit-simplify",
        summary: "the default for Hexagon: dead-code to repair, repeated, and then shorten and finish",
        passes: &[
            "dead-code",
            "hvx",
            "counters",
            "constants",
            "redundant",
            "copy-generation",
            "copy-propagation",
            "simplify",
            "repair",
            "shorten",
            "finish",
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
        vec![
            hvx::pass(),
            counters::pass(),
            simplify::pass(),
            repair::pass(),
            shorten::pass(),
            finish::pass(),
            reschedule::pass(),
        ]
    }

    fn groups(&self) -> &'static [Group] {
        GROUPS
    }

    fn cost(&self, function: &Function, opcode: Opcode, operands: &[Operand], _: Option<&Sequence>) -> Cost {
        cost::of(function, opcode, operands)
    }

    fn delay(&self, editor: &Editor, inst: Inst, sequence: &Sequence) -> Cost {
        -schedule::time_saved(editor, inst, sequence).min(0)
    }

    fn constraints(&self) -> Option<&'static dyn Constraints> {
        Some(&constraints::LaterPasses)
    }

    fn physical_registers(&self) -> &'static [&'static str] {
        &[saturation::OVERFLOW]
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
