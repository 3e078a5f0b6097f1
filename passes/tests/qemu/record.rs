//! One run of one instruction, as bytes that go to QEMU and come back. `driver.c` has the same layout.

use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{OpcodeInfo, OperandInfo};
use std::ops::Range;

/// The memory that the instructions may access.
pub const ARENA: Range<u64> = 0x6000_0000..0x6200_0000;
/// How many bytes around an access are set before it and compared after it.
pub const WINDOW_BYTES: usize = 32;
pub const VECTOR_BYTES: usize = 128;

// Where the fields are.
const FUNCTION: usize = 0;
const SIZE: usize = 4;
const WINDOW_ADDRESS: usize = 8;
const OVERFLOW: usize = 12;
pub const TAKEN: usize = 16;
const WINDOW: usize = 32;
const OPERANDS: usize = 128;

/// The class of the register at `position`, by name and tracked width.
pub fn class_at(info: &OpcodeInfo, position: usize) -> Option<(&'static str, u32)> {
    let OperandInfo::Reg { class, .. } = info.operands[position] else { return None };
    let class = HEXAGON.class_info(class);
    Some((class.name, class.width.into()))
}

fn is_vector(info: &OpcodeInfo) -> bool {
    info.name.starts_with("V6_")
}

/// Where the operand at `position` is kept.
pub fn slot(info: &OpcodeInfo, position: usize) -> usize {
    OPERANDS + position * if is_vector(info) { 2 * VECTOR_BYTES } else { 8 }
}

pub fn size(info: &OpcodeInfo) -> usize {
    slot(info, info.operands.len())
}

/// The state that an instruction starts from or ends in.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// One value for each operand, results included.
    pub operands: Vec<u64>,
    pub window_address: u64,
    pub window: [u8; WINDOW_BYTES],
    pub overflow: bool,
    pub taken: bool,
}

impl State {
    /// The record that asks function number `function` to start from this state.
    pub fn encode(&self, info: &OpcodeInfo, function: usize) -> Vec<u8> {
        let mut bytes = vec![0; size(info)];
        let mut put = |at: usize, value: &[u8]| bytes[at..][..value.len()].copy_from_slice(value);
        put(FUNCTION, &(function as u32).to_le_bytes());
        put(SIZE, &(size(info) as u32).to_le_bytes());
        put(WINDOW_ADDRESS, &(self.window_address as u32).to_le_bytes());
        put(WINDOW, &self.window);
        for (position, &value) in self.operands.iter().enumerate() {
            if is_vector(info) {
                // Each tracked bit fills the eight bytes that it stands for.
                let granules = (0..32).flat_map(|bit| [0xff * (value >> bit & 1) as u8; 8]);
                put(slot(info, position), &granules.collect::<Vec<_>>());
            } else {
                put(slot(info, position), &value.to_le_bytes());
            }
        }
        bytes
    }

    pub fn decode(info: &OpcodeInfo, bytes: &[u8]) -> Self {
        let number = |at: usize, length: usize| little_endian(&bytes[at..][..length]);
        let tracked_bit = |at: usize| match number(at, 8) {
            0 => 0,
            u64::MAX => 1,
            _ => panic!("{} did not move a granule whole", info.name),
        };
        let operand = |at: usize| match is_vector(info) {
            true => (0..32).map(|bit| tracked_bit(at + 8 * bit) << bit).sum(),
            false => number(at, 8),
        };
        Self {
            operands: (0..info.operands.len()).map(|position| operand(slot(info, position))).collect(),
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
