//! Chooses immediates and register values: edges of every lane width, near misses, and noise.

use crate::record::{ARENA, Form, State, WINDOW_BYTES};
use bittracker::semantics::{Computation, Op, low_mask};
use bittracker::target::{ImmRange, OpcodeFlags, OperandInfo};
use fastrand::Rng;

/// An operand that is fixed when the instruction is compiled.
#[derive(Clone, Debug)]
pub struct Immediate {
    pub text: String,
    /// What the definition reads.
    pub value: u64,
}

impl Immediate {
    fn number(number: i64) -> Self {
        Self { text: number.to_string(), value: number as u64 }
    }
}

/// An opcode with its immediates, and the states to run it from.
pub struct Variant {
    pub form: Form,
    pub computations: Vec<Computation<'static>>,
    /// One entry for each operand.
    pub immediates: Vec<Option<Immediate>>,
    pub states: Vec<State>,
}

impl Variant {
    /// Variant number `index` of an opcode, with `count` states. It is held to the definition of `like`.
    pub fn choose(rng: &mut Rng, form: Form, like: Form, index: usize, count: usize) -> Self {
        // Not every mode has an encoding, and not every choice of immediates lets an access reach the arena.
        let attempt = |_| {
            let immediates = immediates(rng, form, index);
            let computations = (form.isa.definition)(like, &immediates);
            // The first access is at the lowest address.
            let first =
                *computations.iter().find(|it| access(**it, &[0; 8]).is_some()).or(computations.first())?;
            let state = |_| (0..20_000).find_map(|_| state(rng, form, first, &immediates));
            let states = (0..count).map(state).collect::<Option<_>>()?;
            Some(Self { form, computations, immediates, states })
        };
        (0..5000).find_map(attempt).unwrap_or_else(|| panic!("{} cannot be run", form.info.name))
    }
}

/// Whether the opcode has a definition, with some modes if it takes any.
pub fn is_defined(form: Form) -> bool {
    let with_modes = |mode: u64| {
        let is_number = |at| is_mode(form, at) || matches!(form.info.operands[at], OperandInfo::Imm(_));
        let number =
            |at| is_number(at).then(|| Immediate::number(if is_mode(form, at) { mode as i64 } else { 0 }));
        (form.isa.definition)(form, &Vec::from_iter((0..form.info.operands.len()).map(number)))
    };
    [0, 56].into_iter().any(|mode| !with_modes(mode).is_empty())
}

/// Whether the operand is a number that the table gives no range. A branch ends in its block.
fn is_mode(form: Form, position: usize) -> bool {
    let is_block =
        form.info.flags.intersects(OpcodeFlags::BRANCH) && position + 1 == form.info.operands.len();
    form.isa.has_modes && form.info.operands[position] == OperandInfo::Other && !is_block
}

/// Whether the opcode has numbers to vary.
pub fn has_immediates(form: Form) -> bool {
    let mut operands = form.info.operands.iter().enumerate();
    operands.any(|(position, operand)| matches!(operand, OperandInfo::Imm(_)) || is_mode(form, position))
}

fn immediates(rng: &mut Rng, form: Form, index: usize) -> Vec<Option<Immediate>> {
    let info = form.info;
    let is_sole_input = info.operands.len() == usize::from(info.results) + 1;
    let choose = |(position, operand): (usize, &OperandInfo)| {
        if is_mode(form, position) {
            let limit = [2, 16, 64, 64, 64, 256, 256, 8192, 8192][rng.usize(..9)];
            return Some(Immediate::number(rng.i64(0..limit)));
        }
        let OperandInfo::Imm(range) = *operand else { return None };
        let is_last = position + 1 == info.operands.len();
        let offset = 8 * rng.u64(2..8000);
        Some(if range.max < range.min && !range.extendable {
            // This is the number that a linker makes of a symbol, when `gp` is the arena's address.
            Immediate { text: offset.to_string(), value: ARENA.start + offset }
        } else if range.extendable && is_sole_input && index % 4 == 3 {
            Immediate { text: format!("&arena + {offset}"), value: ARENA.start + offset }
        } else {
            Immediate::number(number(
                rng,
                range,
                form.class_at(0).map_or(32, |class| class.1),
                index,
                is_last,
            ))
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
    form: Form,
    computation: Computation,
    immediates: &[Option<Immediate>],
) -> Option<State> {
    let mut operands: Vec<u64> =
        immediates.iter().map(|imm| imm.as_ref().map_or(0, |imm| imm.value)).collect();
    operands.resize(form.operand_count(), 0);
    let inputs: Vec<usize> = form.inputs().collect();
    for &position in &inputs {
        let Some((_, width)) = form.class_at(position) else { continue };
        let width = width.min(64);
        // Compares and differences have their edges where two inputs are close.
        let other = operands[inputs[rng.usize(..inputs.len())]];
        let drawn = match rng.u8(..12) {
            0 => other,
            1 => other.wrapping_add_signed(rng.i64(-1..=1)),
            2 => other ^ 1 << rng.u32(..width),
            _ => value(rng, width),
        };
        operands[position] = drawn & low_mask(width);
    }
    let mut upper_words: Vec<Vec<u64>> = Vec::new();
    for position in 0..operands.len() {
        let word = |index| match upper_words.last().and_then(|last| last.get(index)) {
            _ if !inputs.contains(&position) => 0,
            Some(other) if rng.bool() => other ^ 1 << rng.u32(..64),
            _ => value(rng, 64),
        };
        upper_words.push((0..form.word_count(position) - 1).map(word).collect());
    }
    if (form.isa.is_wrong_in_qemu)(form.info, &operands) {
        return None;
    }
    let needs_alignment = form.isa.needs_alignment && !form.is_vector();
    let window_address = match access(computation, &operands) {
        Some((address, bytes)) if needs_alignment && !address.is_multiple_of(bytes) => return None,
        Some((address, _)) => (address & !7).wrapping_sub(8),
        None => ARENA.start,
    };
    (ARENA.start..ARENA.end - WINDOW_BYTES as u64).contains(&window_address).then(|| {
        let window = std::array::from_fn(|_| lane(rng, 8) as u8);
        State { operands, upper_words, window_address, window, overflow: false, taken: false }
    })
}

/// The address and size in bytes of the access that the definition makes.
fn access(computation: Computation, operands: &[u64]) -> Option<(u64, u64)> {
    let definition = computation.definition;
    let load = definition.nodes().iter().find(|node| node.op == Op::Load);
    let store = definition.store().map(|store| (store.address, definition.node(store.value).width));
    let (address, width) = store.or(load.map(|node| (node.args()[0], node.width)))?;
    let mut values = Vec::new();
    definition.evaluate(|index| operands[computation.input(index).operand], |_, _| 0, &mut values);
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
