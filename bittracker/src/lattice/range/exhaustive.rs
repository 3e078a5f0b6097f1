//! Checks each operation on ranges against every value of every range of a few bits, and at the ends of 64.

use super::Range;
use crate::lattice::{Bit, Cell};
use crate::mir::VReg;
use crate::semantics::{Definition, Goal, Op, Order, Relation, Writer, low_mask, sign_extend};

/// The operations whose ranges are not always the least possible.
const NOT_OPTIMAL: [Op; 11] = {
    use Op::*;
    [PopCount, Reverse, LeadingZeros, And, Or, Xor, Mul, Udiv, Urem, Shl, Lshr]
};

/// Every range of `width` bits but the empty one.
fn ranges(width: u32) -> Vec<Range> {
    let intervals = |sign| {
        let (floor, ceiling) = Range::empty(width).half(sign);
        (floor..=ceiling)
            .flat_map(move |least| (least..=ceiling).map(move |most| Some((least, most))))
            .chain([None])
    };
    let all = intervals(0).flat_map(|positive| intervals(1).map(move |negative| [positive, negative]));
    all.filter(|halves| *halves != [None; 2]).map(|halves| Range { width, halves }).collect()
}

fn values(range: &Range) -> impl Iterator<Item = u64> + Clone + use<> {
    range.intervals().flat_map(|(least, most)| least..=most)
}

fn least_range(width: u32, values: impl Iterator<Item = u64>) -> Range {
    values.fold(Range::empty(width), |range, value| {
        range.union(&Range::between(value.into(), value.into(), width))
    })
}

/// Each operation with the widths of its arguments and of its result.
fn shapes(w: u32) -> Vec<(Op, Vec<u32>, u32)> {
    use Op::*;
    let mut shapes =
        vec![(Slice(1), vec![w], w - 2), (Concat, vec![w - 2, 2], w), (Select, vec![1, w, w], w)];
    shapes.extend([Zext, Sext].map(|op| (op, vec![w - 1], w)));
    shapes.extend([Not, PopCount, Reverse, LeadingZeros].map(|op| (op, vec![w], w)));
    shapes.extend([And, Or, Xor, Add, Sub, Mul, Udiv, Urem, Shl, Lshr, Ashr].map(|op| (op, vec![w, w], w)));
    shapes.extend([Eq, Ult, Slt].map(|op| (op, vec![w, w], 1)));
    shapes
}

fn define(op: Op, widths: &[u32], width: u32) -> Definition {
    Writer::define(|writer| {
        let args: Vec<_> = widths.iter().enumerate().map(|(at, &width)| writer.operand(at, width)).collect();
        writer.result(writer.apply(op, width, &args));
    })
}

/// Every way to take one from each of `choices`, padded to three.
fn products<T: Copy>(choices: &[Vec<T>]) -> impl Iterator<Item = [T; 3]> {
    let nth = |at: usize| choices.get(at).map_or(&choices[0][..1], |all| all).iter().copied();
    nth(0).flat_map(move |a| nth(1).flat_map(move |b| nth(2).map(move |c| [a, b, c])))
}

/// Asserts that the transfer has what `op` gives on the `samples` of the arguments, and says whether it has no more.
fn check(
    (op, widths, width): &(Op, Vec<u32>, u32),
    ranges: fn(u32) -> Vec<Range>,
    samples: fn(&Range) -> Vec<u64>,
) -> bool {
    let definition = define(*op, widths, *width);
    let operation = definition.operations(Goal::Everything).last().unwrap();
    let mut is_optimal = true;
    for args in products(&widths.iter().map(|&width| ranges(width)).collect::<Vec<_>>()) {
        let args = &args.each_ref()[..widths.len()];
        let claim = Range::transfer(operation, args);
        let samples: Vec<_> = args.iter().map(|arg| samples(arg)).collect();
        let truth = least_range(*width, products(&samples).map(|values| operation.apply(values)));
        assert_eq!(claim.union(&truth), claim, "{op:?} of {args:?}");
        is_optimal &= claim == truth;
    }
    is_optimal
}

