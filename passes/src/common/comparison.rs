//! What a compare decides, in a form that does not depend on how wide its inputs are.

use crate::rewrite::{Editor, Sequence};
use bittracker::lattice::{Bit, Cell, Transfer};
use bittracker::mir::Inst;
use bittracker::semantics::{Definition, Op};

/// `left == right` or `left < right`, spread over a predicate.
pub(crate) struct Comparison {
    relation: Op,
    inverted: bool,
    left: Cell,
    right: Cell,
}

impl Editor<'_> {
    /// What `inst` decides, if it is a compare.
    pub(crate) fn comparison_of(&self, inst: Inst) -> Option<Comparison> {
        let (function, mut transfer) = (self.function(), self.transfer.borrow_mut());
        let definition = function.definition(inst).filter(|_| self.is_pure(inst))?;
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
        let outer = definition.node(*spread.args().first().filter(|_| spread.op == Op::Sext)?);
        let inverted = outer.op == Op::Not;
        let test = if inverted { definition.node(outer.args()[0]) } else { outer };
        let (Op::Eq | Op::Ult | Op::Slt, &[left, right]) = (test.op, test.args()) else { return None };
        Some(Self { relation: test.op, inverted, left: transfer.node(left), right: transfer.node(right) })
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
    fn deciding(&self) -> Option<Vec<(Bit, Bit)>> {
        let (mut pairs, top) = (Vec::new(), self.left.width() - 1);
        let equal = self.left.agreement(&self.right);
        for position in (0..=top).rev().filter(|position| equal >> position & 1 == 0) {
            let (a, b) = (self.left.bit(position), self.right.bit(position));
            // A pair that has been seen was equal, or it would have decided.
            if !pairs.contains(&(a, b)) && !pairs.contains(&(!a, !b)) {
                pairs.push(if position == top && self.relation == Op::Slt { (!a, !b) } else { (a, b) });
            }
        }
        // Nothing is below zero, and nothing is above one.
        while self.is_ordering() && pairs.pop_if(|last| last.0 == Bit::One || last.1 == Bit::Zero).is_some() {
        }
        pairs.iter().all(|pair| pair.0 != Bit::Unvisited && pair.1 != Bit::Unvisited).then_some(pairs)
    }
}
