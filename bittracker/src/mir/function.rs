//! A machine function and the queries on it.
//!
//! A function holds what analysis needs and no more. Debug locations, memory operands and the like stay
//! with whoever built it, who finds them again through [`Provenance`].

use super::{Access, Attributes, Block, Inst, MiFlags, Operand, RegFlags, Text, VReg, Value};
use crate::semantics::{Definition, VectorDefinition};
use crate::target::generic::Shape;
use crate::target::{Opcode, OpcodeFlags, OpcodeInfo, PhysicalReg, RegClass, Role, Target};
use smallvec::SmallVec;
use std::fmt;
use std::ops::Range;

bitflags::bitflags! {
    /// What is known of one instruction beyond its opcode.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u8 {
        /// It accesses memory, and the access is volatile or atomic or has no memory operand.
        const ORDERED = 1;
        /// It must stay exactly as it is: it is part of a bundle, or carries a label.
        const BUNDLED = 1 << 1;
        /// It carries a flag that can make its result poison: `nsw`, `nuw`, `exact`, `disjoint` or the like.
        const POISON_GENERATING = 1 << 2;
        /// It differs from the input, or is new.
        const EDITED = 1 << 3;
        /// It has been removed from its block.
        const ERASED = 1 << 4;
        /// It carries `pcsections` or `mmra`. An instruction that takes over its access inherits them, and
        /// those of two accesses cannot be merged.
        const ANNOTATED = 1 << 5;
    }
}

/// One read of a virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The user.
    pub inst: Inst,
    /// The position among its operands.
    pub operand: usize,
}

/// Which instructions of the input lend a new instruction what a [`Function`] does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Provenance {
    /// Lends its debug location.
    pub location: Inst,
    /// Lends its memory operands, and its `pcsections` and `mmra`.
    pub memory: Option<Inst>,
}

/// The end of a list of [`UseLink`]s.
pub(super) const NO_LINK: u32 = u32::MAX;

/// Chains an operand to the other reads of its register.
#[derive(Clone, Copy)]
pub(super) struct UseLink {
    pub inst: Inst,
    pub previous: u32,
    pub next: u32,
}

#[derive(Clone)]
pub(super) struct InstData {
    pub opcode: Opcode,
    /// That of the opcode, which is asked for often.
    pub role: Role,
    pub flags: InstFlags,
    pub mi_flags: MiFlags,
    pub block: Block,
    pub operands: Range<u32>,
    pub previous: Option<Inst>,
    pub next: Option<Inst>,
    /// Grows along the block, with gaps for new instructions.
    pub order: u64,
    pub definition: Option<&'static Definition>,
}

#[derive(Clone, Default)]
pub(super) struct BlockData {
    pub number: u32,
    pub name: Option<Text>,
    pub entered_indirectly: bool,
    /// Whether an `asm goto` names it. Any other block that is entered indirectly is a landing pad.
    pub is_asm_label: bool,
    pub successors: SmallVec<[Block; 2]>,
    pub predecessors: SmallVec<[Block; 2]>,
    pub first: Option<Inst>,
    pub last: Option<Inst>,
    pub last_phi: Option<Inst>,
}

#[derive(Clone, Copy)]
pub(super) enum RegName {
    Number(u32),
    Named(Text),
}

#[derive(Clone)]
pub(super) struct RegData {
    pub name: RegName,
    pub class: RegClass,
    pub width: u16,
    pub def: Option<Inst>,
    pub first_use: u32,
    /// The reads that are not debug information.
    pub use_count: u32,
}

/// A machine function in SSA form. Its control-flow graph never changes.
#[derive(Clone)]
pub struct Function {
    pub(super) name: String,
    pub(super) target: &'static Target,
    pub(super) attributes: Attributes,
    pub(super) blocks: Vec<BlockData>,
    pub(super) insts: Vec<InstData>,
    pub(super) regs: Vec<RegData>,
    pub(super) operands: Vec<Operand>,
    /// One for each of `operands`.
    pub(super) links: Vec<UseLink>,
    pub(super) texts: Vec<Box<str>>,
    pub(super) text_ids: rustc_hash::FxHashMap<Box<str>, Text>,
    /// The names of the opcodes that the target does not know, by instruction.
    pub(super) unknown_opcodes: rustc_hash::FxHashMap<Inst, Text>,
    /// Those of the generic instructions that access memory.
    pub(super) accesses: rustc_hash::FxHashMap<Inst, SmallVec<[Access; 2]>>,
    pub(super) symbol_sizes: rustc_hash::FxHashMap<Text, u64>,
    /// Those of the instructions that have a wide register.
    pub(super) vector_definitions: rustc_hash::FxHashMap<Inst, &'static VectorDefinition>,
    pub(super) is_generic: bool,
    /// One for each instruction that was not in the input.
    pub(super) provenance: Vec<Provenance>,
    pub(super) input_reg_count: usize,
    pub(super) next_reg_number: u32,
}

