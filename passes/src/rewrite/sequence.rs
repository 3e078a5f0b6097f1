//! Instructions that a rule would like to add.

use bittracker::mir::{Access, Function, Inst, MiFlags, Operand, VReg};
use bittracker::target::{Opcode, OpcodeFlags, RegClass};
use smallvec::SmallVec;

#[derive(Clone)]
pub(super) struct Step {
    pub opcode: Opcode,
    pub operands: SmallVec<[Operand; 5]>,
    /// The instruction whose memory access this one takes over.
    pub memory: Option<Inst>,
    /// What it makes of that access, in generic code.
    pub access: Option<Access>,
    pub mi_flags: MiFlags,
}

impl Step {
    fn new(opcode: Opcode, operands: SmallVec<[Operand; 5]>, memory: Option<Inst>) -> Self {
        Self { opcode, operands, memory, access: None, mi_flags: MiFlags::empty() }
    }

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

    /// Forgets its instructions and registers, and keeps its storage.
    pub(super) fn clear(&mut self) {
        self.new_regs.clear();
        self.steps.clear();
    }

    /// Makes an empty sequence fit `function` again after edits.
    pub(super) fn renumber(&mut self, function: &Function) {
        self.first_new = function.regs().len();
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
        self.steps.push(Step::new(opcode, SmallVec::from_slice(operands), None));
    }

    /// Adds an instruction that makes the same memory access as `original`.
    pub fn push_access(&mut self, opcode: Opcode, operands: &[Operand], original: Inst) {
        self.steps.push(Step::new(opcode, SmallVec::from_slice(operands), Some(original)));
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
        self.steps.push(Step::new(opcode, operands, None));
    }

    /// Gives the last instruction these flags. Without this it has none.
    pub fn set_flags(&mut self, mi_flags: MiFlags) {
        self.steps.last_mut().into_iter().for_each(|step| step.mi_flags = mi_flags);
    }

    /// Says what the last instruction makes of the access that it takes over.
    pub(crate) fn change_access(&mut self, access: Access) {
        self.steps.last_mut().into_iter().for_each(|step| step.access = Some(access));
    }

    /// Puts the register `to` wherever `from` stands.
    pub(crate) fn rename(&mut self, from: VReg, to: VReg) {
        for operand in self.steps.iter_mut().flat_map(|step| &mut step.operands) {
            if let Operand::Reg { value, .. } = operand
                && value.reg == from
            {
                value.reg = to;
            }
        }
    }

    /// Drops the instructions that only write new registers that the rest does not read.
    pub(crate) fn prune(&mut self, function: &Function) {
        let mut is_read = SmallVec::<[bool; 16]>::from_elem(false, self.new_regs.len());
        for at in (0..self.steps.len()).rev() {
            let step = &self.steps[at];
            let mut results = step.operands.iter().filter_map(Operand::defined).peekable();
            let is_idle = results.peek().is_some()
                && results.all(|reg| self.position(reg).is_some_and(|new| !is_read[new]))
                && !function
                    .target()
                    .info(step.opcode)
                    .flags
                    .intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE));
            if is_idle {
                self.steps.remove(at);
            } else {
                super::reads(&step.operands)
                    .filter_map(|reg| self.position(reg))
                    .for_each(|new| is_read[new] = true);
            }
        }
    }

    /// The opcode, the operands and the changed access of each instruction.
    pub(crate) fn instructions(&self) -> impl Iterator<Item = (Opcode, &[Operand], Option<Access>)> {
        self.steps.iter().map(|step| (step.opcode, &step.operands[..], step.access))
    }

    pub(crate) fn last_opcode(&self) -> Option<Opcode> {
        self.steps.last().map(|step| step.opcode)
    }

    /// The position of `reg` among the new registers.
    pub(crate) fn position(&self, reg: VReg) -> Option<usize> {
        reg.index().checked_sub(self.first_new)
    }

    pub(crate) fn class(&self, function: &Function, reg: VReg) -> RegClass {
        self.position(reg).map_or_else(|| function.class(reg), |new| self.new_regs[new])
    }

    /// Whether it only spells again what `inst` and the instructions that feed it already do.
    pub(super) fn repeats(&self, function: &Function, inst: Inst) -> bool {
        self.steps.len().checked_sub(1).is_some_and(|last| self.step_repeats(function, last, inst))
    }

    fn step_repeats(&self, function: &Function, at: usize, inst: Inst) -> bool {
        let step = &self.steps[at];
        let is_same = |(new, old): (&Operand, &Operand)| match (new.used(), old.used()) {
            (Some(new), Some(old)) if self.position(new.reg).is_some() => {
                let writer = self.steps[..at].iter().position(|step| step.writes(new.reg));
                let pair = writer.zip(function.def(old.reg));
                new.sub == old.sub && pair.is_some_and(|(at, def)| self.step_repeats(function, at, def))
            }
            (Some(new), Some(old)) => new == old,
            _ => new.defined().is_some() || new == old,
        };
        let operands = function.operands(inst);
        step.opcode == function.opcode(inst)
            && step.access.is_none()
            && step.operands.len() <= operands.len()
            && step.operands.iter().zip(operands).all(is_same)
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
            let (results, inputs) =
                words.split_at(step.operands.iter().take_while(|it| it.defined().is_some()).count());
            let assignment = if results.is_empty() { String::new() } else { results.join(", ") + " = " };
            format!("{assignment}{} {}", info.name, inputs.join(", ")).trim_end().to_owned()
        };
        self.steps.iter().map(line).collect()
    }
}
