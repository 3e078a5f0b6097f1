//! Compares and selects, and the extremes, clamps and magnitudes that they spell.

use super::{EXACT, Formula, Formulas, INFINITY, Int, Node};

/// A formula that never falls as another rises, with its values on either side of a threshold for that other.
struct Rising {
    formula: Formula,
    below: Int,
    above: Int,
}

impl Formulas {
    /// A condition and two numbers, if `a` is the first of them where that holds, and otherwise the second.
    pub fn as_choice(&self, a: Formula) -> Option<(Formula, Int, Int)> {
        match self.node(a) {
            Node::Sum(sum) => match sum.terms[..] {
                [(term, factor)] if self[term].is_condition => {
                    Some((term, sum.constant + factor, sum.constant))
                }
                _ => None,
            },
            _ => self[a].is_condition.then_some((a, 1, 0)),
        }
    }

    /// What `change` makes of `a`, if that is a number or a choice of two.
    pub(super) fn map_choice(&mut self, a: Formula, change: impl Fn(Int) -> Int) -> Option<Formula> {
        if let Some(value) = self.as_constant(a) {
            return Some(self.constant(change(value)));
        }
        let (condition, then, otherwise) = self.as_choice(a)?;
        Some(self.affine(condition, change(then) - change(otherwise), change(otherwise)))
    }

    pub fn not(&mut self, condition: Formula) -> Formula {
        self.affine(condition, -1, 1)
    }

