//! One compare for the AND or the OR of two.

use crate::rewrite::{Builder, Rule};
use bittracker::mir::{Inst, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::generic::*;

pub(super) const RULES: &[Rule] = &[
    Rule::new("merge-predicates", "both compares have the same inputs").on(&[G_AND, G_OR]).builds(predicates),
    Rule::new("merge-ranges", "the numbers that pass form one range")
        .canonicalising("the number of compares")
        .on(&[G_AND, G_OR])
        .builds(ranges),
];

/// The compares that make the root's inputs, if nothing else uses them.
fn compares(b: &Builder) -> Option<[Inst; 2]> {
    let compare = |reg| match b.def(reg)? {
        (inst, G_ICMP | G_FCMP) if b.has_one_use(reg) => Some(inst),
        _ => None,
    };
    let [x, y] = b.inputs()?;
    Some([compare(x)?, compare(y)?])
}

/// A predicate is the set of outcomes for which it holds.
fn predicates(b: &Builder) -> Option<VReg> {
    let [first, second] = compares(b)?;
    let (inputs @ [x, y], own) = (b.inputs_of(first)?, b.predicate(first)?);
    let other = match b.inputs_of(second)? {
        [u, v] if b.are_same(u, x) && b.are_same(v, y) => b.predicate(second)?,
        [v, u] if [u, v] == inputs => b.predicate(second)?.swapped(),
        _ => return None,
    };
    let has_order = |predicate: Predicate| predicate != predicate.swapped();
    let differences = own.symmetric_difference(other);
    if differences.intersects(Predicate::INTEGER)
        || differences.intersects(Predicate::SIGNED) && has_order(own) && has_order(other)
    {
        return None;
    }
    let mut merged = if b.opcode == G_AND { own & other } else { own | other };
    merged.set(Predicate::SIGNED, has_order(merged) && (own | other).intersects(Predicate::SIGNED));
    let is_possible = |predicate: Predicate| !predicate.difference(Predicate::INTEGER).is_empty();
    Some(match (is_possible(merged), is_possible(merged.inverse())) {
        (true, true) => b.compare(b.ty, merged, inputs),
        (holds, _) => b.truth(holds),
    })
}

/// The `count` numbers from `first` up, which may wrap round.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Interval {
    first: u128,
    count: u128,
    /// How many numbers there are in all.
    modulus: u128,
}

impl Interval {
    /// The numbers of `width` bits that stand in this relation to `bound`.
    fn of(predicate: Predicate, bound: u64, width: u32) -> Self {
        let modulus = 1u128 << width;
        let least = if predicate.intersects(Predicate::SIGNED) { modulus / 2 } else { 0 };
        let (bound, equal) = (u128::from(bound), u128::from(predicate.intersects(Predicate::EQUAL)));
        match (predicate.intersects(Predicate::LESS), predicate.intersects(Predicate::GREATER)) {
            (false, false) => Self { first: bound, count: 1, modulus },
            (true, false) => Self { first: least, count: (bound + least) % modulus + equal, modulus },
            _ => Self::of(predicate.inverse(), bound as u64, width).complement(),
        }
    }

    fn complement(self) -> Self {
        Self { first: (self.first + self.count) % self.modulus, count: self.modulus - self.count, ..self }
    }

    /// The union, if one of the two starts within the other or just after it.
    fn union(self, other: Self) -> Option<Self> {
        [(self, other), (other, self)].into_iter().find_map(|(low, high)| {
            let distance =
                if high.count == 0 { 0 } else { (high.first + low.modulus - low.first) % low.modulus };
            let count = low.count.max(distance + high.count).min(low.modulus);
            (distance <= low.count).then_some(Self { count, ..low })
        })
    }
}

/// The register that `compare` tests against a constant, perhaps after adding one, and its values that pass.
fn passing(b: &Builder, compare: Inst) -> Option<(VReg, Interval)> {
    let ([input, bound], predicate) = (b.inputs_of(compare)?, b.predicate(compare)?);
    let (ty, bound) = (b.type_of(input), b.literal(bound)?);
    if !predicate.intersects(Predicate::INTEGER) || ty.address_space().is_some() {
        return None;
    }
    let (reg, added) = b.made_with(input, G_ADD).unwrap_or((input, 0));
    let sums = Interval::of(predicate, bound, ty.lane_bits());
    Some((reg, Interval { first: (sums.first + sums.modulus - u128::from(added)) % sums.modulus, ..sums }))
}

fn ranges(b: &Builder) -> Option<VReg> {
    let [first, second] = compares(b)?;
    let ((input, own), (same, other)) = (passing(b, first)?, passing(b, second)?);
    if input != same {
        return None;
    }
    let Interval { first, count, modulus } = match b.opcode {
        G_OR => own.union(other)?,
        _ => own.complement().union(other.complement())?.complement(),
    };
    let ty = b.type_of(input);
    let compare =
        |predicate, input, bound: u128| b.compare(b.ty, predicate, [input, b.int(ty, bound as u64)]);
    let below = Predicate::INTEGER | Predicate::LESS;
    Some(match count {
        _ if count % modulus == 0 => b.truth(count != 0),
        1 => compare(Predicate::EQ, input, first),
        _ if count == modulus - 1 => compare(Predicate::NE, input, first + count),
        _ if first == 0 => compare(below, input, count),
        _ if first == modulus / 2 => compare(below | Predicate::SIGNED, input, first + count),
        _ if first + count == modulus => compare(below.inverse(), input, first),
        _ => compare(below, b.with_constant(G_ADD, input, (modulus - first) as u64), count),
    })
}

impl Builder<'_, '_> {
    /// The outcome of a compare with the root's type.
    fn truth(&self, holds: bool) -> VReg {
        self.int(
            self.ty,
            u64::from(holds) * if self.ty.is_vector() { low_mask(self.width().min(64)) } else { 1 },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members(interval: Interval) -> u32 {
        (0..interval.count).map(|at| 1 << ((interval.first + at) % interval.modulus)).sum()
    }

    #[test]
    fn every_union_of_small_intervals_is_exact() {
        let all = || (0..8).flat_map(|first| (0..=8).map(move |count| Interval { first, count, modulus: 8 }));
        for (x, y) in all().flat_map(|x| all().map(move |y| (x, y))) {
            let both = members(x) | members(y);
            let expected = all().any(|it| members(it) == both).then_some(both);
            assert_eq!(x.union(y).map(members), expected, "{x:?} {y:?}");
        }
    }
}
