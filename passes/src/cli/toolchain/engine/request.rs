//! Builds a function from the plugin's message. Registers, blocks and instructions keep the plugin's
//! indices as their ids.

use super::names::Names;
use super::types;
use super::wire::{DETAIL_SHIFT, Fault, HAS_ACCESSES, HAS_MI_FLAGS, MALFORMED, NONE, Reader, entry, operand};
use bittracker::mir::{
    Access, Attributes, Block, Denormals, Extension, Function, FunctionBuilder, Inst, InstFlags, MiFlags,
    Operand, Param, RegFlags, Text, VReg, Value,
};
use bittracker::target::{Opcode, RegClass, SubReg};
use std::ops::Range;

/// The function as it arrived, against which the edits are found.
#[derive(Default)]
pub struct Input {
    pub classes: Vec<RegClass>,

    /// By the plugin's index.
    pub texts: Vec<Text>,
    operands: Vec<Operand>,
    insts: Vec<Head>,
}

/// An instruction of the input.
struct Head {
    /// LLVM's number.
    opcode: u16,
    flags: InstFlags,
    mi_flags: MiFlags,
    operands: Range<u32>,
}

impl Input {
    pub fn operands(&self, inst: Inst) -> &[Operand] {
        let range = &self.insts[inst.index()].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    pub fn flags(&self, inst: Inst) -> InstFlags {
        self.insts[inst.index()].flags
    }
}

pub fn read(message: &mut Reader, names: &Names) -> Result<(Function, Input), Fault> {
    let (builder, input) = read_unchecked(message, names)?;
    Ok((builder.finish().map_err(|error| error.to_string())?, input))
}

/// Reads a function that need not be valid.
pub fn read_unchecked(message: &mut Reader, names: &Names) -> Result<(FunctionBuilder, Input), Fault> {
    let name = message.string()?;
    let mut builder = FunctionBuilder::new(names.target, &name, attributes(message, names)?);
    let mut input = Input::default();
    // With its share of the registers and blocks, an instruction takes seven words or a few more.
    let insts = message.0.len() / 4 / 7;
    builder.reserve(insts);
    input.insts.reserve(insts);
    input.operands.reserve(4 * insts);
    names.read_subregs(message)?;
    input.classes = message.list(|message| types::read_class(message, names))?;
    for (number, &class) in input.classes.iter().enumerate() {
        builder.add_reg(number as u32, class);
    }
    let blocks = message.list(|message| {
        let (number, name) = (message.word()?, message.string()?);
        let block = builder.add_block(number, Some(&*name).filter(|name| !name.is_empty()));
        if message.word()? != 0 {
            builder.set_entered_indirectly(block);
        }
        Ok(block)
    })?;
    let physical = vec![None; names.registers.len()];
    let mut body =
        Body { message, names, builder, input, physical, accesses: Vec::new(), block_count: blocks.len() };
    blocks.into_iter().try_for_each(|block| body.block(block))?;
    Ok((body.builder, body.input))
}

fn attributes(message: &mut Reader, names: &Names) -> Result<Attributes, Fault> {
    let (cpu, features, flags) = (message.string()?, message.string()?, message.word()?);
    let mut attributes = Attributes::default();
    attributes.cpu = names.target.cpu(&cpu, &features).ok_or_else(|| format!("unknown processor '{cpu}'"))?;
    [
        attributes.optimize_size,
        attributes.optimize_none,
        attributes.contracts_floats,
        attributes.minimize_size,
        attributes.legalized,
        attributes.avoids_vectors,
        attributes.floats.is_strict,
        attributes.floats.ignores_signalling,
    ] = std::array::from_fn(|bit| flags >> bit & 1 != 0);
    for mode in [&mut attributes.floats.singles, &mut attributes.floats.others] {
        *mode = *entry(&[Denormals::Kept, Denormals::Flushed, Denormals::Unknown], message.word()?)?;
    }
    attributes.params = message.list(|message| {
        let (kind, bits) = (message.word()?, message.word()?);
        Ok(match kind {
            0 => Param::Scalar { bits, extension: None },
            1 => Param::Scalar { bits, extension: Some(Extension::Zero) },
            2 => Param::Scalar { bits, extension: Some(Extension::Sign) },
            3 => Param::InMemory,
            _ => Param::Other,
        })
    })?;
    Ok(attributes)
}

/// Reads the edges and instructions.
struct Body<'a, 'message> {
    message: &'a mut Reader<'message>,
    names: &'a Names,
    builder: FunctionBuilder,
    input: Input,
    /// The names of the physical registers met so far, by LLVM's number.
    physical: Vec<Option<Text>>,
    /// Those of the instructions that the builder has yet to get.
    accesses: Vec<(Inst, Access)>,
    block_count: usize,
}

impl Body<'_, '_> {
    fn block(&mut self, block: Block) -> Result<(), Fault> {
        for _ in 0..self.message.word()? {
            self.builder.add_edge(block, Block::new(self.message.below(self.block_count)?));
        }
        // Copying an operand just after its fields were stored would stall the processor, so the builder
        // gets a block's instructions only when all have been decoded.
        let first = self.input.insts.len();
        loop {
            match self.message.word()? {
                NONE => break,
                head => self.decode(head)?,
            }
        }
        for (index, &Head { opcode, flags, mi_flags, .. }) in self.input.insts.iter().enumerate().skip(first)
        {
            let operands = self.input.operands(Inst::new(index));
            let inst = match *entry(&self.names.opcodes, opcode.into())? {
                Opcode::UNKNOWN => {
                    let name = &self.names.unknown_opcodes[&opcode.into()];
                    self.builder.add_unknown_inst(block, name, operands, flags)
                }
                opcode => self.builder.add_inst(block, opcode, operands, flags),
            };
            if mi_flags != MiFlags::empty() {
                self.builder.set_mi_flags(inst, mi_flags);
            }
        }
        self.accesses.drain(..).for_each(|(inst, access)| self.builder.add_access(inst, access));
        Ok(())
    }

