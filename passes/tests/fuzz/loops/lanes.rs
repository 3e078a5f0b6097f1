//! Loops for the vectoriser, each of which stores an expression of its inputs' elements: what image, audio and
//! neural-network code does with sums, products, shifts, masks and clamps.

use super::Loop;
use crate::numbers::{one_of, percent};
use fastrand::Rng;

const TYPES: [&str; 10] = ["u8", "u8", "u8", "s8", "s8", "u16", "s16", "s16", "u32", "s32"];
const BOUNDS: [(i64, i64); 7] =
    [(0, 255), (0, 255), (-128, 127), (-32768, 32767), (0, 65535), (16, 235), (-127, 127)];

pub fn generate(rng: &mut Rng) -> Loop {
    let first = one_of(rng, &TYPES);
    let [second, result] = [0; 2].map(|_| if percent(rng, 65) { first } else { one_of(rng, &TYPES) });
    let depth = rng.u32(1..5);
    let value = expression(rng, depth);
    let statement = match rng.u8(..12) {
        0 => format!("o[i] += {value}"),
        1 => format!("sum += {value}"),
        2 => format!("{{ o[i] = {value}; o[i + 1024 / sizeof *o * 2] = {}; }}", expression(rng, 2)),
        _ => format!("o[i] = {value}"),
    };
    let aligned = |pointer, is_aligned| {
        if is_aligned { format!("__builtin_assume_aligned({pointer}, 128)") } else { pointer }
    };
    let [to, from] = ["to", "from"].map(|it| aligned(it.to_owned(), percent(rng, 75)));
    // A count that is no multiple of a vector's gets further loops, which take long to compile.
    let count = if percent(rng, 10) { "a % 400" } else { "(a % 2 + 1) * 256" };
    let body = format!(
        "  {result} *o = {to};\n  const {first} *x = {from};\n  const {second} *y = (const void *)((const u8 *)x + 2304);\n  \
         int k = b, sum = 0;\n  for (int i = 0; i < {count}; i++)\n    {statement};\n  return sum;\n"
    );
    let arguments = [0, 0x80, 0x7fff, u64::MAX]
        .map(|edge| [rng.u64(..), if rng.bool() { edge } else { rng.u64(..) }])
        .into();
    Loop { body, is_restricted: true, overlaps: false, arguments }
}

fn number(rng: &mut Rng) -> i64 {
    let (power, small) = (1 << rng.u32(..17), rng.i64(1..300));
    one_of(rng, &[1, 2, 3, 128, 255, power, power - 1, -power, small, small, -small])
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        let rare = one_of(
            rng,
            &["x[i + 1]", "y[i + 3]", "(u8)k", "(s16)k", "((u8 *)x)[2 * i]", "((u8 *)x)[2 * i + 1]"],
        );
        return one_of(rng, &["x[i]", "x[i]", "x[i]", "y[i]", "y[i]", "y[i]", rare]).to_owned();
    }
    let shallower = rng.u32(..depth);
    let (a, b, c) = (expression(rng, depth - 1), expression(rng, shallower), number(rng));
    let (any, (least, most)) = (rng.u32(1..17), one_of(rng, &BOUNDS));
    let (shift, relation) =
        (one_of(rng, &[1, 1, 2, 4, 8, 8, 15, any]), one_of(rng, &["<", ">", "<=", ">=", "=="]));
    let operator = one_of(rng, &["&", "&", "|", "^"]);
    match rng.u8(..25) {
        0 | 1 => format!("({a} + {b})"),
        2 => format!("({a} - {b})"),
        3 => format!("({a} + {c})"),
        4 => format!("({a} * {b})"),
        5 => format!("({a} * {c})"),
        6 => format!("({a} * {c} + {b} * {})", number(rng)),
        7 | 8 => format!("({a} >> {shift})"),
        9 => format!("(({a} + {}) >> {shift})", 1 << (shift - 1)),
        10 => format!("(({a} + {b} + {}) >> 1)", rng.u8(..2)),
        11 => format!("({a} * (1 << {shift}))"),
        12 => format!("({a} {operator} {c})"),
        13 => format!("({a} {operator} {b})"),
        14 | 15 => format!("at_most(at_least({a}, {least}), {most})"),
        16 => format!("({{ int t = {a}; t < {least} ? {least} : t > {most} ? {most} : t; }})"),
        17 => format!(
            "{}({a}, {})",
            one_of(rng, &["at_most", "at_least"]),
            if rng.bool() { b } else { c.to_string() }
        ),
        18 => format!("({{ int t = {a} - {b}; t < 0 ? -t : t; }})"),
        19 => format!("({a} {relation} {b} ? {} : {})", expression(rng, shallower), number(rng)),
        20 => format!("({a} {relation} {c} ? {b} : {})", expression(rng, 0)),
        21 => format!("({a} >> ({b} & 7))"),
        22 => format!("({a} / {})", one_of(rng, &[2, 3, 5, 16, 255])),
        23 => {
            let (long, by) = (one_of(rng, &["s64", "s64", "u64"]), one_of(rng, &[31, 31, 32, shift]));
            let word = if long == "s64" { "s32" } else { "u32" };
            format!(
                "({word})((({long})({word}){a} * ({word}){b} + {}) >> {by})",
                u64::from(rng.bool()) << (by - 1)
            )
        }
        _ => format!("({}){a}", one_of(rng, &TYPES)),
    }
}
