//! Whether an instruction may read a register, and whether a new instruction is valid.

use super::sequence::Step;
use super::{Editor, Outcome, Sequence, reads};
use bittracker::mir::{Block, Function, Inst, InstFlags, Operand, RegFlags, Use, VReg, Value};
use bittracker::target::generic::{self, Shape};
use bittracker::target::{OpcodeFlags, OpcodeInfo, OperandInfo, RegClass, Role, Target};

/// A point between two instructions.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub block: Block,
    pub after: Option<Inst>,
}

impl Place {
    /// Just before `inst`, or after the last PHI if `inst` is one.
    pub fn of(function: &Function, inst: Inst) -> Self {
        let block = function.block_of(inst);
        if function.role(inst) != Role::Phi {
            return Self { block, after: function.previous_inst(inst) };
        }
        // The label of a landing pad must come first too.
        let rest = std::iter::successors(function.last_phi(block), |&inst| function.next_inst(inst));
        let header = rest.take_while(|&inst| matches!(function.role(inst), Role::Phi | Role::Label));
        Self { block, after: header.last() }
    }

    /// Whether a terminator comes before it, so that only another may stand there.
    fn follows_branch(self, function: &Function) -> bool {
        std::iter::successors(self.after, |&inst| function.previous_inst(inst))
            .find(|&inst| function.role(inst) != Role::Debug)
            .is_some_and(|inst| function.info(inst).flags.intersects(OpcodeFlags::TERMINATOR))
    }
}

pub(super) fn is_tied(info: &OpcodeInfo, position: usize) -> bool {
    matches!(info.operands.get(position), Some(OperandInfo::Reg { tied: Some(_), .. }))
        || info.role == Role::InsertSubreg && position == 1
}

/// The class of `value`, whose register is in `class`.
fn part_class(target: &Target, class: RegClass, value: Value) -> Option<RegClass> {
    value.sub.map_or(Some(class), |sub| target.subreg_class(class, sub))
}

