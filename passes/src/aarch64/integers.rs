//! Multiply-adds in the general registers. These rules ask the facts what a register holds, so they see a
//! product through copies and extensions, a sum in an OR, and a 32-bit factor in a 64-bit register.

use super::opcodes::{self, MADD, MOV_IMM, MSUB, named, without_flags};
use super::site::{Aim, Proposal, Site};
use crate::{Rule, Sequence};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, Value};
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::Opcode;
use bittracker::target::aarch64::{GPR32, GPR64, SUB_32, logical_immediate};

pub(super) const MULTIPLY_ADD: Rule = Rule::new("multiply-add", "only this sum reads the product");
pub(super) const NEGATED_ADDEND: Rule =
    Rule::new("multiply-add-negated", "the negation can run beside the multiply");
pub(super) const CONSTANT_ADDEND: Rule =
    Rule::new("multiply-add-constant", "the constant can be loaded beside the multiply");
pub(super) const DISJOINT_ADDEND: Rule =
    Rule::new("multiply-add-disjoint", "no bit is set in both inputs, so this is a sum");
pub(super) const WIDENING: Rule = Rule::new("widening-multiply", "both factors fit in 32 bits");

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

pub(super) fn fuse(site: &Site, side: usize) -> Option<Proposal> {
    let (rule, addend) = addend(site, side).filter(|_| site.editor.is_removable(site.root))?;
    let (width, mut sequence) = (site.function().width(site.result), Sequence::new(site.function()));
    let [operand, _] = site.sides(side)?;
    let Product { factors: [a, b], opcodes: [add, subtract] } =
        site.feeders(operand).find_map(|inst| product(site, &mut sequence, inst, operand))?;
    let (opcode, addend) = match addend {
        Addend::Plus(addend) => (add, addend),
        Addend::Minuend(addend) => (subtract, addend),
        Addend::Subtrahend(value) => {
            (add, site.compute(&mut sequence, opcodes::SUB.at(width), &[site.zero(width), value])?)
        }
        Addend::Number(number) => (
            add,
            site.compute(&mut sequence, MOV_IMM.at(width), &[Operand::Imm(sign_extend(number, width))])?,
        ),
    };
    site.finish(&mut sequence, opcode, &[a, b, addend]);
    Some(Proposal { rule, aim: Aim::Size, sequence, absorbed: None })
}

/// What the root adds to its input on `side`, if it is a sum.
fn addend(site: &Site, side: usize) -> Option<(&'static Rule, Addend)> {
    use opcodes::{ADD, ADD_IMM, EOR, EOR_IMM, ORR, ORR_IMM, SUB, SUB_IMM};
    let (opcode, width) =
        (without_flags(site.function().opcode(site.root)), site.function().width(site.result));
    let [own, other] = site.sides(side)?;
    let shifted = || match *site.inputs(site.root) {
        [_, Operand::Imm(number @ 0..4096), Operand::Imm(shift @ (0 | 12))] => Some((number as u64) << shift),
        _ => None,
    };
    let is_clear = |bits: u64| bits & low_mask(width) & !cell(site, own, width).zeros() == 0;
    Some(match side {
        _ if ADD.has(opcode) => (&MULTIPLY_ADD, Addend::Plus(other)),
        1 if SUB.has(opcode) => (&MULTIPLY_ADD, Addend::Minuend(other)),
        0 if SUB.has(opcode) => (&NEGATED_ADDEND, Addend::Subtrahend(other)),
        0 if ADD_IMM.has(opcode) => (&CONSTANT_ADDEND, Addend::Number(shifted()?)),
        0 if SUB_IMM.has(opcode) => (&CONSTANT_ADDEND, Addend::Number(shifted()?.wrapping_neg())),
        _ if (ORR.has(opcode) || EOR.has(opcode)) && is_clear(!cell(site, other, width).zeros()) => {
            (&DISJOINT_ADDEND, Addend::Plus(other))
        }
        0 if ORR_IMM.has(opcode) || EOR_IMM.has(opcode) => {
            let number = logical_immediate(other.imm()? as u64, width).filter(|&number| is_clear(number))?;
            (&DISJOINT_ADDEND, Addend::Number(number))
        }
        _ => return None,
    })
}

