//! Selects between integers.

use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::VReg;
use bittracker::semantics::{Op, low_mask};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

const FOLDED: &[Opcode] = &[G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR];

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(Rule::new("into-select", "the operation folds into both choices"), FOLDED, into_select),
    Pattern::new(
        Rule::new("select-constants", "the condition itself gives the bits").enabling(),
        &[G_SELECT],
        constants,
    ),
    Pattern::new(Rule::new("select-logic", "a choice of one bit is logic").enabling(), &[G_SELECT], logic),
    Pattern::new(Rule::new("select-extreme", "it chooses the lesser or the greater"), &[G_SELECT], extreme),
];

const BOOLEAN: Type = Type::scalar(1);
/// How far back a freeze is moved.
const DEPTH: u32 = 3;

fn into_select(d: &Draft) -> Option<VReg> {
    let inputs = d.inputs::<2>()?;
    let (side, [condition, then, otherwise]) =
        (0..2).find_map(|at| Some((at, d.private(inputs[at], G_SELECT)?)))?;
    let (other, ones) = (inputs[1 - side], low_mask(d.width()));
    let op = [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Shl, Op::Lshr, Op::Ashr];
    let op = op[FOLDED.iter().position(|&opcode| opcode == d.opcode)?];
    let fold = |choice: VReg| match (d.constant(choice)?, d.constant(other), op) {
        (choice, Some(other), _) => {
            let [a, b] = if side == 0 { [choice, other] } else { [other, choice] };
            Some(d.int(d.ty, op.apply(d.width(), d.width(), [a, b, 0])))
        }
        (choice, None, Op::And | Op::Or) if choice == 0 || choice == ones => {
            Some(if (choice == 0) == (op == Op::And) { d.int(d.ty, choice) } else { other })
        }
        _ => None,
    };
    (d.width() <= 64).then_some(())?;
    Some(d.typed(G_SELECT, d.ty, &[condition, fold(then)?, fold(otherwise)?]))
}

fn constants(d: &Draft) -> Option<VReg> {
    let [condition, then, otherwise] = d.inputs().filter(|_| d.ty.is_scalar())?;
    let (then, otherwise) =
        (d.constant(then)?, d.constant(otherwise).filter(|_| d.type_of(condition) == BOOLEAN)?);
    let ones = low_mask(d.width());
    let spread = |extension, condition| d.resized(extension, d.ty, condition);
    let added = |extension| d.with_constant(G_ADD, spread(extension, condition), otherwise);
    Some(match (then, otherwise) {
        (1, 0) => spread(G_ZEXT, condition),
        (_, 0) if then == ones => spread(G_SEXT, condition),
        _ if d.selector.selects_constants() => return None,
        (0, 1) => spread(G_ZEXT, d.not(condition)),
        (0, _) if otherwise == ones => spread(G_SEXT, d.not(condition)),
        _ if then.wrapping_sub(otherwise) & ones == 1 => added(G_ZEXT),
        _ if otherwise.wrapping_sub(then) & ones == 1 => added(G_SEXT),
        (_, 0) if then.is_power_of_two() => d.shift(G_SHL, spread(G_ZEXT, condition), then.ilog2()),
        _ if then == ones => d.with_constant(G_OR, spread(G_SEXT, condition), otherwise),
        _ if otherwise == ones => d.with_constant(G_OR, spread(G_SEXT, d.not(condition)), then),
        _ => return None,
    })
}

/// The select hid poison in the choice that it did not take, so that one is frozen.
fn logic(d: &Draft) -> Option<VReg> {
    let [condition, then, otherwise] = d.inputs()?;
    (d.type_of(condition) == d.ty && d.ty.lane() == BOOLEAN).then_some(())?;
    let (opcode, condition, other) = match (d.constant(then), d.constant(otherwise)) {
        (Some(1), _) => (G_OR, condition, otherwise),
        (_, Some(0)) => (G_AND, condition, then),
        (_, Some(_)) => (G_OR, d.not(condition), then),
        (Some(_), _) => (G_AND, d.not(condition), otherwise),
        _ if then == condition => (G_OR, condition, otherwise),
        _ if otherwise == condition => (G_AND, condition, then),
        _ => return None,
    };
    Some(d.op(opcode, &[condition, frozen(d, other, DEPTH)]))
}

/// `reg` with no poison. The freeze goes behind compares and logic, where it hides nothing from the selector.
fn frozen(d: &Draft, reg: VReg, depth: u32) -> VReg {
    let remade = || {
        let (inst, opcode) = d.def(reg).filter(|_| d.has_one_use(reg) && depth > 0)?;
        let inputs =
            d.inputs_of::<2>(inst).filter(|_| matches!(opcode, G_ICMP | G_FCMP | G_AND | G_OR | G_XOR))?;
        (inputs[0] != inputs[1] && d.type_of(inputs[0]).bits() <= 64).then_some(())?;
        let inputs = inputs.map(|input| frozen(d, input, depth - 1));
        Some(
            d.predicate(inst)
                .map_or_else(|| d.op(opcode, &inputs), |it| d.compare(d.type_of(reg), it, inputs)),
        )
    };
    if d.is_settled(reg) { reg } else { remade().unwrap_or_else(|| d.op(G_FREEZE, &[reg])) }
}

fn extreme(d: &Draft) -> Option<VReg> {
    let [condition, then, otherwise] = d.inputs().filter(|_| d.ty.address_space().is_none())?;
    let [a, b] = d.private(condition, G_ICMP)?;
    let predicate = match d.predicate(d.function.def(condition)?)? {
        predicate if d.are_same(a, then) && d.are_same(b, otherwise) => predicate,
        predicate if d.are_same(b, then) && d.are_same(a, otherwise) => predicate.swapped(),
        _ => return None,
    };
    let opcode = match [Predicate::SIGNED, Predicate::LESS, Predicate::GREATER].map(|it| predicate.has(it)) {
        [true, true, false] => G_SMIN,
        [true, false, true] => G_SMAX,
        [false, true, false] => G_UMIN,
        [false, false, true] => G_UMAX,
        _ => return None,
    };
    Some(d.op(opcode, &[then, otherwise]))
}
