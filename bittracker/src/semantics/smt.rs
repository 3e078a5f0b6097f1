//! The reading of the algebra as SMT-LIB terms, in the logic `QF_BV`.

use super::{Op, low_mask};

/// The `width`-bit term for `op` on `args`, each a bit-vector term with its width. `Operand`, `Load`
/// and `Undefined` take their value from outside and have none; nor has an operation with the wrong number of arguments.
///
/// ```
/// use bittracker::semantics::{Op, smt};
///
/// assert_eq!(smt::term(Op::Sext, 32, &[("x", 8)]).unwrap(), "((_ sign_extend 24) x)");
/// ```
pub fn term(op: Op, width: u32, args: &[(&str, u32)]) -> Option<String> {
    let number = |value: u64| format!("(_ bv{} {width})", value & low_mask(width));
    let bit = |a: &str, position: u32| format!("((_ extract {position} {position}) {a})");
    Some(match (op, args) {
        (Op::Const(value), []) => number(value),
        (Op::Slice(low), [(a, _)]) => {
            format!("((_ extract {} {low}) {a})", (width + u32::from(low)).checked_sub(1)?)
        }
        (Op::Zext, [(a, from)]) => format!("((_ zero_extend {}) {a})", width.checked_sub(*from)?),
        (Op::Sext, [(a, from)]) => format!("((_ sign_extend {}) {a})", width.checked_sub(*from)?),
        (Op::Freeze | Op::Hide, [(a, _)]) | (Op::Poison | Op::Promise, [(a, _), _]) => (*a).to_owned(),
        (Op::Udiv, [(a, _), (b, _)]) => format!("(ite (= {b} {0}) {0} (bvudiv {a} {b}))", number(0)),
        (Op::Not, [(a, _)]) => format!("(bvnot {a})"),
        (Op::Reverse, [(a, _)]) => {
            (0..width).map(|at| bit(a, at)).reduce(|high, low| format!("(concat {high} {low})"))?
        }
        (Op::PopCount, [(a, _)]) => (0..width).fold(number(0), |count, at| {
            format!("(bvadd {count} ((_ zero_extend {}) {}))", width - 1, bit(a, at))
        }),
        (Op::LeadingZeros, [(a, _)]) => (0..width).fold(number(width.into()), |count, at| {
            format!("(ite (= {} #b1) {} {count})", bit(a, at), number((width - 1 - at).into()))
        }),
        (Op::Shl | Op::Lshr | Op::Ashr, [(a, _), (b, amount_width)]) => {
            // SMT-LIB wants the amount as wide as the value, so both are widened.
            let extend = if op == Op::Ashr { "sign_extend" } else { "zero_extend" };
            let (a, b) =
                (format!("((_ {extend} {amount_width}) {a})"), format!("((_ zero_extend {width}) {b})"));
            format!("((_ extract {} 0) ({} {a} {b}))", width.checked_sub(1)?, function(op)?)
        }
        (Op::Eq | Op::Ult | Op::Slt, [(a, _), (b, _)]) => {
            format!("(ite ({} {a} {b}) #b1 #b0)", function(op)?)
        }
        (Op::Select, [(a, _), (b, _), (c, _)]) => format!("(ite (= {a} #b1) {b} {c})"),
        (_, [(a, _), (b, _)]) => format!("({} {a} {b})", function(op)?),
        _ => return None,
    })
}

fn function(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Concat => "concat",
        Op::And => "bvand",
        Op::Or => "bvor",
        Op::Xor => "bvxor",
        Op::Add => "bvadd",
        Op::Sub => "bvsub",
        Op::Mul => "bvmul",
        Op::Urem => "bvurem",
        Op::Shl => "bvshl",
        Op::Lshr => "bvlshr",
        Op::Ashr => "bvashr",
        Op::Eq => "=",
        Op::Ult => "bvult",
        Op::Slt => "bvslt",
        _ => return None,
    })
}
