//! Shows that a term is the number of iterations that a test allows. The hardware takes a count of 0 for 1.
//!
//! The usual formula, the distance to the bound divided by the step, is wrong if the counter starts past its bound,
//! steps over it, or goes all the way round its 32 bits. Each of these must be ruled out.

use super::Flaw;
use super::bounds::{Assumptions, Order, extremes};
use super::terms::{Term, Terms};
use bittracker::semantics::Op;

/// A value that grows by a constant in each iteration.
#[derive(Clone, Copy)]
pub struct Counter {
    /// What the test sees in the first iteration.
    pub first: Term,
    pub step: i64,
    /// Whether it is undefined behaviour for the loop's increment to wrap as a signed number.
    pub keeps_signed: bool,
    /// Likewise as an unsigned number.
    pub keeps_unsigned: bool,
    /// Whether the counter is that increment's result itself, and not just a fixed distance from it.
    pub is_increment: bool,
}

/// The condition on which a loop goes on.
#[derive(Clone, Copy)]
pub enum Test {
    NotZero(Counter),
    /// The counter is the side of the order that moves towards the other.
    Order(Counter, Order),
}

/// What the loop and its surroundings tell. The dearer questions are asked only if they matter.
pub trait Evidence {
    fn terms(&mut self) -> &mut Terms;

    /// Whether the test is the only way out of the loop.
    fn has_one_exit(&self) -> bool;

    /// Whether each iteration accesses memory at an address that moves by at least this many bytes.
    fn walks_memory(&mut self, least_stride: u64) -> bool;

    /// What holds when the loop is entered.
    fn on_entry(&mut self) -> Assumptions;
}

fn undecided(reason: &str) -> Result<(), Flaw> {
    Err(Flaw::Undecided(reason.into()))
}

/// Compares a count with the known number of iterations.
fn is_exactly(terms: &Terms, count: Term, iterations: i128) -> Result<(), Flaw> {
    match terms.as_constant(count) {
        Some(count) if i128::from(count.max(1)) == iterations => Ok(()),
        Some(count) => {
            Err(Flaw::Refuted(format!("its trip count is {count}, but the loop runs {iterations} times")))
        }
        None => undecided("its trip count is not a constant, as the loop's is"),
    }
}

/// Checks that `count` is `distance / stride`.
fn is_quotient(terms: &mut Terms, count: Term, distance: Term, stride: u64) -> Result<(), Flaw> {
    let (amount, width) = (terms.constant(stride.ilog2().into(), 64), terms.width(distance));
    if stride.is_power_of_two() && count == terms.apply(Op::Lshr, &[distance, amount], width) {
        return Ok(());
    }
    undecided("its trip count is not the distance to the bound, divided by the step")
}

/// Whether the loop would walk through half of all memory before its counter had gone half the way round.
/// No object is that large, so no such run is defined.
fn cannot_go_far(evidence: &mut impl Evidence, stride: u64) -> bool {
    evidence.has_one_exit() && evidence.walks_memory(stride)
}

impl Test {
    pub fn check(self, count: Term, evidence: &mut impl Evidence) -> Result<(), Flaw> {
        match self {
            Self::NotZero(counter) => until_zero(counter, count, evidence),
            Self::Order(counter, order) => while_ordered(counter, order, count, evidence),
        }
    }
}

fn until_zero(counter: Counter, count: Term, evidence: &mut impl Evidence) -> Result<(), Flaw> {
    let (terms, stride) = (evidence.terms(), counter.step.unsigned_abs());
    let remaining = terms.scale(counter.first, -counter.step.signum() as u64);
    if let Some(remaining) = terms.as_constant(remaining) {
        if remaining % stride != 0 {
            return undecided("its counter steps over the bound");
        }
        return is_exactly(terms, count, i128::from(remaining / stride) + 1);
    }
    let distance = terms.plus(remaining, stride);
    is_quotient(terms, count, distance, stride)?;
    let never_wraps = counter.keeps_signed || counter.keeps_unsigned;
    if never_wraps && evidence.has_one_exit() || cannot_go_far(evidence, stride) {
        return Ok(());
    }
    let (known, terms) = (evidence.on_entry(), evidence.terms());
    if known.trailing_zeros(terms, distance) < stride.ilog2() {
        return undecided("its counter may step over the bound");
    }
    if known.interval(terms, distance).contains(0) {
        return undecided("its counter may start at the bound, and go all the way round");
    }
    Ok(())
}

