//! Sums and differences that report a carry.

use crate::rewrite::{Builder, Rule};
use bittracker::mir::Operand;
use bittracker::semantics::low_mask;
use bittracker::target::generic::*;

pub(super) const RULES: &[Rule] = &[
    Rule::new("overflow-known", "the overflow is a constant, or nothing reads it")
        .canonicalising("the number of checked operations")
        .on(&[G_UADDO, G_SADDO, G_USUBO, G_SSUBO, G_UMULO, G_SMULO])
        .builds_all(unchecked),
    Rule::new("no-carry-in", "the carry that comes in is zero")
        .canonicalising("the number of operands")
        .on(&[G_UADDE, G_SADDE, G_USUBE, G_SSUBE])
        .builds_all(without_carry),
];

/// Whether the bounds of the inputs rule an overflow out. The known bits of the result do not show that.
fn fits(b: &Builder) -> Option<bool> {
    let (inputs, width) = (b.inputs::<2>()?, b.width());
    if width > 64 {
        return Some(false);
    }
    let [x, y] = inputs.map(|input| b.known(input));
    let [most_x, most_y] = [x, y].map(|known| u128::from(!known.zeros & low_mask(width)));
    let [signs_x, signs_y] = inputs
        .map(|input| if b.ty.is_scalar() { b.cell(input).map_or(1, |cell| cell.sign_bits()) } else { 1 });
    Some(match b.opcode {
        G_UADDO => (most_x + most_y) >> width == 0,
        G_USUBO => u128::from(x.ones) >= most_y,
        G_UMULO => (most_x * most_y) >> width == 0,
        G_SMULO => signs_x + signs_y > width + 1,
        _ => signs_x > 1 && signs_y > 1,
    })
}

fn unchecked(b: &Builder) -> Option<()> {
    let overflow = b.function.results(b.inst).nth(1)?;
    if b.function.use_count(overflow) > 0 {
        b.replace(overflow, b.int(b.type_of(overflow), if fits(b)? { 0 } else { b.constant(overflow)? }));
    }
    let plain = match b.opcode {
        G_UADDO | G_SADDO => G_ADD,
        G_USUBO | G_SSUBO => G_SUB,
        _ => G_MUL,
    };
    b.replace(b.result, b.op(plain, &b.inputs::<2>()?));
    Some(())
}

fn without_carry(b: &Builder) -> Option<()> {
    let ([x, y, carry], overflow) = (b.inputs()?, b.function.results(b.inst).nth(1)?);
    if b.constant(carry) != Some(0) {
        return None;
    }
    let opcode = match b.opcode {
        G_UADDE => G_UADDO,
        G_SADDE => G_SADDO,
        G_USUBE => G_USUBO,
        _ => G_SSUBO,
    };
    b.push(opcode, &[[b.result, overflow].map(Operand::write), [x, y].map(Operand::read)].concat());
    Some(())
}
