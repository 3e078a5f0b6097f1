//! Writes the difference between a function and its input, as edits for the plugin.

use super::names::Names;
use super::request::Input;
use super::types;
use super::wire::{DETAIL_SHIFT, Fault, NONE, Writer, operand};
use bittracker::dump::Rewrite;
use bittracker::mir::{Function, Inst, InstFlags, Operand, RegFlags, Text};
use bittracker::target::SubReg;
use rustc_hash::FxHashMap;

pub struct Answer<'a> {
    function: &'a Function,
    input: &'a Input,
    names: &'a Names,
    /// The plugin's index of each text.
    texts: FxHashMap<Text, usize>,
}

impl<'a> Answer<'a> {
    pub fn new(function: &'a Function, input: &'a Input, names: &'a Names) -> Self {
        Self { function, input, names, texts: input.texts.iter().copied().zip(0..).collect() }
    }

    pub fn write(&self, out: &mut Writer, remarks: &[Rewrite]) -> Result<(), Fault> {
        self.registers(out)?;
        self.old_insts(out)?;
        self.new_insts(out)?;
        out.list(remarks, |out, remark| {
            out.index(self.function.provenance(remark.inst).location.index());
            out.word(remark.obstacle.is_none().into());
            out.string(remark.rule);
            out.string(&describe(remark));
            Ok(())
        })
    }

    fn registers(&self, out: &mut Writer) -> Result<(), Fault> {
        let function = self.function;
        let new = function.regs().skip(function.input_reg_count());
        out.list(new, |out, reg| types::write_class(out, self.names, function.class(reg)))?;
        let narrowed =
            function.regs().zip(&self.input.classes).filter(|&(reg, &old)| function.class(reg) != old);
        out.list(narrowed, |out, (reg, _)| {
            out.index(reg.index());
            self.names.class_number(function.class(reg)).map(|number| out.index(number))
        })
    }

    fn old_insts(&self, out: &mut Writer) -> Result<(), Fault> {
        let function = self.function;
        let has = |inst, flags| function.flags(inst).intersects(flags);
        let (erased, edited): (Vec<_>, Vec<_>) = (0..function.input_inst_count())
            .map(Inst::new)
            .filter(|&inst| has(inst, InstFlags::ERASED.union(InstFlags::EDITED)))
            .partition(|&inst| has(inst, InstFlags::ERASED));
        let write_inst = |out: &mut Writer, inst: &Inst| {
            out.index(inst.index());
            Ok(())
        };
        out.list(&erased, write_inst)?;
        let lost_flags = |inst: &&Inst| {
            self.input.flags(**inst).intersects(InstFlags::POISON_GENERATING)
                && !has(**inst, InstFlags::POISON_GENERATING)
        };
        out.list(edited.iter().filter(lost_flags), write_inst)?;
        let changes = edited.iter().flat_map(|&inst| {
            let pairs = function.operands(inst).iter().zip(self.input.operands(inst)).enumerate();
            pairs.filter(|(_, (new, old))| new != old).map(move |(position, (new, _))| (inst, position, new))
        });
        out.list(changes, |out, (inst, position, operand)| {
            out.index(inst.index());
            out.index(position);
            self.operand(out, operand)
        })
    }

    /// Neighbours go together, so each can name the one before it. The plugin numbers them as they come,
    /// after the instructions of the input.
    fn new_insts(&self, out: &mut Writer) -> Result<(), Fault> {
        let function = self.function;
        let inputs = function.input_inst_count();
        let is_new = |inst: &Inst| inst.index() >= inputs;
        let is_live = |&inst: &Inst| !function.flags(inst).intersects(InstFlags::ERASED);
        let starts_run = |&inst: &Inst| !function.previous_inst(inst).is_some_and(|it| is_new(&it));
        let run = |first| std::iter::successors(Some(first), |&inst| function.next_inst(inst).filter(is_new));
        let firsts = (inputs..function.inst_count()).map(Inst::new).filter(is_live).filter(starts_run);
        out.list(firsts.flat_map(run).enumerate(), |out, (earlier, inst)| {
            let (previous, from) = (function.previous_inst(inst), function.provenance(inst));
            let after = previous.map(|it| if is_new(&it) { inputs + earlier - 1 } else { it.index() });
            out.index(function.block_of(inst).index());
            out.word(after.map_or(NONE, |index| index as u32));
            out.word(self.names.opcode_number(function.opcode(inst))?);
            out.index(from.location.index());
            out.word(from.memory.map_or(NONE, |inst| inst.index() as u32));
            out.word(function.mi_flags(inst).bits());
            out.list(function.operands(inst), |out, operand| self.operand(out, operand))?;
            if function.info(inst).name.starts_with("G_") {
                self.access(out, inst)?;
            }
            Ok(())
        })
    }

