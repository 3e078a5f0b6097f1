//! Finds a result in a register that already exists.
//!
//! A result that only moves bits is numbered by those bits. One that computes new bits is numbered by its
//! opcode and the bits of its inputs. Constants are left alone: loading one again is as cheap as keeping it.

use super::available::{Available, fingerprint};
use crate::pipeline::BuiltIn;
use crate::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::target::{OpcodeFlags, Role};
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};
use std::hash::BuildHasher;

pub(crate) const COPY_GENERATION: BuiltIn = BuiltIn {
    name: "copy-generation",
    summary: "reuse a register that already holds the same bits",
    rules: &[&SAME_BITS, &SAME_PARTS, &SAME_COMPUTATION],
    run,
};

const SAME_BITS: Rule = Rule::new("same-bits", "this register already holds the same bits");
const SAME_PARTS: Rule = Rule::new("same-parts", "each half is already in a register");
const SAME_COMPUTATION: Rule =
    Rule::new("same-computation", "the same operation on the same bits dominates it");

fn run(editor: &mut Editor) {
    let mut available = Available::default();
    editor.walk(|editor, inst| {
        let role = editor.function().role(inst);
        let Some(reg) = editor.sole_result(inst).filter(|_| role != Role::Copy) else { return };
        if editor.facts().cell(reg).layers().is_empty() {
            return;
        }
        if editor.moved_result(inst).is_some() {
            available.enter(editor.cfg(), editor.function().block_of(inst));
            number_bits(editor, &mut available, inst, reg);
        } else if role == Role::Ordinary && editor.is_pure(inst) {
            available.enter(editor.cfg(), editor.function().block_of(inst));
            number_computation(editor, &mut available, inst, reg);
        }
    });
}

fn number_bits(editor: &mut Editor, available: &mut Available, inst: Inst, reg: VReg) {
    if holder(editor, available, inst, reg.into())
        .is_some_and(|it| editor.replace_value(&SAME_BITS, reg.into(), it))
    {
        return;
    }
    let function = editor.function();
    if function.role(inst) == Role::RegSequence {
        return;
    }
    let halves: SmallVec<[Value; 2]> = editor.pieces(reg.into(), function.width(reg).div_ceil(2)).collect();
    let joined =
        halves.iter().try_fold(smallvec![Operand::write(reg)], |mut operands: SmallVec<[_; 5]>, &half| {
            operands.extend([
                Operand::read(holder(editor, available, inst, half)?),
                Operand::SubIndex(half.sub?),
            ]);
            Some(operands)
        });
    if let Some(operands) = joined.filter(|_| halves.len() == 2)
        && editor.replace(
            &SAME_PARTS,
            inst,
            &Sequence::single(function, editor.machine().reg_sequence(), &operands),
        )
    {
        return;
    }
    for value in halves.into_iter().chain([reg.into()]) {
        available.insert(fingerprint(&editor.facts().value(editor.function(), value)), value);
    }
}

/// A register, or part of one, that holds the bits of `value` before `inst`: their origin, or else a copy.
fn holder(editor: &Editor, available: &Available, inst: Inst, value: Value) -> Option<Value> {
    let cell = editor.facts().value(editor.function(), value);
    let origin =
        cell.layers().iter().find(|layer| !layer.splat || cell.layers().len() == 1).and_then(|layer| {
            let low = if layer.splat { 0 } else { u32::try_from(layer.offset).ok()? };
            editor.part(layer.reg, low, cell.width())
        });
    let holds = |&candidate: &Value| {
        editor.can_stand_for(candidate, value) && editor.is_available(candidate.reg, inst)
    };
    origin.filter(holds).or_else(|| available.get(fingerprint(&cell)).filter(holds))
}

fn number_computation(editor: &mut Editor, available: &mut Available, inst: Inst, reg: VReg) {
    let (function, facts) = (editor.function(), editor.facts());
    let inputs = &function.operands(inst)[1..];
    if inputs.iter().all(|operand| operand.input().is_none()) {
        return;
    }
    let hash = |operand: &Operand| match operand.input() {
        Some(value) => fingerprint(&facts.value(function, value)),
        None => FxBuildHasher.hash_one(operand),
    };
    // A sum does not depend on the order of the inputs.
    let sum = inputs.iter().map(hash).fold(0, u64::wrapping_add);
    let key = FxBuildHasher.hash_one((function.opcode(inst), sum));
    let earlier = available.get(key).filter(|earlier| {
        let def = function.def(earlier.reg).filter(|_| editor.is_available(earlier.reg, inst));
        def.is_some_and(|def| computes_the_same(editor, def, inst))
    });
    if !earlier.is_some_and(|earlier| editor.merge(&SAME_COMPUTATION, reg, earlier.reg)) {
        available.insert(key, reg.into());
    }
}

fn computes_the_same(editor: &Editor, first: Inst, second: Inst) -> bool {
    let function = editor.function();
    let (left, right) = (&function.operands(first)[1..], &function.operands(second)[1..]);
    let are_equal = |(a, b): (&Operand, &Operand)| match (a.input(), b.input()) {
        (Some(a), Some(b)) => editor.can_stand_for(a, b),
        _ => a == b,
    };
    let are_crossed = || {
        function.info(first).flags.has(OpcodeFlags::COMMUTES)
            && left.len() == 2
            && left.iter().zip(right.iter().rev()).all(are_equal)
    };
    function.opcode(first) == function.opcode(second)
        && left.len() == right.len()
        && (left.iter().zip(right).all(are_equal) || are_crossed())
}