#[test]
fn transfers_are_sound_and_most_are_optimal() {
    let shapes = shapes(3).into_iter().chain(shapes(5).into_iter().filter(|shape| shape.1.len() == 1));
    for shape in shapes {
        let is_optimal = check(&shape, ranges, |range| values(range).collect());
        let is_waived = NOT_OPTIMAL.contains(&shape.0) || matches!(shape.0, Op::Concat | Op::Ashr);
        assert!(is_optimal || is_waived, "{shape:?} is not optimal");
    }
}

#[test]
fn nothing_overflows_at_64_bits() {
    let ends = |width: u32| {
        let top = 1i128 << (width - 1);
        let bounds = [-top, -top + 1, -2, -1, 0, 1, 63, 64, 65, top - 1];
        let pairs = bounds.into_iter().flat_map(|least| bounds.map(|most| (least, most)));
        pairs
            .filter(|(least, most)| least <= most)
            .map(|(least, most)| Range::between(least, most, width))
            .collect()
    };
    let corners = |range: &Range| {
        range.intervals().flat_map(|(least, most)| [least, least.midpoint(most), most]).collect()
    };
    for shape in shapes(64).iter().filter(|shape| shape.0 != Op::Select) {
        check(shape, ends, corners);
    }
}

#[test]
fn a_relation_keeps_just_the_values_that_can_have_it() {
    let order = |a: u64, b: u64| {
        let holds = |order: Order| {
            [Op::Eq, Op::Ult, Op::Slt]
                .iter()
                .all(|&op| order.satisfies(op) == (op.apply(1, 3, [a, b, 0]) != 0))
        };
        Order::ALL.into_iter().find(|&order| holds(order)).unwrap()
    };
    for [a, b, _] in products(&[ranges(3), ranges(3)]) {
        for relation in (0..32).map(|bits| Relation::new(|order| bits >> order as u8 & 1 != 0)) {
            let kept = values(&a).filter(|&a| values(&b).any(|b| relation.swapped().allows(order(b, a))));
            assert_eq!(a.refined(relation, &b), least_range(3, kept), "{a:?}, {relation:?}, {b:?}");
        }
    }
}

#[test]
fn ranges_and_known_bits_tighten_each_other_fully() {
    let unknown = |position| Bit::Of { reg: VReg::new(0), position, inverted: false };
    for range in ranges(4) {
        let known = range.known_bits();
        let shared = values(&range).fold([15, 15], |[zeros, ones], value| [zeros & !value, ones & value]);
        assert_eq!([known.zeros(), known.ones()], shared, "{range:?}");
        for code in 0..81 {
            let cell = Cell::from_bits(
                (0..4).map(|at| [Bit::Zero, Bit::One, unknown(at)][code / 3usize.pow(at) % 3]),
            );
            let allowed = values(&range).filter(|value| value & cell.constants() == cell.ones());
            assert_eq!(range.within(&cell), least_range(4, allowed), "{range:?}, {cell:?}");
        }
        let extended = Cell::from_bits((0..4).map(|at| unknown(at.min(1))));
        let allowed = values(&range).filter(|&value| (-2..2).contains(&sign_extend(value, 4)));
        assert_eq!(range.within(&extended), least_range(4, allowed), "{range:?}");
    }
}

#[test]
fn widening_loses_no_value() {
    for [old, more, threshold] in products(&[ranges(3), ranges(3), ranges(3)[..20].to_vec()]) {
        let new = old.union(&more);
        let widened = new.widened(&old, &[threshold]);
        assert_eq!(widened.union(&new), widened);
        assert!(widened.intervals().all(|(_, most)| most <= low_mask(3)) && (new != old || widened == old));
    }
}

#[test]
fn a_range_is_written_as_one_interval_if_it_is_one() {
    let between = |least, most| Range::between(least, most, 8);
    let ranges = [
        between(3, 9),
        between(-5, 5),
        between(10, 200),
        between(7, 7),
        between(-9, -2).union(&between(1, 7)),
    ];
    assert_eq!(ranges.map(|range| range.to_string()), ["3..9", "-5..5", "10..200", "7", "-9..-2,1..7"]);
}
