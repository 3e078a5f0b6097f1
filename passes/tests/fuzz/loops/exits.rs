//! Loops for the hardware-loop pass: counters of 8 to 64 bits, whose exit test reads a part of them.

use super::Loop;
use crate::numbers::{one_of, percent};
use bittracker::semantics::{low_mask, sign_extend};
use fastrand::Rng;
use std::cmp::Ordering;

const MOST_TURNS: u64 = 400;
const CALLS: usize = 10;

type Comparison = (&'static str, fn(Ordering) -> bool);

const COMPARISONS: [Comparison; 7] = [
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("!=", Ordering::is_ne),
];

/// The loop goes on while `part(counter >> shift & mask)` compares so with `part(scale * n + offset)`.
struct Exit {
    bits: u32,
    step: u64,
    shift: u32,
    mask: u64,
    /// The width of the compare.
    part: u32,
    is_signed: bool,
    comparison: Comparison,
    scale: u64,
    offset: u64,
    /// Whether it tests the counter as it was before its step.
    reads_old: bool,
}

impl Exit {
    fn new(rng: &mut Rng) -> Self {
        let bits = one_of(rng, &[8, 16, 32, 32, 64]);
        let part = one_of(rng, &[8, 16, 32, 64, 64]).min(bits);
        let (any_shift, any_step) = (rng.u32(1..bits), rng.i64(1..100));
        let shift = one_of(rng, &[0, 0, 0, 0, any_shift, bits / 2, bits - part]);
        let step = one_of(rng, &[1, 1, -1, 2, -2, 3, 4, -4, 8, any_step]) as u64;
        let step = step << one_of(rng, &[0, 0, 0, shift, shift.saturating_sub(2)]);
        let masks = [!0, !0, !0, low_mask(rng.u32(2..=part)), !0 << rng.u32(1..part)];
        let edges = [low_mask(part - 1) - rng.u64(..3), low_mask(part / 2), 127 - rng.u64(..3)];
        let numbers = [0, !0, 1, rng.i64(-130..300) as u64, rng.u64(..), one_of(rng, &edges)];
        let (number, back) = (one_of(rng, &numbers), step.wrapping_neg());
        let (scale, offset) =
            one_of(rng, &[(0, number), (0, number), (1, 0), (1, back), (1, back), (1, step)]);
        let (mask, comparison) = (one_of(rng, &masks) & low_mask(bits), one_of(rng, &COMPARISONS));
        let (is_signed, reads_old) = (rng.bool(), percent(rng, 60));
        Self { bits, step, shift, mask, part, is_signed, comparison, scale, offset, reads_old }
    }

    fn narrow(&self, value: u64) -> i128 {
        let value = value & low_mask(self.part);
        if self.is_signed { sign_extend(value, self.part).into() } else { value.into() }
    }

    fn bound(&self, n: u64) -> i128 {
        self.narrow((self.scale * n).wrapping_add(self.offset))
    }

    /// How often the body runs, unless that is too often.
    fn turns(&self, first: u64, n: u64) -> Option<u64> {
        (1..MOST_TURNS).find(|turn| {
            let counter = first.wrapping_add(self.step.wrapping_mul(turn - u64::from(self.reads_old)));
            let tested = self.narrow((counter & low_mask(self.bits)) >> self.shift & self.mask);
            !self.comparison.1(tested.cmp(&self.bound(n)))
        })
    }

    /// A start and an `n`, often such that the counter begins near its bound, or wraps.
    fn arguments(&self, rng: &mut Rng) -> [u64; 2] {
        let sign = (1u64 << (self.part - 1)).wrapping_add_signed(rng.i64(-2..3));
        let bounds = [0, 1, 2, !0, !1, self.step, rng.u64(..), rng.u64(..300), sign];
        let n = one_of(rng, &bounds) & low_mask(self.bits);
        let before = self.step.wrapping_mul(rng.i64(-40..3) as u64);
        let near = ((self.bound(n) as u64) << self.shift).wrapping_add(before);
        let starts = [0, rng.u64(..), near, near.wrapping_add_signed(rng.i64(-1..2)), before];
        [one_of(rng, &starts) & low_mask(self.bits), n]
    }
}

pub fn generate(rng: &mut Rng) -> Loop {
    loop {
        let (exit, small) = (Exit::new(rng), rng.i64(-128..128) as u64);
        let fixed = one_of(rng, &[None, None, Some(0), Some(small & low_mask(exit.bits))]);
        let tried = (0..60).map(|_| exit.arguments(rng)).map(|[first, n]| [fixed.unwrap_or(first), n]);
        let mut calls: Vec<_> =
            tried.filter_map(|[first, n]| Some((exit.turns(first, n)?, [first, n]))).collect();
        // A single turn is where a trip count most often goes wrong, but it shows nothing else.
        let (once, mut more): (Vec<_>, Vec<_>) = calls.drain(..).partition(|call| call.0 == 1);
        if !more.is_empty() {
            more.truncate(CALLS - 3);
            let arguments = more.into_iter().chain(once).map(|call| call.1).take(CALLS).collect();
            return Loop {
                body: source(&exit, fixed, rng),
                is_restricted: false,
                overlaps: false,
                arguments,
            };
        }
    }
}

fn source(exit: &Exit, fixed: Option<u64>, rng: &mut Rng) -> String {
    let Exit { bits, step, shift, mask, part, scale, offset, comparison: (comparison, _), .. } = exit;
    let [first, n] = if *bits == 64 || percent(rng, 20) { ["aa", "bb"] } else { ["a", "b"] };
    let first = fixed.map_or(first.to_owned(), |it| format!("{it:#x}ull"));
    let (kind, tested) = (if exit.is_signed { 's' } else { 'u' }, if exit.reads_old { "old" } else { "i" });
    let work = one_of(rng, &["turns++;", "turns++, seen = i;", "*out++ = i;", "*out = out[1] + 1, out++;"]);
    let outer = one_of(rng, &["", "", "", "#pragma nounroll\n  for (int row = 0; row < 3; row++)\n"]);
    format!(
        "  u16 *out = to;\n  u{bits} n = {n}, i, old;\n{outer}  {{\n  i = {first};\n#pragma nounroll\n  do {{\n    \
         {work}\n    old = i;\n    i += {step:#x}ull;\n  }} while (({kind}{part})({tested} >> {shift} & \
         {mask:#x}ull) {comparison} ({kind}{part})({scale} * n + {offset:#x}ull));\n  }}\n  return 0;\n"
    )
}
