//! Regroups two operations so that the input that arrives last passes through only one.

use super::opcodes::{ADD, SUB, named, without_flags};
use super::shapes::{FLOAT_VECTORS, INTEGER_VECTORS};
use super::site::{Aim, Proposal, Site};
use crate::{Rule, Sequence};
use bittracker::mir::{Inst, Marks, Operand};
use bittracker::target::{Opcode, Role};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const REASON: &str = "the input that arrives last then passes through one operation";
pub(super) const SUBTRACT_SUM: Rule = Rule::new("subtract-sum", REASON);
pub(super) const REASSOCIATE: Rule = Rule::new("regroup", REASON);

/// The associative and commutative opcodes, each with the marks that it needs to count as such.
static ASSOCIATIVE: LazyLock<FxHashMap<Opcode, Marks>> = LazyLock::new(|| {
    let float_vectors = FLOAT_VECTORS.map(|shape| shape.0);
    let loose = Marks::REASSOC.with(Marks::NSZ);
    let families: [(&[&str], &[&str], Marks); 9] = [
        (&["ADD", "AND", "ORR", "EOR", "EON"], &["Wrr", "Xrr"], Marks::NONE),
        (&["ADD", "MUL"], &INTEGER_VECTORS, Marks::NONE),
        (&["ADD"], &["v1i64", "v2i64"], Marks::NONE),
        (&["ADD", "MUL"], &["_ZZZ_B", "_ZZZ_H", "_ZZZ_S", "_ZZZ_D"], Marks::NONE),
        (&["AND", "ORR", "EOR"], &["v8i8", "v16i8", "_ZZZ"], Marks::NONE),
        (&["FADD", "FMUL"], &["Hrr", "Srr", "Drr"], loose),
        (&["FADD", "FMUL"], &["_ZZZ_H", "_ZZZ_S", "_ZZZ_D"], loose),
        (&["FADD", "FMUL", "FMULX"], &float_vectors, loose),
        (&["FMULX"], &["16", "32", "64"], loose),
    ];
    let mut table = FxHashMap::default();
    for (heads, tails, marks) in families {
        for head in heads {
            table.extend(tails.iter().map(|tail| (named(&format!("{head}{tail}")), marks)));
        }
    }
    table
});

/// `(late op early) op other` is `late op (early op other)`.
pub(super) fn reassociate(site: &Site, side: usize) -> Option<Proposal> {
    let function = site.function();
    let opcode = without_flags(function.opcode(site.root));
    let needed = *ASSOCIATIVE.get(&opcode)?;
    let (inner, [early, late, other]) = chain(site, side, opcode)?;
    let marks = function.marks(site.root).common(function.marks(inner)).without(Marks::PROMISES);
    let mut sequence = (marks.common(needed) == needed).then(|| Sequence::new(function))?;
    let first = site.compute(&mut sequence, opcode, &[early, other])?;
    sequence.mark(marks);
    site.finish(&mut sequence, opcode, &[late, first]);
    sequence.mark(marks);
    Some(Proposal { rule: &REASSOCIATE, aim: Aim::Depth, sequence, absorbed: Some(inner) })
}

/// `other - (late + early)` is `(other - early) - late`.
pub(super) fn subtract_sum(site: &Site, side: usize) -> Option<Proposal> {
    let function = site.function();
    let opcode = Some(without_flags(function.opcode(site.root))).filter(|&it| side == 1 && SUB.has(it))?;
    let (inner, [early, late, other]) = chain(site, side, ADD.at(function.width(site.result)))?;
    let mut sequence = Sequence::new(function);
    let first = site.compute(&mut sequence, opcode, &[other, early])?;
    site.finish(&mut sequence, opcode, &[first, late]);
    Some(Proposal { rule: &SUBTRACT_SUM, aim: Aim::Depth, sequence, absorbed: Some(inner) })
}

/// The instruction with `opcode` that makes the root's input on `side`; then its earlier input, its later one
/// and the root's other one.
fn chain(site: &Site, side: usize, opcode: Opcode) -> Option<(Inst, [Operand; 3])> {
    let (function, [operand, other]) = (site.function(), site.sides(side)?);
    let inner = site.feeders(operand).next().filter(|&it| without_flags(function.opcode(it)) == opcode)?;
    let mut inputs: [Operand; 2] = site.inputs(inner).try_into().ok()?;
    inputs.sort_by_key(|input| input.input().map_or(0, |value| site.timing.ready(value.reg)));
    // A value that goes round a loop is early in its block, but each step on its path delays every iteration.
    let def = other.input().and_then(|value| function.def(value.reg));
    let is_carried = site.in_loop && def.is_some_and(|def| function.role(def) == Role::Phi);
    let is_whole = operand.input()?.sub.is_none();
    (is_whole && !is_carried && site.editor.is_arithmetic(site.root))
        .then_some((inner, [inputs[0], inputs[1], other]))
}
