//! Multiply-adds in the general registers. These rules ask the facts what a register holds, so they see a
//! product through copies and extensions, a sum in an OR, and a 32-bit factor in a 64-bit register.

use super::opcodes::{ADD, ADD_IMM, COPY, EOR, EOR_IMM, MADD, MOV_IMM, MSUB, ORR, ORR_IMM, SUB, SUB_IMM};
use super::opcodes::{Scalar, named, without_flags};
use super::profit::{Aim, BOTH_SIDES, attempt};
use super::tree::{compute, feeders, finish, inputs, sides, zero};
use crate::rewrite::{Builder, Editor, Rule};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, Value};
use bittracker::semantics::{Op, sign_extend};
use bittracker::target::Opcode;
use bittracker::target::aarch64::{GPR32, GPR64, SUB_32};

const ORDER: &str = "fewer products are computed apart";

pub(super) const RULES: &[Rule] = &[
    Rule::new("multiply-add", "only this sum reads the product")
        .canonicalising(ORDER)
        .when(|opcode, _| is_among(opcode, &[ADD, SUB]))
        .edits(|editor, rule, root| {
            let subtracts = is_among(editor.function().opcode(root), &[SUB]);
            attempt(editor, rule, root, Aim::Size, if subtracts { &[1] } else { BOTH_SIDES }, fuse)
        }),
    Rule::new("multiply-add-negated", "the negation can run beside the multiply")
        .canonicalising(ORDER)
        .when(|opcode, _| is_among(opcode, &[SUB]))
        .edits(fuse_first),
    Rule::new("multiply-add-constant", "the constant can be loaded beside the multiply")
        .canonicalising(ORDER)
        .when(|opcode, _| is_among(opcode, &[ADD_IMM, SUB_IMM]))
        .edits(fuse_first),
    Rule::new("multiply-add-disjoint", "no bit is set in both inputs, so this is a sum")
        .canonicalising(ORDER)
        .when(|opcode, _| is_among(opcode, &[ORR, EOR, ORR_IMM, EOR_IMM]))
        .edits(|editor, rule, root| attempt(editor, rule, root, Aim::Size, BOTH_SIDES, fuse)),
    Rule::new("widening-multiply", "both factors fit in 32 bits")
        .canonicalising("fewer multiplies have 64-bit factors")
        .when(|opcode, _| opcode == MADD.at(64) || opcode == MSUB.at(64))
        .edits(|editor, rule, root| attempt(editor, rule, root, Aim::Size, &[0], |b, _| widen(b))),
];

fn is_among(opcode: Opcode, families: &[Scalar]) -> bool {
    families.iter().any(|family| family.has(without_flags(opcode)))
}

fn fuse_first(editor: &mut Editor, rule: &Rule, root: Inst) -> bool {
    attempt(editor, rule, root, Aim::Size, &[0], fuse)
}

/// The opcodes that add and subtract a product of two words, unsigned and then signed.
const LONG: [[Opcode; 2]; 2] =
    [[named("UMADDLrrr"), named("UMSUBLrrr")], [named("SMADDLrrr"), named("SMSUBLrrr")]];

/// What a sum does with its product.
enum Addend {
    Plus(Operand),
    /// The product is subtracted from it.
    Minuend(Operand),
    /// It is subtracted from the product.
    Subtrahend(Operand),
    Number(u64),
}

/// Two factors, with the opcodes that add and subtract their product.
struct Product {
    factors: [Operand; 2],
    opcodes: [Opcode; 2],
}

fn fuse(b: &Builder, side: usize) -> Option<()> {
    let (width, [operand, _]) = (b.function.width(b.result), sides(b, side)?);
    let Product { factors: [x, y], opcodes: [add, subtract] } =
        feeders(b, operand).find_map(|inst| product(b, inst, operand))?;
    let (opcode, addend) = match addend(b, side)? {
        Addend::Plus(addend) => (add, addend),
        Addend::Minuend(addend) => (subtract, addend),
        Addend::Subtrahend(value) => (add, compute(b, SUB.at(width), &[zero(b, width), value])?),
        Addend::Number(number) => {
            (add, compute(b, MOV_IMM.at(width), &[Operand::Imm(sign_extend(number, width))])?)
        }
    };
    finish(b, opcode, &[x, y, addend]);
    Some(())
}

