//! Compares, and what reads their flags.

use super::opcodes::{CSINC, CSINV, SBFM, SUB, SUB_IMM, SUBS, SUBS_IMM, without_flags};
use super::tree::{inputs, zero};
use crate::rewrite::{Builder, Editor, Rule};
use bittracker::mir::{Inst, Operand};

pub(super) const RULES: &[Rule] = &[
    Rule::new("compared-difference", "a compare has computed this difference")
        .when(|opcode, _| SUB.has(opcode) || SUB_IMM.has(opcode))
        .edits(difference),
    Rule::new("condition-mask", "the condition can set every bit")
        .when(|opcode, _| SBFM.has(opcode))
        .builds_all(mask),
];

/// How many users of an input are looked at.
const FEW: usize = 16;

/// The compare must stand in the same block or just before it, so that its result need not live long.
fn difference(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let (function, own) = (editor.function(), inputs(editor.function(), inst));
    let (Some(result), Some(minuend)) = (editor.sole_result(inst), own.first().and_then(Operand::input))
    else {
        return false;
    };
    let is_same = |(x, y): (&Operand, &Operand)| x.input().map_or(x == y, |value| y.input() == Some(value));
    let block = function.block_of(inst);
    let is_twin = |&other: &Inst| {
        let opcode = function.opcode(other);
        (SUBS.has(opcode) || SUBS_IMM.has(opcode))
            && without_flags(opcode) == function.opcode(inst)
            && own.iter().zip(inputs(function, other)).all(is_same)
            && (function.block_of(other) == block
                || function.predecessors(block) == [function.block_of(other)])
    };
    if function.use_count(minuend.reg) as usize > FEW {
        return false;
    }
    let twins = function.real_uses(minuend.reg).map(|at| at.inst).filter(is_twin);
    let earlier =
        twins.filter_map(|twin| editor.sole_result(twin)).filter(|&reg| editor.is_available(reg, inst));
    earlier.min_by_key(|reg| reg.index()).is_some_and(|reg| editor.merge(rule, result, reg))
}

/// The sign extension of a `CSET` is a `CSETM` in its place.
fn mask(b: &Builder) -> Option<()> {
    let &[bit, Operand::Imm(0), Operand::Imm(0)] = inputs(b.function, b.inst) else { return None };
    let set = b.editor.single_use_def(bit.input()?).filter(|&def| CSINC.has(b.function.opcode(def)))?;
    let &[old, x, y, condition, flags] = b.function.operands(set) else { return None };
    if [x, y].iter().any(|it| b.function.number(it) != Some(0)) || bit.input()?.sub.is_some() {
        return None;
    }
    let (width, old) = (b.function.width(b.result), old.defined()?);
    b.absorb(set);
    b.push(CSINV.at(width), &[Operand::write(b.result), zero(b, width), zero(b, width), condition, flags]);
    // Nothing reads this any more.
    b.push(b.editor.backend().copy(), &[Operand::write(old), Operand::read(b.result)]);
    b.constrain_classes();
    Some(())
}
