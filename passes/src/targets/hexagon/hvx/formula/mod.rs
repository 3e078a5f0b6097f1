//! What one lane computes, as a formula over the integers.
//!
//! A formula has no width, so extensions and truncations that lose nothing leave no trace in it. A bit vector is
//! represented by any formula that is congruent to it, and [`Formulas::low`] gives the plainest of those. The
//! constructors simplify, and equal formulas are one [`Formula`]: two that are equal have equal values on all inputs.

mod bits;
mod choices;
mod reading;
mod sums;
#[cfg(test)]
mod tests;

pub(super) use reading::{Reading, demanded_inputs};
pub(super) use sums::Linear;

use bittracker::semantics::Op;
use rustc_hash::FxHashMap;

pub(super) type Int = i128;

/// A bound of this size stands for none.
pub(super) const INFINITY: Int = 1 << 100;
/// As a number of low bits: all of them.
pub(super) const EXACT: u32 = 100;

/// A position in [`Formulas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Formula(u32);

/// Where an input comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// The unsigned elements of vectors.
    Vector,
    /// The bits of vector predicates.
    Predicate,
    /// A scalar register, which is the same in every lane.
    Scalar { is_invariant: bool },
}

/// A variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Input {
    pub index: u16,
    pub origin: Origin,
    /// Its [layout](super::layout).
    pub layout: super::layout::Layout,
    /// Its greatest value. The least is 0.
    pub most: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Const(Int),
    Input(Input),
    Sum(Linear),
    Product(Formula, Formula),
    /// A division by a power of two that rounds down.
    Shift(Formula, u32),
    /// The number with the same low bits that fits this width, signed or not.
    Wrap(Formula, u32, bool),
    /// `And`, `Or` or `Xor`, in two's complement.
    Logic(Op, Formula, Formula),
    Clamp(Formula, Int, Int),
    Min(Formula, Formula),
    Max(Formula, Formula),
    Abs(Formula),
    /// 1 or 0.
    Less(Formula, Formula),
    Equal(Formula, Formula),
    Select(Formula, Formula, Formula),
    /// `Shl` or `Ashr` by an amount that is not negative.
    ShiftBy(Op, Formula, Formula),
    /// `LeadingZeros` or `PopCount` of an unsigned number of this width.
    Count(Op, Formula, u32),
}

/// What is known of a formula.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    pub least: Int,
    pub most: Int,
    /// How many low bits are zero.
    pub zeros: u32,
    /// Whether it is the 1 or 0 that a vector predicate could hold.
    pub is_condition: bool,
    /// Whether it has one value for all lanes and all turns of a loop.
    pub is_invariant: bool,
    /// A bit for the index of each input that it has.
    pub inputs: u64,
    /// How many nodes it has as a tree.
    pub size: u16,
}

#[derive(Default)]
pub(super) struct Formulas {
    nodes: Vec<(Node, Summary)>,
    known: FxHashMap<Node, Formula>,
    lows: FxHashMap<(Formula, u32), Formula>,
}

impl Node {
    pub fn args(&self) -> impl Iterator<Item = Formula> {
        let (args, terms): (_, &[_]) = match *self {
            Self::Const(_) | Self::Input(_) => ([None; 3], &[]),
            Self::Sum(ref sum) => ([None; 3], &sum.terms),
            Self::Shift(a, _)
            | Self::Wrap(a, ..)
            | Self::Clamp(a, ..)
            | Self::Abs(a)
            | Self::Count(_, a, _) => ([Some(a), None, None], &[]),
            Self::Product(a, b)
            | Self::Logic(_, a, b)
            | Self::Min(a, b)
            | Self::Max(a, b)
            | Self::Less(a, b)
            | Self::Equal(a, b)
            | Self::ShiftBy(_, a, b) => ([Some(a), Some(b), None], &[]),
            Self::Select(a, b, c) => ([Some(a), Some(b), Some(c)], &[]),
        };
        args.into_iter().flatten().chain(terms.iter().map(|term| term.0))
    }
}

impl Summary {
    fn is_bounded(self) -> bool {
        -INFINITY < self.least && self.most < INFINITY
    }

    /// How many bits it takes, besides a sign.
    fn bits(self) -> u32 {
        Int::BITS - self.most.max(!self.least).leading_zeros()
    }
}

impl std::ops::Index<Formula> for Formulas {
    type Output = Summary;

    fn index(&self, formula: Formula) -> &Summary {
        &self.nodes[formula.0 as usize].1
    }
}

impl Formulas {
    pub fn node(&self, formula: Formula) -> &Node {
        &self.nodes[formula.0 as usize].0
    }

    pub fn constant(&mut self, value: Int) -> Formula {
        self.intern(Node::Const(value))
    }

    pub fn input(&mut self, input: Input) -> Formula {
        self.intern(Node::Input(input))
    }

    pub fn as_constant(&self, formula: Formula) -> Option<Int> {
        match *self.node(formula) {
            Node::Const(value) => Some(value),
            _ => None,
        }
    }

