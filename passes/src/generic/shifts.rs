//! Shifts that leave only one half. The other rules for shifts are in `rules/shifts.rules`.

use crate::rewrite::{Builder, Rule};
use bittracker::mir::{Operand, VReg};
use bittracker::target::Type;
use bittracker::target::generic::*;

pub(super) const RULES: &[Rule] = &[Rule::new("shift-half", "only one half of the input is left")
    .on(&[G_SHL, G_LSHR, G_ASHR])
    .builds(half)];

fn half(b: &Builder) -> Option<VReg> {
    if !b.ty.is_scalar() || !b.width().is_multiple_of(2) || b.width() <= b.target().word_bits() {
        return None;
    }
    let (input, amount) = b.made_with(b.result, b.opcode).filter(|found| found.1 < b.width().into())?;
    let half = Type::scalar(b.width() / 2);
    let rest = (amount as u32).checked_sub(half.bits())?;
    let [low, high] = [half; 2].map(|half| b.new_reg(half));
    b.push(G_UNMERGE_VALUES, &[Operand::write(low), Operand::write(high), Operand::read(input)]);
    let halves = match b.opcode {
        G_SHL => [b.int(half, 0), b.shift(G_SHL, low, rest)],
        G_LSHR => [b.shift(G_LSHR, high, rest), b.int(half, 0)],
        _ => [b.shift(G_ASHR, high, rest), b.shift(G_ASHR, high, half.bits() - 1)],
    };
    Some(b.typed(G_MERGE_VALUES, b.ty, &halves))
}
