//! Truncation and logic.

use super::sums::residue;
use super::{EXACT, Formula, Formulas, Int, Node};
use bittracker::semantics::Op;

/// The least and greatest numbers of `width` bits.
pub(super) fn limits(width: u32, signed: bool) -> (Int, Int) {
    let least = if signed { -(1 << (width - 1)) } else { 0 };
    (least, least + (1 << width) - 1)
}

fn apply(op: Op, a: Int, b: Int) -> Int {
    match op {
        Op::And => a & b,
        Op::Or => a | b,
        _ => a ^ b,
    }
}

impl Formulas {
    /// The plainest formula that has the same low `bits` as `a`.
    pub fn low(&mut self, a: Formula, bits: u32) -> Formula {
        if bits > 64 {
            return a;
        }
        if self[a].zeros >= bits {
            return self.constant(0);
        }
        if let Some(&known) = self.lows.get(&(a, bits)) {
            return known;
        }
        let once = self.low_once(a, bits);
        // One simplification may open the way to another. This entry ends any circle of them.
        self.lows.insert((a, bits), once);
        let low = if once == a { a } else { self.low(once, bits) };
        self.lows.insert((a, bits), low);
        low
    }

    fn low_once(&mut self, a: Formula, bits: u32) -> Formula {
        match self.node(a).clone() {
            Node::Const(value) => self.constant(residue(value, bits)),
            Node::Sum(sum) => self.low_sum(&sum, bits),
            Node::Wrap(inner, width, _) if width >= bits => self.low(inner, bits),
            Node::Product(a, b) => {
                let [a, b] = [a, b].map(|it| self.low(it, bits));
                self.product(a, b)
            }
            Node::Shift(inner, by) => {
                let inner = self.low(inner, bits + by);
                self.shift(inner, by)
            }
            Node::ShiftBy(Op::Shl, inner, amount) => {
                let inner = self.low(inner, bits);
                self.shift_by(Op::Shl, inner, amount)
            }
            Node::Logic(op, first, second) if !self[a].is_condition => self.bitwise(op, first, second, bits),
            Node::Select(condition, a, b) => {
                let [a, b] = [a, b].map(|it| self.low(it, bits));
                self.select(condition, a, b, bits)
            }
            _ => a,
        }
    }

    /// Whether `a` and `b` are shown to have the same low `bits`.
    pub fn are_congruent(&mut self, a: Formula, b: Formula, bits: u32) -> bool {
        self.low(a, bits) == self.low(b, bits)
    }

    /// The number of `width` bits that has the low bits of `a`.
    pub fn wrap(&mut self, a: Formula, width: u32, signed: bool) -> Formula {
        let (least, most) = limits(width, signed);
        if let Some(fitted) = self.fitted(a, least, most) {
            return fitted;
        }
        let low = self.low(a, width);
        let wrapped = |value: Int| (value - least).rem_euclid(1 << width) + least;
        if let Some(fitted) = self.fitted(low, least, most).or_else(|| self.map_choice(low, wrapped)) {
            return fitted;
        }
        match *self.node(low) {
            Node::Shift(inner, by) if width + by <= 64 => {
                let inner = self.wrap(inner, width + by, signed);
                self.shift(inner, by)
            }
            Node::Sum(ref sum)
                if let zeros @ 1.. = sum.numbers().map(Int::trailing_zeros).fold(width - 1, u32::min) =>
            {
                let odd = self.sum(sum.quotient(1 << zeros));
                let odd = self.wrap(odd, width - zeros, signed);
                self.affine(odd, 1 << zeros, 0)
            }
            Node::Select(condition, a, b) => {
                let [a, b] = [a, b].map(|it| self.wrap(it, width, signed));
                self.select(condition, a, b, EXACT)
            }
            _ => self.intern(Node::Wrap(low, width, signed)),
        }
    }

    /// `a`, moved by a multiple of the size of a range so that it lies within that.
    fn fitted(&mut self, a: Formula, least: Int, most: Int) -> Option<Formula> {
        let offset = -(self[a].least - least).div_euclid(most - least + 1) * (most - least + 1);
        if !self[a].is_bounded() || self[a].most + offset > most {
            return None;
        }
        Some(if offset == 0 { a } else { self.affine(a, 1, offset) })
    }

