//! Finds what an instruction computes.

use super::layout::Layout;
use super::{Function, Inst, InstFlags, Operand, RegFlags, VReg, Value};
use crate::semantics::{Computation, Definition, Op, VectorDefinition};
use crate::target::generic::Shape;
use crate::target::generic::semantics::Key;
use crate::target::{Opcode, OpcodeFlags, OperandInfo, Role, Type};
use smallvec::{SmallVec, smallvec};

/// Enough for a copy of a splat of a copy of a constant.
const CONSTANT_DEPTH: u32 = 4;

enum Meaning {
    Scalar(&'static Definition),
    Vector(&'static VectorDefinition),
}

impl Shape {
    /// That of `operand` in a generic instruction, given the type of each register.
    #[inline]
    pub fn of(operand: &Operand, ty: impl Fn(VReg) -> Option<Type>) -> Self {
        match *operand {
            Operand::Imm(number) => Self::Number(number),
            Operand::Reg { value, flags, .. } if flags.intersects(RegFlags::DEF) => {
                ty(value.reg).map_or(Self::Other, Self::Result)
            }
            Operand::Reg { value: Value { reg, sub: None }, .. } => ty(reg).map_or(Self::Other, Self::Input),
            _ => Self::Other,
        }
    }
}

impl Function {
    /// What `inst` computes if it has a register of more than 64 bits, unless it is opaque or a PHI. For a permutation whose
    /// control is plainly constant, it is what that control makes of it.
    #[inline]
    pub fn vector_definition(&self, inst: Inst) -> Option<&'static VectorDefinition> {
        let definition = *self.vector_definitions.get(&inst)?;
        let control = definition
            .control()
            .and_then(|it| self.constant(&self.operands(inst)[it.operand], CONSTANT_DEPTH));
        Some(control.map_or(definition, |words| definition.given(&words)))
    }

    /// The words of `operand`, if at most `depth` instructions in a row make it from a number.
    fn constant(&self, operand: &Operand, depth: u32) -> Option<SmallVec<[u64; 1]>> {
        let Some(Value { reg, sub: None }) = operand.input() else {
            return Some(smallvec![operand.imm()? as u64]);
        };
        let def = self.def(reg).filter(|_| depth > 0)?;
        let [_, input] = self.operands(def) else { return None };
        let input = self.constant(input, depth - 1)?;
        let (mut words, mut values) = (SmallVec::new(), Vec::new());
        for computation in self.computations(def) {
            let definition = computation.definition;
            if definition.nodes().iter().any(|node| matches!(node.op, Op::Load | Op::Undefined)) {
                return None;
            }
            definition.evaluate(|at| input[computation.input(at).word as usize], |_, _| 0, &mut values);
            words.push(values[definition.results().first()?.index()]);
        }
        (!words.is_empty()).then_some(words)
    }

    /// Whether `inst` has a definition or a vector definition.
    #[inline]
    pub fn is_defined(&self, inst: Inst) -> bool {
        self.definition(inst).is_some() || self.vector_definitions.contains_key(&inst)
    }

    /// What `inst` computes, whatever its width: its definition, or each word of its vector definition.
    pub fn computations(&self, inst: Inst) -> impl Iterator<Item = Computation<'static>> + use<> {
        let words = self.vector_definition(inst).into_iter().flat_map(VectorDefinition::computations);
        self.definition(inst).map(Computation::from).into_iter().chain(words)
    }

