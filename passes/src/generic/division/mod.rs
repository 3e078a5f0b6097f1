//! Quotients and remainders.

mod reciprocal;

use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::{Inst, Marks, Operand, VReg};
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::Opcode;
use bittracker::target::generic::*;
use reciprocal::Unsigned;

const DIVISIONS: &[Opcode] = &[G_UDIV, G_SDIV, G_UREM, G_SREM];

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(Rule::new("remainder-mask", "the divisor is a power of two"), &[G_UREM], mask),
    Pattern::new(
        Rule::new("divide-exactly", "no remainder is left, so an inverse divides"),
        &[G_SDIV, G_UDIV],
        exact,
    ),
    Pattern::new(
        Rule::new("divide-by-constant", "a product with the reciprocal divides"),
        DIVISIONS,
        by_constant,
    ),
    Pattern::whole(Rule::new("divide-once", "one division gives both results"), DIVISIONS, once),
];

fn mask(d: &Draft) -> Option<VReg> {
    let [dividend, divisor] = d.inputs()?;
    // A divisor of zero is undefined behaviour, so one set bit at most is as good as one.
    let is_shifted_bit = |opcode| {
        let bit = d.made_by::<2>(divisor, opcode).and_then(|[bit, _]| d.constant(bit));
        bit.is_some_and(u64::is_power_of_two)
    };
    let is_power = d.constants(divisor).is_some_and(|lanes| lanes.iter().all(|lane| lane.is_power_of_two()));
    (is_power || is_shifted_bit(G_SHL) || is_shifted_bit(G_LSHR))
        .then(|| d.op(G_AND, &[dividend, d.with_constant(G_ADD, divisor, u64::MAX)]))
}

/// The dividend and each lane's divisor, if none is zero and a product is worth its size.
fn constant_division(d: &Draft) -> Option<(VReg, Vec<u64>)> {
    let [dividend, divisor] =
        d.inputs().filter(|_| !d.function.attributes().minimize_size && d.width() >= 8)?;
    d.constants(divisor).filter(|lanes| !lanes.contains(&0)).map(|lanes| (dividend, lanes.to_vec()))
}

/// A constant with `value` of each lane's divisor in that lane.
fn by_lane(d: &Draft, divisors: &[u64], value: impl Fn(u64) -> u64) -> VReg {
    if divisors.iter().all(|&divisor| divisor == divisors[0]) {
        return d.int(d.ty, value(divisors[0]));
    }
    let lanes: Vec<_> = divisors.iter().map(|&divisor| d.int(d.ty.lane(), value(divisor))).collect();
    d.typed(G_BUILD_VECTOR, d.ty, &lanes)
}

fn shift_by_lane(
    d: &Draft,
    opcode: Opcode,
    input: VReg,
    divisors: &[u64],
    amount: impl Fn(u64) -> u32,
) -> VReg {
    match divisors.iter().all(|&divisor| amount(divisor) == amount(divisors[0])) {
        true => d.shift(opcode, input, amount(divisors[0])),
        false => d.op(opcode, &[input, by_lane(d, divisors, |divisor| amount(divisor).into())]),
    }
}

fn exact(d: &Draft) -> Option<VReg> {
    let (dividend, divisors) = constant_division(d).filter(|_| d.marks().has(Marks::EXACT))?;
    let is_signed = d.opcode == G_SDIV;
    let shifted =
        shift_by_lane(d, if is_signed { G_ASHR } else { G_LSHR }, dividend, &divisors, u64::trailing_zeros);
    let odd_part = |divisor: u64| match is_signed {
        true => (sign_extend(divisor, d.width()) >> divisor.trailing_zeros()) as u64,
        false => divisor >> divisor.trailing_zeros(),
    };
    Some(d.op(G_MUL, &[shifted, by_lane(d, &divisors, |divisor| reciprocal::inverse(odd_part(divisor)))]))
}

