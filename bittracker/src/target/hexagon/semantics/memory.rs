//! Loads, stores and operations on memory, in every addressing mode but the circular ones.

use super::{Form, combine, element};
use crate::semantics::Term;

/// Where an access goes.
struct Address<'w> {
    value: Term<'w>,
    /// What the mode writes to an address register, which is the opcode's last result.
    updated: Option<Term<'w>>,
}

/// Writes the definition, if `name` is that of a memory access.
pub(super) fn access(form: Form, name: &[&str]) -> Option<()> {
    let (kind, mode) = match *name {
        ["L4", operation, size, "io"] => return modify(form, operation, size.strip_prefix("memop")?),
        ["L2" | "L4" | "S2" | "S4", kind, mode] => (kind, mode),
        ["L2" | "S2", kind] => (kind.strip_suffix("gp")?, "abs"),
        ["PS", kind] => (kind.strip_suffix("abs")?, "abs"),
        _ => return None,
    };
    let is_predicated = form.input(0).width() == 8;
    if is_predicated {
        return None;
    }
    // A fifo load takes the register that it shifts before its address.
    let address = address(form, mode, kind.starts_with("loadalign").into())?;
    match kind.strip_prefix("load") {
        Some(kind) => form.writer.result(loaded(form, kind, address.value)?),
        None => form.writer.store(address.value, stored(form, kind.strip_prefix("store")?)?),
    }
    address.updated.inspect(|&updated| form.writer.result(updated));
    Some(())
}

fn address<'w>(form: Form<'w>, mode: &str, first_input: usize) -> Option<Address<'w>> {
    let [a, b, c] = [0, 1, 2].map(|index| form.input(first_input + index));
    let (value, updated) = match mode {
        "io" => (a + b, None),
        "rr" => (a + (b << c), None),
        "ur" => ((a << b) + c, None),
        // In the forms relative to `gp` too, a symbol stands for its own address.
        "abs" => (a, None),
        "ap" => (a, Some(a)),
        "pi" | "pr" => (a, Some(a + b)),
        "pbr" => (a.lane(1, 16).concat(a.lane(0, 16).reverse()), Some(a + b)),
        _ => return None,
    };
    Some(Address { value, updated })
}

fn loaded<'w>(form: Form<'w>, kind: &str, address: Term<'w>) -> Option<Term<'w>> {
    let unpack = |signed| Term::join(address.load(form.width() / 2).lanes(8).map(|b| b.extend(16, signed)));
    let shift_in = |width| address.load(width).concat(form.input(0).slice(width, 64 - width));
    Some(match kind {
        "rb" => address.load(8).sext(32),
        "rub" => address.load(8).zext(32),
        "rh" => address.load(16).sext(32),
        "ruh" => address.load(16).zext(32),
        "ri" | "rd" => address.load(form.width()),
        "bsw2" | "bsw4" => unpack(true),
        "bzw2" | "bzw4" => unpack(false),
        "alignb" => shift_in(8),
        "alignh" => shift_in(16),
        _ => return None,
    })
}

fn stored<'w>(form: Form<'w>, kind: &str) -> Option<Term<'w>> {
    let [value] = form.last_inputs();
    Some(match kind {
        "rb" | "irb" => value.slice(0, 8),
        "rh" | "irh" => value.slice(0, 16),
        "rf" => value.lane(1, 16),
        "ri" | "iri" | "rd" => value,
        _ => return None,
    })
}

fn modify(form: Form, operation: &str, size: &str) -> Option<()> {
    let (width, ..) = element(size)?;
    let [base, offset, operand] = form.inputs();
    let address = base + offset;
    let old = address.load(width);
    let new = match operation {
        // The number in these two is the position of a bit, not a mask.
        "iand" => old & !(old.number(1) << operand),
        "ior" => old | old.number(1) << operand,
        _ => combine(operation.trim_start_matches('i'), old, operand.slice(0, width))?,
    };
    form.writer.store(address, new);
    Some(())
}
