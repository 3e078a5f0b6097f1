//! Loops for the software pipeliner and the vectoriser: delay lines, reads of earlier stores, walks in either
//! direction, several stores, conditional stores, moving pointers and nests.

use super::Loop;
use crate::numbers::{one_of, percent};
use fastrand::Rng;

/// Every count that a prologue or an epilogue treats apart, and some that fill vectors.
const TRIPS: [u64; 12] = [0, 1, 2, 3, 4, 5, 6, 7, 9, 33, 130, 300];

struct Writer<'r> {
    rng: &'r mut Rng,
    /// The width of the arithmetic.
    bits: u32,
    /// Whether it keeps to what HVX can do in each lane.
    is_parallel: bool,
}

impl Writer<'_> {
    fn expression(&mut self, leaves: &[String], depth: u32) -> String {
        if depth == 0 {
            return one_of(self.rng, leaves);
        }
        let lesser = self.rng.u32(..depth);
        let (a, b) = (self.expression(leaves, depth - 1), self.expression(leaves, lesser));
        let (bits, n) = (self.bits, self.rng.u32(1..self.bits));
        match self.rng.u8(..13) {
            0 => format!("({a} + {b})"),
            1 => format!("({a} - {b})"),
            2 => format!("({a} ^ {b})"),
            3 => format!("({a} * {b} + k)"),
            4 => format!("({a} >> {n} | {b} << {})", bits - n),
            5 => format!("({a} >> s ^ {b})"),
            6 => format!("(({a} & k) + ({b} << s))"),
            7 => format!("(rot{bits}({a}, {n}) + {b})"),
            8 => format!("((u{bits})(s{}){a} + {b})", one_of(self.rng, &[8, 16])),
            9 => format!("({a} & {:#x} | {b} << 16)", one_of(self.rng, &[0xff, 0xffff, 0xf0f0])),
            10 => format!("((u{bits})((s{bits}){a} >> {n}) - {b})"),
            11 => format!("((u{}){a} > (u16)k ? {b} : k)", one_of(self.rng, &[8, 16, 32])),
            _ => format!("({a} + ({b} >> {n}))"),
        }
    }

    /// The statements of one turn, in which `x[0]` and `y[0]` are spelled by `at`.
    fn turn(
        &mut self,
        at: impl Fn(&str, i32) -> String,
        taps: &[String],
        behind: i32,
        stride: i32,
    ) -> String {
        let read = |array, offset| format!("(u{}){}", self.bits, at(array, offset));
        let mut reads: Vec<_> = (0..self.rng.u8(1..3)).map(|_| read("x", self.rng.i32(0..3))).collect();
        let distances: &[i32] = if self.is_parallel { &[0] } else { &[0, 1, 1, 2, 3, 5, 7, 15, 16] };
        reads.extend((0..self.rng.u8(..4)).map(|_| read("y", behind * one_of(self.rng, distances))));
        let (deep, shallow) = (self.rng.u32(1..4), self.rng.u32(..2));
        let v = self.expression(&[&reads, taps].concat(), deep);
        let w = self.expression(&reads, shallow);
        let mut lines = vec![format!("u{} v = {v}, w = {w};", self.bits)];
        let guard = one_of(self.rng, &["", "", "", "", "", "if (w & 4) ", "if ((u8)v > (u8)w) "]);
        lines.push(format!("{guard}{} = v;", at("y", 0)));
        if stride == 2 || !self.is_parallel && percent(self.rng, 20) {
            let offset = if stride == 2 { 1 } else { one_of(self.rng, &[1, -1, 2, -3]) };
            lines.push(format!("{} = w;", at("y", offset)));
        }
        if percent(self.rng, 20) {
            lines
                .push(format!("sum += {};", one_of(self.rng, &["v", "w", "(u64)(u32)v * (u32)w", "(s16)v"])));
        }
        lines.extend(taps.windows(2).rev().map(|pair| format!("{} = {};", pair[1], pair[0])));
        lines.extend(taps.first().map(|tap| format!("{tap} = {};", one_of(self.rng, &["v", "w"]))));
        lines.iter().map(|line| format!("    {line}\n")).collect()
    }
}

/// A loop that runs `a` times. With `for_vectors`, most can be vectorised.
pub fn generate(rng: &mut Rng, for_vectors: bool) -> Loop {
    let is_parallel = for_vectors && percent(rng, 80);
    let element = one_of(rng, if is_parallel { &[8, 16, 32][..] } else { &[8, 16, 32, 32, 64] });
    let (bits, is_restricted) = (element.max(32), percent(rng, if is_parallel { 85 } else { 50 }));
    let (is_backward, stride) = (percent(rng, 25), one_of(rng, &[1, 1, 1, 2]));
    let taps: Vec<_> = (0..if is_parallel { 0 } else { rng.u8(..4) }).map(|n| format!("t{n}")).collect();
    let (has_pointers, is_nested) = (percent(rng, 30), percent(rng, 15));

    let sign = one_of(rng, &["u", "u", "s"]);
    let mut body = format!("  u{element} *y = to;\n  const {sign}{element} *x = from;\n");
    body += &format!("  int n = a, s = b & 15;\n  u{bits} k = bb;\n  u{} sum = 0;\n", one_of(rng, &[32, 64]));
    body.extend(taps.iter().map(|tap| format!("  u{bits} {tap} = k * {};\n", rng.u8(..3))));
    if is_nested {
        body += "  for (int row = 0; row < 1 + s % 3; row++, k += sum, y = (void *)((char *)to + 8 * row), x = from)\n";
    }
    let counter = one_of(rng, &["int", "int", "int", "s64", "s16"]);
    body += &match (has_pointers, is_backward) {
        (false, false) => format!("  for ({counter} i = 0; i < n; i++) {{\n"),
        (false, true) => format!("  for ({counter} i = n - 1; i >= 0; i--) {{\n"),
        (true, false) => format!("  for ({counter} i = n; i-- > 0; x++, y += {stride}) {{\n"),
        (true, true) => format!(
            "  for (u{element} *end = (x += n, y += {stride} * n, y - {stride} * n); y != end; x--, y -= {stride}) {{\n"
        ),
    };
    let at = |array: &str, offset| match (has_pointers, array) {
        (true, _) => format!("{array}[{offset}]"),
        (false, "x") => format!("x[i + {offset}]"),
        (false, _) => format!("y[{stride} * i + {offset}]"),
    };
    body += &Writer { rng, bits, is_parallel }.turn(at, &taps, if is_backward { 1 } else { -1 }, stride);
    body += &format!(
        "  }}\n  return sum{};\n",
        taps.iter().map(|tap| format!(" * 3 + {tap}")).collect::<String>()
    );
    let arguments = TRIPS.iter().map(|&trips| [trips, rng.u64(..)]).collect();
    Loop { body, is_restricted, overlaps: !is_restricted && rng.bool(), arguments }
}