    fn intern(&mut self, node: Node) -> Formula {
        if let Some(&known) = self.known.get(&node) {
            return known;
        }
        let summary = self.summarise(&node);
        if summary.least == summary.most && !matches!(node, Node::Const(_)) {
            return self.constant(summary.least);
        }
        let formula = Formula(self.nodes.len() as u32);
        self.nodes.push((node.clone(), summary));
        self.known.insert(node, formula);
        formula
    }

    fn summarise(&self, node: &Node) -> Summary {
        let (least, most) = match self.range(node) {
            _ if let Node::Const(value) = *node => (value, value),
            Some((least, most)) if -INFINITY < least && most < INFINITY => (least, most),
            _ => (-INFINITY, INFINITY),
        };
        let zeros = match *node {
            Node::Const(value) => value.trailing_zeros(),
            Node::Sum(ref sum) => {
                (sum.terms.iter().map(|&(term, factor)| self[term].zeros + factor.trailing_zeros()))
                    .fold(sum.constant.trailing_zeros(), u32::min)
            }
            Node::Wrap(a, ..) => self[a].zeros,
            Node::Logic(Op::And, a, b) => self[a].zeros.max(self[b].zeros),
            Node::Logic(_, a, b) | Node::Select(_, a, b) => self[a].zeros.min(self[b].zeros),
            _ => 0,
        };
        let is_condition = match *node {
            Node::Input(input) => input.origin == Origin::Predicate,
            Node::Less(..) | Node::Equal(..) => true,
            Node::Logic(_, a, b) => self[a].is_condition && self[b].is_condition,
            Node::Sum(ref sum) => {
                matches!(sum.terms[..], [(term, -1)] if self[term].is_condition) && sum.constant == 1
            }
            _ => false,
        };
        let is_invariant = match *node {
            Node::Input(input) => input.origin == Origin::Scalar { is_invariant: true },
            _ => node.args().all(|arg| self[arg].is_invariant),
        };
        let size = node.args().fold(1, |size: u16, arg| size.saturating_add(self[arg].size));
        let own = if let Node::Input(input) = node { 1 << input.index } else { 0 };
        let inputs = node.args().fold(own, |inputs, arg| inputs | self[arg].inputs);
        Summary { least, most, zeros: zeros.min(EXACT), is_condition, is_invariant, inputs, size }
    }

    fn range(&self, node: &Node) -> Option<(Int, Int)> {
        let bounds =
            |formula: Formula| self[formula].is_bounded().then(|| (self[formula].least, self[formula].most));
        let product = |(a, b): (Int, Int), (c, d): (Int, Int)| {
            let corners = [a.checked_mul(c)?, a.checked_mul(d)?, b.checked_mul(c)?, b.checked_mul(d)?];
            corners.into_iter().min().zip(corners.into_iter().max())
        };
        Some(match *node {
            Node::Const(value) => (value, value),
            Node::Input(input) => (0, input.most.into()),
            Node::Sum(ref sum) => {
                sum.terms.iter().try_fold((sum.constant, sum.constant), |total, &(term, factor)| {
                    let (least, most) = product(bounds(term)?, (factor, factor))?;
                    total.0.checked_add(least).zip(total.1.checked_add(most))
                })?
            }
            Node::Product(a, b) => {
                let (least, most) = product(bounds(a)?, bounds(b)?)?;
                (if a == b { least.max(0) } else { least }, most)
            }
            Node::Shift(a, by) => (bounds(a)?.0 >> by, bounds(a)?.1 >> by),
            Node::Wrap(a, width, signed) => {
                let (least, most) = bits::limits(width, signed);
                (least, most >> self[a].zeros << self[a].zeros)
            }
            Node::Logic(Op::And, a, b) if self[a].least >= 0 || self[b].least >= 0 => {
                (0, [a, b].into_iter().filter(|&it| self[it].least >= 0).map(|it| self[it].most).min()?)
            }
            Node::Logic(_, a, b) => {
                let limit = 1 << self[a].bits().max(self[b].bits());
                (if bounds(a)?.0.min(bounds(b)?.0) < 0 { -limit } else { 0 }, limit - 1)
            }
            Node::Clamp(_, least, most) => (least, most),
            Node::Min(a, b) => (self[a].least.min(self[b].least), self[a].most.min(self[b].most)),
            Node::Max(a, b) => (self[a].least.max(self[b].least), self[a].most.max(self[b].most)),
            Node::Abs(a) => (0, self[a].most.max(-self[a].least)),
            Node::Less(..) | Node::Equal(..) => (0, 1),
            Node::Select(_, a, b) => (self[a].least.min(self[b].least), self[a].most.max(self[b].most)),
            Node::ShiftBy(Op::Shl, a, by) if self[by].most < 64 => {
                product(bounds(a)?, (1, 1 << self[by].most))?
            }
            Node::ShiftBy(Op::Shl, ..) => return None,
            Node::ShiftBy(_, a, _) => (self[a].least.min(0), self[a].most.max(0)),
            Node::Count(_, _, width) => (0, width.into()),
        })
    }
}
