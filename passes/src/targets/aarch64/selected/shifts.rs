//! Shifts that their users can do themselves. The selector folds only a shift that has one user.

use super::opcodes::{EXTR, OR_SHIFTED, SBFM, UBFM, named};
use super::tree::{finish, inputs};
use crate::rewrite::{Builder, Rule};
use bittracker::mir::{Inst, Operand, Use, VReg};
use bittracker::target::Opcode;

pub(super) const RULES: &[Rule] = &[
    Rule::new("shifted-operand", "every user of the shift can do it")
        .canonicalising("the number of uses of shifts")
        .when(|opcode, _| form_of(opcode).is_some())
        .builds_all(fold),
    Rule::new("double-shift", "the two amounts add up to the width")
        .when(|opcode, _| OR_SHIFTED.has(opcode))
        .builds_all(join),
];

/// How many users a shift may have.
const FEW: u32 = 4;

/// A shift to the left by no more than this adds no latency to a sum.
const FAST: i64 = 4;

/// An opcode on two registers, and the one that shifts the second.
struct Form {
    plain: Opcode,
    shifting: Opcode,
    is_logic: bool,
    commutes: bool,
}

macro_rules! forms {
    ($($name:literal $is_logic:literal $commutes:literal),* $(,)?) => {
        &[$(
            Form { plain: named(concat!($name, "Wrr")), shifting: named(concat!($name, "Wrs")), is_logic: $is_logic, commutes: $commutes },
            Form { plain: named(concat!($name, "Xrr")), shifting: named(concat!($name, "Xrs")), is_logic: $is_logic, commutes: $commutes },
        )*]
    };
}

const FORMS: &[Form] = forms! {
    "ADD" false true, "SUB" false false, "AND" true true, "ORR" true true, "EOR" true true,
    "BIC" true false, "ORN" true false, "EON" true true,
};

fn form_of(opcode: Opcode) -> Option<&'static Form> {
    FORMS.iter().find(|form| form.plain == opcode)
}

/// The kinds of shift, as an operand numbers them above its six bits of amount.
const LEFT: i64 = 0;
const LOGICAL: i64 = 1 << 6;
const ARITHMETIC: i64 = 2 << 6;
const ROTATION: i64 = 3 << 6;

/// The input of the shift that makes `reg`, and its kind and amount.
fn shift(b: &Builder, reg: VReg) -> Option<(Operand, i64)> {
    let (def, width) = (b.function.def(reg)?, i64::from(b.function.width(reg)));
    let opcode = b.function.opcode(def);
    let (input, mode) = match *inputs(b.function, def) {
        [x, y, Operand::Imm(by)] if EXTR.has(opcode) && x.input() == y.input() => (x, ROTATION + by),
        [x, Operand::Imm(by), Operand::Imm(top)] if UBFM.has(opcode) && top + 1 == by => {
            (x, LEFT + width - by)
        }
        [x, Operand::Imm(by), Operand::Imm(top)] if UBFM.has(opcode) && top + 1 == width => (x, LOGICAL + by),
        [x, Operand::Imm(by), Operand::Imm(top)] if SBFM.has(opcode) && top + 1 == width => {
            (x, ARITHMETIC + by)
        }
        _ => return None,
    };
    Some((Operand::read(input.input()?), mode))
}

/// A shift in another block may be outside a loop, so there it must cost nothing.
fn can_fold(b: &Builder, at: Use, def: Inst, mode: i64) -> bool {
    let (Some(form), &[x, y]) = (form_of(b.function.opcode(at.inst)), inputs(b.function, at.inst)) else {
        return false;
    };
    (at.operand == 2 || form.commutes)
        && x.input() != y.input()
        && (form.is_logic || mode < ROTATION)
        && (mode <= FAST || b.function.block_of(at.inst) == b.function.block_of(def))
}

fn fold(b: &Builder) -> Option<()> {
    let &[x, y] = inputs(b.function, b.inst) else { return None };
    let folded = |(other, shifted): (Operand, Operand)| {
        let reg = shifted.input().filter(|it| it.sub.is_none() && b.function.use_count(it.reg) <= FEW)?.reg;
        let ((input, mode), def) = (shift(b, reg)?, b.function.def(reg)?);
        let all_fold = b.function.real_uses(reg).all(|at| can_fold(b, at, def, mode));
        all_fold.then_some((b.function.use_count(reg), [other, input, Operand::Imm(mode)]))
    };
    let (_, operands) = [(x, y), (y, x)].into_iter().filter_map(folded).min_by_key(|found| found.0)?;
    finish(b, form_of(b.opcode)?.shifting, &operands);
    b.constrain_classes();
    Some(())
}

/// The OR of a left and a right shift is an `EXTR`.
fn join(b: &Builder) -> Option<()> {
    let &[first, y, Operand::Imm(own)] = inputs(b.function, b.inst) else { return None };
    let ((x, other), y) =
        (shift(b, first.input().filter(|it| it.sub.is_none())?.reg)?, Operand::read(y.input()?));
    let ([high, low], left, right) = if own < LOGICAL { ([y, x], own, other) } else { ([x, y], other, own) };
    let (by, width) = (right - LOGICAL, b.function.width(b.result));
    if !(1..i64::from(width)).contains(&by) || left + by != i64::from(width) {
        return None;
    }
    finish(b, EXTR.at(width), &[high, low, Operand::Imm(by)]);
    b.constrain_classes();
    Some(())
}
