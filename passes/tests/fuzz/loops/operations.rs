//! Loops that store an expression of the operations which Csmith never writes: built-in functions, integers of odd
//! widths, and vectors that fit in general registers.

use super::Loop;
use crate::numbers::{one_of, percent};
use fastrand::Rng;

#[derive(Clone, Copy)]
struct Type {
    bits: u32,
    is_signed: bool,
    /// 1 for a scalar.
    lanes: u32,
}

impl Type {
    fn lane(self) -> String {
        match (self.bits, self.is_signed) {
            (8 | 16 | 32 | 64, _) => format!("{}{}", if self.is_signed { 's' } else { 'u' }, self.bits),
            (_, true) => format!("_BitInt({})", self.bits),
            (_, false) => format!("unsigned _BitInt({})", self.bits),
        }
    }

    fn name(self) -> String {
        if self.lanes == 1 { self.lane() } else { format!("VECTOR({}, {})", self.lane(), self.lanes) }
    }

    fn unsigned(self) -> Self {
        Self { is_signed: false, ..self }
    }

    /// Another type with as many lanes.
    fn other(self, rng: &mut Rng) -> Self {
        let bits = match self.lanes {
            1 if percent(rng, 12) => one_of(rng, &[3, 7, 12, 24, 31, 33, 40, 63, 65, 96, 128]),
            1 => one_of(rng, &[8, 16, 32, 32, 32, 64, 64]),
            _ => one_of(rng, &[8, 16, 32, 64].map(|bits: u32| bits.min(128 / self.lanes))),
        };
        Self { bits, is_signed: rng.bool(), ..self }
    }

    /// `value`, which has as many lanes, converted to this type.
    fn converted(self, value: &str) -> String {
        match self.lanes {
            1 => format!("(({})({value}))", self.name()),
            _ => format!("__builtin_convertvector({value}, {})", self.name()),
        }
    }

    /// A scalar in each lane.
    fn splat(self, value: impl std::fmt::Display) -> String {
        format!("(({})({})({value}))", self.name(), self.lane())
    }
}

pub fn generate(rng: &mut Rng) -> Loop {
    let lanes = one_of(rng, &[1, 1, 1, 1, 2, 2, 4, 4, 8]);
    let (ty, depth) = (Type { bits: 32, is_signed: false, lanes }.other(rng), rng.u32(1..4));
    let store = if lanes == 1 { "o[i] = r" } else { "__builtin_memcpy(o + 2 * i, &r, sizeof r)" };
    let body = format!(
        "  u64 *o = to;\n  const u64 *x = from;\n#pragma nounroll\n  for (int i = 0; i < 200; i++) {{\n    \
         {} r = {};\n    {store};\n  }}\n  return 0;\n",
        ty.name(),
        expression(rng, ty, depth)
    );
    let arguments = [0, 1 << 31, 33, u64::MAX].map(|edge| [edge, rng.u64(..)]).into();
    Loop { body, is_restricted: true, overlaps: false, arguments }
}

fn number(rng: &mut Rng, ty: Type) -> String {
    let (power, any) = (1u64 << rng.u32(..ty.bits.min(64)), rng.u64(..));
    let top = 1 << (ty.bits.min(64) - 1);
    ty.splat(format_args!(
        "{:#x}ull",
        one_of(rng, &[0, 1, u64::MAX, top, top - 1, power, power - 1, !power, any, any >> 57])
    ))
}

fn leaf(rng: &mut Rng, ty: Type) -> String {
    let at = one_of(rng, &[0, 0, 4, 5, 300]);
    match rng.u8(..10) {
        0 => ty.splat(one_of(rng, &["a", "b", "aa", "i"])),
        _ if ty.lanes == 1 => ty.converted(&format!("x[i + {at}]")),
        _ => format!("({{ {} v; __builtin_memcpy(&v, x + i + {at}, sizeof v); v; }})", ty.name()),
    }
}

