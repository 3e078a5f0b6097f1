//! What a target gives the optimiser: its passes, its costs, and what it can take.

use super::{BuiltIn, Constraints, Editor, Group, Sequence};
use bittracker::mir::{Function, Inst, Operand, VReg};
use bittracker::target::{Opcode, Target};
use std::any::Any;

/// The price of code, in hundredths of an instruction word.
pub(crate) type Cost = i32;

/// The optimiser's side of a target, for its selected code or for its generic code.
pub(crate) trait Backend: Any + Sync {
    fn target(&self) -> &'static Target;

    /// Whether it is for the code before instruction selection.
    fn is_generic(&self) -> bool {
        false
    }

    /// Its own passes. The common ones serve every back end.
    fn passes(&self) -> Vec<BuiltIn>;

    /// Its lists of passes. The first runs when none is named.
    fn groups(&self) -> &'static [Group];

    /// The price of an instruction. If it is part of the sequence `pending`, it may name registers that `function` does
    /// not have yet.
    fn cost(
        &self,
        function: &Function,
        opcode: Opcode,
        operands: &[Operand],
        pending: Option<&Sequence>,
    ) -> Cost;

    /// The price of the time by which `sequence`, in the place of `inst`, holds up what follows.
    fn delay(&self, _editor: &Editor, _inst: Inst, _sequence: &Sequence) -> Cost {
        0
    }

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

    /// The physical registers that its rules give to new instructions.
    fn physical_registers(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a copy that a PHI reads is better left to LLVM's coalescer.
    fn keeps_copies_into_phis(&self) -> bool {
        false
    }

    /// Whether any instruction may read a subregister. If not, only a copy may.
    fn reads_parts(&self) -> bool {
        true
    }

    /// If its code has `SUBREG_TO_REG`: whether an opcode clears the bits above its result, as that counts on.
    fn clears_upper_bits(&self) -> Option<fn(Opcode) -> bool> {
        None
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
        self.load_constant(function, &mut sequence, reg, value)?;
        Some(sequence)
    }
}