fn while_ordered(
    counter: Counter,
    order: Order,
    count: Term,
    evidence: &mut impl Evidence,
) -> Result<(), Flaw> {
    let (terms, ascends, signed) = (evidence.terms(), counter.step > 0, order.signed);
    let (stride, width) = (counter.step.unsigned_abs(), terms.width(counter.first));
    let sides = |value| if ascends { (value, order.high) } else { (order.low, value) };
    let (low, high) = sides(counter.first);
    let (early_low, early_high) = sides(terms.plus(counter.first, counter.step.wrapping_neg() as u64));
    let (step, slack) = (i128::from(stride), i128::from(!order.strict));
    let (min, max) = extremes(width, signed);

    let constant = |term| {
        if signed { terms.as_signed(term).map(i128::from) } else { terms.as_constant(term).map(i128::from) }
    };
    if let (Some(low), Some(high)) = (constant(low), constant(high)) {
        let repeats = ((high - low + slack).max(0) + step - 1) / step;
        let last = if ascends { low + repeats * step } else { high - repeats * step };
        if !(min..=max).contains(&last) {
            return undecided("its counter wraps round before it reaches the bound");
        }
        return is_exactly(terms, count, repeats + 1);
    }

    // With a gap of g = high - low + slack, the loop runs 1 + ceil(g / step) times, or once if g is not positive.
    // That is the distance divided by the step, as long as the distance fits the numbers that the count reads it as.
    let (gap, extra) = (terms.subtract(high, low), slack + 2 * step - 1);
    let distance = terms.plus(gap, extra as u64);
    let guard = Guard::of(terms, count, distance).filter(|guard| guard.margin < 2 * stride);
    is_quotient(terms, guard.map_or(count, |guard| guard.count), distance, stride)?;
    let margin = guard.map_or(0, |guard| i128::from(guard.margin));
    let (shortest, longest) = extremes(width, guard.is_some());
    let (shortest, longest) = (shortest + margin, (longest + margin).min(extremes(width, false).1));

    let (known, terms) = (evidence.on_entry(), evidence.terms());
    let early_gap = known.least_gap(terms, early_low, early_high, signed);
    if (early_gap - step).max(known.least_gap(terms, low, high, signed)) + extra < shortest {
        return undecided("its counter may start too far past the bound");
    }
    let [lows, highs, early_lows, early_highs] =
        [low, high, early_low, early_high].map(|side| known.interval(terms, side).limits(signed));
    let overshoot = slack + step - 1;
    let stops_in_range = if ascends { highs.1 + overshoot <= max } else { lows.0 - overshoot >= min };
    let never_wraps =
        counter.is_increment && if signed { counter.keeps_signed } else { counter.keeps_unsigned };
    // A counter that reaches the bound without wrapping has had room for all its steps.
    let reaches_bound = never_wraps && evidence.has_one_exit() || stops_in_range && early_gap + slack > 0;
    let room = if ascends { max - early_lows.0 } else { early_highs.1 - min };
    let distance_fits =
        highs.1 - lows.0 + extra <= longest || reaches_bound && room / step * step + step - 1 <= longest;
    if (stops_in_range || never_wraps) && distance_fits || cannot_go_far(evidence, stride) {
        return Ok(());
    }
    undecided("its counter may wrap round, or start too far from the bound")
}

/// A count of the form `distance - margin > 0 ? count : 1`, where the comparison is signed.
#[derive(Clone, Copy)]
struct Guard {
    margin: u64,
    count: Term,
}

impl Guard {
    fn of(terms: &Terms, count: Term, distance: Term) -> Option<Self> {
        let (Op::Select, choice) = terms.operation(count)? else { return None };
        let (Op::Slt, sides) = terms.operation(choice[0])? else { return None };
        let is_guard = (terms.as_constant(sides[0]), terms.as_constant(choice[2])) == (Some(0), Some(1))
            && sides[1].base == distance.base;
        let margin = terms.plus(distance, sides[1].offset.wrapping_neg()).offset;
        is_guard.then_some(Self { margin, count: choice[1] })
    }
}

#[cfg(test)]
mod tests {
    use super::super::bounds::Interval;
    use super::*;
    use bittracker::semantics::{low_mask, sign_extend};

    const WIDTH: u32 = 5;

    struct Known(Terms, Assumptions);

    impl Evidence for Known {
        fn terms(&mut self) -> &mut Terms {
            &mut self.0
        }

        fn has_one_exit(&self) -> bool {
            true
        }

        fn walks_memory(&mut self, _: u64) -> bool {
            false
        }

        fn on_entry(&mut self) -> Assumptions {
            self.1.clone()
        }
    }