    /// The [definition](Function::definition) that a selected instruction with this opcode and these operands would have.
    pub fn definition_of(&self, opcode: Opcode, operands: &[Operand]) -> Option<&'static Definition> {
        match self.selected_meaning(opcode, operands)? {
            Meaning::Scalar(definition) => Some(definition),
            Meaning::Vector(_) => None,
        }
    }

    /// The number that `operand` stands for, if it is one or a register that always reads as zero.
    #[inline]
    pub fn number(&self, operand: &Operand) -> Option<i64> {
        match *operand {
            Operand::Imm(number) => Some(number),
            Operand::Physical { name, .. } if self.target().is_zero_register(self.text(name)) => Some(0),
            _ => None,
        }
    }

    pub(super) fn define(&mut self, inst: Inst) {
        let meaning = match self.opcode(inst) {
            _ if self.flags(inst).intersects(InstFlags::BUNDLED) => None,
            opcode if opcode.is_generic() => self.generic_meaning(inst),
            opcode => self.selected_meaning(opcode, self.operands(inst)),
        };
        self.insts[inst.index()].definition = None;
        match meaning {
            Some(Meaning::Scalar(definition)) => self.insts[inst.index()].definition = Some(definition),
            Some(Meaning::Vector(definition)) => _ = self.vector_definitions.insert(inst, definition),
            None => _ = self.vector_definitions.remove(&inst),
        }
    }

    fn generic_meaning(&self, inst: Inst) -> Option<Meaning> {
        let (opcode, shapes) = (self.opcode(inst), self.shapes(inst));

        let accesses = if self.info(inst).flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE)) {
            self.accesses(inst)
        } else {
            &[]
        };
        let (memory, range) =
            if let [access] = accesses { (access.ty, access.significant_bits) } else { (None, None) };
        let key = Key::new(opcode, shapes, self.mi_flags(inst), memory)?.with_range(range);
        if key.widest() > 64 {
            key.vector_definition().map(Meaning::Vector)
        } else {
            key.definition().map(Meaning::Scalar)
        }
    }

    /// An instruction with a number that its encoding cannot hold has none: the assembler would change that number.
    fn selected_meaning(&self, opcode: Opcode, operands: &[Operand]) -> Option<Meaning> {
        let (target, info) = (self.target(), self.target().info(opcode));
        let is_untracked = |operand: &Operand| match *operand {
            Operand::Reg { value: Value { sub: Some(sub), .. }, .. } | Operand::SubIndex(sub) => {
                !target.subreg_info(sub).is_tracked
            }
            _ => false,
        };
        if operands.iter().any(is_untracked) {
            return None;
        }
        if info.role != Role::Ordinary {
            let layout = Layout::of(self, info.role, operands)?;
            return if layout.is_wide() {
                layout.vector_definition().map(Meaning::Vector)
            } else {
                Some(Meaning::Scalar(layout.definition()))
            };
        }
        let encodes = info.operands.iter().zip(operands).all(|pair| match pair {
            (OperandInfo::Imm(range), Operand::Imm(number)) => {
                range.on(&self.attributes().cpu).encodes(*number)
            }
            _ => true,
        });
        // An offset from a stack object may have any size: frame lowering makes it fit.
        if !encodes && !operands.iter().any(|operand| matches!(operand, Operand::Frame { .. })) {
            return None;
        }
        let variant = || {
            let variant = target.variant?;
            variant(
                opcode,
                &operands.iter().map(|operand| self.shape(operand)).collect::<SmallVec<[Shape; 8]>>(),
            )
        };
        match target.definition(opcode).or_else(variant) {
            Some(definition) => Some(Meaning::Scalar(definition)),
            None => target.vector_definition(opcode, &self.attributes().cpu).map(Meaning::Vector),
        }
    }

    /// What a target is told of an operand of one of its own opcodes.
    fn shape(&self, operand: &Operand) -> Shape {
        match *operand {
            Operand::Block(_) => Shape::Block,
            Operand::Physical { name, flags, .. }
                if self.target().flags_register == Some(self.text(name)) =>
            {
                Shape::Flags {
                    is_result: flags.intersects(RegFlags::DEF),
                    is_dead: flags.intersects(RegFlags::DEAD),
                }
            }
            // A register that an edit has yet to add has no type.
            _ => Shape::of(operand, |reg| self.regs.get(reg.index())?.class.ty()),
        }
    }
}
