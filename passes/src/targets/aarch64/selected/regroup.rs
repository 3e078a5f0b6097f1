//! Regroups two operations so that the input that arrives last passes through only one.

use super::opcodes::{ADD, SUB, named, without_flags};
use super::profit::{Aim, BOTH_SIDES, attempt, is_in_loop, with_timing};
use super::shapes::{FLOAT_VECTORS, INTEGER_VECTORS};
use super::tree::{compute, feeders, finish, inputs, sides};
use crate::rewrite::{Builder, Rule};
use bittracker::mir::{Inst, MiFlags, Operand};
use bittracker::target::{Opcode, Role};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const REASON: &str = "the input that arrives last then passes through one operation";
const ORDER: &str = "the result is ready earlier";

pub(super) const RULES: &[Rule] = &[
    Rule::new("subtract-sum", REASON)
        .canonicalising(ORDER)
        .when(|opcode, _| SUB.has(without_flags(opcode)))
        .edits(|editor, rule, root| attempt(editor, rule, root, Aim::Depth, &[1], subtract_sum)),
    Rule::new("regroup", REASON)
        .canonicalising(ORDER)
        .when(|opcode, _| ASSOCIATIVE.contains_key(&without_flags(opcode)))
        .edits(|editor, rule, root| attempt(editor, rule, root, Aim::Depth, BOTH_SIDES, reassociate)),
];

/// The associative and commutative opcodes, each with the flags that it needs to count as such.
static ASSOCIATIVE: LazyLock<FxHashMap<Opcode, MiFlags>> = LazyLock::new(|| {
    let float_vectors = FLOAT_VECTORS.map(|shape| shape.0);
    let loose = MiFlags::REASSOC.union(MiFlags::NSZ);
    let families: [(&[&str], &[&str], MiFlags); 9] = [
        (&["ADD", "AND", "ORR", "EOR", "EON"], &["Wrr", "Xrr"], MiFlags::empty()),
        (&["ADD", "MUL"], &INTEGER_VECTORS, MiFlags::empty()),
        (&["ADD"], &["v1i64", "v2i64"], MiFlags::empty()),
        (&["ADD", "MUL"], &["_ZZZ_B", "_ZZZ_H", "_ZZZ_S", "_ZZZ_D"], MiFlags::empty()),
        (&["AND", "ORR", "EOR"], &["v8i8", "v16i8", "_ZZZ"], MiFlags::empty()),
        (&["FADD", "FMUL"], &["Hrr", "Srr", "Drr"], loose),
        (&["FADD", "FMUL"], &["_ZZZ_H", "_ZZZ_S", "_ZZZ_D"], loose),
        (&["FADD", "FMUL", "FMULX"], &float_vectors, loose),
        (&["FMULX"], &["16", "32", "64"], loose),
    ];
    let mut table = FxHashMap::default();
    for (heads, tails, mi_flags) in families {
        for head in heads {
            table.extend(tails.iter().map(|tail| (named(&format!("{head}{tail}")), mi_flags)));
        }
    }
    table
});

/// `(late op early) op other` is `late op (early op other)`.
fn reassociate(b: &Builder, side: usize) -> Option<()> {
    let opcode = without_flags(b.opcode);
    let (inner, [early, late, other]) = chain(b, side, opcode)?;
    let flags = b
        .function
        .mi_flags(b.inst)
        .intersection(b.function.mi_flags(inner))
        .difference(MiFlags::POISON_GENERATING);
    let needed = *ASSOCIATIVE.get(&opcode)?;
    if flags.intersection(needed) != needed {
        return None;
    }
    let first = compute(b, opcode, &[early, other])?;
    b.set_flags(flags);
    finish(b, opcode, &[late, first]);
    b.set_flags(flags);
    b.fuse_with(inner);
    Some(())
}

/// `other - (late + early)` is `(other - early) - late`.
fn subtract_sum(b: &Builder, side: usize) -> Option<()> {
    let opcode = without_flags(b.opcode);
    let (inner, [early, late, other]) = chain(b, side, ADD.at(b.function.width(b.result)))?;
    let first = compute(b, opcode, &[other, early])?;
    finish(b, opcode, &[first, late]);
    b.fuse_with(inner);
    Some(())
}

/// The instruction with `opcode` that makes the root's input on `side`; then its earlier input, its later one and the
/// root's other one.
fn chain(b: &Builder, side: usize, opcode: Opcode) -> Option<(Inst, [Operand; 3])> {
    let (function, [operand, other]) = (b.function, sides(b, side)?);
    let value = operand.input()?;
    if value.sub.is_some() || without_flags(function.opcode(function.def(value.reg)?)) != opcode {
        return None;
    }
    let inner = feeders(b, operand).next()?;
    // A value that goes round a loop is early in its block, but each step on its path delays every iteration.
    let def = other.input().and_then(|value| function.def(value.reg));
    if def.is_some_and(|def| function.role(def) == Role::Phi) && is_in_loop(b)
        || !b.editor.is_arithmetic(b.inst)
    {
        return None;
    }
    let mut pair: [Operand; 2] = inputs(function, inner).try_into().ok()?;
    with_timing(b, |timing| {
        pair.sort_by_key(|input| input.input().map_or(0, |value| timing.ready(value.reg)))
    });
    Some((inner, [pair[0], pair[1], other]))
}
