//! What a rule of the combiner is given, and what it gives back.

use super::opcodes::result_class;
use super::timing::Timing;
use crate::{Editor, Rule, Sequence};
use bittracker::mir::{Function, Inst, Marks, Operand, RegFlags, Text, VReg};
use bittracker::target::{Opcode, OpcodeFlags, Role};
use smallvec::SmallVec;

/// How many instructions that only move bits may stand between a result and its reader.
const REACH: usize = 6;

/// The physical registers that new instructions read.
pub(super) struct Names {
    zeros: [Text; 2],
    float_control: Text,
}

impl Names {
    pub fn new(editor: &mut Editor) -> Self {
        Self {
            zeros: ["wzr", "xzr"].map(|name| editor.physical_name(name)),
            float_control: editor.physical_name("fpcr"),
        }
    }
}

/// What a rewrite is for, which decides when it pays.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    /// Less code or an earlier result, and no longer a critical path.
    Size,
    /// The same, but in a loop the vector unit's throughput matters more than any path.
    Throughput,
    /// An earlier result.
    Depth,
}

pub(super) struct Proposal {
    pub rule: &'static Rule,
    pub aim: Aim,
    pub sequence: Sequence,
    /// The instruction whose work the sequence takes over, along with that of the root.
    pub absorbed: Option<Inst>,
}

/// An instruction that might be rewritten.
pub(super) struct Site<'a, 'e> {
    pub editor: &'a Editor<'e>,
    pub root: Inst,
    pub result: VReg,
    pub names: &'a Names,
    pub timing: &'a Timing,
    pub in_loop: bool,
    /// The last call or instruction with side effects in the block so far.
    pub last_effect: Option<Inst>,
    /// The last one that wrote the floating-point control register.
    pub last_mode_change: Option<Inst>,
}

impl Site<'_, '_> {
    pub fn function(&self) -> &Function {
        self.editor.function()
    }

    /// The explicit inputs of `inst`.
    pub fn inputs(&self, inst: Inst) -> &[Operand] {
        let (operands, info) = (self.function().operands(inst), self.function().info(inst));
        operands.get(info.results.into()..info.operands.len()).unwrap_or_default()
    }

    /// The input of the root on `side`, and then its other one.
    pub fn sides(&self, side: usize) -> Option<[Operand; 2]> {
        let inputs = self.inputs(self.root);
        Some([*inputs.get(side)?, *inputs.get(1 - side)?])
    }

    /// The instructions that die when the root stops reading `operand`: its definition, and as long as that
    /// only moves bits, the definition of what it reads. Each could be done at the root instead.
    pub fn feeders(&self, operand: Operand) -> impl Iterator<Item = Inst> {
        let function = self.function();
        let private = move |operand: &Operand| {
            self.editor.private_def(operand.input()?).filter(|&def| self.can_sink(def))
        };
        let source = move |&def: &Inst| {
            (function.role(def) != Role::Ordinary || self.editor.moved_result(def).is_some()).then_some(())?;
            function.operands(def).iter().rev().find_map(private)
        };
        std::iter::successors(private(&operand), source).take(REACH)
    }

    /// The feeder whose result is `operand` itself, and that does more than pass it on.
    pub fn producer(&self, operand: Operand) -> Option<Inst> {
        let def = self.feeders(operand).last()?;
        let (value, result) = (operand.input()?, self.editor.sole_result(def)?);
        let is_alike = self.editor.is_wide(value) == self.editor.is_wide(result.into());
        (value == result.into() || is_alike && self.editor.can_stand_for(result.into(), value)).then_some(def)
    }

    fn can_sink(&self, inst: Inst) -> bool {
        let function = self.function();
        let follows = |fence: Option<Inst>| fence.is_none_or(|fence| function.precedes(fence, inst));
        let is_float = function.info(inst).flags.has(OpcodeFlags::RAISES);
        let is_quiet = function.marks(inst).has(Marks::NO_FP_EXCEPT);
        function.block_of(inst) == function.block_of(self.root)
            && self.editor.is_arithmetic(inst)
            && self.inputs(inst).iter().all(|input| self.is_steady(input))
            && (!is_float || follows(self.last_mode_change) && (is_quiet || follows(self.last_effect)))
    }

    /// Whether an operand has the same value wherever it is read.
    fn is_steady(&self, operand: &Operand) -> bool {
        !matches!(operand, Operand::Physical { name, .. } if !self.names.zeros.contains(name))
    }

    pub fn zero(&self, width: u32) -> Operand {
        Operand::Physical {
            name: self.names.zeros[usize::from(width > 32)],
            flags: RegFlags::NONE,
            tied: None,
        }
    }

    /// Adds an instruction that writes a new register, and returns a read of that.
    pub fn compute(&self, sequence: &mut Sequence, opcode: Opcode, inputs: &[Operand]) -> Option<Operand> {
        let reg = sequence.new_reg(result_class(opcode)?);
        self.assign(sequence, opcode, reg, inputs);
        Some(Operand::read(reg))
    }

    /// Adds the instruction that writes the result of the root.
    pub fn finish(&self, sequence: &mut Sequence, opcode: Opcode, inputs: &[Operand]) {
        self.assign(sequence, opcode, self.result, inputs);
    }

    fn assign(&self, sequence: &mut Sequence, opcode: Opcode, reg: VReg, inputs: &[Operand]) {
        let untied = |&operand: &Operand| match operand {
            Operand::Reg { value, flags, .. } => Operand::Reg { value, flags, tied: None },
            _ => operand,
        };
        let mut inputs: SmallVec<[Operand; 5]> = inputs.iter().map(untied).collect();
        if self.function().target().info(opcode).implicit_uses == ["fpcr"] {
            inputs.push(Operand::Physical {
                name: self.names.float_control,
                flags: RegFlags::IMPLICIT,
                tied: None,
            });
        }
        sequence.assign(opcode, reg, &inputs);
    }

    /// The marks of an instruction that does the work of the root and of `inner`. The root's licences cover
    /// its result, but a promise must hold of both.
    pub fn fused_marks(&self, inner: Inst) -> Marks {
        let [own, inner] = [self.root, inner].map(|inst| self.function().marks(inst));
        own.common(inner).with(own.without(Marks::PROMISES.with(Marks::NO_FP_EXCEPT)))
    }

    /// Whether `inst` has all of `marks`.
    pub fn allows(&self, inst: Inst, marks: Marks) -> bool {
        self.function().marks(inst).common(marks) == marks
    }
}
