//! Finds a result in a register that already exists.
//!
//! A result that only moves bits is numbered by those bits. One that computes new bits is numbered by its
//! opcode and the bits of its inputs. Constants are left alone: loading one again is as cheap as keeping it.

use crate::rewrite::{BuiltIn, Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::target::{OpcodeFlags, Role};
use smallvec::SmallVec;

pub(super) fn pass() -> BuiltIn {
    BuiltIn::new("copy-generation", "reuse a register that already holds the same bits", [RULES])
}

const RULES: &[Rule] = &[
    Rule::new("same-bits", "this register already holds the same bits")
        .when(|_, info| info.role != Role::Copy && info.results > 0)
        .on_moves()
        .edits(number_bits),
    SAME_PARTS,
    Rule::new("same-computation", "the same operation on the same bits dominates it")
        .when(|_, info| {
            info.role == Role::Ordinary && info.results > 0 && !info.flags.intersects(OpcodeFlags::LOAD)
        })
        .edits(number_computation),
    Rule::new("same-phi", "another PHI of the block takes the same value on each edge")
        .when(|_, info| info.role == Role::Phi)
        .edits(|editor, rule, inst| {
            twin_phi(editor, inst).is_some_and(|(own, twin)| editor.replace_reg(rule, own, twin))
        }),
];

const SAME_PARTS: Rule = Rule::new("same-parts", "each half is already in a register");

/// How many users of a PHI's input are searched for its twin.
const USERS: usize = 8;

fn number_bits(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = editor.moved_result_of_any_width(inst) else { return false };
    if is_constant(editor, reg) {
        return false;
    }
    if editor.same_bits(reg.into(), inst).is_some_and(|same| editor.replace_result(rule, reg, same)) {
        return true;
    }
    if editor.function().role(inst) == Role::RegSequence {
        return false;
    }
    let halves: SmallVec<[Value; 2]> =
        editor.pieces(reg.into(), editor.function().width(reg).div_ceil(2)).collect();
    if joined(editor, inst, reg, &halves).is_some_and(|sequence| editor.replace(&SAME_PARTS, inst, &sequence))
    {
        return true;
    }
    for value in halves.into_iter().chain([reg.into()]) {
        editor.record_bits(value, inst);
    }
    false
}

/// A `REG_SEQUENCE` that makes `reg` from earlier holders of its halves.
fn joined(editor: &Editor, inst: Inst, reg: VReg, halves: &[Value]) -> Option<Sequence> {
    let &[low, high] = halves else { return None };
    let part =
        |half: Value| Some([Operand::read(editor.same_bits(half, inst)?), Operand::SubIndex(half.sub?)]);
    let ([a, a_index], [b, b_index]) = (part(low)?, part(high)?);
    let operands = [Operand::write(reg), a, a_index, b, b_index];
    Some(Sequence::single(editor.function(), editor.backend().reg_sequence(), &operands))
}

fn number_computation(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = editor.sole_result(inst) else { return false };
    let reads_register = || editor.function().operands(inst).iter().any(|operand| operand.input().is_some());
    if !editor.is_pure(inst)
        || is_constant(editor, reg)
        || editor.moved_result_of_any_width(inst).is_some()
        || !reads_register()
    {
        return false;
    }
    let earlier = editor.same_computation(inst, |_| true).and_then(|twin| editor.sole_result(twin));
    earlier.is_some_and(|earlier| editor.merge(rule, reg, earlier))
}

/// The result of `phi`, and that of a PHI with the same inputs. Each may have itself, or its own copy of a number.
fn twin_phi(editor: &Editor, phi: Inst) -> Option<(VReg, VReg)> {
    let (function, own) = (editor.function(), editor.sole_result(phi)?);
    let inputs = |inst| function.operands(inst)[1..].chunks_exact(2);
    let number = |value: Value| editor.trusted(value).as_constant().filter(|_| function.width(value) <= 64);
    let shared =
        inputs(phi).filter_map(|it| it[0].input()).find(|&it| it.reg != own && number(it).is_none())?;
    let twin = |other: Inst| {
        let is_beside =
            function.role(other) == Role::Phi && function.block_of(other) == function.block_of(phi);
        let twin = editor.sole_result(other).filter(|&it| is_beside && it != own)?;
        let agree = |(first, second): (&[Operand], &[Operand])| {
            let Some((a, b)) = first[0].input().zip(second[0].input()) else { return false };
            let is_same = a == b
                || (a, b) == (own.into(), twin.into())
                || number(a).is_some() && number(a) == number(b);
            is_same && first[1] == second[1]
        };
        (function.class(twin) == function.class(own) && inputs(phi).zip(inputs(other)).all(agree))
            .then_some((own, twin))
    };
    function.real_uses(shared.reg).take(USERS).find_map(|at| twin(at.inst))
}

fn is_constant(editor: &Editor, reg: VReg) -> bool {
    match editor.function().width(reg) {
        ..=64 => editor.facts().cell(reg).layers().is_empty(),
        _ => editor.facts().words(editor.function(), reg.into()).all(|cell| cell.layers().is_empty()),
    }
}
