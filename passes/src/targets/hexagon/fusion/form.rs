//! Reads an opcode's definition as a sum, or as a chain of one logical operation, over views of its inputs.

use bittracker::lattice::{Bit, Cell};
use bittracker::semantics::{Definition, NodeId, Op};
use smallvec::SmallVec;

/// How an input's bits are moved before they are used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Whole,
    /// By the number in the operand at this position.
    Shifted(Op, u8),
    /// A part of the input, extended.
    Field {
        low: u8,
        width: u8,
        signed: bool,
    },
}

impl View {
    /// What it makes of `input`, in `width` bits. Only a shift uses `amount`.
    pub fn of(self, input: &Cell, amount: u32, width: u32) -> Cell {
        let zeros = || Cell::constant(0, width);
        match self {
            Self::Whole => input.clone(),
            Self::Shifted(Op::Shl, _) => zeros().with(input, amount),
            Self::Shifted(op, _) => extended(&input.slice(amount, width - amount), op == Op::Ashr, width),
            Self::Field { low, width: bits, signed } => {
                extended(&input.slice(low.into(), bits.into()), signed, width)
            }
        }
    }
}

fn extended(field: &Cell, signed: bool, width: u32) -> Cell {
    field.extended(if signed { field.bit(field.width() - 1) } else { Bit::Zero }, width)
}

#[derive(Clone, Copy)]
pub struct Factor {
    /// The position of the input among the operands.
    pub operand: u8,
    /// The input's own width.
    pub width: u8,
    pub view: View,
}

/// One factor, or a commutative operation on two.
#[derive(Clone)]
pub struct Term<F> {
    /// Whether a sum subtracts it.
    pub negated: bool,
    /// Whether a product is shifted left by one.
    pub doubled: bool,
    pub first: F,
    pub second: Option<(Op, F)>,
}

impl<F> Term<F> {
    pub fn product(&self) -> Option<Op> {
        self.second.as_ref().map(|second| second.0)
    }

    pub fn try_map<G>(&self, map: impl Fn(&F) -> Option<G>) -> Option<Term<G>> {
        let second = match &self.second {
            Some((op, factor)) => Some((*op, map(factor)?)),
            None => None,
        };
        Some(Term { negated: self.negated, doubled: self.doubled, first: map(&self.first)?, second })
    }
}

/// Terms that one associative operation joins: `Add`, `And`, `Or` or `Xor`.
pub struct Form<F = Factor> {
    pub join: Op,
    pub width: u32,
    pub terms: SmallVec<[Term<F>; 4]>,
}

impl Form {
    /// The form of `definition`, if it has one.
    pub fn read(definition: &Definition) -> Option<Self> {
        let &[result] = definition.results() else { return None };
        let top = definition.node(result);
        let join = if is_logic(top.op) { top.op } else { Op::Add };
        let mut form = Self { join, width: top.width, terms: SmallVec::new() };
        form.add(definition, result, false)?;
        let computes = form.terms.len() > 1 || form.terms[0].second.is_some();
        (computes && form.width >= 32).then_some(form)
    }

    /// The recursion is as deep as one definition.
    fn add(&mut self, definition: &Definition, id: NodeId, negated: bool) -> Option<()> {
        let node = definition.node(id);
        if node.op == self.join || (node.op, self.join) == (Op::Sub, Op::Add) {
            self.add(definition, node.args()[0], negated)?;
            return self.add(definition, node.args()[1], negated != (node.op == Op::Sub));
        }
        let doubled = node.op == Op::Shl && definition.node(node.args()[1]).op == Op::Const(1);
        let product = if doubled { definition.node(node.args()[0]) } else { node };
        let (first, second) = match *product.args() {
            [a, b] if product.op == Op::Mul || is_logic(product.op) => {
                (factor(definition, a)?, Some((product.op, factor(definition, b)?)))
            }
            _ => (factor(definition, id)?, None),
        };
        self.terms.push(Term { negated, doubled, first, second });
        Some(())
    }
}

pub fn is_logic(op: Op) -> bool {
    matches!(op, Op::And | Op::Or | Op::Xor)
}

fn factor(definition: &Definition, id: NodeId) -> Option<Factor> {
    let operand = |id| match definition.node(id).op {
        Op::Operand(position) => Some(position),
        _ => None,
    };
    let node = definition.node(id);
    let (input, view) = match node.op {
        Op::Shl | Op::Lshr | Op::Ashr => (node.args()[0], View::Shifted(node.op, operand(node.args()[1])?)),
        Op::Zext | Op::Sext => {
            let field = definition.node(node.args()[0]);
            let (input, low) = match field.op {
                Op::Slice(low) => (field.args()[0], low),
                _ => (node.args()[0], 0),
            };
            (input, View::Field { low, width: field.width as u8, signed: node.op == Op::Sext })
        }
        _ => (id, View::Whole),
    };
    Some(Factor { operand: operand(input)?, width: definition.node(input).width as u8, view })
}
