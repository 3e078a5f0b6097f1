//! The operations of the algebra on words of decision diagrams.

use super::{Bdd, Bits, FALSE, Store, TRUE};
use crate::semantics::Op;

fn constant(value: u64, width: usize) -> Bits {
    (0..width).map(|bit| (value >> bit & 1) as Bdd).collect()
}

pub(super) fn apply(store: &mut Store, op: Op, width: usize, arguments: &[&[Bdd]]) -> Option<Bits> {
    let extended = |a: &[Bdd], filler| [a, &vec![filler; width - a.len()]].concat();
    Some(match (op, arguments) {
        (Op::Const(value), []) => constant(value, width),
        (Op::Slice(low), [a]) => a[low.into()..][..width].to_vec(),
        (Op::Concat, [high, low]) => [*low, high].concat(),
        (Op::Zext, [a]) => extended(a, FALSE),
        (Op::Sext, [a]) => extended(a, a[a.len() - 1]),
        (Op::Reverse, [a]) => a.iter().rev().copied().collect(),
        (Op::Not, [a]) => a.iter().map(|&bit| store.not(bit)).collect(),
        (Op::And, [a, b]) => a.iter().zip(*b).map(|(&a, &b)| store.and(a, b)).collect(),
        (Op::Or, [a, b]) => a.iter().zip(*b).map(|(&a, &b)| store.or(a, b)).collect(),
        (Op::Xor, [a, b]) => a.iter().zip(*b).map(|(&a, &b)| store.xor(a, b)).collect(),
        (Op::Add | Op::Sub, [a, b]) => sum(store, a, b, op == Op::Sub).0,
        (Op::Mul, [a, b]) => (0..width).fold(constant(0, width), |product, at| {
            let row: Bits = (0..width)
                .map(|bit| bit.checked_sub(at).map_or(FALSE, |from| store.and(b[at], a[from])))
                .collect();
            sum(store, &product, &row, false).0
        }),
        (Op::Udiv | Op::Urem, [a, b]) => divide(store, a, b, op == Op::Urem),
        (Op::Shl | Op::Lshr | Op::Ashr, [a, amount]) => shift(store, op, a, amount),
        (Op::Eq, [a, b]) => vec![a.iter().zip(*b).fold(TRUE, |all, (&a, &b)| {
            let differs = store.xor(a, b);
            store.choose(differs, FALSE, all)
        })],
        (Op::Ult, [a, b]) => vec![sum(store, a, b, true).1],
        (Op::Slt, [a, b]) => {
            let (borrow, signs_differ) =
                (sum(store, a, b, true).1, store.xor(a[a.len() - 1], b[b.len() - 1]));
            vec![store.xor(borrow, signs_differ)]
        }
        (Op::Select, [condition, then, otherwise]) => select(store, condition[0], then, otherwise),
        (Op::LeadingZeros, [a]) => (0..width).fold(constant(width as u64, width), |count, at| {
            select(store, a[at], &constant((width - 1 - at) as u64, width), &count)
        }),
        (Op::PopCount, [a]) => a
            .iter()
            .fold(constant(0, width), |count, &bit| sum(store, &count, &extended(&[bit], FALSE), false).0),
        _ => return None,
    })
}

fn select(store: &mut Store, condition: Bdd, then: &[Bdd], otherwise: &[Bdd]) -> Bits {
    then.iter().zip(otherwise).map(|(&then, &otherwise)| store.choose(condition, then, otherwise)).collect()
}

/// The sum and its carry, or the difference and its borrow.
fn sum(store: &mut Store, a: &[Bdd], b: &[Bdd], subtracts: bool) -> (Bits, Bdd) {
    let mut carry = FALSE;
    let bit = |(&a, &b)| {
        let differs = store.xor(a, b);
        let bit = store.xor(differs, carry);
        carry = if subtracts { store.choose(differs, b, carry) } else { store.choose(differs, carry, b) };
        bit
    };
    (a.iter().zip(b).map(bit).collect(), carry)
}

fn shift(store: &mut Store, op: Op, a: &[Bdd], amount: &[Bdd]) -> Bits {
    let filler = if op == Op::Ashr { a[a.len() - 1] } else { FALSE };
    let (near, far) = amount.split_at(amount.len().min(6));
    let mut bits = a.to_vec();
    for (position, &is_set) in near.iter().enumerate() {
        let step = if op == Op::Shl { -1 } else { 1 } << position;
        let moved: Bits =
            (0..a.len()).map(|at| *bits.get(at.wrapping_add_signed(step)).unwrap_or(&filler)).collect();
        bits = select(store, is_set, &moved, &bits);
    }
    let is_far = far.iter().fold(FALSE, |any, &bit| store.or(bit, any));
    select(store, is_far, &vec![filler; a.len()], &bits)
}

/// Long division. By zero, the quotient is 0 and the remainder is `a`.
fn divide(store: &mut Store, a: &[Bdd], b: &[Bdd], wants_remainder: bool) -> Bits {
    let (divisor, is_nonzero) =
        ([b, &[FALSE]].concat(), b.iter().fold(FALSE, |any, &bit| store.or(bit, any)));
    let (mut quotient, mut remainder) = (Bits::new(), constant(0, a.len()));
    for &next in a.iter().rev() {
        remainder.insert(0, next);
        let (difference, is_less) = sum(store, &remainder, &divisor, true);
        remainder = select(store, is_less, &remainder[..a.len()], &difference);
        quotient.insert(0, store.choose(is_less, FALSE, is_nonzero));
    }
    if wants_remainder { remainder } else { quotient }
}

#[test]
fn the_diagram_of_each_operation_is_its_value() {
    let mut store = Store::new(100);
    let mut check = |op: Op, width: usize, widths: &[usize]| {
        for all in 0..1u64 << widths.iter().sum::<usize>() {
            let value = |at: usize| all >> widths[..at].iter().sum::<usize>() & ((1 << widths[at]) - 1);
            let bits: Vec<_> = (0..widths.len()).map(|at| constant(value(at), widths[at])).collect();
            let values = std::array::from_fn(|at| if at < widths.len() { value(at) } else { 0 });
            let expected = constant(op.apply(width as u32, widths[0] as u32, values), width);
            let arguments: Vec<_> = bits.iter().map(Vec::as_slice).collect();
            assert_eq!(apply(&mut store, op, width, &arguments), Some(expected), "{op:?} of {values:?}");
        }
    };
    use Op::*;
    [And, Or, Xor, Add, Sub, Mul, Udiv, Urem].into_iter().for_each(|op| check(op, 5, &[5, 5]));
    [Shl, Lshr, Ashr].into_iter().for_each(|op| check(op, 5, &[5, 8]));
    [Eq, Ult, Slt].into_iter().for_each(|op| check(op, 1, &[5, 5]));
    [Not, Reverse, LeadingZeros, PopCount].into_iter().for_each(|op| check(op, 5, &[5]));
    [(Zext, 7), (Sext, 7), (Slice(1), 3)].into_iter().for_each(|(op, width)| check(op, width, &[5]));
    check(Concat, 5, &[2, 3]);
    check(Select, 3, &[1, 3, 3]);
}