fn by_constant(d: &Draft) -> Option<VReg> {
    let (dividend, divisors) = constant_division(d)?;
    let most = !d.known(dividend).zeros & low_mask(d.width());
    let are_natural = divisors.iter().chain([&most]).all(|value| value >> (d.width() - 1) == 0);
    let quotient = match (d.opcode, &divisors[..]) {
        (G_SDIV | G_SREM, &[divisor, ref rest @ ..]) if !are_natural => rest
            .iter()
            .all(|&other| other == divisor)
            .then(|| signed(d, dividend, sign_extend(divisor, d.width())))?,
        _ => unsigned(d, dividend, most, &divisors),
    };
    let is_remainder = matches!(d.opcode, G_UREM | G_SREM);
    let [_, divisor] = d.inputs()?;
    Some(if is_remainder { d.op(G_SUB, &[dividend, d.op(G_MUL, &[quotient, divisor])]) } else { quotient })
}

/// The quotient of a dividend that is at most `most`.
fn unsigned(d: &Draft, dividend: VReg, most: u64, divisors: &[u64]) -> VReg {
    let width = d.width();
    if divisors.iter().all(|divisor| divisor.is_power_of_two()) {
        return shift_by_lane(d, G_LSHR, dividend, divisors, u64::ilog2);
    }
    let short = |divisor| Unsigned::short(divisor, most, width);
    let is_short = divisors.iter().all(|&divisor| short(divisor).is_some());
    let way = |divisor| short(divisor).filter(|_| is_short).unwrap_or(Unsigned::long(divisor, width));
    let factor = by_lane(d, divisors, |divisor| way(divisor).factor);
    let before = |input| shift_by_lane(d, G_LSHR, input, divisors, |divisor| way(divisor).before);
    let scaled = if is_short {
        d.op(G_UMULH, &[before(dividend), factor])
    } else {
        let high = d.op(G_UMULH, &[dividend, factor]);
        d.op(G_ADD, &[before(d.op(G_SUB, &[dividend, high])), high])
    };
    shift_by_lane(d, G_LSHR, scaled, divisors, |divisor| way(divisor).after)
}

fn signed(d: &Draft, dividend: VReg, divisor: i64) -> VReg {
    let (size, top) = (divisor.unsigned_abs(), d.width() - 1);
    let quotient = if size == 1 {
        dividend
    } else if size.is_power_of_two() {
        // A negative dividend is first raised, so that the shift rounds towards zero.
        let signs = if size == 2 { dividend } else { d.shift(G_ASHR, dividend, top) };
        let raised = d.op(G_ADD, &[dividend, d.shift(G_LSHR, signs, d.width() - size.ilog2())]);
        d.shift(G_ASHR, raised, size.ilog2())
    } else {
        let (factor, after) = reciprocal::signed(size, d.width());
        let high = d.with_constant(G_SMULH, dividend, factor);
        let scaled = if factor >> top == 0 { high } else { d.op(G_ADD, &[high, dividend]) };
        d.op(G_ADD, &[d.shift(G_ASHR, scaled, after), d.shift(G_LSHR, dividend, top)])
    };
    if divisor < 0 { d.negated(quotient) } else { quotient }
}

fn once(d: &Draft) -> Option<()> {
    let inputs @ [dividend, divisor] = d.inputs()?;
    let (halves, both) = match d.opcode {
        G_UDIV | G_UREM => ([G_UDIV, G_UREM], G_UDIVREM),
        _ => ([G_SDIV, G_SREM], G_SDIVREM),
    };
    let function = d.function;
    let is_other_half = |&other: &Inst| {
        function.opcode(other) == halves[usize::from(d.opcode == halves[0])]
            && function.block_of(other) == function.block_of(d.inst)
            && d.inputs_of(other) == Some(inputs)
    };
    let readers =
        d.few_uses(divisor).filter(|_| d.constants(divisor).is_none())?.into_iter().map(|at| at.inst);
    let other = readers.filter(is_other_half).reduce(|a, b| if function.precedes(a, b) { a } else { b })?;
    let mut results = [d.result, function.results(other).next()?];
    results.rotate_left(usize::from(d.opcode == halves[1]));
    d.absorb(other);
    d.push(both, &[results.map(Operand::write), [dividend, divisor].map(Operand::read)].concat());
    Some(())
}
