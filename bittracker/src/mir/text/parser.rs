//! The state of parsing one function. The grammar is in `header`, `body` and `operands`.

use super::error::{Parse, fault};
use super::ir::Ir;
use super::layout::{Layout, RegText};
use super::names::Names;
use crate::mir::function::RegName;
use crate::mir::{Attributes, Block, Function, FunctionBuilder, Operand, Text, VReg};
use crate::target::{RegClass, Type};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The two lists of stack objects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stack {
    Local,
    Fixed,
}

pub(super) struct StackObject {
    pub align_log2: u8,
    /// Its first spelling, which stands for all.
    pub name: Option<Text>,
}

/// What has been said of a register.
struct Mention {
    first: u32,
    has_class: bool,
}

pub(super) struct Parser<'a> {
    pub file: &'a str,
    pub ir: &'a Ir<'a>,
    pub names: &'a Names,
    pub builder: FunctionBuilder,
    pub layout: Layout,
    pub blocks: FxHashMap<u32, Block>,
    pub stack: FxHashMap<(Stack, u32), StackObject>,
    /// Those of the current instruction.
    pub operands: Vec<Operand>,
    /// The offset of every operand so far, for errors.
    pub operand_offsets: Vec<u32>,
    /// The blocks that the current block names outside its PHIs.
    pub targets: Vec<Block>,
    /// Whether control cannot pass the last instruction so far.
    pub after_barrier: bool,
    /// The registers whose number is not their id. In llc's output there are none.
    numbered: FxHashMap<u32, VReg>,
    named: FxHashMap<&'a str, VReg>,
    mentions: Vec<Mention>,
}

impl<'a> Parser<'a> {
    pub fn new(
        file: &'a str,
        ir: &'a Ir<'a>,
        names: &'a Names,
        name: &str,
        attributes: Attributes,
        range: Range<usize>,
    ) -> Self {
        Self {
            file,
            ir,
            names,
            builder: FunctionBuilder::new(names.target, name, attributes),
            layout: Layout { range, ..Layout::default() },
            blocks: FxHashMap::default(),
            stack: FxHashMap::default(),
            operands: Vec::new(),
            operand_offsets: Vec::new(),
            targets: Vec::new(),
            after_barrier: false,
            numbered: FxHashMap::default(),
            named: FxHashMap::default(),
            mentions: Vec::new(),
        }
    }

    /// The register `%number`, mentioned at `at`.
    #[inline]
    pub fn numbered_reg(&mut self, number: u32, at: usize) -> Parse<VReg> {
        let in_place = self.builder.function().regs.get(number as usize);
        if in_place.is_some_and(|reg| matches!(reg.name, RegName::Number(other) if other == number)) {
            return Ok(VReg::new(number as usize));
        }
        self.new_or_displaced_reg(number, at)
    }

    #[inline(never)]
    fn new_or_displaced_reg(&mut self, number: u32, at: usize) -> Parse<VReg> {
        if let Some(&reg) = self.numbered.get(&number) {
            return Ok(reg);
        }
        if i32::try_from(number).is_err() {
            return fault(at, "this register number is too large");
        }
        let reg = self.builder.add_reg(number, RegClass::new(0));
        if reg.index() != number as usize {
            self.numbered.insert(number, reg);
        }
        self.mentions.push(Mention { first: at as u32, has_class: false });
        Ok(reg)
    }

    /// The register `%name`, mentioned at `at`.
    pub fn named_reg(&mut self, name: &'a str, at: usize) -> VReg {
        *self.named.entry(name).or_insert_with(|| {
            self.mentions.push(Mention { first: at as u32, has_class: false });
            self.builder.add_named_reg(name, RegClass::new(0))
        })
    }

    /// Notes that the class `name`, which stands at `at`, is that of `reg`.
    pub fn give_class(&mut self, reg: VReg, name: &str, at: usize) -> Parse<()> {
        let (function, target) = (self.builder.function(), self.names.target);
        if std::mem::replace(&mut self.mentions[reg.index()].has_class, true) {
            let old = target.class_info(function.class(reg)).name;
            if old != name {
                return fault(at, format!("{} already has the class '{old}'", function.reg_name(reg)));
            }
            return Ok(());
        }
        match self.names.class(name) {
            Some(class) => {
                self.builder.set_class(reg, function.class(reg).ty().map_or(class, |ty| class.with_type(ty)))
            }
            None if name == "_" => {
                return fault(
                    at,
                    "generic registers are not supported for this target: select instructions first",
                );
            }
            None => return fault(at, format!("'{name}' is not a register class of {}", target.name())),
        }
        Ok(())
    }

    /// Notes that `ty`, which stands at `at`, is the type of `reg`.
    pub fn give_type(&mut self, reg: VReg, ty: Type, at: usize) -> Parse<()> {
        let function = self.builder.function();
        match function.class(reg).ty() {
            None => self.builder.set_class(reg, function.class(reg).with_type(ty)),
            Some(old) if old == ty => {}
            Some(old) => {
                return fault(at, format!("{} already has the type '{old}'", function.reg_name(reg)));
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Parse<(Function, Layout)> {
        let Self { builder, mut layout, operand_offsets, mentions, .. } = self;
        if let Some(reg) = mentions.iter().position(|mention| !mention.has_class).map(VReg::new) {
            let function = builder.function();
            let lack = if function.def(reg).is_some() { "has no register class" } else { "is never defined" };
            return fault(mentions[reg.index()].first as usize, format!("{} {lack}", function.reg_name(reg)));
        }
        let function = builder.function();
        let lacks_type = |&reg: &VReg| function.class(reg).is_bank() && function.class(reg).ty().is_none();
        if let Some(reg) = function.regs().filter(lacks_type).find(|&reg| function.def(reg).is_some()) {
            return fault(
                mentions[reg.index()].first as usize,
                format!("{} has no type", function.reg_name(reg)),
            );
        }
        let function = builder.finish().or_else(|error| {
            let inst = &layout.insts[error.inst.index()];
            let operand = error.operand.map(|operand| operand_offsets[inst.first_operand as usize + operand]);
            fault(operand.unwrap_or(inst.opcode) as usize, error.message)
        })?;
        let as_read = |reg| RegText { class: function.class(reg), is_defined: function.def(reg).is_some() };
        layout.regs = function.regs().map(as_read).collect();
        Ok((function, layout))
    }
}
