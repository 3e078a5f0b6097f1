//! Carries between 64-bit sums. C spells one as a number, 0 or 1, where Hexagon can add it from its predicate.

use super::constants;
use super::opcodes::*;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::lattice::Bit;
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::target::Opcode;
use bittracker::target::hexagon::{DOUBLE_REGS, ISUB_HI, ISUB_LO, PRED_REGS};

pub(super) const ADD_CARRY: Rule = Rule::new("add-carry", "one term of the sum is a predicate's bit");
pub(super) const CHAIN: Rule = Rule::new(
    "chain-carries",
    "at most one of the two sums carries, and it does so when the whole sum would",
);

/// A value that is zero unless a predicate holds, or unless it fails.
#[derive(Clone, Copy)]
struct Carry {
    predicate: VReg,
    is_inverted: bool,
    /// Whether the other value is -1, and not 1.
    is_borrow: bool,
}

impl Carry {
    fn of(editor: &Editor, value: Value) -> Option<Self> {
        let cell = editor.trusted(value);
        let Bit::Of { reg: predicate, position: 0, inverted: is_inverted } = cell.bit(0) else { return None };
        let is_borrow = cell.sign_bits() == cell.width();
        let is_carry = is_borrow || cell.zeros() == cell.mask() - 1;
        (is_carry && editor.is_in(predicate, PRED_REGS)).then_some(Self { predicate, is_inverted, is_borrow })
    }

    /// The predicate that the instruction takes. Its subtraction borrows when that is false.
    fn input(self, sequence: &mut Sequence) -> Operand {
        let plain = Operand::read(self.predicate);
        if self.is_inverted == self.is_borrow {
            return plain;
        }
        Operand::read(sequence.compute(NOT_P, PRED_REGS, &[plain]))
    }
}

/// The first two inputs of `inst`.
fn terms(editor: &Editor, inst: Inst) -> Option<[Value; 2]> {
    let inputs = &editor.function().operands(inst)[editor.function().info(inst).results.into()..];
    Some([inputs.first()?.input()?, inputs.get(1)?.input()?])
}

/// The instruction with `opcode` that makes all of `value` for at most so many `users`, in the block of `root`.
fn feeder(editor: &Editor, root: Inst, value: Value, opcode: Opcode, users: u32) -> Option<Inst> {
    let function = editor.function();
    function.def(value.reg).filter(|&def| {
        value.sub.is_none()
            && function.opcode(def) == opcode
            && function.use_count(value.reg) <= users
            && function.block_of(def) == function.block_of(root)
    })
}

/// Rewrites a 64-bit sum or difference of which one term is a carry.
pub(super) fn add(editor: &mut Editor, inst: Inst) -> Option<()> {
    let (opcode, [x, y]) = (editor.function().opcode(inst), terms(editor, inst)?);
    let (rest, carry) = match opcode {
        SUB_P => (x, Carry::of(editor, y).map(|it| Carry { is_borrow: !it.is_borrow, ..it })?),
        ADD_WORD_P => (y, Carry::of(editor, x)?),
        _ => [(x, y), (y, x)].into_iter().find_map(|(rest, it)| Some((rest, Carry::of(editor, it)?)))?,
    };
    rewrite(editor, inst, (rest, 1), carry)
}

