//! Quotients and remainders.

mod reciprocal;

use crate::rewrite::{Builder, Rule};
use bittracker::mir::{Inst, MiFlags, Operand, VReg};
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::Opcode;
use bittracker::target::generic::*;
use reciprocal::Unsigned;

const DIVISIONS: &[Opcode] = &[G_UDIV, G_SDIV, G_UREM, G_SREM];

pub(super) const RULES: &[Rule] = &[
    Rule::new("divide-exactly", "no remainder is left, so an inverse divides")
        .on(&[G_SDIV, G_UDIV])
        .builds(exact),
    Rule::new("divide-by-constant", "a product with the reciprocal divides")
        .on(DIVISIONS)
        .builds(by_constant),
    Rule::new("divide-once", "one division gives both results").on(DIVISIONS).builds_all(once),
];

/// The dividend and each lane's divisor, if none is zero and a product is worth its size.
fn constant_division(b: &Builder) -> Option<(VReg, Vec<u64>)> {
    if b.function.attributes().minimize_size || b.width() < 8 {
        return None;
    }
    let [dividend, divisor] = b.inputs()?;
    b.constants(divisor).filter(|lanes| !lanes.contains(&0)).map(|lanes| (dividend, lanes.to_vec()))
}

/// A constant with `value` of each lane's divisor in that lane.
fn by_lane(b: &Builder, divisors: &[u64], value: impl Fn(u64) -> u64) -> VReg {
    if divisors.iter().all(|&divisor| divisor == divisors[0]) {
        return b.int(b.ty, value(divisors[0]));
    }
    let lanes: Vec<_> = divisors.iter().map(|&divisor| b.int(b.ty.lane(), value(divisor))).collect();
    b.typed(G_BUILD_VECTOR, b.ty, &lanes)
}

fn shift_by_lane(
    b: &Builder,
    opcode: Opcode,
    input: VReg,
    divisors: &[u64],
    amount: impl Fn(u64) -> u32,
) -> VReg {
    match divisors.iter().all(|&divisor| amount(divisor) == amount(divisors[0])) {
        true => b.shift(opcode, input, amount(divisors[0])),
        false => b.op(opcode, &[input, by_lane(b, divisors, |divisor| amount(divisor).into())]),
    }
}

fn exact(b: &Builder) -> Option<VReg> {
    if !b.flags().intersects(MiFlags::EXACT) {
        return None;
    }
    let (dividend, divisors) = constant_division(b)?;
    let is_signed = b.opcode == G_SDIV;
    let shifted =
        shift_by_lane(b, if is_signed { G_ASHR } else { G_LSHR }, dividend, &divisors, u64::trailing_zeros);
    let odd_part = |divisor: u64| match is_signed {
        true => (sign_extend(divisor, b.width()) >> divisor.trailing_zeros()) as u64,
        false => divisor >> divisor.trailing_zeros(),
    };
    Some(b.op(G_MUL, &[shifted, by_lane(b, &divisors, |divisor| reciprocal::inverse(odd_part(divisor)))]))
}

fn by_constant(b: &Builder) -> Option<VReg> {
    let (dividend, divisors) = constant_division(b)?;
    let most = !b.known(dividend).zeros & low_mask(b.width());
    let are_natural = divisors.iter().chain([&most]).all(|value| value >> (b.width() - 1) == 0);
    let quotient = if are_natural || matches!(b.opcode, G_UDIV | G_UREM) {
        unsigned(b, dividend, most, &divisors)
    } else if divisors.iter().all(|&other| other == divisors[0]) {
        signed(b, dividend, sign_extend(divisors[0], b.width()))
    } else {
        return None;
    };
    let is_remainder = matches!(b.opcode, G_UREM | G_SREM);
    let [_, divisor] = b.inputs()?;
    Some(if is_remainder { b.op(G_SUB, &[dividend, b.op(G_MUL, &[quotient, divisor])]) } else { quotient })
}

/// The quotient of a dividend that is at most `most`.
fn unsigned(b: &Builder, dividend: VReg, most: u64, divisors: &[u64]) -> VReg {
    let width = b.width();
    if divisors.iter().all(|divisor| divisor.is_power_of_two()) {
        return shift_by_lane(b, G_LSHR, dividend, divisors, u64::ilog2);
    }
    let short = |divisor| Unsigned::short(divisor, most, width);
    let is_short = divisors.iter().all(|&divisor| short(divisor).is_some());
    let way = |divisor| match short(divisor) {
        Some(way) if is_short => way,
        _ => Unsigned::long(divisor, width),
    };
    let factor = by_lane(b, divisors, |divisor| way(divisor).factor);
    let before = |input| shift_by_lane(b, G_LSHR, input, divisors, |divisor| way(divisor).before);
    let scaled = if is_short {
        b.op(G_UMULH, &[before(dividend), factor])
    } else {
        let high = b.op(G_UMULH, &[dividend, factor]);
        b.op(G_ADD, &[before(b.op(G_SUB, &[dividend, high])), high])
    };
    shift_by_lane(b, G_LSHR, scaled, divisors, |divisor| way(divisor).after)
}

fn signed(b: &Builder, dividend: VReg, divisor: i64) -> VReg {
    let (size, top) = (divisor.unsigned_abs(), b.width() - 1);
    let quotient = if size == 1 {
        dividend
    } else if size.is_power_of_two() {
        // A negative dividend is first raised, so that the shift rounds towards zero.
        let signs = if size == 2 { dividend } else { b.shift(G_ASHR, dividend, top) };
        let raised = b.op(G_ADD, &[dividend, b.shift(G_LSHR, signs, b.width() - size.ilog2())]);
        b.shift(G_ASHR, raised, size.ilog2())
    } else {
        let (factor, after) = reciprocal::signed(size, b.width());
        let high = b.with_constant(G_SMULH, dividend, factor);
        let scaled = if factor >> top == 0 { high } else { b.op(G_ADD, &[high, dividend]) };
        b.op(G_ADD, &[b.shift(G_ASHR, scaled, after), b.shift(G_LSHR, dividend, top)])
    };
    if divisor < 0 { b.negated(quotient) } else { quotient }
}

fn once(b: &Builder) -> Option<()> {
    let inputs @ [dividend, divisor] = b.inputs()?;
    let (halves, both) = match b.opcode {
        G_UDIV | G_UREM => ([G_UDIV, G_UREM], G_UDIVREM),
        _ => ([G_SDIV, G_SREM], G_SDIVREM),
    };
    let function = b.function;
    let is_other_half = |&other: &Inst| {
        function.opcode(other) == halves[usize::from(b.opcode == halves[0])]
            && function.block_of(other) == function.block_of(b.inst)
            && b.inputs_of(other) == Some(inputs)
    };
    if b.constants(divisor).is_some() {
        return None;
    }
    let users = b.few_uses(divisor)?.into_iter().map(|at| at.inst);
    let other = users.filter(is_other_half).reduce(|x, y| if function.precedes(x, y) { x } else { y })?;
    let mut results = [b.result, function.results(other).next()?];
    results.rotate_left(usize::from(b.opcode == halves[1]));
    b.absorb(other);
    b.push(both, &[results.map(Operand::write), [dividend, divisor].map(Operand::read)].concat());
    Some(())
}
