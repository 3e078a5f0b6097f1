//! Constants, moves, shifts, bit fields, reversals and counts.

use super::{Form, shifted};
use crate::semantics::Term;

pub(super) fn value<'w>(form: Form<'w>, mnemonic: &str, suffix: &str) -> Option<Term<'w>> {
    let ([a, b], [mode, _], width) = (form.inputs(), form.modes(), form.width());
    let amount = || b.slice(0, width.ilog2());
    let is_quarter = mode % 16 == 0 && mode < width;
    Some(match (mnemonic, suffix) {
        ("MOV", "i32imm" | "i64imm") | ("FMOVWS" | "FMOVS" | "FMOVXD" | "FMOVD", "r") => a,
        ("MOVZ", "i") if is_quarter => shifted(a, 0, mode)?,
        ("MOVN", "i") if is_quarter => !shifted(a, 0, mode)?,
        ("MOVK", "i") if is_quarter => inserted(a, b.slice(0, 16), mode),

        ("LSLV", "r") => a << amount(),
        ("LSRV", "r") => a >> amount(),
        ("ASRV", "r") => a.ashr(amount()),
        ("RORV", "r") => a >> amount() | a << -amount(),
        ("EXTR", "rri") if mode == 0 => b,
        ("EXTR", "rri") if mode < width => a.slice(0, mode).concat(b.slice(mode, width - mode)),

        ("UBFM" | "SBFM", "ri") => {
            let (field, low) = field(form, a)?;
            shifted(field.extend(width, mnemonic == "SBFM"), 0, low)?
        }
        ("BFM", "ri") => field(form, b).map(|(field, low)| inserted(a, field, low))?,

        ("RBIT", "r") => a.reverse(),
        ("REV", "r") => swapped(a, width),
        ("REV16", "r") => swapped(a, 16),
        ("REV32", "r") => swapped(a, 32),
        ("CLZ", "r") => a.leading_zeros(),
        ("CLS", "r") => (a ^ shifted(a, 2, 1)?).leading_zeros() - a.number(1),
        _ => return None,
    })
}

/// The bits of `source` that a bit-field move takes, and where they land. The modes are a rotation to the
/// right, and the position of the field's top bit.
fn field<'w>(form: Form<'w>, source: Term<'w>) -> Option<(Term<'w>, u32)> {
    let [rotation, top] = form.modes();
    (rotation.max(top) < source.width()).then(|| match top.checked_sub(rotation) {
        Some(span) => (source.slice(rotation, span + 1), 0),
        None => (source.slice(0, top + 1), source.width() - rotation),
    })
}

/// `old` with `field` in the place of its bits from `low` up.
fn inserted<'w>(old: Term<'w>, field: Term<'w>, low: u32) -> Term<'w> {
    let kept = |from, to| (from < to).then(|| old.slice(from, to - from));
    Term::join([kept(0, low), Some(field), kept(low + field.width(), old.width())].into_iter().flatten())
}

/// `value` with the bytes of each `size`-bit piece in reverse order.
fn swapped(value: Term<'_>, size: u32) -> Term<'_> {
    Term::join(value.lanes(size).flat_map(|piece| piece.lanes(8).rev()))
}
