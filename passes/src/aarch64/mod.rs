//! The AArch64 passes, their order and their prices.

use crate::generic::{CONSTANTS, COPY_PROPAGATION, DEAD_CODE};
use crate::machine::{Cost, Machine};
use crate::pipeline::{BuiltIn, Group};
use crate::{Pipeline, Sequence};
use bittracker::mir::{Function, Operand, VReg};
use bittracker::target::aarch64::{AARCH64, GPR32, GPR64};
use bittracker::target::{Opcode, Role};

const fn named(name: &str) -> Opcode {
    AARCH64.opcode(name).expect("the opcode table has every name that a rule uses")
}

pub(crate) const COMBINE: BuiltIn =
    BuiltIn { name: "combine", summary: "AArch64: fuse and regroup arithmetic", rules: &[], run: |_| {} };

pub(crate) const MACHINE_COMBINER: Group = Group {
    name: "machine-combiner",
    summary: "the default for selected AArch64 code",
    passes: &[&DEAD_CODE, &CONSTANTS, &COPY_PROPAGATION, &COMBINE],
    rounds: 2,
};

pub(crate) struct AArch64;

impl Machine for AArch64 {
    fn name(&self) -> &'static str {
        "aarch64"
    }

    fn default_pipeline(&self) -> Pipeline {
        MACHINE_COMBINER.pipeline()
    }

    fn cost(&self, function: &Function, opcode: Opcode, _operands: &[Operand]) -> Cost {
        if function.target().info(opcode).role == Role::Ordinary { 100 } else { 0 }
    }

    fn copy_cost(&self) -> Cost {
        100
    }

    fn copy(&self) -> Opcode {
        const { named("COPY") }
    }

    fn reg_sequence(&self) -> Opcode {
        const { named("REG_SEQUENCE") }
    }

    fn load_constant(
        &self,
        function: &Function,
        sequence: &mut Sequence,
        reg: VReg,
        value: u64,
    ) -> Option<()> {
        let is_in = |class| AARCH64.is_subclass(function.class(reg), class);
        let opcode = match () {
            () if is_in(GPR32) => const { named("MOVi32imm") },
            () if is_in(GPR64) => const { named("MOVi64imm") },
            () => return None,
        };
        sequence.assign(opcode, reg, &[Operand::Imm(value as i64)]);
        Some(())
    }
}