    /// Adds an instruction to the input.
    fn decode(&mut self, head: u32) -> Result<(), Fault> {
        let start = self.input.operands.len();
        let mi_flags =
            MiFlags::from_bits_retain(if head & HAS_MI_FLAGS == 0 { 0 } else { self.message.word()? });
        // Every operand takes a word at least.
        let end = start + self.message.below(self.message.0.len() / 4)?;
        let flags = InstFlags::from_bits_retain((head >> DETAIL_SHIFT) as u8);
        self.input.insts.push(Head {
            opcode: head as u16,
            flags,
            mi_flags,
            operands: start as u32..end as u32,
        });
        self.input.operands.resize(end, Operand::Imm(0));
        for slot in start..end {
            let head = self.message.word()?;
            let index = (head >> operand::KIND_BITS) as usize;
            let is_reg = index < self.input.classes.len();
            let place = &mut self.input.operands[slot];
            match head & operand::KIND_MASK {
                operand::SHORT_READ if is_reg => *place = Operand::read(VReg::new(index)),
                operand::SHORT_WRITE if is_reg => *place = Operand::write(VReg::new(index)),
                operand::SHORT_IMMEDIATE => {
                    *place = Operand::Imm((head.cast_signed() >> operand::KIND_BITS).into());
                }
                _ => self.input.operands[slot] = self.long_operand(head)?,
            }
        }
        if head & HAS_ACCESSES != 0 {
            let inst = Inst::new(self.input.insts.len() - 1);
            for _ in 0..self.message.word()? {
                self.accesses.push((inst, types::read_access(self.message, self.names.target)?));
            }
        }
        Ok(())
    }

    fn long_operand(&mut self, head: u32) -> Result<Operand, Fault> {
        let detail = head >> DETAIL_SHIFT;
        let flags = RegFlags::from_bits_retain((head >> operand::KIND_BITS & operand::FLAGS_MASK) as u16);
        Ok(match head & operand::KIND_MASK {
            operand::VIRTUAL => {
                let reg = VReg::new(self.message.below(self.input.classes.len())?);
                let sub = (detail != 0).then(|| self.subreg(detail)).transpose()?;
                Operand::Reg { value: Value { reg, sub }, flags, tied: self.tie(head)? }
            }
            operand::PHYSICAL => {
                let number = self.message.below(self.physical.len())?;
                let intern = || self.builder.intern(&self.names.registers[number]);
                let name = *self.physical[number].get_or_insert_with(intern);
                Operand::Physical { name, flags, tied: self.tie(head)? }
            }
            operand::IMMEDIATE => {
                let (low, high) = (self.message.word()?, self.message.word()?);
                Operand::Imm((u64::from(high) << 32 | u64::from(low)) as i64)
            }
            operand::BLOCK => Operand::Block(Block::new(self.message.below(self.block_count)?)),
            operand::SUB_INDEX => Operand::SubIndex(self.subreg(detail)?),
            operand::FRAME => Operand::Frame { name: self.text()?, align_log2: detail as u8 },
            operand::SYMBOL => Operand::Symbol(self.text()?),
            operand::OTHER => Operand::Other(self.text()?),
            _ => return Err(MALFORMED),
        })
    }

    fn tie(&mut self, head: u32) -> Result<Option<u16>, Fault> {
        (head & operand::TIED != 0).then(|| Ok(self.message.word()? as u16)).transpose()
    }

    fn subreg(&self, number: u32) -> Result<SubReg, Fault> {
        entry(self.names.subregs(), number.wrapping_sub(1))?.ok_or("a subregister index is unknown".into())
    }

    fn text(&mut self) -> Result<Text, Fault> {
        let index = self.message.word()?;
        if index == NONE {
            return Ok(self.builder.intern("<opaque>"));
        }
        if index as usize == self.input.texts.len() {
            let text = self.builder.intern(&self.message.string()?);
            self.input.texts.push(text);
            if let size @ 1.. = self.message.word()? {
                self.builder.set_symbol_size(text, size.into());
            }
        }
        entry(&self.input.texts, index).copied()
    }
}
