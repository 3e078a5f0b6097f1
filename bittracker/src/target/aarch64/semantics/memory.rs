//! Loads and stores of one register of at most 64 bits.

use super::{Form, shifted};
use crate::semantics::Term;

/// Writes the definition, if this is the name of a memory access.
pub(super) fn access(form: Form, head: &str, suffix: &str) -> Option<()> {
    let (direction, rest) = head.split_at_checked(2)?;
    let kind = if suffix == "i" { rest.strip_prefix("UR") } else { rest.strip_prefix('R') }?;
    let (size, signed) = match (direction, kind) {
        ("LD" | "ST", "B" | "BB") => (8, false),
        ("LD" | "ST", "H" | "HH") => (16, false),
        ("LD" | "ST", "S" | "W") => (32, false),
        ("LD" | "ST", "D" | "X") => (64, false),
        ("LD", "SBW" | "SBX") => (8, true),
        ("LD", "SHW" | "SHX") => (16, true),
        ("LD", "SW") => (32, true),
        _ => return None,
    };
    // The operands are the updated base if there is one, the register that is moved, the base and an offset.
    let moved = usize::from(matches!(suffix, "pre" | "post"));
    let [value, base, offset] =
        [0, 1, 2].map(|at| form.writer.operand(moved + at, form.width_at(moved + at).unwrap_or(64)));
    let address = address(form, suffix, [base, offset], size)?;
    if moved == 1 {
        form.writer.result(base + offset);
    }
    match direction {
        "LD" => form.writer.result(address.load(size).extend(value.width(), signed)),
        _ => form.writer.store(address, value.slice(0, size)),
    }
    Some(())
}

fn address<'w>(form: Form<'w>, suffix: &str, [base, offset]: [Term<'w>; 2], size: u32) -> Option<Term<'w>> {
    let scale = size.ilog2() - 3;
    Some(match (suffix, form.modes()) {
        ("ui", _) => base + shifted(offset, 0, scale)?,
        ("i" | "pre", _) => base + offset,
        ("post", _) => base,
        ("roW" | "roX", [signed @ 0..2, scaled @ 0..2]) => {
            base + shifted(offset.extend(64, signed == 1), 0, scale * scaled)?
        }
        _ => return None,
    })
}
