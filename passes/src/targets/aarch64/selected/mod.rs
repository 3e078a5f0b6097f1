//! The back end for selected AArch64 code: its passes, their order and its costs.

mod cost;
mod fields;
mod flags;
mod floats;
mod fusion;
mod integers;
mod latency;
mod loops;
mod opcodes;
mod profit;
mod regroup;
mod shapes;
mod shifts;
mod timing;
mod tree;

use crate::rewrite::{Backend, BuiltIn, Cost, Group, Sequence};
use bittracker::mir::{Function, Operand, VReg};
use bittracker::semantics::sign_extend;
use bittracker::target::aarch64::{AARCH64, GPR32, GPR64};
use bittracker::target::{Opcode, Role, Target};

const GROUPS: &[Group] = &[Group {
    name: "machine-combiner",
    summary: "the default for selected AArch64 code: dead-code to copy-propagation, then combine",
    passes: &["dead-code", "constants", "redundant", "copy-generation", "copy-propagation", "combine"],
    repeats: false,
}];

pub(crate) struct AArch64;

impl Backend for AArch64 {
    fn target(&self) -> &'static Target {
        &AARCH64
    }

    fn passes(&self) -> Vec<BuiltIn> {
        let summary = "fuse AArch64's multiplies with their sums, and shorten chains of arithmetic";
        vec![BuiltIn::new(
            "combine",
            summary,
            [
                fields::RULES,
                flags::RULES,
                integers::RULES,
                shifts::RULES,
                fusion::RULES,
                floats::RULES,
                regroup::RULES,
            ],
        )]
    }

    fn groups(&self) -> &'static [Group] {
        GROUPS
    }

    fn cost(&self, function: &Function, opcode: Opcode, operands: &[Operand], _: Option<&Sequence>) -> Cost {
        cost::of(function, opcode, operands)
    }

    fn copy_cost(&self) -> Cost {
        cost::INSTRUCTION
    }

    /// LLVM's later passes for AArch64 rebuild instructions from their registers alone.
    fn reads_parts(&self) -> bool {
        false
    }

    /// LLVM can load a constant again at such a copy. Without it, the constant holds a register across calls.
    fn keeps_copies_into_phis(&self) -> bool {
        true
    }

    /// Every instruction of the machine does, but a pseudo-instruction may become none.
    fn clears_upper_bits(&self) -> Option<fn(Opcode) -> bool> {
        Some(|opcode| AARCH64.info(opcode).role == Role::Ordinary && AARCH64.clears_upper_bits(opcode))
    }

    fn physical_registers(&self) -> &'static [&'static str] {
        &["wzr", "xzr", "fpcr"]
    }

    fn folds_branches(&self) -> bool {
        false
    }

    fn load_constant(
        &self,
        function: &Function,
        sequence: &mut Sequence,
        reg: VReg,
        value: u64,
    ) -> Option<()> {
        let own = sequence.class(function, reg);
        let class = if function.class_width(own) <= 32 { GPR32 } else { GPR64 };
        if !AARCH64.is_subclass(class, own) {
            AARCH64.common_subclass(own, class)?;
        }
        let width = function.class_width(class);
        let (opcode, number) = (opcodes::MOV_IMM.at(width), [Operand::Imm(sign_extend(value, width))]);
        if AARCH64.is_subclass(own, class) {
            sequence.assign(opcode, reg, &number);
        } else {
            let loaded = sequence.compute(opcode, class, &number);
            sequence.assign(opcodes::COPY, reg, &[Operand::read(loaded)]);
        }
        Some(())
    }
}
