//! A function as steps: what each instruction reads, does and writes. This is the one model of calls,
//! opaque instructions and control flow, for runs and for proofs alike.

use super::Name;
use crate::mir::{Block, Function, Inst, VReg, Value};
use crate::semantics::{Definition, OperandWord, word_count, word_width};
use crate::target::PhysicalReg;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Some bits of one 64-bit word of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The virtual register, or `None` for a physical one.
    pub reg: Option<VReg>,
    /// Which word of the virtual register, or which of the [machine's](PhysicalReg::word).
    pub word: u16,
    /// The lowest bit.
    pub low: u8,
    /// How many bits.
    pub width: u8,
}

impl Place {
    /// The words of a register or subregister, from the lowest up. A part with no known place stands for the whole.
    pub fn of_value(function: &Function, value: Value) -> impl Iterator<Item = Self> + use<> {
        let (low, width) = function.span(if function.is_tracked(value) { value } else { value.reg.into() });
        Self::words(Some(value.reg), low, width)
    }

    /// The words of a physical register, from the lowest up.
    pub fn of_physical(reg: PhysicalReg) -> impl Iterator<Item = Self> {
        Self::words(None, 64 * u32::from(reg.word) + u32::from(reg.low), reg.width.into())
    }

    /// The low word of the physical register `name`, or for a name such as `q0.1` the word with that number.
    pub fn named(function: &Function, name: &str) -> Option<Self> {
        let (register, index) = name.split_once('.').unwrap_or((name, "0"));
        Self::of_physical(function.physical(register)?).nth(index.parse().ok()?)
    }

    fn words(reg: Option<VReg>, low: u32, width: u32) -> impl Iterator<Item = Self> {
        (0..word_count(width)).map(move |index| Self {
            reg,
            word: (low / 64 + index) as u16,
            low: (low % 64) as u8,
            width: word_width(width, index) as u8,
        })
    }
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
    /// Writes so many bytes at the address that is its first source. They are all its second source if it `fills`, and
    /// otherwise those that were at that address.
    Bulk {
        /// How many bytes.
        bytes: u32,
        /// Whether it fills, or copies.
        fills: bool,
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

/// One action with its operands. An instruction with a vector definition has a step for each word.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The instruction, unless the step is a way out that none spells.
    pub inst: Option<Inst>,
    /// How many steps of that instruction come before it.
    pub index: u32,
    /// Whether it is the last of them.
    pub(super) is_last: bool,
    /// What it does.
    pub action: Action,
    /// One for each `Op::Operand` of a definition. Other actions have the low word of each operand of the instruction,
    /// and then the upper words of those that are wide.
    pub sources: Vec<Source>,
    /// Which those upper words are.
    pub(super) upper_words: Vec<OperandWord>,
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
    pub(super) moves: Vec<Vec<(Block, Place, Source)>>,
    /// The slot of the second word of each wide register.
    pub(super) upper_slots: FxHashMap<VReg, usize>,
    pub(super) slot_count: usize,
}

impl<'f> Program<'f> {
    /// The function.
    pub fn function(&self) -> &'f Function {
        self.function
    }

    /// Numbers the words of all virtual registers. The low word of each has the register's own index.
    #[inline]
    pub fn slot(&self, reg: VReg, word: u32) -> usize {
        if word == 0 { reg.index() } else { self.upper_slots[&reg] + word as usize - 1 }
    }

    /// How many [slots](Self::slot) there are.
    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    /// The steps of `block` after its PHIs. A run that passes the last one is stuck.
    pub fn steps(&self, block: Block) -> &[Step] {
        &self.steps[block.index()]
    }

    /// What each word of the PHIs of `to` takes on the edge from `from`, in their order.
    pub fn moves(&self, from: Block, to: Block) -> impl Iterator<Item = (Place, &Source)> {
        let moves = &self.moves[to.index()];
        let later = &moves[moves.partition_point(|entry| entry.0 < from)..];
        later.iter().take_while(move |entry| entry.0 == from).map(|entry| (entry.1, &entry.2))
    }
}
