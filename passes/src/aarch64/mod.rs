//! The passes for selected AArch64 code, their order and their prices.

mod combine;
mod cost;
mod floats;
mod fusion;
mod integers;
mod latency;
mod loops;
mod opcodes;
mod regroup;
mod shapes;
mod site;
mod timing;

pub(crate) use combine::COMBINE;

use crate::common::{CONSTANTS, COPY_GENERATION, COPY_PROPAGATION, DEAD_CODE, REDUNDANT};
use crate::machine::{Cost, Machine};
use crate::pipeline::Group;
use crate::{Pipeline, Sequence};
use bittracker::mir::{Function, Operand, VReg};
use bittracker::semantics::sign_extend;
use bittracker::target::aarch64::{AARCH64, GPR32, GPR64};
use bittracker::target::{Opcode, Target};

pub(crate) const MACHINE_COMBINER: Group = Group {
    name: "machine-combiner",
    summary: "the default for selected AArch64 code: dead-code to copy-propagation, then combine",
    passes: &[&DEAD_CODE, &CONSTANTS, &REDUNDANT, &COPY_GENERATION, &COPY_PROPAGATION, &COMBINE],
    rounds: 1,
};

pub(crate) struct AArch64;

impl Machine for AArch64 {
    fn target(&self) -> &'static Target {
        &AARCH64
    }

    fn default_pipeline(&self) -> Pipeline {
        MACHINE_COMBINER.pipeline()
    }

    fn cost(&self, function: &Function, opcode: Opcode, operands: &[Operand]) -> Cost {
        cost::of(function, opcode, operands)
    }

    fn copy_cost(&self) -> Cost {
        cost::INSTRUCTION
    }

    /// LLVM's later passes for AArch64 rebuild instructions from their registers alone.
    fn reads_parts(&self) -> bool {
        false
    }

    fn extends_in_place(&self) -> bool {
        true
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
        let class = [GPR32, GPR64].into_iter().find(|&it| AARCH64.common_subclass(own, it).is_some())?;
        let width = AARCH64.width(class);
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