/// `operand` as a product, if `inst` multiplies and the bits of `operand` are those of its result: all of
/// them, the low half, or an extension of a product that cannot have overflowed.
fn product(site: &Site, sequence: &mut Sequence, inst: Inst, operand: Operand) -> Option<Product> {
    let (function, opcode) = (site.function(), site.function().opcode(inst));
    let &[a, b, addend] = site.inputs(inst) else { return None };
    let long = LONG.into_iter().find(|pair| pair[0] == opcode);
    let result = site.editor.sole_result(inst).filter(|_| MADD.has(opcode) || long.is_some())?;
    let (own, width) = (function.width(result), function.width(site.result));
    let (made, wanted) = (site.editor.facts().cell(result), cell(site, operand, width));
    let shared = own.min(width);
    if cell(site, addend, own).as_constant() != Some(0)
        || !is_same(&made.slice(0, shared), &wanted.slice(0, shared))
    {
        return None;
    }
    let plain = [MADD.at(width), MSUB.at(width)];
    Some(match (own, width) {
        (64, 32) if long.is_none() => {
            Product { factors: [low_half(site, sequence, a)?, low_half(site, sequence, b)?], opcodes: plain }
        }
        (32, 64) => {
            let [a_bits, b_bits] = [a, b].map(|factor| significant_bits(&cell(site, factor, 32)));
            let fits =
                |sign: usize| a_bits[sign] + b_bits[sign] <= 32 && significant_bits(&wanted)[sign] <= 32;
            Product { factors: [a, b], opcodes: LONG[(0..2).find(|&sign| fits(sign))?] }
        }
        _ => Product { factors: [a, b], opcodes: long.filter(|_| width == 64).unwrap_or(plain) },
    })
}

/// A 64-bit multiply whose factors are extensions of their low halves.
pub(super) fn widen(site: &Site, side: usize) -> Option<Proposal> {
    let opcode = site.function().opcode(site.root);
    let subtracts = [MADD, MSUB].iter().position(|it| side == 0 && it.at(64) == opcode)?;
    let &[a, b, addend] = site.inputs(site.root) else { return None };
    let bits = [a, b].map(|factor| significant_bits(&cell(site, factor, 64)));
    let sign = (0..2).find(|&sign| bits.iter().all(|bits| bits[sign] <= 32))?;
    let mut sequence = Sequence::new(site.function());
    let inputs = [low_half(site, &mut sequence, a)?, low_half(site, &mut sequence, b)?, addend];
    site.finish(&mut sequence, LONG[sign][subtracts], &inputs);
    Some(Proposal { rule: &WIDENING, aim: Aim::Size, sequence, absorbed: None })
}

/// A 32-bit register with the low half of `factor`. It comes from before any extension, which may then die.
fn low_half(site: &Site, sequence: &mut Sequence, factor: Operand) -> Option<Operand> {
    let (editor, value, wanted) = (site.editor, factor.input()?, cell(site, factor, 32));
    let holds = |&source: &Value| {
        let is_general = [GPR32, GPR64].into_iter().any(|class| editor.can_be_in(source.reg, class));
        source.sub.is_none() && is_general && is_same(&cell(site, Operand::read(source), 32), &wanted)
    };
    // Reading an earlier register is only worth its longer life if the extension goes.
    let earlier =
        editor.private_def(value).and_then(|_| editor.behind(value, site.root).into_iter().find(holds));
    let source = earlier.or(Some(value).filter(|value| value.sub.is_none()))?;
    if site.function().width(source) == 32 {
        return Some(Operand::read(source));
    }
    let low = Operand::read(Value { sub: Some(SUB_32), ..source });
    Some(Operand::read(sequence.compute(opcodes::COPY, GPR32, &[low])))
}

fn cell(site: &Site, operand: Operand, width: u32) -> Cell {
    site.editor.facts().operand(site.function(), &operand, width)
}

fn is_same(first: &Cell, second: &Cell) -> bool {
    first.agreement(second) == first.mask()
}

/// How many low bits hold the value as an unsigned number, and as a signed one.
fn significant_bits(cell: &Cell) -> [u32; 2] {
    [64 - (cell.mask() & !cell.zeros()).leading_zeros(), cell.width() + 1 - cell.sign_bits()]
}