    /// Draws a test, and ranges for the counter's start and the bound. Wherever the formula is accepted, it must
    /// agree with running the loop, on all starts and bounds.
    #[test]
    fn an_accepted_count_is_right_for_all_inputs() {
        let (mask, mut accepted) = (low_mask(WIDTH), 0);
        for seed in 0..20_000 {
            let (mut rng, mut known) =
                (fastrand::Rng::with_seed(seed), Known(Terms::default(), Assumptions::default()));
            let (step, signed, strict) = ([1i64, 2, 4, -1, -2, -4][rng.usize(..6)], rng.bool(), rng.bool());
            let (is_equation, is_guarded, has_flag) = (rng.usize(..4) == 0, rng.bool(), rng.bool());
            let [starts, bounds] = [0; 2].map(|_| {
                let least = rng.i128(0..32);
                Interval::new(least, least + [0, 3, 12, 31][rng.usize(..4)], WIDTH)
            });
            let [start, bound] = [starts, bounds].map(|range| match range.single() {
                Some(constant) => known.0.constant(constant, WIDTH),
                None => known.0.fresh(WIDTH, false),
            });
            [(start, starts), (bound, bounds)]
                .into_iter()
                .for_each(|(term, range)| known.1.assume_within(term, range));
            let ordered = |counter, bound| if step > 0 { [counter, bound] } else { [bound, counter] };
            let compare = if signed { Op::Slt } else { Op::Ult };
            if is_guarded {
                let guard =
                    known.0.apply(compare, &if step > 0 { [start, bound] } else { [bound, start] }, 1);
                known.1.assume(&mut known.0, guard);
            }
            let first = known.0.plus(start, step as u64);
            let (keeps_signed, keeps_unsigned) = (has_flag && signed, has_flag && !signed && step > 0);
            let counter = Counter { first, step, keeps_signed, keeps_unsigned, is_increment: true };
            let (low, high) = if step > 0 { (first, bound) } else { (bound, first) };
            let test = match is_equation {
                true => Test::NotZero(Counter { first: known.0.subtract(first, bound), ..counter }),
                false => Test::Order(counter, Order { low, high, signed, strict }),
            };
            let stride = step.unsigned_abs();
            let extra = if is_equation { stride } else { 2 * stride - u64::from(strict) };
            let gap = known.0.subtract(high, low);
            let args = [known.0.plus(gap, extra), known.0.constant(stride.ilog2().into(), 64)];
            let mut count = known.0.apply(Op::Lshr, &args, WIDTH);
            let (is_clamped, margin) = (rng.bool(), rng.u64(..=2 * stride));
            if is_clamped {
                let [zero, one] = [0, 1].map(|number| known.0.constant(number, WIDTH));
                let tested = known.0.plus(args[0], margin.wrapping_neg());
                let is_positive = known.0.apply(Op::Slt, &[zero, tested], 1);
                count = known.0.apply(Op::Select, &[is_positive, count, one], WIDTH);
            }
            if test.check(count, &mut known).is_err() {
                continue;
            }
            accepted += 1;
            let pairs = (0..=mask).flat_map(|start| (0..=mask).map(move |bound| (start, bound)));
            'inputs: for (start, bound) in
                pairs.filter(|&(start, bound)| starts.contains(start) && bounds.contains(bound))
            {
                let is_less = |[a, b]: [u64; 2]| compare.apply(1, WIDTH, [a, b, 0]) == 1;
                if is_guarded && !is_less(ordered(start, bound)) {
                    continue;
                }
                let (mut value, mut iterations) = (start, 0);
                loop {
                    let exact = step + if signed { sign_extend(value, WIDTH) } else { value as i64 };
                    let (min, max) = extremes(WIDTH, signed);
                    if (keeps_signed || keeps_unsigned) && !(min..=max).contains(&exact.into()) {
                        continue 'inputs;
                    }
                    (value, iterations) = (exact as u64 & mask, iterations + 1);
                    let stays = if is_equation {
                        value != bound
                    } else {
                        is_less(ordered(value, bound)) || !strict && value == bound
                    };
                    if !stays || iterations > 100 {
                        break;
                    }
                }
                let [low, high] = ordered(start.wrapping_add(step as u64), bound);
                let distance = high.wrapping_sub(low).wrapping_add(extra) & mask;
                let count = if is_clamped && sign_extend(distance.wrapping_sub(margin), WIDTH) <= 0 {
                    1
                } else {
                    distance / stride
                };
                assert_eq!(count.max(1), iterations, "seed {seed}: from {start} to {bound}");
            }
        }
        assert!(accepted > 4000, "only {accepted} counts are accepted");
    }
}
