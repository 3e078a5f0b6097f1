//! Sums and logic with every kind of second operand, products and quotients.

use super::{Form, shifted};
use crate::semantics::Term;
use crate::target::aarch64::logical_immediate;

/// Writes the definition of an add, subtract or logical instruction.
pub(super) fn sum_or_logic(form: Form, mnemonic: &str, suffix: &str) -> Option<()> {
    let operation = mnemonic.strip_suffix('S').unwrap_or(mnemonic);
    let is_sum = matches!(operation, "ADD" | "SUB" | "ADC" | "SBC");
    let is_logic = matches!(operation, "AND" | "ORR" | "EOR" | "BIC" | "ORN" | "EON");
    let ([a], b) = (form.inputs(), (is_sum || is_logic).then(|| second_operand(form, suffix, is_sum))??);
    let carry = form.flags().bit(1);
    let logic = |value| (value, flags_of(value, carry.number(0), carry.number(0)));
    let (value, flags) = match operation {
        "ADD" | "SUB" => sum(a, b, operation == "SUB"),
        "ADC" => sum_with_carry(a, b, carry),
        "SBC" => sum_with_carry(a, !b, carry),
        "AND" => logic(a & b),
        "ORR" => logic(a | b),
        "EOR" => logic(a ^ b),
        "BIC" => logic(a & !b),
        "ORN" => logic(a | !b),
        _ => logic(a ^ !b),
    };
    form.writer.result(value);
    form.set_flags(flags);
    Some(())
}

fn second_operand<'w>(form: Form<'w>, suffix: &str, is_sum: bool) -> Option<Term<'w>> {
    let ([a, b], [mode, _]) = (form.inputs(), form.modes());
    match suffix {
        "r" | "rr" => Some(b),
        "ri" if is_sum && matches!(mode, 0 | 12) => shifted(b, 0, mode),
        "ri" if is_sum => None,
        "ri" => Some(a.number(logical_immediate(mode.into(), a.width())? as i64)),
        "rs" if !is_sum || mode >> 6 < 3 => shifted(b, mode >> 6, mode & 63),
        "rx" | "rx64" if mode < 64 && mode & 7 <= 4 => {
            // The top bit of the mode is the sign, and the next two are the size of the part that is read.
            let size = (8 << (mode >> 3 & 3)).min(a.width());
            let part = ((size == 64) == (b.width() == 64)).then(|| b.slice(0, size))?;
            shifted(part.extend(a.width(), mode >= 32), 0, mode & 7)
        }
        _ => None,
    }
}

/// `a + b` or `a - b`, and its flags. Those of a difference are written as the compares that a branch will read them for.
pub(super) fn sum<'w>(a: Term<'w>, b: Term<'w>, subtracts: bool) -> (Term<'w>, Term<'w>) {
    if subtracts {
        let negative = (a - b).sign();
        return (a - b, Term::join([a.slt(b) ^ negative, !a.ult(b), a.eq(b), negative]));
    }
    (a + b, flags_of(a + b, (a + b).ult(a), overflow(a, b, a + b)))
}

fn sum_with_carry<'w>(a: Term<'w>, b: Term<'w>, carry: Term<'w>) -> (Term<'w>, Term<'w>) {
    let value = a + b + carry.zext(a.width());
    (value, flags_of(value, carry.select(!a.ult(value), value.ult(a)), overflow(a, b, value)))
}

fn overflow<'w>(a: Term<'w>, b: Term<'w>, sum: Term<'w>) -> Term<'w> {
    (a.sign() ^ sum.sign()) & (b.sign() ^ sum.sign())
}

fn flags_of<'w>(value: Term<'w>, carry: Term<'w>, overflow: Term<'w>) -> Term<'w> {
    Term::join([overflow, carry, value.is_zero(), value.sign()])
}

/// Products and quotients.
pub(super) fn product<'w>(form: Form<'w>, mnemonic: &str, suffix: &str) -> Option<Term<'w>> {
    let ([a, b, c], signed) = (form.inputs(), mnemonic.starts_with('S'));
    let widened = || a.extend(64, signed) * b.extend(64, signed);
    Some(match (mnemonic, suffix) {
        ("MADD", "rrr") => a * b + c,
        ("MSUB", "rrr") => c - a * b,
        ("SMADDL" | "UMADDL", "rrr") => widened() + c,
        ("SMSUBL" | "UMSUBL", "rrr") => c - widened(),
        ("SMULH" | "UMULH", "rr") => a.high_product(b, signed),
        ("UDIV", "r") => a.udiv(b),
        ("SDIV", "r") => {
            let magnitude = a.abs().udiv(b.abs());
            (a.sign() ^ b.sign()).select(-magnitude, magnitude)
        }
        _ => return None,
    })
}
