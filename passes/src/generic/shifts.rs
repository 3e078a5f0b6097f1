//! Shifts, rotations and funnel shifts, by their structure. [`bit_fields`](super::bit_fields) has those that
//! the facts show.

use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::{Operand, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

pub(super) const SHIFTS: &[Opcode] = &[G_SHL, G_LSHR, G_ASHR];
const CHAINED: &[Opcode] = &[G_SHL, G_LSHR, G_ASHR, G_SSHLSAT, G_USHLSAT];
const FUNNELS: &[Opcode] = &[G_FSHL, G_FSHR];
const WRAPPING: &[Opcode] = &[G_FSHL, G_FSHR, G_ROTL, G_ROTR];

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(Rule::new("shift-twice", "the amounts add up").enabling(), CHAINED, twice),
    Pattern::new(
        Rule::new("shift-logic", "the shifts of one input add up").enabling(),
        SHIFTS,
        through_logic,
    ),
    Pattern::new(Rule::new("shift-sum", "the constant can be shifted beforehand").enabling(), &[G_SHL], sum),
    Pattern::new(Rule::new("shift-narrow", "no bit leaves the narrow value").enabling(), &[G_SHL], narrow),
    Pattern::new(Rule::new("shift-half", "only one half of the input is left").enabling(), SHIFTS, half),
    Pattern::new(Rule::new("funnel-shift", "the two amounts add up to the width"), &[G_OR], funnel),
    Pattern::new(Rule::new("rotate", "both halves are the same register").enabling(), FUNNELS, rotate),
    Pattern::new(
        Rule::new("amount-modulo", "the amount counts modulo the width").enabling(),
        WRAPPING,
        modulo,
    ),
];

impl Draft<'_, '_> {
    /// The input and the amount of the shift with this opcode that makes `reg`, if that is a constant in range.
    pub fn shifted(&self, reg: VReg, opcode: Opcode) -> Option<(VReg, u32)> {
        let (input, amount) = self.made_with(reg, opcode)?;
        (amount < self.type_of(reg).lane_bits().into()).then_some((input, amount as u32))
    }
}

fn twice(d: &Draft) -> Option<VReg> {
    let (middle, outer) = d.shifted(d.result, d.opcode)?;
    let (input, inner) = d.shifted(middle, d.opcode)?;
    match d.opcode {
        _ if inner + outer < d.width() => Some(d.shift(d.opcode, input, inner + outer)),
        G_SHL | G_LSHR => Some(d.int(d.ty, 0)),
        G_ASHR | G_SSHLSAT => Some(d.shift(d.opcode, input, d.width() - 1)),
        _ => None,
    }
}

fn through_logic(d: &Draft) -> Option<VReg> {
    let (mixed, outer) = d.shifted(d.result, d.opcode)?;
    let (_, logic) = d.def(mixed).filter(|def| matches!(def.1, G_AND | G_OR | G_XOR))?;
    let [a, b] = d.private(mixed, logic)?;
    let chained = |first: VReg, other: VReg| {
        let (input, inner) = d.shifted(first, d.opcode).filter(|_| d.has_one_use(first))?;
        let total = Some(inner + outer).filter(|&total| total < d.width())?;
        Some(d.op(logic, &[d.shift(d.opcode, input, total), d.shift(d.opcode, other, outer)]))
    };
    chained(a, b).or_else(|| chained(b, a))
}

/// The constant can then join another, or become the offset of an address.
fn sum(d: &Draft) -> Option<VReg> {
    let (sum, amount) = d.shifted(d.result, G_SHL)?;
    let (_, opcode) = d.def(sum).filter(|def| matches!(def.1, G_ADD | G_OR) && d.has_one_use(sum))?;
    let (input, constant) = d.made_with(sum, opcode)?;
    // A reader that would shift its input for nothing could no longer do so.
    let absorbs = |reader| {
        matches!(d.function.opcode(reader), G_ADD | G_SUB | G_AND | G_OR | G_XOR)
            && !d.reads(reader).any(|it| d.is_constant(it))
    };
    let is_absorbed = d.has_one_use(d.result) && d.function.real_uses(d.result).any(|at| absorbs(at.inst));
    (!is_absorbed).then(|| d.with_constant(opcode, d.shift(G_SHL, input, amount), constant << amount))
}

fn narrow(d: &Draft) -> Option<VReg> {
    let (wide, amount) = d.shifted(d.result, G_SHL).filter(|_| d.width() > d.selector.word_bits())?;
    let (_, input) = d.extension(wide).filter(|_| amount > 0)?;
    let bits = Some(d.type_of(input).lane_bits()).filter(|&bits| amount < bits && bits <= 64)?;
    let lost = low_mask(bits) & !low_mask(bits - amount);
    (lost & !d.known(input).zeros == 0).then(|| d.typed(G_ZEXT, d.ty, &[d.shift(G_SHL, input, amount)]))
}

fn half(d: &Draft) -> Option<VReg> {
    let (input, amount) = d.shifted(d.result, d.opcode)?;
    let half = Type::scalar(d.width() / 2);
    let rest = amount.checked_sub(half.bits()).filter(|_| d.ty.is_scalar() && d.width().is_multiple_of(2))?;
    if d.width() <= d.selector.word_bits() {
        return None;
    }
    let [low, high] = [half; 2].map(|half| d.new_reg(half));
    d.push(G_UNMERGE_VALUES, &[Operand::write(low), Operand::write(high), Operand::read(input)]);
    let halves = match d.opcode {
        G_SHL => [d.int(half, 0), d.shift(G_SHL, low, rest)],
        G_LSHR => [d.shift(G_LSHR, high, rest), d.int(half, 0)],
        _ => [d.shift(G_ASHR, high, rest), d.shift(G_ASHR, high, half.bits() - 1)],
    };
    Some(d.typed(G_MERGE_VALUES, d.ty, &halves))
}

fn funnel(d: &Draft) -> Option<VReg> {
    d.either_way(|left, right| {
        let ([high, up], [low, down]) = (d.made_by(left, G_SHL)?, d.made_by(right, G_LSHR)?);
        let width = u64::from(d.width());
        let is_rest = |rest: VReg, amount: VReg| {
            d.made_by(rest, G_SUB)
                .is_some_and(|[whole, part]| part == amount && d.constant(whole) == Some(width))
        };
        let constants = d.shifted(left, G_SHL).zip(d.shifted(right, G_LSHR));
        match constants.filter(|(up, down)| up.1 + down.1 == d.width()) {
            Some((_, (_, down))) => Some(d.op(G_FSHR, &[high, low, d.amount(d.ty, down)])),
            None if is_rest(down, up) => Some(d.op(G_FSHL, &[high, low, up])),
            None => is_rest(up, down).then(|| d.op(G_FSHR, &[high, low, down])),
        }
    })
}

fn rotate(d: &Draft) -> Option<VReg> {
    let [high, low, amount] = d.inputs()?;
    (high == low).then(|| d.op(if d.opcode == G_FSHL { G_ROTL } else { G_ROTR }, &[high, amount]))
}

fn modulo(d: &Draft) -> Option<VReg> {
    let mut inputs: Vec<_> = d.reads(d.inst).collect();
    let amount = inputs.last_mut()?;
    let excessive = d.constant(*amount).filter(|&amount| amount >= d.width().into())?;
    *amount = d.int(d.type_of(*amount), excessive % u64::from(d.width()));
    Some(d.op(d.opcode, &inputs))
}
