//! The transfer of each operation of the algebra on ranges. It takes each argument one sign at a time.

use super::{Interval, Range};
use crate::lattice::Cell;
use crate::semantics::{Op, Operation, sign_extend};

impl Range {
    /// The result of `operation`.
    pub fn transfer(operation: &Operation, args: &[&Self]) -> Self {
        let mut result = Self::empty(operation.width);
        match (operation.op, args) {
            (Op::Const(value), _) => result.add((value, value)),
            (Op::Poison | Op::Promise, [a, ..]) => return **a,
            (Op::Load | Op::Freeze | Op::Hide, _) | (_, []) => return Self::full(operation.width),
            (Op::Select, [condition, then, otherwise]) => {
                let arms = [(1, then), (0, otherwise)].into_iter().filter(|arm| condition.contains(arm.0));
                return arms.fold(result, |all, (_, arm)| all.union(arm));
            }
            (_, [a]) => a.intervals().for_each(|a| result.include_unary(operation, a)),
            (_, [a, b, ..]) => {
                for a in a.intervals() {
                    b.intervals().for_each(|b| result.include_binary(operation, a, b));
                }
            }
        }
        result
    }

    fn include_unary(&mut self, operation: &Operation, (least, most): Interval) {
        let signed = |value| i128::from(sign_extend(value, operation.arg_widths[0]));
        let apply = |value| operation.apply([value, 0, 0]);
        let bits = || Cell::between(least, most, operation.arg_widths[0]);
        match operation.op {
            Op::Slice(low) => self.include((least >> low).into(), (most >> low).into()),
            Op::Zext => self.add((least, most)),
            Op::Sext => self.include(signed(least), signed(most)),
            Op::Not | Op::LeadingZeros => self.add((apply(most), apply(least))),
            Op::PopCount | Op::Reverse => self.add((apply(bits().ones()), apply(bits().greatest()))),
            _ => *self = Self::full(self.width),
        }
    }

    fn include_binary(&mut self, operation: &Operation, a: Interval, b: Interval) {
        let apply = |a, b| operation.apply([a, b, 0]);
        let signed = |value| i128::from(sign_extend(value, operation.arg_widths[0]));
        let bits = |(least, most)| Cell::between(least, most, operation.width);
        let width = u64::from(self.width);
        match operation.op {
            Op::Add => self.include(signed(a.0) + signed(b.0), signed(a.1) + signed(b.1)),
            Op::Sub => self.include(signed(a.0) - signed(b.1), signed(a.1) - signed(b.0)),
            Op::Mul => self.include_corners(a, b, |a, b| signed(a) * signed(b)),
            Op::Shl if b.0 >= width => self.add((0, 0)),
            Op::Shl => self.include_corners(a, b, |a, b| signed(a) << b.min(width)),
            Op::Ashr => self.include_corners(a, b, |a, b| signed(a) >> b.min(width)),
            Op::Lshr => self.add((apply(a.0, b.1), apply(a.1, b.0))),
            Op::Concat => self.add((apply(a.0, b.0), apply(a.1, b.1))),
            Op::Udiv => {
                self.add((if b.0 == 0 { 0 } else { a.0 / b.1 }, apply(a.1, b.0.max(1).min(b.1))));
            }
            Op::Urem if a.1 < b.0 || b.1 == 0 => self.add(a),
            Op::Urem if b.0 == b.1 && a.0 / b.0 == a.1 / b.0 => self.add((a.0 % b.0, a.1 % b.0)),
            Op::Urem => self.add((0, if b.0 == 0 { a.1 } else { a.1.min(b.1 - 1) })),
            Op::And => {
                let known = bits(a).and(&bits(b));
                self.add((known.ones(), known.greatest().min(a.1).min(b.1)));
            }
            Op::Or => {
                let known = bits(a).or(&bits(b));
                self.add((known.ones().max(a.0).max(b.0), known.greatest()));
            }
            Op::Xor => {
                let known = bits(a).xor(&bits(b));
                self.add((known.ones(), known.greatest()));
            }
            Op::Eq => self.add(((a.0 == b.1 && a.1 == b.0).into(), (a.0 <= b.1 && b.0 <= a.1).into())),
            Op::Ult | Op::Slt => self.add((apply(a.1, b.0), apply(a.0, b.1))),
            _ => *self = Self::full(self.width),
        }
    }

    /// Takes in all that `value` gives on two intervals. It is monotone in each argument while the other is fixed.
    fn include_corners(&mut self, a: Interval, b: Interval, value: impl Fn(u64, u64) -> i128) {
        let mut corners = [value(a.0, b.0), value(a.0, b.1), value(a.1, b.0), value(a.1, b.1)];
        corners.sort_unstable();
        self.include(corners[0], corners[3]);
    }
}