    /// A constant stands on the left, so `x < 3` is the negation of `2 < x`.
    pub fn less(&mut self, a: Formula, b: Formula) -> Formula {
        if self[a].is_bounded() && self[b].is_bounded() || a == b {
            if self[a].most < self[b].least {
                return self.constant(1);
            } else if self[a].least >= self[b].most || a == b {
                return self.constant(0);
            }
        }
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(bound), _) => self.exceeds(b, bound),
            (_, Some(bound)) => {
                let reaches = self.exceeds(a, bound - 1);
                self.not(reaches)
            }
            _ => self.intern(Node::Less(a, b)),
        }
    }

    fn exceeds(&mut self, a: Formula, bound: Int) -> Formula {
        if let Some(decided) = self.map_choice(a, |value| (value > bound).into()) {
            return decided;
        }
        let (a, offset) = self.split_constant(a);
        let number = self.constant(bound - offset);
        match *self.node(a) {
            Node::Clamp(inner, least, most) if (least..most).contains(&(bound - offset)) => {
                self.less(number, inner)
            }
            _ => self.intern(Node::Less(number, a)),
        }
    }

    pub fn equal(&mut self, a: Formula, b: Formula) -> Formula {
        let gap = self.add(a, b, -1);
        if self[gap].least > 0 || self[gap].most < 0 {
            return self.constant(0);
        }
        self.map_choice(gap, |value| (value == 0).into())
            .unwrap_or_else(|| self.intern(Node::Equal(a.min(b), a.max(b))))
    }

    /// Constants stay outside, and the bounds are as tight as the range of `a` makes them.
    pub fn clamp(&mut self, a: Formula, least: Int, most: Int) -> Formula {
        let (floor, ceiling) = (self[a].least.clamp(least, most), self[a].most.clamp(least, most));
        if (floor, ceiling) == (self[a].least, self[a].most) {
            return a;
        }
        if let Some(clamped) = self.map_choice(a, |value| value.clamp(least, most)) {
            return clamped;
        }
        let (inner, offset) = if self[a].is_bounded() { self.split_constant(a) } else { (a, 0) };
        let clamped = match *self.node(inner) {
            _ if floor == ceiling => return self.constant(floor),
            Node::Clamp(inner, ..) => self.clamp(inner, floor - offset, ceiling - offset),
            _ => self.intern(Node::Clamp(inner, floor - offset, ceiling - offset)),
        };
        self.affine(clamped, 1, offset)
    }

    pub fn min(&mut self, a: Formula, b: Formula) -> Formula {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(most), _) => self.clamp(b, -INFINITY, most),
            (_, Some(most)) => self.clamp(a, -INFINITY, most),
            _ if self[a].most <= self[b].least || a == b => a,
            _ if self[b].most <= self[a].least => b,
            _ => self.intern(Node::Min(a.min(b), a.max(b))),
        }
    }

    pub fn max(&mut self, a: Formula, b: Formula) -> Formula {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(least), _) => self.clamp(b, least, INFINITY),
            (_, Some(least)) => self.clamp(a, least, INFINITY),
            _ if self[a].most <= self[b].least || a == b => b,
            _ if self[b].most <= self[a].least => a,
            _ => self.intern(Node::Max(a.min(b), a.max(b))),
        }
    }

    pub fn abs(&mut self, a: Formula) -> Formula {
        let negated = self.affine(a, -1, 0);
        match (self[a].least, self[a].most) {
            (0.., _) => a,
            (_, ..=0) => negated,
            _ if self.linear(a).terms[0].1 < 0 => self.intern(Node::Abs(negated)),
            _ => self.intern(Node::Abs(a)),
        }
    }

    /// A formula with the low `bits` of `a` where `condition` is 1, and of `b` where it is 0.
    pub fn select(&mut self, condition: Formula, a: Formula, b: Formula, bits: u32) -> Formula {
        let [a, b] = [(a, true), (b, false)].map(|(arm, holds)| match *self.node(arm) {
            Node::Select(same, then, otherwise) if same == condition => {
                if holds {
                    then
                } else {
                    otherwise
                }
            }
            _ => arm,
        });
        match (self.node(condition).clone(), self.as_constant(a), self.as_constant(b)) {
            (Node::Const(0), ..) => b,
            (Node::Const(_), ..) => a,
            _ if a == b => a,
            (_, Some(then), Some(otherwise)) => self.affine(condition, then - otherwise, otherwise),
            (Node::Sum(_), ..) if self[condition].is_condition => {
                let condition = self.not(condition);
                self.select(condition, b, a, bits)
            }
            (Node::Less(small, large), ..)
                if let Some(plain) = self.ordered([small, large], [a, b], bits) =>
            {
                plain
            }
            _ => self.intern(Node::Select(condition, a, b)),
        }
    }

    /// The select on `small < large`, if it needs no compare.
    fn ordered(&mut self, [small, large]: [Formula; 2], arms: [Formula; 2], bits: u32) -> Option<Formula> {
        if !self[small].is_bounded() || !self[large].is_bounded() {
            return None;
        }
        let Some(bound) = self.as_constant(small) else { return self.extreme([small, large], arms, bits) };
        let next = self.constant(bound + 1);
        self.clamped(large, bound, arms, bits)
            .or_else(|| self.within(large, bound, arms, bits))
            .or_else(|| self.extreme([small, large], arms, bits))
            .or_else(|| self.extreme([next, large], arms, bits))
    }

    /// The select as a maximum, a minimum or a distance, plus what both arms have besides. Where the two sides are equal,
    /// either arm may be taken.
    fn extreme(&mut self, [small, large]: [Formula; 2], [a, b]: [Formula; 2], bits: u32) -> Option<Formula> {
        let (gap, difference) = (self.add(large, small, -1), self.add(a, b, -1));
        let multiple = [1, -1, 2, -2].into_iter().find(|&multiple| {
            let scaled = self.affine(gap, multiple, 0);
            self.are_congruent(difference, scaled, bits)
        })?;
        let (part, when_less, sign) = match multiple {
            1 => (self.max(small, large), large, 1),
            -1 => (self.min(small, large), small, 1),
            _ => (self.abs(gap), gap, multiple / 2),
        };
        let rest = self.add(a, when_less, -sign);
        let rest = self.low(rest, bits);
        Some(self.add(rest, part, sign))
    }

    /// The select on `tested > bound` as a clamp, if one arm is the number that the other reaches at that bound.
    fn clamped(&mut self, tested: Formula, bound: Int, [a, b]: [Formula; 2], bits: u32) -> Option<Formula> {
        let (number, arm, is_ceiling) = match (self.as_constant(a), self.as_constant(b)) {
            (Some(number), _) => (number, b, true),
            (_, number) => (number?, a, false),
        };
        let Rising { formula, below, above } = self.rising(arm, tested, bound, bits)?;
        let limit = if bits > 64 { number } else { (number - below).rem_euclid(1 << bits) + below };
        if !(below..=above).contains(&limit) || !self[formula].is_bounded() {
            return None;
        }
        Some(if is_ceiling {
            self.clamp(formula, -INFINITY, limit)
        } else {
            self.clamp(formula, limit, INFINITY)
        })
    }

    /// The select on `tested > bound` as two, if that unsigned compare asks whether a number lies in a range, and the
    /// arm for outside it only asks on which side.
    fn within(&mut self, tested: Formula, bound: Int, [a, b]: [Formula; 2], bits: u32) -> Option<Formula> {
        let Node::Wrap(shifted, width, false) = *self.node(tested) else { return None };
        let ((side, above, below), inside, (first, last)) = match (self.as_choice(a), self.as_choice(b)) {
            (Some(choice), _) => (choice, b, (0, bound)),
            (_, choice) => (choice?, a, (bound + 1, (1 << width) - 1)),
        };
        let Node::Less(middle, number) = *self.node(side) else { return None };
        let offset = self.add(shifted, number, -1);
        let offset = self.low(offset, width);
        let (middle, offset) = (self.as_constant(middle)?, self.as_constant(offset)?);
        let least = middle + 1 - (middle + 1 + offset - first).rem_euclid(1 << width);
        let most = least + last - first;
        if middle > most
            || self[number].least <= most - (1 << width)
            || self[number].most >= least + (1 << width)
        {
            return None;
        }
        let [floor, ceiling, above, below] = [least - 1, most, above, below].map(|it| self.constant(it));
        let [reaches, passes] = [floor, ceiling].map(|it| self.less(it, number));
        let raised = self.select(reaches, inside, below, bits);
        Some(self.select(passes, above, raised, bits))
    }

    /// A formula that rises with `tested` and has the low `bits` of `a`.
    fn rising(&mut self, a: Formula, tested: Formula, bound: Int, bits: u32) -> Option<Rising> {
        let gap = self.add(a, tested, -1);
        let gap = self.low(gap, bits);
        if let Some(offset) = self.as_constant(gap) {
            let formula = self.affine(tested, 1, offset);
            return Some(Rising { formula, below: bound + offset, above: bound + 1 + offset });
        }
        let through = |inner: Rising, formula, change: &dyn Fn(Int) -> Option<Int>| {
            Some(Rising { formula, below: change(inner.below)?, above: change(inner.above)? })
        };
        match self.node(a).clone() {
            Node::Sum(sum) if let [(term, factor @ 1..0x1_0000)] = sum.terms[..] => {
                let inner = self.rising(term, tested, bound, bits)?;
                let formula = self.affine(inner.formula, factor, sum.constant);
                through(inner, formula, &|value| value.checked_mul(factor)?.checked_add(sum.constant))
            }
            Node::Shift(term, by) => {
                let inner = self.rising(term, tested, bound, (bits + by).min(EXACT))?;
                let formula = self.shift(inner.formula, by);
                through(inner, formula, &|value| Some(value >> by))
            }
            Node::Clamp(term, least, most) => {
                let inner = self.rising(term, tested, bound, EXACT)?;
                through(inner, a, &|value| Some(value.clamp(least, most)))
            }
            _ => None,
        }
    }
}
