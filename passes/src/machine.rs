//! What the editor and the target-independent passes need to know about an instruction set.

use crate::{Pipeline, Sequence};
use bittracker::mir::{Function, Operand, VReg};
use bittracker::target::{Opcode, Target};

/// The price of code, in hundredths of an instruction word.
pub(crate) type Cost = i32;

/// The optimiser's side of a target.
pub(crate) trait Machine: Sync {
    /// The name of its [`Target`].
    fn name(&self) -> &'static str;

    /// The passes that run when none is named.
    fn default_pipeline(&self) -> Pipeline;

    /// The price of an instruction. Its operands may name registers that `function` does not have yet.
    fn cost(&self, function: &Function, opcode: Opcode, operands: &[Operand]) -> Cost;

    /// The price of a copy that the register allocator cannot remove.
    fn copy_cost(&self) -> Cost;

    /// `COPY`.
    fn copy(&self) -> Opcode;

    /// `REG_SEQUENCE`.
    fn reg_sequence(&self) -> Opcode;

    /// Whether `function` may gain an instruction with this opcode.
    fn has(&self, function: &Function, opcode: Opcode) -> bool {
        function.target().info(opcode).since <= function.attributes().cpu.version
    }

    /// Adds to `sequence` code that puts `value` in `reg`.
    fn load_constant(
        &self,
        function: &Function,
        sequence: &mut Sequence,
        reg: VReg,
        value: u64,
    ) -> Option<()>;

    /// That code alone.
    fn constant(&self, function: &Function, reg: VReg, value: u64) -> Option<Sequence> {
        let mut sequence = Sequence::new(function);
        self.load_constant(function, &mut sequence, reg, value).map(|()| sequence)
    }
}

const MACHINES: [&dyn Machine; 1] = [&crate::hexagon::Hexagon];

pub(crate) fn for_target(target: &Target) -> &'static dyn Machine {
    MACHINES.into_iter().find(|machine| machine.name() == target.name()).expect("every target has a machine")
}
