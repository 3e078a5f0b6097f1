//! Sums, differences and products of integers.

use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::{Operand, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::Opcode;
use bittracker::target::generic::*;

const ASSOCIATIVE: &[Opcode] = &[G_ADD, G_MUL, G_AND, G_OR, G_XOR];
const COMMUTATIVE: &[Opcode] = &[
    G_ADD, G_MUL, G_AND, G_OR, G_XOR, G_UMULH, G_SMULH, G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_UADDSAT, G_SADDSAT,
    G_UADDO, G_SADDO, G_UMULO, G_SMULO,
];
const NEUTRAL: &[Opcode] = &[G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_ROTL, G_ROTR];

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::whole(
        Rule::new("constant-right", "a constant goes on the right").enabling(),
        COMMUTATIVE,
        constant_right,
    ),
    Pattern::new(
        Rule::new("neutral", "the constant changes nothing, or decides everything"),
        NEUTRAL,
        neutral,
    ),
    Pattern::new(
        Rule::new("cancel-terms", "a term is added and taken away").enabling(),
        &[G_ADD, G_SUB],
        cancel,
    ),
    Pattern::new(
        Rule::new("add-negated", "adding a negation subtracts").enabling(),
        &[G_ADD, G_SUB],
        add_negated,
    ),
    Pattern::new(
        Rule::new("subtract-constant", "it adds the negated constant").enabling(),
        &[G_SUB],
        subtract,
    ),
    Pattern::new(Rule::new("join-constants", "the two constants act as one").enabling(), ASSOCIATIVE, join),
    Pattern::new(
        Rule::new("constant-last", "the constant can be added last").enabling(),
        &[G_ADD],
        constant_last,
    ),
    Pattern::new(
        Rule::new("multiply-power", "the factor is a power of two, or -1"),
        &[G_MUL, G_UMULH],
        power,
    ),
];

impl Draft<'_, '_> {
    /// Whether `reg` is a constant, even one that must not be folded.
    pub fn is_constant(&self, reg: VReg) -> bool {
        self.constants(reg).is_some() || self.def_by(reg, G_CONSTANT_FOLD_BARRIER).is_some()
    }
}

fn constant_right(d: &Draft) -> Option<()> {
    let [a, b] = d.inputs().filter(|&[a, b]| d.is_constant(a) && !d.is_constant(b))?;
    let results = d.function.results(d.inst).map(Operand::write);
    d.push(d.opcode, &results.chain([b, a].map(Operand::read)).collect::<Vec<_>>());
    d.marked(d.result, d.marks());
    Some(())
}

/// The facts show this too, but not in wide registers.
fn neutral(d: &Draft) -> Option<VReg> {
    let [input, second] = d.inputs()?;
    let neutral = match d.opcode {
        G_AND | G_OR if input == second => return Some(input),
        G_AND => low_mask(d.width()),
        opcode => (opcode == G_MUL).into(),
    };
    match (d.opcode, d.constant(second)?) {
        (G_AND | G_MUL, 0) => Some(second),
        (G_OR, constant) if constant == low_mask(d.width()) => Some(second),
        (_, constant) => (constant == neutral).then_some(input),
    }
}

fn cancel(d: &Draft) -> Option<VReg> {
    if d.opcode == G_ADD {
        return d.either_way(|term, rest| {
            d.made_by(rest, G_SUB).filter(|&[_, b]| d.are_same(b, term)).map(|[a, _]| a)
        });
    }
    let [first, second] = d.inputs()?;
    let without = |sum: VReg, term: VReg| {
        let [a, b] = d.made_by(sum, G_ADD)?;
        [(a, b), (b, a)].into_iter().find(|pair| d.are_same(pair.0, term)).map(|pair| pair.1)
    };
    let taken_away = || d.made_by(second, G_SUB).filter(|&[a, _]| d.are_same(a, first)).map(|[_, b]| b);
    without(first, second).or_else(taken_away).or_else(|| without(second, first).map(|rest| d.negated(rest)))
}

fn add_negated(d: &Draft) -> Option<VReg> {
    let opposite = if d.opcode == G_ADD { G_SUB } else { G_ADD };
    let turned = |other: VReg, negation: VReg| {
        let [_, term] = d.made_by(negation, G_SUB).filter(|&[zero, _]| d.constant(zero) == Some(0))?;
        Some(d.op(opposite, &[other, term]))
    };
    if d.opcode == G_ADD { d.either_way(turned) } else { d.inputs().and_then(|[a, b]| turned(a, b)) }
}

fn subtract(d: &Draft) -> Option<VReg> {
    let (input, constant) = d.made_with(d.result, G_SUB).filter(|_| d.ty.is_scalar() && !d.is_legalized())?;
    Some(d.with_constant(G_ADD, input, constant.wrapping_neg()))
}

fn join(d: &Draft) -> Option<VReg> {
    let (middle, second) = d.made_with(d.result, d.opcode)?;
    let (input, first) = d.made_with(middle, d.opcode)?;
    let joined = match d.opcode {
        G_ADD => first.wrapping_add(second),
        G_MUL => first.wrapping_mul(second),
        G_OR => first | second,
        G_XOR => first ^ second,
        _ => first & second,
    };
    d.has_one_use(middle).then(|| d.with_constant(d.opcode, input, joined))
}

fn constant_last(d: &Draft) -> Option<VReg> {
    d.either_way(|sum, other| {
        let [input, constant] = d.private(sum, G_ADD).filter(|_| !d.is_constant(other))?;
        let is_near = d.function.block_of(d.function.def(sum)?) == d.function.block_of(d.inst);
        d.constant(constant)
            .filter(|_| is_near)
            .map(|_| d.op(G_ADD, &[d.op(G_ADD, &[input, other]), constant]))
    })
}

fn power(d: &Draft) -> Option<VReg> {
    let (input, factor) = d.made_with(d.result, d.opcode)?;
    match d.opcode {
        G_MUL if factor == low_mask(d.width()) => Some(d.negated(input)),
        // The product may become one that widens its inputs.
        _ if !factor.is_power_of_two() || d.ty.is_vector() && d.extension(input).is_some() => None,
        G_MUL => Some(d.shift(G_SHL, input, factor.ilog2())),
        _ => (factor > 1).then(|| d.shift(G_LSHR, input, d.width() - factor.ilog2())),
    }
}
