//! How MIR spells the operands that a function holds as numbers.

use super::{G_CONSTANT, G_FCMP, G_FCONSTANT, G_ICMP, G_SHUFFLE_VECTOR, Predicate};
use crate::semantics::sign_extend;
use crate::target::{Opcode, Type};

/// The numbers for the operand `text` at `position`, in an instruction whose result has the type `ty`.
pub(crate) fn read(opcode: Opcode, position: usize, ty: Option<Type>, text: &str) -> Option<Vec<i64>> {
    let inside = |name: &str| Some(text.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?.trim());
    let number = match (opcode, position) {
        (G_CONSTANT, 1) => integer(text, ty?.bits())?,
        (G_FCONSTANT, 1) => float(text, ty?.bits())? as i64,
        (G_ICMP, 1) => Predicate::named(inside("intpred")?, true)?.number(),
        (G_FCMP, 1) => Predicate::named(inside("floatpred")?, false)?.number(),
        (G_SHUFFLE_VECTOR, 3) => {
            let index = |word: &str| if word == "undef" { Some(-1) } else { word.parse().ok() };
            return inside("shufflemask")?.split(',').map(str::trim).map(index).collect();
        }
        _ => return None,
    };
    Some(vec![number])
}

/// The text for the first of the `numbers` that stand from `position` on, and how many it covers.
pub(crate) fn write(
    opcode: Opcode,
    position: usize,
    ty: Type,
    mut numbers: impl Iterator<Item = i64>,
) -> Option<(String, usize)> {
    let number = numbers.next()?;
    let text = match (opcode, position, ty.bits()) {
        (G_CONSTANT, 1, 1) => format!("i1 {}", number & 1 != 0),
        (G_CONSTANT, 1, bits) => format!("i{bits} {}", sign_extend(number as u64, bits.min(64))),
        (G_FCONSTANT, 1, 16) => format!("half 0xH{:04X}", number as u16),
        (G_FCONSTANT, 1, 32) => format!("float {}", double_text(widened(number as u32))),
        (G_FCONSTANT, 1, 64) => format!("double {}", double_text(number as u64)),
        (G_ICMP, 1, _) => format!("intpred({})", Predicate::from_number(number)?.name()?),
        (G_FCMP, 1, _) => format!("floatpred({})", Predicate::from_number(number)?.name()?),
        (G_SHUFFLE_VECTOR, 3, _) => {
            let word = |index: i64| if index < 0 { "undef".into() } else { index.to_string() };
            let words: Vec<_> = [number].into_iter().chain(numbers).map(word).collect();
            return Some((format!("shufflemask({})", words.join(", ")), words.len()));
        }
        _ => return None,
    };
    Some((text, 1))
}

fn integer(text: &str, bits: u32) -> Option<i64> {
    let (ty, value) = text.split_once(' ')?;
    let value: i128 = match value.trim() {
        "true" => -1,
        "false" => 0,
        digits => digits.parse().ok()?,
    };
    let number = if bits > 64 { value.try_into().ok()? } else { sign_extend(value as u64, bits) };
    (ty.strip_prefix('i')?.parse() == Ok(bits)).then_some(number)
}

/// A single is spelled as the double of the same value.
fn float(text: &str, bits: u32) -> Option<u64> {
    let (ty, value) = text.split_once(' ').map(|(ty, value)| (ty, value.trim()))?;
    let hexadecimal = |prefix| u64::from_str_radix(value.strip_prefix(prefix)?, 16).ok();
    let double = || hexadecimal("0x").or_else(|| value.parse().ok().map(f64::to_bits));
    match (ty, bits) {
        ("half", 16) => hexadecimal("0xH").filter(|&half| half <= 0xffff),
        ("double", 64) => double(),
        ("float", 32) => {
            let double = double()?;
            let nan = (double >> 32) as u32 & 0xff80_0000 | (double >> 29) as u32 & 0x7f_ffff;
            let single =
                Some(f64::from_bits(double) as f32).filter(|it| !it.is_nan()).map_or(nan, f32::to_bits);
            (widened(single) == double).then_some(single.into())
        }
        _ => None,
    }
}

/// The double with the value of a single, or with the payload of its NaN.
fn widened(single: u32) -> u64 {
    match f32::from_bits(single) {
        value if value.is_nan() => {
            u64::from(single >> 31) << 63 | 0x7ff << 52 | u64::from(single & 0x7f_ffff) << 29
        }
        value => f64::from(value).to_bits(),
    }
}

/// Seven decimal digits if they are exact, and else the bits.
fn double_text(bits: u64) -> String {
    let decimal = format!("{:.6e}", f64::from_bits(bits));
    let is_exact = decimal.parse().map(f64::to_bits) == Ok(bits);
    match decimal.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)))
    {
        Some((digits, exponent)) if is_exact => format!("{digits}e{exponent:+03}"),
        _ => format!("0x{bits:X}"),
    }
}