    /// A formula with the low `bits` of `And`, `Or` or `Xor`.
    pub(super) fn bitwise(&mut self, op: Op, a: Formula, b: Formula, bits: u32) -> Formula {
        let [a, b] = [a, b].map(|it| self.low(it, bits));
        match [a, b].map(|it| self.as_mask(it, bits)) {
            [Some(a), Some(b)] => {
                let condition = self.logic(op, a, b);
                return self.affine(condition, -1, 0);
            }
            [Some(condition), None] => return self.masked(op, condition, b, bits),
            [None, Some(condition)] => return self.masked(op, condition, a, bits),
            [None, None] => {}
        }
        let (a, b) = if self.as_constant(a).is_some() { (b, a) } else { (a, b) };
        let Some(number) = self.as_constant(b) else { return self.logic(op, a, b) };
        let mask = match number & ((1 << bits) - 1) {
            top if op == Op::Xor && top == 1 << (bits - 1) => return self.affine(a, 1, top),
            all if all + 1 == 1 << bits => self.constant(-1),
            mask => self.constant(mask),
        };
        self.logic(op, a, mask)
    }

    /// The condition, if the low `bits` of `a` are all ones where one holds, and otherwise zeros.
    fn as_mask(&mut self, a: Formula, bits: u32) -> Option<Formula> {
        let (condition, then, otherwise) = self.as_choice(a)?;
        match [then, otherwise].map(|value| value & ((1 << bits) - 1)) {
            [all, 0] if all + 1 == 1 << bits => Some(condition),
            [0, all] if all + 1 == 1 << bits => Some(self.not(condition)),
            _ => None,
        }
    }

    fn masked(&mut self, op: Op, condition: Formula, a: Formula, bits: u32) -> Formula {
        let [then, otherwise] = [-1, 0].map(|mask| {
            let mask = self.constant(mask);
            self.logic(op, a, mask)
        });
        self.select(condition, then, otherwise, bits)
    }

    pub fn logic(&mut self, op: Op, a: Formula, b: Formula) -> Formula {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(mask), _) => self.logic_with(op, b, mask),
            (_, Some(mask)) => self.logic_with(op, a, mask),
            _ if a == b && op == Op::Xor => self.constant(0),
            _ if a == b => a,
            _ if self.are_disjoint(a, b) && op != Op::And => self.add(a, b, 1),
            _ => self.intern(Node::Logic(op, a.min(b), a.max(b))),
        }
    }

    fn are_disjoint(&self, a: Formula, b: Formula) -> bool {
        [(a, b), (b, a)]
            .iter()
            .any(|&(low, high)| self[low].least >= 0 && self[low].bits() <= self[high].zeros)
    }

    fn logic_with(&mut self, op: Op, a: Formula, mask: Int) -> Formula {
        if let Some(folded) = self.map_choice(a, |value| apply(op, value, mask)) {
            return folded;
        }
        if let Node::Logic(same, inner, first) = *self.node(a)
            && let Some(first) = self.as_constant(first).filter(|_| same == op)
        {
            return self.logic_with(op, inner, apply(op, first, mask));
        }
        let number = self.constant(mask);
        match (op, mask) {
            (Op::And, 0) | (Op::Or, -1) => number,
            (Op::And, -1) | (_, 0) => a,
            (Op::Xor, -1) => self.affine(a, -1, -1),
            (Op::And, 1..) => self.and_with(a, mask),
            (Op::Or | Op::Xor, _) if self.are_disjoint(a, number) => self.add(a, number, 1),
            _ => self.intern(Node::Logic(op, a, number)),
        }
    }

    /// `mask` is positive.
    fn and_with(&mut self, a: Formula, mask: Int) -> Formula {
        let width = Int::BITS - mask.leading_zeros();
        let a = self.low(a, width);
        let below = (1 << self[a].zeros.min(width)) - 1;
        let above = if self[a].least >= 0 { -1 << self[a].bits() } else { 0 };
        let possible = mask & !below & !above;
        if possible != mask || self.as_constant(a).is_some() {
            return self.logic_with(Op::And, a, possible);
        }
        if (mask | below) + 1 == 1 << width && width <= 64 {
            return self.wrap(a, width, false);
        }
        let mask = self.constant(mask);
        self.intern(Node::Logic(Op::And, a, mask))
    }

    /// `op` is `LeadingZeros` or `PopCount`.
    pub(super) fn count(&mut self, op: Op, a: Formula, width: u32) -> Formula {
        let a = self.wrap(a, width, false);
        let counted = self.map_choice(a, |value| op.apply(width, width, [value as u64, 0, 0]).into());
        counted.unwrap_or_else(|| self.intern(Node::Count(op, a, width)))
    }
}
