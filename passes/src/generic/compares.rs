//! Compares, and the logic on their results.

use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::{Marks, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::Type;
use bittracker::target::generic::*;

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(Rule::new("invert-compares", "the compares can ask the opposite"), &[G_XOR], invert),
    Pattern::new(Rule::new("compare-boolean", "the input is already 0 or 1"), &[G_ICMP], boolean),
    Pattern::new(Rule::new("compare-cancel", "one term is on both sides").enabling(), &[G_ICMP], cancel),
    Pattern::new(Rule::new("compare-order", "a constant goes on the right").enabling(), &[G_ICMP], order),
    Pattern::new(
        Rule::new("compare-whole", "an input is already extended, or can be for nothing").enabling(),
        &[G_ICMP],
        whole,
    ),
    Pattern::new(Rule::new("compare-sign", "it asks only for the top bit").enabling(), &[G_ICMP], sign),
];

const WORD: Type = Type::scalar(32);
/// How deep a tree of compares may be.
const DEPTH: u32 = 4;

fn invert(d: &Draft) -> Option<VReg> {
    let (tree, flipped) = d.made_with(d.result, G_XOR)?;
    let truth = if d.ty.is_vector() { low_mask(d.width()) } else { 1 };
    (flipped == truth).then(|| inverse(d, tree, DEPTH))?
}

/// The opposite of a tree of ANDs and ORs over compares that nothing else reads.
fn inverse(d: &Draft, tree: VReg, depth: u32) -> Option<VReg> {
    let (inst, opcode) = d.def(tree).filter(|_| d.has_one_use(tree))?;
    let [a, b] = d.inputs_of(inst)?;
    if let Some(predicate) = d.predicate(inst) {
        // The inputs are the same, so what was promised of them still holds.
        let marks = d.function.marks(inst).without(Marks::SAMESIGN);
        return Some(d.marked(d.compare(d.ty, predicate.inverse(), [a, b]), marks));
    }
    let dual = [(G_AND, G_OR), (G_OR, G_AND)].into_iter().find(|pair| pair.0 == opcode)?.1;
    let depth = depth.checked_sub(1)?;
    Some(d.op(dual, &[inverse(d, a, depth)?, inverse(d, b, depth)?]))
}

fn boolean(d: &Draft) -> Option<VReg> {
    let [input, constant] = d.inputs().filter(|_| d.ty.is_scalar())?;
    let asks_if_set =
        matches!((d.predicate(d.inst)?, d.constant(constant)?), (Predicate::NE, 0) | (Predicate::EQ, 1));
    let is_boolean = d.cell(input).is_some_and(|cell| cell.zeros() | 1 == cell.mask());
    (asks_if_set && is_boolean && d.type_of(input).is_scalar()).then(|| d.resized(G_ZEXT, d.ty, input))
}

fn cancel(d: &Draft) -> Option<VReg> {
    let predicate = d.predicate(d.inst).filter(|&it| it == Predicate::EQ || it == Predicate::NE)?;
    d.either_way(|mixed, term| {
        let (inst, opcode) = d.def(mixed).filter(|def| matches!(def.1, G_ADD | G_SUB | G_XOR))?;
        let [a, b] = d.inputs_of(inst)?;
        let rest = if a == term { b } else { (b == term && opcode != G_SUB).then_some(a)? };
        Some(d.compare(d.ty, predicate, [rest, d.int(d.type_of(rest), 0)]))
    })
}

fn order(d: &Draft) -> Option<VReg> {
    let [a, b] = d.inputs()?;
    let predicate = d.predicate(d.inst).filter(|_| d.is_constant(a) && !d.is_constant(b))?;
    Some(d.compare(d.ty, predicate.swapped(), [b, a]))
}

fn short_width(d: &Draft, input: VReg) -> Option<u32> {
    Some(d.type_of(input))
        .filter(|ty| ty.is_scalar() && (2..WORD.bits()).contains(&ty.bits()))
        .map(Type::bits)
}

/// A compare of less than a word would have its inputs extended again.
fn whole(d: &Draft) -> Option<VReg> {
    let (inputs, predicate) = (d.inputs::<2>()?, d.predicate(d.inst)?);
    let bits = short_width(d, inputs[0])?;
    let extended = |input: VReg, extension| {
        if d.def_by(input, G_LOAD).is_some() {
            return Some(input);
        }
        let [wide] = d.made_by(input, G_TRUNC)?;
        let cell = d.cell(wide).filter(|cell| cell.width() >= 32)?.slice(0, 32);
        let extends = if extension == G_ZEXT {
            cell.zeros() >> bits == cell.mask() >> bits
        } else {
            cell.sign_bits() > 32 - bits
        };
        extends.then_some(wide)
    };
    // Copies of the sign keep the unsigned order too.
    let extensions = &[G_SEXT, G_ZEXT][..if predicate.has(Predicate::SIGNED) { 1 } else { 2 }];
    let suits = |&&extension: &&_| inputs.iter().any(|&input| extended(input, extension).is_some());
    let &extension = extensions.iter().rev().find(suits)?;
    let words = inputs.map(|input| d.resized(extension, WORD, extended(input, extension).unwrap_or(input)));
    Some(d.compare(d.ty, predicate, words))
}

/// A test of one bit needs no extension.
fn sign(d: &Draft) -> Option<VReg> {
    let [input, constant] = d.inputs()?;
    let (bits, predicate) =
        (short_width(d, input)?, d.predicate(d.inst).filter(|it| it.has(Predicate::SIGNED))?);
    let is_less = predicate.has(Predicate::LESS);
    // The line between the two outcomes must lie between -1 and 0.
    let bound = if is_less == predicate.has(Predicate::EQUAL) { -1 } else { 0 };
    let top = (d.signed(constant)? == bound)
        .then(|| d.with_constant(G_AND, d.resized(G_ANYEXT, WORD, input), 1 << (bits - 1)))?;
    Some(d.compare(d.ty, if is_less { Predicate::NE } else { Predicate::EQ }, [top, d.int(WORD, 0)]))
}
