//! What the editor and the target-independent passes need to know about an instruction set.

use crate::rewrite::Constraints;
use crate::{Pipeline, Sequence};
use bittracker::mir::{Function, Operand, VReg};
use bittracker::target::{Opcode, Target};

/// The price of code, in hundredths of an instruction word.
pub(crate) type Cost = i32;

/// The optimiser's side of a target.
pub(crate) trait Machine: Sync {
    fn target(&self) -> &'static Target;

    /// The passes that run when none is named.
    fn default_pipeline(&self) -> Pipeline;

    /// The price of an instruction. Its operands may name registers that `function` does not have yet.
    fn cost(&self, function: &Function, opcode: Opcode, operands: &[Operand]) -> Cost;

    /// The price of a copy that the register allocator cannot remove.
    fn copy_cost(&self) -> Cost;

    fn copy(&self) -> Opcode {
        self.target().opcode("COPY").unwrap_or(Opcode::UNKNOWN)
    }

    fn reg_sequence(&self) -> Opcode {
        self.target().opcode("REG_SEQUENCE").unwrap_or(Opcode::UNKNOWN)
    }

    /// Whether `function` may gain an instruction with this opcode.
    fn has(&self, function: &Function, opcode: Opcode) -> bool {
        function.target().info(opcode).since <= function.attributes().cpu.version
    }

    /// Whether `function` may gain these instructions, each of which has the operands that its opcode takes.
    fn accepts(&self, _function: &Function, _sequence: &Sequence) -> bool {
        true
    }

    /// The valid code that it may not gain either, because of LLVM's later passes.
    fn constraints(&self) -> Option<&'static dyn Constraints> {
        None
    }

    /// Whether its rules know more of some opaque instructions than the verifier does.
    fn rewrites_opaque(&self) -> bool {
        true
    }

    /// Whether any instruction may read a subregister. If not, only a copy may.
    fn reads_parts(&self) -> bool {
        true
    }

    /// Whether its code has `SUBREG_TO_REG`, which counts on the instruction that wrote its input.
    fn extends_in_place(&self) -> bool {
        false
    }

    /// Whether a later pass of LLVM's removes a branch on a constant.
    fn folds_branches(&self) -> bool {
        true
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

/// Those for selected code.
const SELECTED: [&dyn Machine; 2] = [&crate::hexagon::Hexagon, &crate::aarch64::AArch64];
/// Those for generic code.
const GENERIC: [&dyn Machine; 2] = [&crate::generic::AARCH64, &crate::generic::AMDGPU];

/// The machines of `target`, the one for selected code first.
pub(crate) fn for_target(target: &Target) -> impl Iterator<Item = &'static dyn Machine> {
    SELECTED.into_iter().chain(GENERIC).filter(|machine| std::ptr::eq(machine.target(), target))
}

pub(crate) fn for_function(function: &Function) -> &'static dyn Machine {
    let mut machines = for_target(function.target());
    if function.is_generic() { machines.last() } else { machines.next() }.expect("every target has a machine")
}
