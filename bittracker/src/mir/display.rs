//! Spells the parts of a function as MIR does. The function need not have come from text.

use super::{Block, Function, Inst, Operand, RegFlags, Value};
use crate::target::OperandInfo;
use crate::target::generic::spelling;
use std::fmt::{self, Display, Write};

/// The words before a register, in the order that llc prints them. An earlier word takes its flags away
/// from the later ones.
pub(super) const REGISTER_WORDS: [(&str, RegFlags); 10] = [
    ("implicit-def", RegFlags::IMPLICIT.union(RegFlags::DEF)),
    ("implicit", RegFlags::IMPLICIT),
    ("def", RegFlags::DEF),
    ("internal", RegFlags::INTERNAL),
    ("dead", RegFlags::DEAD),
    ("killed", RegFlags::KILLED),
    ("undef", RegFlags::UNDEF),
    ("early-clobber", RegFlags::EARLY_CLOBBER),
    ("renamable", RegFlags::RENAMABLE),
    ("debug-use", RegFlags::DEBUG),
];

impl Operand {
    /// How a register is accessed. Other operands have no flags.
    pub(crate) fn reg_flags(&self) -> RegFlags {
        match *self {
            Self::Reg { flags, .. } | Self::Physical { flags, .. } => flags,
            _ => RegFlags::empty(),
        }
    }
}

impl Function {
    /// `inst` without its flags, debug location and memory operands: `%2:intregs = A2_addi %1, 4`.
    pub fn display(&self, inst: Inst) -> impl Display {
        fmt::from_fn(move |f| self.write_inst(f, inst, std::iter::empty()).map(drop))
    }

    /// `operand` as it would stand after an opcode: `killed %1.isub_lo`.
    pub fn display_operand(&self, operand: &Operand) -> impl Display {
        let operand = *operand;
        fmt::from_fn(move |f| self.write_operand(f, &operand, RegFlags::empty()))
    }

    /// A register or its part: `%1.isub_lo`.
    pub fn display_value(&self, value: impl Into<Value>) -> impl Display {
        let Value { reg, sub } = value.into();
        fmt::from_fn(move |f| {
            self.reg_name(reg).fmt(f)?;
            sub.map_or(Ok(()), |sub| write!(f, ".{}", self.target.subreg_info(sub).name))
        })
    }

    /// The label of `block`, without its colon: `bb.2.for.body`.
    pub fn display_block(&self, block: Block) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "bb.{}", self.block_number(block))?;
            self.block_name(block).map_or(Ok(()), |name| write!(f, ".{name}"))
        })
    }

    /// Writes `inst` with `flags` before its opcode, and says whether any operand follows the opcode.
    pub(super) fn write_inst<'a>(
        &self,
        out: &mut impl Write,
        inst: Inst,
        mut flags: impl Iterator<Item = &'a str>,
    ) -> Result<bool, fmt::Error> {
        let is_result = |operand: &&Operand| {
            operand.reg_flags().intersects(RegFlags::DEF)
                && !operand.reg_flags().intersects(RegFlags::IMPLICIT)
        };
        let operands = self.operands(inst);
        let (results, inputs) = operands.split_at(operands.iter().take_while(is_result).count());
        for (position, result) in results.iter().enumerate() {
            self.write_operand(out, result, RegFlags::DEF)?;
            self.write_type(out, result)?;
            out.write_str(if position + 1 == results.len() { " = " } else { ", " })?;
        }
        flags.try_for_each(|flag| write!(out, "{flag} "))?;
        out.write_str(self.opcode_name(inst))?;
        let (listed, mut position) = (self.info(inst).operands, results.len());
        let ty = results.first().and_then(|result| self.class(result.defined()?).ty());
        while let Some(input) = operands.get(position) {
            out.write_str(if position == results.len() { " " } else { ", " })?;
            if let Some((text, count)) = ty.and_then(|ty| {
                spelling::write(
                    self.opcode(inst),
                    position,
                    ty,
                    operands[position..].iter().map_while(Operand::imm),
                )
            }) {
                out.write_str(&text)?;
                position += count;
                continue;
            }
            self.write_operand(out, input, RegFlags::empty())?;
            // As in llc, the operands that must have one type show it once.
            let is_shown = matches!(listed.get(position), Some(it @ OperandInfo::Typed(_)) if listed[..position].contains(it));
            if !is_shown || input.used().is_some_and(|value| self.def(value.reg).is_none()) {
                self.write_type(out, input)?;
            }
            position += 1;
        }
        Ok(!inputs.is_empty())
    }

    fn write_type(&self, out: &mut impl Write, operand: &Operand) -> fmt::Result {
        let Operand::Reg { value, .. } = operand else { return Ok(()) };
        self.class(value.reg).ty().map_or(Ok(()), |ty| write!(out, "({ty})"))
    }

    /// `implied` are the flags that the operand's place already shows.
    fn write_operand(&self, out: &mut impl Write, operand: &Operand, implied: RegFlags) -> fmt::Result {
        let mut unsaid = operand.reg_flags().difference(implied);
        for (word, flags) in REGISTER_WORDS {
            if flags.difference(unsaid) == RegFlags::empty() {
                unsaid = unsaid.difference(flags);
                write!(out, "{word} ")?;
            }
        }
        match *operand {
            Operand::Reg { value, flags, .. } => {
                write!(out, "{}", self.display_value(value))?;
                if flags.intersects(RegFlags::DEF) || self.def(value.reg).is_none() {
                    write!(out, ":{}", self.target.class_info(self.class(value.reg)).name)?;
                }
            }
            Operand::Physical { name, .. } => write!(out, "${}", self.text(name))?,
            Operand::Imm(number) => write!(out, "{number}")?,
            Operand::Block(block) => write!(out, "%bb.{}", self.block_number(block))?,
            Operand::SubIndex(sub) => write!(out, "%subreg.{}", self.target.subreg_info(sub).name)?,
            Operand::Frame { name, .. } | Operand::Symbol(name) | Operand::Other(name) => {
                out.write_str(self.text(name))?;
            }
        }
        match *operand {
            Operand::Reg { tied: Some(result), .. } | Operand::Physical { tied: Some(result), .. } => {
                write!(out, "(tied-def {result})")
            }
            _ => Ok(()),
        }
    }
}