/// An expression of the type `ty`, with no undefined behaviour under `-fwrapv`.
fn expression(rng: &mut Rng, ty: Type, depth: u32) -> String {
    if depth == 0 {
        return leaf(rng, ty);
    }
    let (shallower, other) = (rng.u32(..depth), ty.other(rng));
    let a = expression(rng, ty, depth - 1);
    let b = if percent(rng, 30) { number(rng, ty) } else { expression(rng, ty, shallower) };
    let [ua, ub] = [&a, &b].map(|value| ty.unsigned().converted(value));
    let amount = match rng.bool() {
        true => ty.splat(rng.u32(..ty.bits.min(1 << (ty.bits - 1).min(8)))),
        false => ty.converted(&format!("{ub} & {}", ty.unsigned().splat((1u32 << ty.bits.ilog2()) - 1))),
    };
    let relation = one_of(rng, &["<", ">", "<=", ">=", "==", "!="]);
    let value = match rng.u8(..20) {
        0..3 => format!("{a} {} {b}", one_of(rng, &["+", "-", "*", "&", "|", "^", "& ~"])),
        3 | 4 => format!("{a} {} {amount}", one_of(rng, &["<<", ">>"])),
        5 | 6 => expression(rng, other, depth - 1),
        7 => format!("{a} {relation} {b}"),
        8 => format!("{a} {relation} {b} ? {} : {}", leaf(rng, ty), expression(rng, ty, shallower)),
        9 | 10 => {
            format!("__builtin_elementwise_{}({a}, {b})", one_of(rng, &["min", "max", "add_sat", "sub_sat"]))
        }
        11 => format!("__builtin_elementwise_{}({ua})", one_of(rng, &["popcount", "bitreverse"])),
        12 => format!(
            "__builtin_elementwise_{}({ua}, {})",
            one_of(rng, &["clzg", "ctzg"]),
            ty.unsigned().splat(ty.bits)
        ),
        13 if ty.bits <= 64 => {
            let second = if rng.bool() { ua.clone() } else { leaf(rng, ty.unsigned()) };
            format!("__builtin_elementwise_{}({ua}, {second}, {ub})", one_of(rng, &["fshl", "fshr"]))
        }
        14 if ty.bits <= 64 && ty.bits > 6 => {
            format!("{a} {} {}", one_of(rng, &["/", "%"]), ty.splat(one_of(rng, &[2, 3, 7, 10, 16, 31])))
        }
        15 if ty.is_signed => format!("({{ __auto_type t = {a}; t < 0 ? {} - t : t; }})", ty.splat(0)),
        _ if ty.lanes == 1 => of_scalars(rng, ty, other, [&a, &b]),
        _ => of_vectors(rng, ty, [&a, &b]),
    };
    ty.converted(&value)
}

fn of_scalars(rng: &mut Rng, ty: Type, other: Type, [a, b]: [&str; 2]) -> String {
    let (width, long) = (one_of(rng, &[16, 32, 64]), one_of(rng, &["", "ll"]));
    let (low, field) = (rng.u32(..16), rng.u32(1..17));
    match rng.u8(..8) {
        0 => format!("__builtin_bswap{width}({a})"),
        1 => format!("__builtin_{}{long}({a})", one_of(rng, &["parity", "ffs", "clrsb"])),
        2 | 3 if ty.bits.max(other.bits) <= 64 => {
            let result = if percent(rng, 70) { ty } else { other };
            let (operation, used) =
                (one_of(rng, &["add", "sub", "mul"]), one_of(rng, &["over", "over ? 7 : t", "t + over"]));
            format!(
                "({{ {} t; int over = __builtin_{operation}_overflow({a}, {b}, &t); {used}; }})",
                result.name()
            )
        }
        4 => format!("(u32)({a}) {} (1u << ((u32)({b}) & 31))", one_of(rng, &["& ~", "|", "^", "&"])),
        5 => format!("(u32)({a}) & ~({0}u << {low}) | ((u32)({b}) & {0}) << {low}", (1u32 << field) - 1),
        6 => format!(
            "(s64)({})({})({a})",
            one_of(rng, &["float", "double"]),
            one_of(rng, &["s8", "u16", "s32", "u32"])
        ),
        _ => {
            let (word, long) = one_of(rng, &[("s32", "s64"), ("u32", "u64"), ("s16", "s64"), ("u16", "s64")]);
            format!("({long})({word})({a}) * (s32)({b}) >> {}", one_of(rng, &[15, 16, 31, 32]))
        }
    }
}

fn of_vectors(rng: &mut Rng, ty: Type, [a, b]: [&str; 2]) -> String {
    let lane = if rng.bool() { rng.u32(..ty.lanes).to_string() } else { format!("i & {}", ty.lanes - 1) };
    match rng.u8(..6) {
        0..3 => {
            let mask: String = (0..ty.lanes).map(|_| format!(", {}", rng.u32(..2 * ty.lanes))).collect();
            format!("__builtin_shufflevector({a}, {b}{mask})")
        }
        3 => ty.splat(format_args!(
            "__builtin_reduce_{}({a})",
            one_of(rng, &["add", "min", "max", "xor", "or"])
        )),
        4 => ty.splat(format_args!("({a})[{lane}]")),
        _ => format!("({{ __auto_type t = {a}; t[{lane}] = b; t; }})"),
    }
}
