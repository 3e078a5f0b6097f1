//! What reads the flags or tests a register: selects, conditional compares and branches.

use super::{Form, arithmetic};
use crate::semantics::Term;

/// One bit: whether the flags meet the condition `code`. Its low bit inverts it, but both 14 and 15 hold.
fn holds(form: Form<'_>, code: u32) -> Option<Term<'_>> {
    let [overflow, carry, zero, negative] = [0, 1, 2, 3].map(|bit| form.flags().bit(bit));
    let condition = match code >> 1 {
        0 => zero,
        1 => carry,
        2 => negative,
        3 => overflow,
        4 => carry & !zero,
        5 => !(negative ^ overflow),
        6 => !(negative ^ overflow | zero),
        7 => return Some(zero.number(1)),
        _ => return None,
    };
    Some(if code & 1 == 0 { condition } else { !condition })
}

pub(super) fn choice<'w>(form: Form<'w>, mnemonic: &str, suffix: &str) -> Option<Term<'w>> {
    let [a, b] = form.inputs();
    let otherwise = match (mnemonic, suffix) {
        ("CSEL", "r") => b,
        ("CSINC", "r") => b + b.number(1),
        ("CSINV", "r") => !b,
        ("CSNEG", "r") => -b,
        _ => return None,
    };
    Some(holds(form, form.modes()[0])?.select(a, otherwise))
}

/// Writes the definition of a conditional compare.
pub(super) fn compare(form: Form, mnemonic: &str, suffix: &str) -> Option<()> {
    let ([a, b], [otherwise, code]) = (form.inputs(), form.modes());
    let ("CCMP" | "CCMN", "i" | "r", 0..16) = (mnemonic, suffix, otherwise) else { return None };
    let (_, flags) = arithmetic::sum(a, b, mnemonic == "CCMP");
    form.set_flags(holds(form, code)?.select(flags, flags.number(otherwise.into())));
    Some(())
}

/// Whether a direct branch is taken.
pub(super) fn branch<'w>(form: Form<'w>, mnemonic: &str, suffix: &str) -> Option<Term<'w>> {
    let ([a], [mode, _]) = (form.inputs(), form.modes());
    // The top bit of the position is part of the opcode.
    let tested = || (a.width() - 32..a.width()).contains(&mode).then(|| a.bit(mode));
    match (mnemonic, suffix) {
        ("B", "") => Some(form.writer.constant(1, 1)),
        ("B", "cc") => holds(form, mode),
        ("CBZ", "") => Some(a.is_zero()),
        ("CBNZ", "") => Some(!a.is_zero()),
        ("TBZ", "") => tested().map(|bit| !bit),
        ("TBNZ", "") => tested(),
        _ => None,
    }
}
