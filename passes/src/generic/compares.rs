//! Trees of compares, and compares of less than a word. The other rules for compares are in `rules/compares.rules`.

use crate::rewrite::{Builder, Rule};
use bittracker::mir::{MiFlags, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

pub(super) const RULES: &[Rule] = &[
    Rule::new("invert-compares", "the compares can ask the opposite").on(&[G_XOR]).builds(invert),
    Rule::new("compare-whole", "an input is already extended, or can be for nothing")
        .canonicalising("the number of compares of less than a word")
        .on(&[G_ICMP])
        .builds(whole),
];

const WORD: Type = Type::scalar(32);
/// How deep a tree of compares may be.
const DEPTH: u32 = 4;

fn invert(b: &Builder) -> Option<VReg> {
    let (tree, flipped) = b.made_with(b.result, G_XOR)?;
    let truth = if b.ty.is_vector() { low_mask(b.width()) } else { 1 };
    if flipped == truth { inverse(b, tree, DEPTH) } else { None }
}

/// The opposite of a tree of ANDs and ORs over compares that nothing else uses.
fn inverse(b: &Builder, tree: VReg, depth: u32) -> Option<VReg> {
    if !b.has_one_use(tree) {
        return None;
    }
    let (inst, opcode) = b.def(tree)?;
    let [x, y] = b.inputs_of(inst)?;
    if let Some(predicate) = b.predicate(inst) {
        // The inputs are the same, so what the flags say of them still holds.
        let flags = b.function.mi_flags(inst).difference(MiFlags::SAMESIGN);
        return Some(b.with_flags(b.compare(b.ty, predicate.inverse(), [x, y]), flags));
    }
    let dual = match opcode {
        G_AND if depth > 0 => G_OR,
        G_OR if depth > 0 => G_AND,
        _ => return None,
    };
    Some(b.op(dual, &[inverse(b, x, depth - 1)?, inverse(b, y, depth - 1)?]))
}

/// A register from which a word with this `extension` of `input` is had for nothing.
fn extended(b: &Builder, input: VReg, extension: Opcode) -> Option<VReg> {
    if b.def_by(input, G_LOAD).is_some() {
        return Some(input);
    }
    let ([wide], bits) = (b.made_by(input, G_TRUNC)?, b.type_of(input).bits());
    let cell = b.cell(wide).filter(|cell| cell.width() >= 32)?.slice(0, 32);
    let extends = if extension == G_ZEXT {
        cell.zeros() >> bits == cell.mask() >> bits
    } else {
        cell.sign_bits() > 32 - bits
    };
    extends.then_some(wide)
}

/// A compare of less than a word would have its inputs extended again.
fn whole(b: &Builder) -> Option<VReg> {
    let inputs = b.inputs::<2>()?;
    let ty = b.type_of(inputs[0]);
    if !ty.is_scalar() || !(2..WORD.bits()).contains(&ty.bits()) {
        return None;
    }
    let predicate = b.predicate(b.inst)?;
    // Copies of the sign keep the unsigned order too.
    let extensions: &[Opcode] =
        if predicate.intersects(Predicate::SIGNED) { &[G_SEXT] } else { &[G_ZEXT, G_SEXT] };
    let &extension =
        extensions.iter().find(|&&it| inputs.iter().any(|&input| extended(b, input, it).is_some()))?;
    let words =
        inputs.map(|input| b.resized(extension, WORD, extended(b, input, extension).unwrap_or(input)));
    Some(b.compare(b.ty, predicate, words))
}
