//! A function as steps: what each instruction reads, does and writes. This is the one model of calls,
//! opaque instructions and control flow, for runs and for proofs alike.

use super::inputs::mix;
use crate::mir::{Block, Function, Inst, VReg};
use crate::semantics::Definition;
use smallvec::SmallVec;

/// A text that means the same in every function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    text: Box<str>,
    pub(super) key: u64,
}

impl Name {
    pub(super) fn new(text: &str) -> Self {
        Self { text: text.into(), key: text.bytes().map(u64::from).fold(0, mix) }
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Some bits of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The virtual register, or `None` for a physical one.
    pub reg: Option<VReg>,
    /// The [word](crate::target::PhysicalReg::word) of a physical register.
    pub word: u16,
    /// The lowest bit.
    pub low: u8,
    /// How many bits.
    pub width: u8,
}

/// What an operand supplies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The contents of a register.
    Place(Place),
    /// No value: the operand is a result, a block or the like. It reads as 0.
    Nothing,
    /// A number.
    Number(u64),
    /// The address of a symbol or stack object, plus an offset.
    Address {
        /// The object.
        name: Box<Name>,
        /// How many low bits of its address are zero.
        align_log2: u8,
        /// The offset, wrapping.
        offset: u64,
    },
    /// Any value of this width.
    Undefined(u8),
}

/// An opaque instruction that the world sees, with all that it reads. Its results may be anything.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// Its opcode, and its operands that have no value.
    pub name: Name,
    /// Whether it changes every physical register.
    pub calls: bool,
    /// Whether it changes all memory.
    pub writes_memory: bool,
    /// Whether it leaves the function.
    pub returns: bool,
}

/// What a step does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Computes a definition.
    Compute {
        /// The definition.
        definition: &'static Definition,
        /// Whether the world sees its loads.
        ordered: bool,
        /// Where it goes if its branch is taken.
        target: Option<Block>,
    },
    /// Leaves its outputs undefined.
    Undefine,
    /// Applies an unknown function, the same wherever its name is.
    Opaque {
        /// Its opcode, and its operands that have no value.
        name: Name,
        /// Whether it also depends on the stores and effects so far.
        reads_memory: bool,
        /// Whether it reads a register that may change at any time, such as the cycle counter.
        samples: bool,
    },
    /// Has an effect.
    Effect(Effect),
    /// Goes to a block if the world so chooses: an exception, an `asm goto` or an opaque branch.
    MayJump(Block),
    /// Goes to a block.
    Jump(Block),
}

/// One action with its operands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The instruction, unless the step is a way out that none spells.
    pub inst: Option<Inst>,
    /// What it does.
    pub action: Action,
    /// One for each operand of the instruction.
    pub sources: Vec<Source>,
    pub(super) outputs: SmallVec<[Place; 2]>,
}

impl Step {
    /// Where its results go.
    pub fn outputs(&self) -> &[Place] {
        &self.outputs
    }
}

/// A function, ready to be run any number of times.
pub struct Program<'f> {
    pub(super) function: &'f Function,
    /// By block.
    pub(super) steps: Vec<Vec<Step>>,
    /// By block: the PHI inputs of all edges into it, sorted by the block that they come from.
    pub(super) moves: Vec<Vec<(Block, VReg, Source)>>,
}

impl<'f> Program<'f> {
    /// The function.
    pub fn function(&self) -> &'f Function {
        self.function
    }

    /// The steps of `block` after its PHIs. A run that passes the last one is stuck.
    pub fn steps(&self, block: Block) -> &[Step] {
        &self.steps[block.index()]
    }

    /// What the PHIs of `to` take on the edge from `from`, in their order.
    pub fn moves(&self, from: Block, to: Block) -> impl Iterator<Item = (VReg, &Source)> {
        let moves = &self.moves[to.index()];
        let later = &moves[moves.partition_point(|entry| entry.0 < from)..];
        later.iter().take_while(move |entry| entry.0 == from).map(|entry| (entry.1, &entry.2))
    }
}
