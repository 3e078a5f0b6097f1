//! Builds a function piece by piece, for the MIR reader and for hosts that hold code in another form.

use super::function::{BlockData, RegName};
use super::{Access, Attributes, Block, BuildError, Function, Inst, InstFlags, MiFlags, Operand, Text, VReg};
use crate::target::{Opcode, RegClass, Role, Target};

/// A function under construction. Registers and blocks must be added before an instruction names them.
pub struct FunctionBuilder {
    function: Function,
}

impl FunctionBuilder {
    /// Starts an empty function.
    pub fn new(target: &'static Target, name: &str, attributes: Attributes) -> Self {
        let function = Function {
            name: name.to_owned(),
            target,
            attributes,
            blocks: Vec::new(),
            insts: Vec::new(),
            regs: Vec::new(),
            operands: Vec::new(),
            links: Vec::new(),
            texts: Vec::new(),
            text_ids: Default::default(),
            unknown_opcodes: Default::default(),
            accesses: Default::default(),
            symbol_sizes: Default::default(),
            vector_definitions: Default::default(),
            is_generic: false,
            provenance: Vec::new(),
            input_reg_count: 0,
            next_reg_number: 0,
        };
        Self { function }
    }

    /// Makes room for about this many instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.function.insts.reserve(insts);
        self.function.regs.reserve(insts);
        self.function.operands.reserve(4 * insts);
        self.function.links.reserve(4 * insts);
    }

    /// The function so far. It has not been checked, and its instructions have no definitions yet.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// Its attributes, for those that turn up after its start.
    pub(super) fn attributes_mut(&mut self) -> &mut Attributes {
        &mut self.function.attributes
    }

    /// The id of `text`.
    pub fn intern(&mut self, text: &str) -> Text {
        self.function.intern(text)
    }

    /// Adds the register `%number`.
    pub fn add_reg(&mut self, number: u32, class: RegClass) -> VReg {
        self.function.push_reg(RegName::Number(number), class)
    }

    /// Adds the register `%name`.
    pub fn add_named_reg(&mut self, name: &str, class: RegClass) -> VReg {
        let name = self.intern(name);
        self.function.push_reg(RegName::Named(name), class)
    }

    /// Sets the class of a register that was added before its class was known.
    pub fn set_class(&mut self, reg: VReg, class: RegClass) {
        self.function.set_class(reg, class);
    }

    /// Adds the block `bb.number.name` after all others.
    pub fn add_block(&mut self, number: u32, name: Option<&str>) -> Block {
        let name = name.map(|name| self.intern(name));
        self.function.blocks.push(BlockData { number, name, ..BlockData::default() });
        Block::new(self.function.blocks.len() - 1)
    }

    /// Says that an exception or an `asm goto` may enter `block`.
    pub fn set_entered_indirectly(&mut self, block: Block) {
        self.function.blocks[block.index()].entered_indirectly = true;
    }

    /// Adds an edge. Adding it again does no harm.
    pub fn add_edge(&mut self, from: Block, to: Block) {
        self.function.blocks[from.index()].successors.push(to);
    }

    /// Adds an instruction at the end of `block`. Blocks are filled in layout order.
    pub fn add_inst(&mut self, block: Block, opcode: Opcode, operands: &[Operand], flags: InstFlags) -> Inst {
        if self.function.target.info(opcode).role == Role::InlineAsm {
            for label in operands.iter().filter_map(Operand::block) {
                self.set_entered_indirectly(label);
                self.function.blocks[label.index()].is_asm_label = true;
            }
        }
        self.function.push_inst(block, self.function.last_inst(block), opcode, operands, flags)
    }

    /// Gives `inst` these words before its opcode.
    pub fn set_mi_flags(&mut self, inst: Inst, mi_flags: MiFlags) {
        self.function.store_mi_flags(inst, mi_flags);
    }

    /// Adds what a memory operand of the generic instruction `inst` says.
    pub fn add_access(&mut self, inst: Inst, access: Access) {
        self.function.accesses.entry(inst).or_default().push(access);
    }

    /// Gives `symbol` a [size](Function::symbol_size).
    pub fn set_symbol_size(&mut self, symbol: Text, bytes: u64) {
        self.function.symbol_sizes.insert(symbol, bytes);
    }

    /// Adds an instruction whose opcode the target does not know.
    pub fn add_unknown_inst(
        &mut self,
        block: Block,
        name: &str,
        operands: &[Operand],
        flags: InstFlags,
    ) -> Inst {
        let (inst, name) = (self.add_inst(block, Opcode::UNKNOWN, operands, flags), self.intern(name));
        self.function.unknown_opcodes.insert(inst, name);
        inst
    }

    /// Checks the function and hands it over.
    pub fn finish(self) -> Result<Function, BuildError> {
        let mut function = self.function;
        function.input_reg_count = function.regs.len();
        for block in function.blocks() {
            let mut successors = std::mem::take(&mut function.blocks[block.index()].successors);
            successors.retain(|successor| {
                let predecessors = &mut function.blocks[successor.index()].predecessors;
                let is_new = predecessors.last() != Some(&block);
                predecessors.extend(is_new.then_some(block));
                is_new
            });
            function.blocks[block.index()].successors = successors;
        }
        // A generic instruction that finds a definition has had its types checked. A selected one must be checked first.
        for is_generic in [true, false] {
            for inst in (0..function.inst_count()).map(Inst::new) {
                if function.opcode(inst).is_generic() == is_generic {
                    function.define(inst);
                }
            }
            if is_generic {
                super::check::check(&function)?;
            }
        }
        let has_generic_opcode = function.insts.iter().any(|inst| inst.opcode.is_generic());
        function.is_generic = has_generic_opcode || function.regs.iter().any(|reg| reg.class.ty().is_some());
        Ok(function)
    }
}