/// Rewrites a pair whose words are chosen from a value and its successor, as LLVM selects a sum with a carry.
pub(super) fn increment(editor: &mut Editor, inst: Inst) -> Option<()> {
    let function = editor.function();
    let &[_, a, Operand::SubIndex(a_index), b, _] = function.operands(inst) else { return None };
    let (low, high) = if a_index == ISUB_LO { (a, b) } else { (b, a) };
    let choice = |word: Operand, sub| {
        let &[_, predicate, x, y] = function.operands(feeder(editor, inst, word.input()?, MUX, 1)?) else {
            return None;
        };
        let pair = |it: Operand| it.input().filter(|it| it.sub == Some(sub)).map(|it| it.reg);
        Some((predicate.input()?.reg, pair(x)?, pair(y)?))
    };
    let (predicate, x, y) = choice(low, ISUB_LO).filter(|&it| choice(high, ISUB_HI) == Some(it))?;
    let follows = |next: VReg, value: VReg| {
        let sum = feeder(editor, inst, next.into(), ADD_P, 2).and_then(|sum| terms(editor, sum));
        sum.is_some_and(|[first, step]| {
            first == value.into() && editor.trusted(step).as_constant() == Some(1)
        })
    };
    let (rest, is_inverted) = if follows(x, y) { (y, false) } else { (x, true) };
    if is_inverted && !follows(y, x) {
        return None;
    }
    rewrite(editor, inst, (rest.into(), 3), Carry { predicate, is_inverted, is_borrow: false })
}

/// Replaces `inst` by `rest` plus `carry`. The instruction also takes over a sum that makes `rest` for its `users` alone.
fn rewrite(editor: &mut Editor, inst: Inst, (rest, users): (Value, u32), carry: Carry) -> Option<()> {
    let (function, reg) = (editor.function(), editor.sole_result(inst)?);
    let (plain, carrying) = if carry.is_borrow { (SUB_P, SUB_CARRY_P) } else { (ADD_P, ADD_CARRY_P) };
    let mut sequence = Sequence::new(function);
    let [x, y] = match feeder(editor, inst, rest, plain, users).and_then(|sum| terms(editor, sum)) {
        Some(both) => both,
        None => {
            let zero = sequence.new_reg(DOUBLE_REGS);
            constants::load(function, &mut sequence, zero, 0)?;
            [rest, zero.into()]
        }
    };
    let (input, output) = (carry.input(&mut sequence), sequence.new_reg(PRED_REGS));
    let operands = [Operand::write(reg), Operand::write(output), Operand::read(x), Operand::read(y), input];
    sequence.push(carrying, &operands);
    editor.replace(&ADD_CARRY, inst, &sequence).then_some(())
}

/// Joins two sums in a row, of two values and a carry, if `either` is the OR of their own carries.
pub(super) fn chain(editor: &mut Editor, either: Inst) -> Option<()> {
    let function = editor.function();
    let sum_of = |carry: Value| {
        let sum = feeder(editor, either, carry, ADD_CARRY_P, 1)?;
        let &[result, _, _, _, input] = function.operands(sum) else { return None };
        let starts_clear = editor.trusted(input.input()?).bit(0) == Bit::Zero;
        starts_clear.then_some((sum, result.defined()?, carry.reg))
    };
    let [a, b] = terms(editor, either)?;
    let mut sums = [sum_of(a)?, sum_of(b)?];
    if function.precedes(sums[1].0, sums[0].0) {
        sums.reverse();
    }
    let [(first, partial, _), (second, result, inner_carry)] = sums;
    let ([x, y], [u, v]) = (terms(editor, first)?, terms(editor, second)?);
    let z = if u == partial.into() { v } else { u };
    if function.use_count(partial) != 1 || ![u, v].contains(&partial.into()) {
        return None;
    }
    let split = |[x, y, z]: [Value; 3]| Some((x, y, Carry::of(editor, z).filter(|it| !it.is_borrow)?));
    let (x, y, carry) = [[x, y, z], [y, z, x], [z, x, y]].into_iter().find_map(split)?;

    let (mut sequence, output) = (Sequence::new(function), editor.sole_result(either)?);
    let input = carry.input(&mut sequence);
    let operands =
        [Operand::write(result), Operand::write(output), Operand::read(x), Operand::read(y), input];
    sequence.push(ADD_CARRY_P, &operands);
    // Nothing reads this any more.
    sequence.assign(COPY, inner_carry, &[Operand::read(output)]);
    editor.replace_at(&CHAIN, &[second, either], second, &sequence).then_some(())
}
