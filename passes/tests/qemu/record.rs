//! One run of one instruction, as bytes that go to QEMU and come back. `driver.c` has the same layout.

use crate::isa::Isa;
use bittracker::target::{OpcodeInfo, OperandInfo};
use std::ops::Range;

/// The memory that the instructions may access.
pub const ARENA: Range<u64> = 0x6000_0000..0x6200_0000;
/// How many bytes around an access are set before it and compared after it.
pub const WINDOW_BYTES: usize = 160;
pub const VECTOR_BYTES: usize = 128;

// Where the fields are.
const FUNCTION: usize = 0;
const SIZE: usize = 4;
const WINDOW_ADDRESS: usize = 8;
const OVERFLOW: usize = 12;
pub const TAKEN: usize = 16;
const WINDOW: usize = 32;
const OPERANDS: usize = 256;

/// An opcode. The flags that it writes and reads count as operands, after the explicit ones.
#[derive(Clone, Copy)]
pub struct Form {
    pub isa: &'static Isa,
    pub info: &'static OpcodeInfo,
}

impl Form {
    fn count_flags(self, names: &[&str]) -> usize {
        names.iter().filter(|&&name| Some(name) == self.isa.flags.map(|flags| flags.0)).count()
    }

    pub fn operand_count(self) -> usize {
        self.info.operands.len()
            + self.count_flags(self.info.implicit_defs)
            + self.count_flags(self.info.implicit_uses)
    }

    /// The positions of the results.
    pub fn results(self) -> impl Iterator<Item = usize> {
        let explicit = self.info.operands.len();
        (0..self.info.results.into()).chain(explicit..explicit + self.count_flags(self.info.implicit_defs))
    }

    /// The positions of the other operands.
    pub fn inputs(self) -> impl Iterator<Item = usize> {
        (0..self.operand_count()).filter(move |&position| self.results().all(|result| result != position))
    }

    /// The class of the register at `position`, by name and width.
    pub fn class_at(self, position: usize) -> Option<(&'static str, u32)> {
        let Some(&operand) = self.info.operands.get(position) else { return self.isa.flags };
        let OperandInfo::Reg { class, .. } = operand else { return None };
        let class = self.isa.target.class_info(class);
        Some((class.name, class.width.into()))
    }

    pub fn is_vector(self) -> bool {
        (0..self.info.operands.len()).any(|position| self.word_count(position) > 1)
    }

    /// How many words the operand at `position` has.
    pub fn word_count(self, position: usize) -> usize {
        self.class_at(position).map_or(1, |class| class.1.div_ceil(64) as usize)
    }

    /// Whether the record has a byte for each bit of the operand at `position`, as it does for a vector predicate.
    fn is_spread(self, position: usize) -> bool {
        self.class_at(position).is_some_and(|class| class.0 == "hvxqr")
    }

    /// Where the operand at `position` is kept.
    pub fn slot(self, position: usize) -> usize {
        OPERANDS + position * if self.is_vector() { 2 * VECTOR_BYTES } else { 8 }
    }

    pub fn size(self) -> usize {
        self.slot(self.operand_count())
    }
}

/// The state that an instruction starts from or ends in.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// One value for each operand, results included.
    pub operands: Vec<u64>,
    /// For each operand, its other words if it is wide.
    pub upper_words: Vec<Vec<u64>>,
    pub window_address: u64,
    pub window: [u8; WINDOW_BYTES],
    pub overflow: bool,
    pub taken: bool,
}

impl State {
    pub fn word(&mut self, operand: usize, word: u32) -> &mut u64 {
        match word.checked_sub(1) {
            Some(upper) => &mut self.upper_words[operand][upper as usize],
            None => &mut self.operands[operand],
        }
    }

    /// The record that asks function number `function` to start from this state.
    pub fn encode(&self, form: Form, function: usize) -> Vec<u8> {
        let mut bytes = vec![0; form.size()];
        let mut put = |at: usize, value: &[u8]| bytes[at..][..value.len()].copy_from_slice(value);
        put(FUNCTION, &(function as u32).to_le_bytes());
        put(SIZE, &(form.size() as u32).to_le_bytes());
        put(WINDOW_ADDRESS, &(self.window_address as u32).to_le_bytes());
        put(WINDOW, &self.window);
        for (position, (low, upper)) in self.operands.iter().zip(&self.upper_words).enumerate() {
            let mut value: Vec<u8> =
                [low].into_iter().chain(upper).flat_map(|word| word.to_le_bytes()).collect();
            if form.is_spread(position) {
                value = value.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1)).collect();
            }
            put(form.slot(position), &value);
        }
        bytes
    }

    pub fn decode(form: Form, bytes: &[u8]) -> Self {
        let number = |at: usize, length: usize| little_endian(&bytes[at..][..length]);
        let word = |position: usize, index: usize| match form.is_spread(position) {
            true => (0..64).map(|bit| number(form.slot(position) + 64 * index + bit, 1) << bit).sum(),
            false => number(form.slot(position) + 8 * index, 8),
        };
        let upper = |position| (1..form.word_count(position)).map(|index| word(position, index)).collect();
        Self {
            operands: (0..form.operand_count()).map(|position| word(position, 0)).collect(),
            upper_words: (0..form.operand_count()).map(upper).collect(),
            window_address: number(WINDOW_ADDRESS, 4),
            window: std::array::from_fn(|offset| bytes[WINDOW + offset]),
            overflow: number(OVERFLOW, 4) != 0,
            taken: number(TAKEN, 4) != 0,
        }
    }
}

pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
