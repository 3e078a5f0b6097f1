//! Each instruction has the number, kinds and widths of operands that its opcode takes.

use super::{Check, refuse};
use crate::mir::{Function, Inst, Operand, RegFlags, Value};
use crate::target::{OpcodeFlags, OperandInfo, RegClass, Role, SubReg};

struct Checker<'a> {
    function: &'a Function,
    inst: Inst,
    operands: &'a [Operand],
}

pub(super) fn check(function: &Function, inst: Inst) -> Check {
    let checker = Checker { function, inst, operands: function.operands(inst) };
    if checker.is_plainly_right() {
        return Ok(());
    }
    for (position, operand) in checker.operands.iter().enumerate() {
        checker.register(position, operand)?;
    }
    match function.role(inst) {
        Role::Phi => checker.phi(),
        Role::Copy => checker.count(2).and_then(|()| checker.result_and_inputs(&[1])),
        Role::Undefined => checker.count(1).and_then(|()| checker.result_and_inputs(&[])),
        Role::RegSequence => checker.reg_sequence(),
        Role::InsertSubreg => checker.insert_subreg(),
        Role::ExtractSubreg => {
            checker.count(3)?;
            checker.result_and_inputs(&[1])?;
            checker.part(1, 2, 0)
        }
        Role::SubregToReg => {
            checker.count(4)?;
            checker.result_and_inputs(&[2])?;
            checker.part(0, 3, 2)
        }
        Role::Ordinary if function.info(inst).name.is_empty() || function.opcode(inst).is_generic() => Ok(()),
        Role::Ordinary => checker.ordinary(),
        Role::Debug | Role::InlineAsm | Role::Label => Ok(()),
    }
}

