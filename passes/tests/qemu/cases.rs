//! Chooses immediates and register values: edges of every lane width, near misses, and noise.

use crate::record::{ARENA, State, WINDOW_BYTES, class_at};
use bittracker::semantics::{Definition, Op, low_mask};
use bittracker::target::{ImmRange, OpcodeInfo, OperandInfo};
use fastrand::Rng;

/// An operand that is fixed when the instruction is compiled.
#[derive(Clone, Debug)]
pub struct Immediate {
    pub text: String,
    /// What the definition reads.
    pub value: u64,
}

/// An opcode with its immediates, and the states to run it from.
pub struct Variant {
    pub info: &'static OpcodeInfo,
    pub definition: &'static Definition,
    /// One entry for each operand.
    pub immediates: Vec<Option<Immediate>>,
    pub states: Vec<State>,
}

impl Variant {
    /// Variant number `index` of an opcode, with `count` states.
    pub fn choose(
        rng: &mut Rng,
        info: &'static OpcodeInfo,
        definition: &'static Definition,
        index: usize,
        count: usize,
    ) -> Self {
        // Not every choice of immediates lets an access reach the arena.
        let attempt = |_| {
            let immediates = immediates(rng, info, index);
            let state = |_| (0..20_000).find_map(|_| state(rng, info, definition, &immediates));
            let states = (0..count).map(state).collect::<Option<_>>()?;
            Some(Self { info, definition, immediates, states })
        };
        (0..1000).find_map(attempt).unwrap_or_else(|| panic!("{} never accesses the arena", info.name))
    }
}

fn immediates(rng: &mut Rng, info: &OpcodeInfo, index: usize) -> Vec<Option<Immediate>> {
    let is_sole_input = info.operands.len() == usize::from(info.results) + 1;
    let choose = |(position, operand): (usize, &OperandInfo)| {
        let OperandInfo::Imm(range) = *operand else { return None };
        let is_last = position + 1 == info.operands.len();
        let offset = 8 * rng.u64(2..8000);
        Some(if range.max < range.min && !range.extendable {
            // This is the number that a linker makes of a symbol, when `gp` is the arena's address.
            Immediate { text: offset.to_string(), value: ARENA.start + offset }
        } else if range.extendable && is_sole_input && index % 4 == 3 {
            Immediate { text: format!("&arena + {offset}"), value: ARENA.start + offset }
        } else {
            let number = number(rng, range, class_at(info, 0).map_or(32, |class| class.1), index, is_last);
            Immediate { text: number.to_string(), value: number as u64 }
        })
    };
    info.operands.iter().enumerate().map(choose).collect()
}

/// The first two variants take the ends of a range. The last operand then counts through a small one.
fn number(rng: &mut Rng, range: ImmRange, result_width: u32, index: usize, is_last: bool) -> i64 {
    if range.min == i64::MIN {
        return value(rng, result_width) as i64;
    }
    if range.extendable && (range.max < range.min || index >= 2 && rng.bool()) {
        // MIR spells a word with its top bit set in either way.
        let spell = |word: u64, signed: bool| if signed { (word as i32).into() } else { word as i64 };
        let mut numbers = std::iter::repeat_with(|| spell(value(rng, 32), rng.bool()));
        return numbers.find(|&number| range.encodes(number)).unwrap();
    }
    let steps = (range.max - range.min) >> range.align_log2;
    let step = match index as i64 {
        0 => 0,
        1 => steps,
        index if is_last && index <= steps && steps < 64 => index - 1,
        _ => rng.i64(0..=steps),
    };
    range.min + (step << range.align_log2)
}

/// A starting state, unless the registers drawn cannot be run, as when an access is misaligned or outside
/// the arena.
fn state(
    rng: &mut Rng,
    info: &OpcodeInfo,
    definition: &Definition,
    immediates: &[Option<Immediate>],
) -> Option<State> {
    let mut operands: Vec<u64> =
        immediates.iter().map(|imm| imm.as_ref().map_or(0, |imm| imm.value)).collect();
    let inputs = usize::from(info.results)..operands.len();
    for position in inputs.clone() {
        let Some((_, width)) = class_at(info, position) else { continue };
        // Compares and differences have their edges where two inputs are close.
        let other = operands[rng.usize(inputs.clone())];
        let drawn = match rng.u8(..12) {
            0 => other,
            1 => other.wrapping_add_signed(rng.i64(-1..=1)),
            2 => other ^ 1 << rng.u32(..width),
            _ => value(rng, width),
        };
        operands[position] = drawn & low_mask(width);
    }
    if is_wrong_in_qemu(info, &operands) {
        return None;
    }
    let window_address = match access(definition, &operands) {
        Some((address, bytes)) if !address.is_multiple_of(bytes) => return None,
        Some((address, _)) => (address & !7).wrapping_sub(8),
        None => ARENA.start,
    };
    (ARENA.start..ARENA.end - WINDOW_BYTES as u64).contains(&window_address).then(|| {
        let window = std::array::from_fn(|_| lane(rng, 8) as u8);
        State { operands, window_address, window, overflow: false, taken: false }
    })
}

/// QEMU 10 takes these two jumps when any bit of the predicate is set, where the machine reads only bit 0.
fn is_wrong_in_qemu(info: &OpcodeInfo, operands: &[u64]) -> bool {
    matches!(info.name, "J2_jumptnew" | "J2_jumptnewpt") && operands[0] != 0 && operands[0] & 1 == 0
}

/// The address and size in bytes of the access that the definition makes.
fn access(definition: &Definition, operands: &[u64]) -> Option<(u64, u64)> {
    let load = definition.nodes().iter().find(|node| node.op == Op::Load);
    let store = definition.store().map(|store| (store.address, definition.node(store.value).width));
    let (address, width) = store.or(load.map(|node| (node.args()[0], node.width)))?;
    let mut values = Vec::new();
    definition.evaluate(|position| operands[position], |_, _| 0, &mut values);
    Some((values[address.index()], u64::from(width) / 8))
}

fn value(rng: &mut Rng, width: u32) -> u64 {
    let drawn = match rng.u8(..8) {
        0 => rng.u64(ARENA) & !7,
        1 => rng.u64(..),
        2..5 => lane(rng, width),
        _ => {
            let lane_width = 8 << rng.u32(..3);
            (0..64 / lane_width).fold(0, |lanes, _| lanes << lane_width | lane(rng, lane_width))
        }
    };
    drawn & low_mask(width)
}

fn lane(rng: &mut Rng, width: u32) -> u64 {
    let top = 1 << (width - 1);
    let drawn = match rng.u8(..8) {
        0 => [0, 1, u64::MAX][rng.usize(..3)],
        1 => [top, top, top - 1, top + 1][rng.usize(..4)],
        // Shift amounts and field lengths, to just past their limits.
        2 | 3 => rng.i64(-66..=66) as u64,
        4 => (1_u64 << rng.u32(..width)).wrapping_add_signed(rng.i64(-1..=1)),
        5 => (u64::MAX << rng.u32(..width)).wrapping_add_signed(rng.i64(-1..=1)),
        _ => rng.u64(..),
    };
    drawn & low_mask(width)
}