impl Function {
    /// The function's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its instruction set.
    pub fn target(&self) -> &'static Target {
        self.target
    }

    /// Its processor, optimisation goals and parameters.
    pub fn attributes(&self) -> &Attributes {
        &self.attributes
    }

    /// Whether its instructions are yet to be selected: some register has a type.
    pub fn is_generic(&self) -> bool {
        self.is_generic
    }

    /// Whether it may look at the sticky overflow flag or clear it: it names the flag's register, or has inline
    /// assembly. Any other function may be changed to set the flag more often.
    pub fn minds_overflow(&self) -> bool {
        let names_flag = |operand: &Operand| match *operand {
            Operand::Physical { name, flags, .. } if !flags.intersects(RegFlags::IMPLICIT) => {
                self.target().overflow_registers.contains(&self.text(name))
            }
            _ => false,
        };
        let mut insts = self.blocks().flat_map(|block| self.insts(block));
        insts.any(|inst| self.role(inst) == Role::InlineAsm || self.operands(inst).iter().any(names_flag))
    }

    /// The characters of `text`.
    pub fn text(&self, text: Text) -> &str {
        &self.texts[text.index()]
    }

    /// The id of `text`, if the function has [interned](Function::intern) it.
    pub fn find_text(&self, text: &str) -> Option<Text> {
        self.text_ids.get(text).copied()
    }

    /// The blocks in layout order.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + use<> {
        (0..self.blocks.len()).map(Block::new)
    }

    /// The `N` of the block's label `bb.N`.
    pub fn block_number(&self, block: Block) -> u32 {
        self.blocks[block.index()].number
    }

    /// The name of the IR block that `block` came from.
    pub fn block_name(&self, block: Block) -> Option<&str> {
        self.blocks[block.index()].name.map(|name| self.text(name))
    }

    /// Whether something other than a branch may enter `block`: an exception or an `asm goto`.
    pub fn is_entered_indirectly(&self, block: Block) -> bool {
        self.blocks[block.index()].entered_indirectly
    }

    /// The `asm goto` or the call by which control may leave `block` before its end, for a successor that is
    /// [entered indirectly](Function::is_entered_indirectly).
    pub fn early_exit(&self, block: Block) -> Option<Inst> {
        let successors = self.successors(block).iter().map(|to| &self.blocks[to.index()]);
        let mut indirect = successors.filter(|to| to.entered_indirectly).peekable();
        indirect.peek()?;
        if indirect.all(|to| to.is_asm_label) {
            let has_label = |inst| self.operands(inst).iter().any(|operand| operand.block().is_some());
            return self.insts(block).find(|&inst| self.role(inst) == Role::InlineAsm && has_label(inst));
        }
        // Labels enclose the call that may throw. Without them it is the last one.
        let may_throw = |&inst: &Inst| {
            self.info(inst).flags.intersects(OpcodeFlags::CALL) || self.role(inst) == Role::InlineAsm
        };
        let mut enclosed = self.insts_backward(block).skip_while(|&inst| self.role(inst) != Role::Label);
        enclosed.find(may_throw).or_else(|| self.insts_backward(block).find(may_throw))
    }

    /// The blocks that `block` may pass control to, each once.
    pub fn successors(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    /// The blocks that may pass control to `block`, each once, in layout order.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    /// The instructions of `block`, first to last.
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        std::iter::successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    /// The instructions of `block`, last to first.
    pub fn insts_backward(&self, block: Block) -> impl Iterator<Item = Inst> {
        std::iter::successors(self.last_inst(block), |&inst| self.previous_inst(inst))
    }

    /// The terminators that end `block`, last to first.
    pub fn terminators_backward(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts_backward(block)
            .filter(|&inst| self.role(inst) != Role::Debug)
            .take_while(|&inst| self.info(inst).flags.intersects(OpcodeFlags::TERMINATOR))
    }

    /// The PHIs that open `block`.
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts(block).take_while(|&inst| self.role(inst) == Role::Phi)
    }

    /// The first instruction of `block`.
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block.index()].first
    }

    /// The last instruction of `block`.
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block.index()].last
    }

    /// The last PHI of `block`.
    pub fn last_phi(&self, block: Block) -> Option<Inst> {
        self.blocks[block.index()].last_phi
    }

    /// The instruction after `inst` in its block. An erased instruction remembers the one that followed it.
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst.index()].next
    }

    /// The instruction before `inst` in its block.
    pub fn previous_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst.index()].previous
    }

    /// One more than the highest instruction id, for sizing tables.
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// How many instructions the input had.
    pub fn input_inst_count(&self) -> usize {
        self.insts.len() - self.provenance.len()
    }

    /// The block that holds `inst`, or held it.
    pub fn block_of(&self, inst: Inst) -> Block {
        self.insts[inst.index()].block
    }

    /// Whether `first` comes before `second`. They must be in the same block.
    pub fn precedes(&self, first: Inst, second: Inst) -> bool {
        self.insts[first.index()].order < self.insts[second.index()].order
    }

    /// A number that grows along the block of `inst`. An insertion may change it.
    pub(crate) fn position(&self, inst: Inst) -> u64 {
        self.insts[inst.index()].order
    }

    /// The opcode of `inst`.
    pub fn opcode(&self, inst: Inst) -> Opcode {
        self.insts[inst.index()].opcode
    }

    /// The opcode of `inst` as MIR spells it, even if the target does not know it.
    pub fn opcode_name(&self, inst: Inst) -> &str {
        match self.opcode(inst) {
            Opcode::UNKNOWN => self.unknown_opcodes.get(&inst).map_or("", |&name| self.text(name)),
            _ => self.info(inst).name,
        }
    }

    /// What LLVM says of the opcode of `inst`.
    pub fn info(&self, inst: Inst) -> &'static OpcodeInfo {
        self.target.info(self.opcode(inst))
    }

    /// Which target-independent instruction `inst` is, if any.
    pub fn role(&self, inst: Inst) -> Role {
        self.insts[inst.index()].role
    }

    /// What is known of `inst` beyond its opcode.
    pub fn flags(&self, inst: Inst) -> InstFlags {
        self.insts[inst.index()].flags
    }

    /// The words before the opcode of `inst`.
    pub fn mi_flags(&self, inst: Inst) -> MiFlags {
        self.insts[inst.index()].mi_flags
    }

    /// What the memory operands of a generic instruction say. Other instructions have none here.
    pub fn accesses(&self, inst: Inst) -> &[Access] {
        self.accesses.get(&inst).map_or(&[], |accesses| accesses)
    }

    /// The one access of the new instruction `inst`, if it differs from those of its [`Provenance`].
    pub fn changed_access(&self, inst: Inst) -> Option<Access> {
        match self.accesses(inst) {
            own @ &[access] if self.accesses(self.provenance(inst).memory?) != own => Some(access),
            _ => None,
        }
    }

    /// In generic code: how many bytes the variable `symbol` has at least, if the linker can add an offset to its address.
    pub fn symbol_size(&self, symbol: Text) -> Option<u64> {
        self.symbol_sizes.get(&symbol).copied()
    }

    /// The types and numbers of the explicit operands of `inst`.
    pub(crate) fn shapes(&self, inst: Inst) -> SmallVec<[Shape; 4]> {
        let mut shapes = SmallVec::new();
        for operand in self.operands(inst) {
            if operand.reg_flags().intersects(RegFlags::IMPLICIT) {
                break;
            }
            shapes.push(Shape::of(operand, |reg| self.class(reg).ty()));
        }
        shapes
    }

    /// What `inst` computes, or `None` if it is opaque, is a PHI or has a [`Function::vector_definition`].
    pub fn definition(&self, inst: Inst) -> Option<&'static Definition> {
        self.insts[inst.index()].definition
    }

    /// The operands of `inst`, results first.
    pub fn operands(&self, inst: Inst) -> &[Operand] {
        let range = &self.insts[inst.index()].operands;
        &self.operands[range.start as usize..range.end as usize]
    }

    /// The virtual registers that `inst` writes.
    pub fn results(&self, inst: Inst) -> impl Iterator<Item = VReg> {
        self.operands(inst).iter().filter_map(Operand::defined)
    }

    /// The inputs of a PHI: each operand with the block that it comes from.
    pub fn phi_inputs(&self, phi: Inst) -> impl Iterator<Item = (&Operand, Block)> {
        let pairs = self.operands(phi).get(1..).unwrap_or_default().chunks_exact(2);
        pairs.filter_map(|pair| Some((&pair[0], pair[1].block()?)))
    }

    /// Every virtual register, whether or not anything still mentions it.
    pub fn regs(&self) -> impl DoubleEndedIterator<Item = VReg> + ExactSizeIterator + use<> {
        (0..self.regs.len()).map(VReg::new)
    }

    /// How many virtual registers the input had. New ones follow them.
    pub fn input_reg_count(&self) -> usize {
        self.input_reg_count
    }

    /// `reg` as MIR spells it, with its `%`.
    pub fn reg_name(&self, reg: VReg) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.regs[reg.index()].name {
            RegName::Number(number) => write!(f, "%{number}"),
            RegName::Named(name) => write!(f, "%{}", self.text(name)),
        })
    }

    /// A key that the register with the same name has in another function. It is cheaper than the name.
    pub fn reg_label(&self, reg: VReg) -> (u32, &str) {
        match self.regs[reg.index()].name {
            RegName::Number(number) => (number, ""),
            RegName::Named(name) => (0, self.text(name)),
        }
    }

    /// The register class of `reg`.
    pub fn class(&self, reg: VReg) -> RegClass {
        self.regs[reg.index()].class
    }

    /// The width of `value`, up to [`MAX_WIDTH`](crate::target::MAX_WIDTH).
    #[inline]
    pub fn width(&self, value: impl Into<Value>) -> u32 {
        self.span(value.into()).1
    }

    /// The lowest bit of `value` within its register, and its width.
    #[inline]
    pub fn span(&self, value: Value) -> (u32, u32) {
        match value.sub {
            None => (0, self.regs[value.reg.index()].width.into()),
            Some(sub) => self.target.span(sub, &self.attributes.cpu),
        }
    }

    /// Whether the place of `value` in its register is [known](crate::target::SubRegInfo::is_tracked).
    #[inline]
    pub fn is_tracked(&self, value: Value) -> bool {
        value.sub.is_none_or(|sub| self.target.subreg_info(sub).is_tracked)
    }

    /// The width of the registers in `class`.
    pub fn class_width(&self, class: RegClass) -> u32 {
        self.target.width(class, &self.attributes.cpu)
    }

    /// The physical register that MIR spells `$name`.
    pub fn physical(&self, name: &str) -> Option<PhysicalReg> {
        self.target.physical(name, &self.attributes.cpu)
    }

    /// The instruction that writes `reg`. A register that is only read as `undef` has none.
    pub fn def(&self, reg: VReg) -> Option<Inst> {
        self.regs[reg.index()].def
    }

    /// The reads of `reg`, debug information included, in no particular order.
    pub fn uses(&self, reg: VReg) -> impl Iterator<Item = Use> {
        let link = |slot: u32| (slot != NO_LINK).then_some(slot);
        let slots = std::iter::successors(link(self.regs[reg.index()].first_use), move |&slot| {
            link(self.links[slot as usize].next)
        });
        slots.map(|slot| {
            let inst = self.links[slot as usize].inst;
            Use { inst, operand: (slot - self.insts[inst.index()].operands.start) as usize }
        })
    }

    /// The reads of `reg` that are not debug information.
    pub fn real_uses(&self, reg: VReg) -> impl Iterator<Item = Use> {
        self.uses(reg).filter(|at| self.role(at.inst) != Role::Debug)
    }

    /// How many reads of `reg` are not debug information.
    pub fn use_count(&self, reg: VReg) -> u32 {
        self.regs[reg.index()].use_count
    }

    /// The instruction that reads `reg`, if there is just one read that is not debug information.
    pub fn sole_user(&self, reg: VReg) -> Option<Inst> {
        if self.use_count(reg) == 1 { self.real_uses(reg).next().map(|at| at.inst) } else { None }
    }
}
