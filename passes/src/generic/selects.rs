//! Selects of one bit. The other rules for selects are in `rules/selects.rules`.

use crate::rewrite::{Builder, Rule};
use bittracker::mir::VReg;
use bittracker::target::Type;
use bittracker::target::generic::*;

pub(super) const RULES: &[Rule] =
    &[Rule::new("select-logic", "a choice of one bit is logic").on(&[G_SELECT]).builds(logic)];

/// How far back a freeze is moved.
const DEPTH: u32 = 3;

/// The select hid poison in the choice that it did not take, so that one is frozen.
fn logic(b: &Builder) -> Option<VReg> {
    let [condition, then, otherwise] = b.inputs()?;
    if b.ty.lane() != Type::scalar(1) || b.type_of(condition) != b.ty {
        return None;
    }
    let (opcode, condition, other) = match (b.constant(then), b.constant(otherwise)) {
        (Some(1), _) => (G_OR, condition, otherwise),
        (_, Some(0)) => (G_AND, condition, then),
        (_, Some(_)) => (G_OR, b.not(condition), then),
        (Some(_), _) => (G_AND, b.not(condition), otherwise),
        _ if then == condition => (G_OR, condition, otherwise),
        _ if otherwise == condition => (G_AND, condition, then),
        _ => return None,
    };
    Some(b.op(opcode, &[condition, frozen(b, other, DEPTH)]))
}

/// `reg` with no poison. The freeze goes behind compares and logic, where it hides nothing from the selector.
fn frozen(b: &Builder, reg: VReg, depth: u32) -> VReg {
    if b.is_never_poison(reg) {
        return reg;
    }
    if depth > 0
        && b.has_one_use(reg)
        && let Some((inst, opcode @ (G_ICMP | G_FCMP | G_AND | G_OR | G_XOR))) = b.def(reg)
        && let Some(inputs @ [x, y]) = b.inputs_of(inst)
        && x != y
        && b.type_of(x).bits() <= 64
    {
        let inputs = inputs.map(|input| frozen(b, input, depth - 1));
        return match b.predicate(inst) {
            Some(predicate) => b.compare(b.type_of(reg), predicate, inputs),
            None => b.op(opcode, &inputs),
        };
    }
    b.op(G_FREEZE, &[reg])
}