fn require(holds: bool, otherwise: Outcome) -> Result<(), Outcome> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Editor<'_> {
    /// The class of a register or subregister.
    pub fn class_of(&self, value: impl Into<Value>) -> Option<RegClass> {
        let value = value.into();
        part_class(self.function.target(), self.function.class(value.reg), value)
    }

    /// Whether `value` may stand where a register of `class` is needed.
    pub fn is_in(&self, value: impl Into<Value>, class: RegClass) -> bool {
        self.class_of(value).is_some_and(|own| self.function.target().is_subclass(own, class))
    }

    /// Whether the class of `reg` can be narrowed to lie within `class`.
    pub(crate) fn can_be_in(&self, reg: VReg, class: RegClass) -> bool {
        self.function.target().common_subclass(self.function.class(reg), class).is_some()
    }

    /// The `width` bits of `reg` from `low` up, if they are the register or a subregister.
    pub fn part(&self, reg: VReg, low: u32, width: u32) -> Option<Value> {
        let (target, class) = (self.function.target(), self.function.class(reg));
        let subs = target.class_info(class).parts.iter().filter(|part| target.subreg_info(part.0).is_tracked);
        let mut values = subs.map(|part| Some(part.0)).chain([None]).map(|sub| Value { reg, sub });
        values.find(|&value| self.function.span(value) == (low, width))
    }

    /// Whether `value` has more bits than are tracked.
    pub(crate) fn is_wide(&self, value: Value) -> bool {
        self.class_of(value).is_none_or(|class| self.function.target().is_wide(class))
    }

    /// Whether an instruction that takes the place of `inst` may read `reg`.
    pub fn is_available(&self, reg: VReg, inst: Inst) -> bool {
        self.reaches(reg, Place::of(self.function, inst))
    }

    /// Whether `reg` has been written, and not marked `dead`, on every path to `place`.
    fn reaches(&self, reg: VReg, place: Place) -> bool {
        let function = &*self.function;
        let Some(def) = self.live_def(reg) else { return false };
        if function.block_of(def) != place.block {
            return self.cfg().inst_dominates_block(function, def, place.block);
        }
        place.after.is_some_and(|after| !function.precedes(after, def))
    }

    /// The definition of `reg`, unless it marks `reg` as `dead`.
    fn live_def(&self, reg: VReg) -> Option<Inst> {
        let function = &*self.function;
        let is_dead = |operand: &Operand| matches!(operand, Operand::Reg { value, flags, .. } if value.reg == reg && flags.intersects(RegFlags::DEAD));
        function
            .def(reg)
            .filter(|&def| function.use_count(reg) > 0 || !function.operands(def).iter().any(is_dead))
    }

    /// Whether the read at `at` may become a read of `new`.
    pub(super) fn check_read(&self, at: Use, new: Value) -> Result<(), Outcome> {
        let function = &*self.function;
        let (info, operands) = (function.info(at.inst), function.operands(at.inst));
        let Operand::Reg { value: old, tied, flags } = operands[at.operand] else {
            return Err(Outcome::Class);
        };
        require(!function.flags(at.inst).intersects(InstFlags::BUNDLED), Outcome::Encoding)?;
        let needed = match info.operands.get(at.operand) {
            Some(&OperandInfo::Reg { class, .. }) => Some(class),
            _ => self.class_of(old),
        };
        let fits = needed.is_some_and(|class| self.is_in(new, class))
            && function.width(old) == function.width(new)
            && function.class(old.reg).ty() == function.class(new.reg).ty();
        let needs_whole = matches!(info.role, Role::InlineAsm | Role::ExtractSubreg)
            || flags.intersects(RegFlags::IMPLICIT);
        let needs_whole = needs_whole || info.role != Role::Copy && !self.backend.reads_parts();
        require(fits && !(needs_whole && new.sub.is_some()), Outcome::Class)?;
        require(self.clears_above(new) || !self.is_extended_in_place([at]), Outcome::Class)?;
        require(new.sub.is_none() || tied.is_none() && !is_tied(info, at.operand), Outcome::Tie)?;
        require(self.constraints_allow_read(at, new), Outcome::Constraint)?;
        match operands.get(at.operand + 1).and_then(Operand::block) {
            Some(block) if info.role == Role::Phi => {
                self.check_edge(new.reg, block, function.block_of(at.inst))
            }
            _ => self.check_reach(new.reg, Place::of(function, at.inst)),
        }
    }

    /// Whether a PHI of `to` may read `reg` on the edge from `from`.
    pub(crate) fn check_edge(&self, reg: VReg, from: Block, to: Block) -> Result<(), Outcome> {
        let reaches = |def| self.cfg().inst_dominates_edge(self.function, def, from, to);
        require(
            self.cfg().rank(from).is_none() || self.live_def(reg).is_some_and(reaches),
            Outcome::Dominance,
        )
    }

    /// Dominance means nothing in a block that no edge leads to.
    fn check_reach(&self, reg: VReg, place: Place) -> Result<(), Outcome> {
        require(self.cfg().rank(place.block).is_none() || self.reaches(reg, place), Outcome::Dominance)
    }

    /// Whether `sequence` is valid code at `place`.
    pub(super) fn check_sequence(&self, sequence: &Sequence, place: Place) -> Result<(), Outcome> {
        // The result of a PHI that is being replaced reaches `place`, but only until it is written anew.
        let is_early = |(at, step): (usize, &Step)| {
            reads(&step.operands).any(|reg| sequence.steps[at..].iter().any(|later| later.writes(reg)))
        };
        require(!sequence.steps.iter().enumerate().any(is_early), Outcome::Dominance)?;
        sequence.steps.iter().try_for_each(|step| self.check_step(sequence, step, place))?;
        require(self.backend.accepts(self.function, sequence), Outcome::Encoding)?;
        require(self.constraints_allow(sequence), Outcome::Constraint)
    }

    fn check_step(&self, sequence: &Sequence, step: &Step, place: Place) -> Result<(), Outcome> {
        let (function, target) = (&*self.function, self.function.target());
        let info = target.info(step.opcode);
        let is_complete = match info.flags.intersects(OpcodeFlags::VARIADIC) {
            _ if step.opcode.is_generic() => {
                let shape = |operand| Shape::of(operand, |reg| sequence.class(function, reg).ty());
                generic::misfit(step.opcode, info, &step.operands.iter().map(shape).collect::<Vec<_>>())
                    .is_none()
            }
            true => step.operands.len() >= info.operands.len(),
            false => {
                step.operands.len()
                    == info.operands.len() + info.implicit_defs.len() + info.implicit_uses.len()
            }
        };
        require(is_complete && self.backend.has(function, step.opcode), Outcome::Encoding)?;
        require(
            info.flags.intersects(OpcodeFlags::TERMINATOR) || !place.follows_branch(function),
            Outcome::Encoding,
        )?;
        if info.role != Role::Ordinary
            && let Some(reg) = step.operands.first().and_then(Operand::defined)
            && sequence.position(reg).is_none()
        {
            let source = step.operands.get(1).and_then(Operand::input);
            let clears = info.role == Role::Copy
                && source.is_some_and(|it| sequence.position(it.reg).is_none() && self.clears_above(it));
            require(clears || !self.is_extended_in_place(function.real_uses(reg)), Outcome::Class)?;
        }
        for (position, operand) in step.operands.iter().enumerate() {
            match (*operand, info.operands.get(position)) {
                (Operand::Reg { value, flags, .. }, needed) => {
                    let class = part_class(target, sequence.class(function, value.reg), value);
                    let fits = |own| match needed {
                        Some(&OperandInfo::Reg { class, .. }) => target.is_subclass(own, class),
                        Some(OperandInfo::Imm(_)) => false,
                        _ => true,
                    };
                    require(class.is_some_and(fits), Outcome::Class)?;
                    require(value.sub.is_none() || !is_tied(info, position), Outcome::Tie)?;
                    let is_old = sequence.position(value.reg).is_none();
                    if is_old && !flags.intersects(RegFlags::DEF.union(RegFlags::UNDEF)) {
                        let is_rewritten = || sequence.steps.iter().any(|step| step.writes(value.reg));
                        require(self.reaches(value.reg, place) || is_rewritten(), Outcome::Dominance)?;
                    }
                }
                (Operand::Imm(number), Some(OperandInfo::Imm(range))) => {
                    require(range.encodes(number), Outcome::Encoding)?;
                }
                (Operand::Symbol(_), Some(OperandInfo::Imm(range))) => {
                    require(range.extendable, Outcome::Encoding)?
                }
                (Operand::Imm(_) | Operand::Symbol(_), Some(OperandInfo::Reg { .. })) => {
                    return Err(Outcome::Class);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
