//! Random numbers that lean to the values on which rules and transfers turn.

use bittracker::semantics::low_mask;
use bittracker::target::ImmRange;
use fastrand::Rng;

pub fn one_of<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn percent(rng: &mut Rng, chance: u32) -> bool {
    rng.u32(..100) < chance
}

/// A bit position below `width`, often at the edge of a byte or a half.
pub fn position(rng: &mut Rng, width: u32) -> u32 {
    let position = match rng.u8(..10) {
        0..3 => 8 * rng.u32(..8),
        3..5 => width / 2,
        5 => one_of(rng, &[0, 1, 7, 15, width - 1]),
        _ => rng.u32(..width),
    };
    position % width
}

/// A mask of `width` bits: low, shifted, with a hole, one bit, whole bytes, or anything.
pub fn mask(rng: &mut Rng, width: u32) -> u64 {
    let low = low_mask(position(rng, width));
    let mask = match rng.u8(..12) {
        0..4 => low,
        4 => !low,
        5..7 => low << position(rng, width),
        7 => !(low << position(rng, width)),
        8 => (low + 1) ^ one_of(rng, &[0, u64::MAX]),
        9 => u64::from_le_bytes([(); 8].map(|()| one_of(rng, &[0, 0xff]))),
        10 => rng.u64(..) & low,
        _ => rng.u64(..),
    };
    mask & low_mask(width)
}

/// A number of `width` bits: tiny, at the edge of a short field, two such words, or a mask.
pub fn number(rng: &mut Rng, width: u32) -> u64 {
    let number = match rng.u8(..10) {
        0..3 => one_of(rng, &[0, 0, 1, 1, -1, 2]) as u64,
        3 => rng.i64(-130..130) as u64,
        4 => (one_of(rng, &[1, -1]) << one_of(rng, &[5, 6, 7, 8, 9, 15, 16])) as u64 ^ rng.u64(..2),
        5 if width > 32 => number(rng, 32) << 32 | number(rng, 32),
        _ => mask(rng, width),
    };
    number & low_mask(width)
}

/// A number that an instruction can hold in this field, perhaps with an extender.
pub fn immediate(rng: &mut Rng, range: ImmRange) -> i64 {
    let aligned = |number: i64| number >> range.align_log2 << range.align_log2;
    if range.max < range.min || range.extendable && percent(rng, 20) {
        let word = number(rng, 32);
        let word = if range.min >= 0 && rng.bool() { word as i64 } else { (word as i32).into() };
        return if range.encodes(word) { word } else { aligned(word) };
    }
    let wish = match (range.min, range.max) {
        (0, 31 | 63) => position(rng, range.max as u32 + 1).into(),
        _ if percent(rng, 10) => one_of(rng, &[range.min, range.max]),
        _ => number(rng, 64) as i64,
    };
    if range.holds(wish) { wish } else { aligned(rng.i64(range.min..=range.max)) }
}