/// What the root adds to its input on `side`, if its definition shows a sum. So does logic on bits that never meet.
fn addend(b: &Builder, side: usize) -> Option<Addend> {
    let (definition, operands) = (b.function.definition(b.inst)?, b.function.operands(b.inst));
    let top = definition.node(*definition.results().first()?);
    let (&own, &other) = (top.args().get(side)?, top.args().get(1 - side)?);
    if definition.node(own).op != Op::Operand(1 + side as u8) || !b.editor.is_removable(b.inst) {
        return None;
    }
    let mut transfer = b.editor.transfer.borrow_mut();
    transfer.forward(definition, |position, width| cell(b, operands[position], width));
    let (own, bits) = (transfer.node(own), transfer.node(other));
    let subtracts = match top.op {
        Op::Add => false,
        Op::Sub => true,
        Op::Or | Op::Xor if own.zeros() | bits.zeros() == own.mask() => false,
        _ => return None,
    };
    match definition.node(other).op {
        Op::Operand(position) if operands[usize::from(position)].imm().is_none() => {
            let register = operands[usize::from(position)];
            Some(match (subtracts, side) {
                (false, _) => Addend::Plus(register),
                (true, 0) => Addend::Subtrahend(register),
                (true, _) => Addend::Minuend(register),
            })
        }
        _ if side == 0 => {
            bits.as_constant().map(|it| Addend::Number(if subtracts { it.wrapping_neg() } else { it }))
        }
        _ => None,
    }
}

/// `operand` as a product, if `inst` multiplies and the bits of `operand` are those of its result: all of them, the low
/// half, or an extension of a product that cannot have overflowed.
fn product(b: &Builder, inst: Inst, operand: Operand) -> Option<Product> {
    let (function, opcode) = (b.function, b.function.opcode(inst));
    let long = LONG.into_iter().find(|pair| pair[0] == opcode);
    if !MADD.has(opcode) && long.is_none() {
        return None;
    }
    let (result, &[x, y, addend]) = (b.editor.sole_result(inst)?, inputs(function, inst)) else {
        return None;
    };
    let (own, width) = (function.width(result), function.width(b.result));
    let (made, needed) = (b.editor.facts().cell(result), cell(b, operand, width));
    let shared = own.min(width);
    if cell(b, addend, own).as_constant() != Some(0)
        || !is_same(&made.slice(0, shared), &needed.slice(0, shared))
    {
        return None;
    }
    let plain = [MADD.at(width), MSUB.at(width)];
    Some(match (own, width, long) {
        (64, 32, None) => Product { factors: [low_half(b, x)?, low_half(b, y)?], opcodes: plain },
        (32, 64, _) => {
            let [x_bits, y_bits] = [x, y].map(|factor| significant_bits(&cell(b, factor, 32)));
            let fits =
                |sign: usize| x_bits[sign] + y_bits[sign] <= 32 && significant_bits(&needed)[sign] <= 32;
            Product { factors: [x, y], opcodes: LONG[(0..2).find(|&sign| fits(sign))?] }
        }
        (_, 64, Some(long)) => Product { factors: [x, y], opcodes: long },
        _ => Product { factors: [x, y], opcodes: plain },
    })
}

/// A 64-bit multiply whose factors are extensions of their low halves.
fn widen(b: &Builder) -> Option<()> {
    let &[x, y, addend] = inputs(b.function, b.inst) else { return None };
    let bits = [x, y].map(|factor| significant_bits(&cell(b, factor, 64)));
    let sign = (0..2).find(|&sign| bits.iter().all(|bits| bits[sign] <= 32))?;
    finish(b, LONG[sign][usize::from(MSUB.has(b.opcode))], &[low_half(b, x)?, low_half(b, y)?, addend]);
    Some(())
}

/// A 32-bit register with the low half of `factor`. It comes from before any extension, which may then die.
fn low_half(b: &Builder, factor: Operand) -> Option<Operand> {
    let (editor, value, needed) = (b.editor, factor.input()?, cell(b, factor, 32));
    let holds = |&source: &Value| {
        let is_general = [GPR32, GPR64].into_iter().any(|class| editor.can_be_in(source.reg, class));
        source.sub.is_none() && is_general && is_same(&cell(b, Operand::read(source), 32), &needed)
    };
    // Reading an earlier register is only worth its longer life if the extension goes.
    let earlier =
        editor.single_use_def(value).and_then(|_| editor.behind(value, b.inst).into_iter().find(holds));
    let source = earlier.or(Some(value).filter(|value| value.sub.is_none()))?;
    if b.function.width(source) == 32 {
        return Some(Operand::read(source));
    }
    let low = b.new_reg_in(GPR32);
    b.push(COPY, &[Operand::write(low), Operand::read(Value { sub: Some(SUB_32), ..source })]);
    Some(Operand::read(low))
}

fn cell(b: &Builder, operand: Operand, width: u32) -> Cell {
    b.editor.facts().operand(b.function, &operand, width)
}

fn is_same(first: &Cell, second: &Cell) -> bool {
    first.agreement(second) == first.mask()
}

/// How many low bits hold the value as an unsigned number, and as a signed one.
fn significant_bits(cell: &Cell) -> [u32; 2] {
    [64 - (cell.mask() & !cell.zeros()).leading_zeros(), cell.width() + 1 - cell.sign_bits()]
}