impl Checker<'_> {
    /// A quick test that most instructions pass. It accepts none that the full check would refuse.
    #[inline]
    fn is_plainly_right(&self) -> bool {
        let info = self.function.info(self.inst);
        // Whether a register with no subregister and no tie is a result, unless it is implicit.
        let is_result = |operand: &Operand| match *operand {
            Operand::Reg { value: Value { sub: None, .. }, flags, tied: None }
            | Operand::Physical { flags, .. }
                if !flags.intersects(RegFlags::IMPLICIT) =>
            {
                Some(flags.intersects(RegFlags::DEF))
            }
            _ => None,
        };
        match (info.role, self.operands) {
            (Role::Copy, [to, from]) => is_result(to) == Some(true) && is_result(from) == Some(false),
            (Role::Ordinary, operands) if self.function.opcode(self.inst).is_generic() => {
                operands.iter().all(|it| !matches!(it, Operand::Reg { .. }) || is_result(it).is_some())
            }
            (Role::Ordinary, operands) if operands.len() >= info.operands.len() => {
                let (explicit, rest) = operands.split_at(info.operands.len());
                let fits = |(position, (wanted, found)): (usize, (&OperandInfo, &Operand))| {
                    let must_be_result = position < usize::from(info.results);
                    match (wanted, found) {
                        (&OperandInfo::Reg { class, .. }, Operand::Reg { value, .. }) => {
                            is_result(found) == Some(must_be_result)
                                && self.function.class(value.reg) == class
                        }
                        (OperandInfo::Imm(_) | OperandInfo::Other, Operand::Imm(_) | Operand::Block(_)) => {
                            !must_be_result
                        }
                        _ => false,
                    }
                };
                let is_implicit = |operand: &Operand| matches!(operand, Operand::Physical { flags, .. } if flags.intersects(RegFlags::IMPLICIT));
                info.operands.iter().zip(explicit).enumerate().all(fits) && rest.iter().all(is_implicit)
            }
            _ => false,
        }
    }

    #[cold]
    fn wants(&self, position: usize, what: &str) -> Check {
        refuse(self.inst, position, format!("{} takes {what} here", self.function.opcode_name(self.inst)))
    }

    fn has_part(&self, position: usize, class: RegClass, sub: SubReg) -> Check {
        let target = self.function.target();
        if target.subreg_class(class, sub).is_some() {
            return Ok(());
        }
        let (class, sub) = (target.class_info(class).name, target.subreg_info(sub).name);
        refuse(self.inst, position, format!("the class '{class}' has no subregister '{sub}'"))
    }

    /// What holds for a virtual register wherever it stands.
    fn register(&self, position: usize, operand: &Operand) -> Check {
        let Operand::Reg { value, flags, tied } = *operand else { return Ok(()) };
        let is_result = |result: u16| {
            self.operands
                .get(usize::from(result))
                .is_some_and(|result| result.reg_flags().intersects(RegFlags::DEF))
        };
        if tied.is_some_and(|result| !is_result(result)) {
            return refuse(self.inst, position, "'tied-def' must name a result".into());
        }
        match value.sub {
            Some(_) if flags.intersects(RegFlags::DEF) => {
                refuse(self.inst, position, "a subregister is written, so the code is not in SSA form".into())
            }
            Some(sub) => self.has_part(position, self.function.class(value.reg), sub),
            None => Ok(()),
        }
    }

    /// The class of the virtual register or part at `position`.
    fn class_at(&self, position: usize) -> Option<RegClass> {
        let Operand::Reg { value: Value { reg, sub }, .. } = self.operands[position] else { return None };
        let class = self.function.class(reg);
        sub.map_or(Some(class), |sub| self.function.target().subreg_class(class, sub))
    }

    /// Whether the register at `position` is as wide as those of `class`.
    fn fits(&self, position: usize, class: RegClass) -> Check {
        let target = self.function.target();
        let wanted = target.class_info(class);
        let fits = match (self.class_at(position), self.operands[position]) {
            // A generic register takes its width from its type.
            (Some(found), _) if found.ty().or(class.ty()).is_some() => {
                found.ty().zip(class.ty()).is_none_or(|(found, wanted)| found.bits() == wanted.bits())
            }
            (Some(found), _) => {
                let found = target.class_info(found);
                (found.width, found.is_scaled) == (wanted.width, wanted.is_scaled)
            }
            (None, Operand::Physical { name, .. }) => {
                let found = self.function.physical(self.function.text(name));
                found.is_none_or(|found| u32::from(found.width) == self.function.class_width(class))
            }
            (None, _) => true,
        };
        if fits {
            Ok(())
        } else {
            self.wants(position, &format!("a register of the class '{}'", wanted.name))
        }
    }

    /// The operands before the implicit registers at the end.
    fn explicit(&self) -> usize {
        self.operands.iter().take_while(|operand| !operand.reg_flags().intersects(RegFlags::IMPLICIT)).count()
    }

    #[cold]
    fn miscount(&self, position: Option<usize>, wanted: usize) -> Check {
        let (name, found) = (self.function.opcode_name(self.inst), self.explicit());
        refuse(
            self.inst,
            position,
            format!("{name} takes {wanted} operands, results included, but has {found}"),
        )
    }

    fn at_least(&self, wanted: usize) -> Check {
        if self.explicit() < wanted { self.miscount(None, wanted) } else { Ok(()) }
    }

    /// Register masks and metadata may follow the operands of any instruction.
    fn count(&self, wanted: usize) -> Check {
        self.at_least(wanted)?;
        let is_extra = |operand: &Operand| {
            !matches!(operand, Operand::Other(_)) && !operand.reg_flags().intersects(RegFlags::IMPLICIT)
        };
        let extra = self.operands[wanted..].iter().position(is_extra);
        extra.map_or(Ok(()), |extra| self.miscount(Some(wanted + extra), wanted))
    }

    fn is_register(&self, position: usize, is_result: bool) -> Check {
        match self.operands[position] {
            Operand::Reg { flags, .. } | Operand::Physical { flags, .. }
                if flags.intersects(RegFlags::DEF) == is_result =>
            {
                Ok(())
            }
            _ => self.wants(position, if is_result { "a result" } else { "a register to read" }),
        }
    }

    fn result_and_inputs(&self, inputs: &[usize]) -> Check {
        self.is_register(0, true)?;
        inputs.iter().try_for_each(|&input| self.is_register(input, false))
    }

    fn ordinary(&self) -> Check {
        let info = self.function.info(self.inst);
        match info.flags.intersects(OpcodeFlags::VARIADIC) {
            true => self.at_least(info.operands.len())?,
            false => self.count(info.operands.len())?,
        }
        for (position, (wanted, found)) in info.operands.iter().zip(self.operands).enumerate() {
            let is_result = position < usize::from(info.results);
            match (wanted, found) {
                (OperandInfo::Reg { .. }, Operand::Frame { .. }) if !is_result => {}
                (&OperandInfo::Reg { class, .. }, _) => {
                    self.is_register(position, is_result)?;
                    self.fits(position, class)?;
                }
                (OperandInfo::Imm(_), Operand::Reg { .. } | Operand::Physical { .. }) => {
                    return self.wants(position, "a number");
                }
                // A lone word is no constant of any kind.
                (OperandInfo::Imm(_), &Operand::Other(text))
                    if !self.function.text(text).contains([' ', '(', '<']) =>
                {
                    return self.wants(position, "a number");
                }
                _ if is_result => self.is_register(position, true)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Checks that there is a result and then pairs, and returns where each pair starts.
    fn pairs(&self, second: &str) -> Result<impl Iterator<Item = usize> + use<>, crate::mir::BuildError> {
        self.at_least(1)?;
        self.is_register(0, true)?;
        if self.operands.len().is_multiple_of(2) {
            self.wants(self.operands.len() - 1, &format!("a register and then {second}"))?;
        }
        Ok((1..self.operands.len()).step_by(2))
    }

    fn phi(&self) -> Check {
        let pairs = self.pairs("a block")?;
        let Some(class) = self.class_at(0) else { return self.wants(0, "a virtual register") };
        for input in pairs {
            if self.operands[input].used().is_none() {
                return self.wants(input, "a virtual register");
            }
            self.fits(input, class)?;
            if self.operands[input + 1].block().is_none() {
                return self.wants(input + 1, "a block");
            }
        }
        Ok(())
    }

    fn reg_sequence(&self) -> Check {
        self.pairs("a subregister index")?.try_for_each(|input| {
            self.is_register(input, false)?;
            self.part(0, input + 1, input)
        })
    }

    fn insert_subreg(&self) -> Check {
        self.count(4)?;
        self.result_and_inputs(&[1, 2])?;
        self.class_at(0).map_or(Ok(()), |class| self.fits(1, class))?;
        self.part(0, 3, 2)
    }

    /// Whether the operand at `index` names a part of `whole` that is as wide as `part`. An index that is
    /// written as a number leaves the instruction opaque.
    fn part(&self, whole: usize, index: usize, part: usize) -> Check {
        match (self.operands[index], self.class_at(whole)) {
            (Operand::SubIndex(sub), Some(class)) => {
                self.has_part(index, class, sub)?;
                self.function.target().subreg_class(class, sub).map_or(Ok(()), |class| self.fits(part, class))
            }
            (Operand::SubIndex(_) | Operand::Imm(_), _) => Ok(()),
            _ => self.wants(index, "a subregister index"),
        }
    }
}