    /// Whether the generic `inst` changes the access that it takes over, and if so into what.
    fn access(&self, out: &mut Writer, inst: Inst) -> Result<(), Fault> {
        let changed = self.function.changed_access(inst);
        out.word(changed.is_some().into());
        changed.map_or(Ok(()), |access| types::write_access(out, access))
    }

    /// The plugin's index for the symbol to which a rule has added an offset to make `text`, and that offset.
    fn offset_symbol(&self, text: Text) -> Option<(usize, u32)> {
        if self.texts.contains_key(&text) {
            return None;
        }
        let (name, offset) = self.function.text(text).rsplit_once(" + ")?;
        Some((*self.texts.get(&self.function.find_text(name)?)?, offset.parse().ok()?))
    }

    fn operand(&self, out: &mut Writer, operand: &Operand) -> Result<(), Fault> {
        let register = |kind: u32, flags: RegFlags| kind | u32::from(flags.bits()) << operand::KIND_BITS;
        let text = |text: Text| {
            let index = self.texts.get(&text).copied();
            index.ok_or_else(|| format!("the input has no operand {}", self.function.text(text)))
        };
        let (head, index) = match *operand {
            Operand::Reg { value, flags, .. } => {
                let sub = value.sub.map_or(Ok(0), |sub| self.subreg(sub))?;
                (register(operand::VIRTUAL, flags) | sub, value.reg.index())
            }
            Operand::Physical { name, flags, .. } => {
                (register(operand::PHYSICAL, flags), self.names.register_number(self.function.text(name))?)
            }
            Operand::Block(block) => (operand::BLOCK, block.index()),
            Operand::Frame { name, .. } => (operand::FRAME, text(name)?),
            Operand::Symbol(name) if let Some((index, offset)) = self.offset_symbol(name) => {
                [operand::OFFSET_SYMBOL, index as u32, offset].into_iter().for_each(|word| out.word(word));
                return Ok(());
            }
            Operand::Symbol(name) => (operand::SYMBOL, text(name)?),
            Operand::Other(name) if let Some(call) = self.function.text(name).strip_prefix("intrinsic(@") => {
                out.word(operand::INTRINSIC);
                out.string(call.trim_end_matches(')'));
                return Ok(());
            }
            Operand::Other(name) => (operand::OTHER, text(name)?),
            Operand::SubIndex(sub) => return self.subreg(sub).map(|sub| out.word(operand::SUB_INDEX | sub)),
            Operand::Imm(number) => {
                [operand::IMMEDIATE, number as u32, (number >> 32) as u32]
                    .into_iter()
                    .for_each(|w| out.word(w));
                return Ok(());
            }
        };
        out.word(head);
        out.index(index);
        Ok(())
    }

    /// LLVM's number for `sub`, in its place in an operand's first word.
    fn subreg(&self, sub: SubReg) -> Result<u32, Fault> {
        let position = self.names.subregs().iter().position(|&candidate| candidate == Some(sub));
        Ok((position.ok_or("LLVM lacks a subregister index")? as u32 + 1) << DETAIL_SHIFT)
    }
}

fn describe(rewrite: &Rewrite) -> String {
    let Rewrite { rule, reason, before, .. } = rewrite;
    let insts = if rewrite.after.is_empty() { "nothing".into() } else { rewrite.after.join("; ") };
    let after = rewrite.replacement.as_ref().unwrap_or(&insts);
    match rewrite.obstacle {
        None => format!("{rule}: {before} becomes {after}: {reason}"),
        Some((_, why)) => format!("{rule}: {before} does not become {after}: {why}"),
    }
}
