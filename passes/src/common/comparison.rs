//! What a compare decides, in a form that does not depend on how wide its inputs are.

use crate::rewrite::{Editor, Sequence};
use bittracker::lattice::{Bit, Cell, Transfer};
use bittracker::mir::Inst;
use bittracker::semantics::{Definition, Op};
use std::cell::OnceCell;

/// `left == right` or `left < right`, spread over a predicate.
pub(crate) struct Comparison {
    relation: Op,
    inverted: bool,
    left: Cell,
    right: Cell,
    deciding: OnceCell<Option<Vec<(Bit, Bit)>>>,
}

impl Editor<'_> {
    /// What `inst` decides, if it is a compare.
    pub(crate) fn comparison_of(&self, inst: Inst) -> Option<Comparison> {
        let (function, mut transfer) = (self.function(), self.transfer.borrow_mut());
        let definition = function.definition(inst)?;
        if !self.is_pure(inst) {
            return None;
        }
        transfer.forward(definition, |at, width| {
            self.facts().operand(function, &function.operands(inst)[at], width)
        });
        Comparison::read(definition, &transfer)
    }

    /// What the last instruction of `sequence` would decide on the trusted bits, if it is a compare.
    pub(crate) fn comparison(&self, sequence: &Sequence) -> Option<Comparison> {
        self.outcome(sequence)?;
        Comparison::read(
            self.function().target().definition(sequence.last_opcode()?)?,
            &self.transfer.borrow(),
        )
    }
}

impl Comparison {
    fn read(definition: &Definition, transfer: &Transfer) -> Option<Self> {
        let spread = definition.node(*definition.results().first()?);
        let (Op::Sext, &[outcome]) = (spread.op, spread.args()) else { return None };
        let outer = definition.node(outcome);
        let inverted = outer.op == Op::Not;
        let test = if inverted { definition.node(outer.args()[0]) } else { outer };
        let (Op::Eq | Op::Ult | Op::Slt, &[left, right]) = (test.op, test.args()) else { return None };
        Some(Self {
            relation: test.op,
            inverted,
            left: transfer.node(left),
            right: transfer.node(right),
            deciding: OnceCell::new(),
        })
    }

    pub fn is_ordering(&self) -> bool {
        self.relation != Op::Eq
    }

    /// The bits and the number, if it compares bits with a number.
    pub fn number(&self) -> Option<(&Cell, u64)> {
        let sides = [(&self.left, &self.right), (&self.right, &self.left)];
        sides
            .into_iter()
            .find_map(|(bits, other)| Some((bits, other.as_constant()?)))
            .filter(|it| !it.0.layers().is_empty())
    }

    /// Whether the two certainly decide alike.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.is_ordering(), self.inverted) == (other.is_ordering(), other.inverted)
            && self.deciding().is_some_and(|pairs| Some(pairs) == other.deciding())
    }

    /// The pairs of bits that can decide it, the most significant first, as for an unsigned compare.
    fn deciding(&self) -> Option<&[(Bit, Bit)]> {
        self.deciding.get_or_init(|| self.find_deciding()).as_deref()
    }

    fn find_deciding(&self) -> Option<Vec<(Bit, Bit)>> {
        let Self { left, right, .. } = self;
        let mut open = left.mask() & !left.agreement(right);
        let mut pairs = Vec::with_capacity(open.count_ones() as usize);
        while let Some(position) = open.checked_ilog2() {
            let (a, b) = (left.bit(position), right.bit(position));
            let is_sign = position + 1 == left.width() && self.relation == Op::Slt;
            pairs.push(if is_sign { (!a, !b) } else { (a, b) });
            // A pair that comes again was equal, or it would have decided.
            let places = |a, b| left.positions_of(a) & right.positions_of(b);
            open &= !(1 << position | places(a, b) | places(!a, !b));
        }
        // Nothing is below zero, and nothing is above one.
        while self.is_ordering() && pairs.pop_if(|last| last.0 == Bit::One || last.1 == Bit::Zero).is_some() {
        }
        pairs.iter().all(|pair| pair.0 != Bit::Unvisited && pair.1 != Bit::Unvisited).then_some(pairs)
    }
}
