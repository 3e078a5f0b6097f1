//! Instructions that a rule would like to add.

use bittracker::mir::{Function, Inst, Operand, VReg};
use bittracker::target::{Opcode, RegClass};
use smallvec::SmallVec;

#[derive(Clone)]
pub(super) struct Step {
    pub opcode: Opcode,
    pub operands: SmallVec<[Operand; 5]>,
    /// The instruction whose memory access this one takes over.
    pub memory: Option<Inst>,
}

impl Step {
    pub fn writes(&self, reg: VReg) -> bool {
        self.operands.iter().any(|operand| operand.defined() == Some(reg))
    }
}

/// A few instructions that are not yet part of a function. Any edit to the function outdates it.
#[derive(Clone)]
pub struct Sequence {
    /// The index that the first new register will get.
    first_new: usize,
    pub(super) new_regs: SmallVec<[RegClass; 8]>,
    pub(super) steps: SmallVec<[Step; 2]>,
}

impl Sequence {
    /// An empty sequence for `function`.
    pub fn new(function: &Function) -> Self {
        Self { first_new: function.regs().len(), new_regs: SmallVec::new(), steps: SmallVec::new() }
    }

    /// One instruction.
    pub fn single(function: &Function, opcode: Opcode, operands: &[Operand]) -> Self {
        let mut sequence = Self::new(function);
        sequence.push(opcode, operands);
        sequence
    }

    /// A register that will exist once the sequence is in place.
    pub fn new_reg(&mut self, class: RegClass) -> VReg {
        self.new_regs.push(class);
        VReg::new(self.first_new + self.new_regs.len() - 1)
    }

    /// Adds an instruction with its operands, results first.
    pub fn push(&mut self, opcode: Opcode, operands: &[Operand]) {
        self.steps.push(Step { opcode, operands: SmallVec::from_slice(operands), memory: None });
    }

    /// Adds an instruction that makes the same memory access as `original`.
    pub fn push_access(&mut self, opcode: Opcode, operands: &[Operand], original: Inst) {
        self.steps.push(Step { opcode, operands: SmallVec::from_slice(operands), memory: Some(original) });
    }

    /// Adds an instruction whose one result is a new register of `class`.
    pub fn compute(&mut self, opcode: Opcode, class: RegClass, inputs: &[Operand]) -> VReg {
        let reg = self.new_reg(class);
        self.assign(opcode, reg, inputs);
        reg
    }

    /// Adds an instruction whose one result is `reg`.
    pub fn assign(&mut self, opcode: Opcode, reg: VReg, inputs: &[Operand]) {
        let operands = std::iter::once(Operand::write(reg)).chain(inputs.iter().copied()).collect();
        self.steps.push(Step { opcode, operands, memory: None });
    }

    pub(crate) fn last_opcode(&self) -> Option<Opcode> {
        self.steps.last().map(|step| step.opcode)
    }

    /// The position of `reg` among the new registers.
    pub(super) fn position(&self, reg: VReg) -> Option<usize> {
        reg.index().checked_sub(self.first_new)
    }

    pub(crate) fn class(&self, function: &Function, reg: VReg) -> RegClass {
        self.position(reg).map_or_else(|| function.class(reg), |new| self.new_regs[new])
    }

    /// The instructions as MIR. New registers have no numbers yet, and show as `%new0` and so on.
    pub(super) fn describe(&self, function: &Function) -> Vec<String> {
        let target = function.target();
        let word = |operand: &Operand| match *operand {
            Operand::Reg { value, .. } if let Some(new) = self.position(value.reg) => {
                let sub = value.sub.map(|sub| format!(".{}", target.subreg_info(sub).name));
                format!("%new{new}{}", sub.unwrap_or_default())
            }
            Operand::Reg { value, .. } => function.display_value(value).to_string(),
            _ => function.display_operand(operand).to_string(),
        };
        let line = |step: &Step| {
            let info = target.info(step.opcode);
            let words: Vec<_> = step.operands.iter().map(word).collect();
            let (results, inputs) = words.split_at(words.len().min(info.results.into()));
            let assignment = if results.is_empty() { String::new() } else { results.join(", ") + " = " };
            format!("{assignment}{} {}", info.name, inputs.join(", ")).trim_end().to_owned()
        };
        self.steps.iter().map(line).collect()
    }
}
