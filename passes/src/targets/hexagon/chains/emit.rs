//! Puts the links of a chain together, those that are ready first.

use super::{Chain, Link};
use crate::rewrite::{Editor, Sequence};
use crate::targets::hexagon::fusion::form::View;
use crate::targets::hexagon::fusion::formula::Leaf;
use crate::targets::hexagon::opcodes::*;
use crate::targets::hexagon::schedule::{HOISTED, Time};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, Value};
use bittracker::semantics::Op;
use bittracker::target::Opcode;
use bittracker::target::hexagon::{HEXAGON, INT_REGS};

/// How the links are put together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::targets::hexagon) enum Shape {
    /// Each is joined to one running result, which takes the fewest instructions.
    Line,
    /// The two that are ready first are joined, and so on, which takes the least time.
    Tree,
}

/// An operation on two operands: alone, and then with its result added, subtracted, and joined by `&`, `|` and `^`.
#[derive(Clone, Copy)]
struct Family(Opcode, [Option<Opcode>; 5]);

macro_rules! family {
    ($alone:expr; $($joined:expr),*) => {{
        let (names, mut joined, mut at) = ([$($joined),*], [None; 5], 0);
        while at < names.len() {
            joined[at] = HEXAGON.opcode(names[at]);
            at += 1;
        }
        Family(named($alone), joined)
    }};
}

macro_rules! shifts {
    ($stem:literal) => {
        family!($stem; concat!($stem, "_acc"), concat!($stem, "_nac"), concat!($stem, "_and"), concat!($stem, "_or"),
            concat!($stem, "_xacc"))
    };
}

/// By the scale, and then by the halves.
macro_rules! halfwords {
    ($stem:literal) => { [halfwords!($stem, "_s0"), halfwords!($stem, "_s1")] };
    ($stem:literal, $scale:literal) => { halfwords!($stem, $scale, "_ll" "_lh" "_hl" "_hh") };
    ($stem:literal, $scale:literal, $($halves:literal)*) => {
        [$(family!(concat!($stem, $halves, $scale);
            concat!($stem, "_acc", $halves, $scale), concat!($stem, "_nac", $halves, $scale))),*]
    };
}

const LEFT: Family = shifts!("S2_asl_i_r");
const RIGHT: Family = shifts!("S2_lsr_i_r");
const RIGHT_SIGNED: Family = shifts!("S2_asr_i_r");
const PRODUCT: Family = family!("M2_mpyi"; "M2_maci", "M2_mnaci");
const MULTIPLE: Family = family!("M2_mpysip"; "M2_macsip", "M2_macsin");
const SUM: Family = family!("A2_add"; "M2_acci", "M2_nacci");
const DIFFERENCE: Family = family!("A2_sub"; "M2_subacc");
const BOTH: Family = family!("A2_and"; "", "", "M4_and_and", "M4_or_and", "M4_xor_and");
const EITHER: Family = family!("A2_or"; "", "", "M4_and_or", "M4_or_or", "M4_xor_or");
const UNEQUAL: Family = family!("A2_xor"; "", "", "M4_and_xor", "M4_or_xor", "M2_xor_xacc");
/// Unsigned and signed.
const HALFWORDS: [[[Family; 4]; 2]; 2] = [halfwords!("M2_mpyu"), halfwords!("M2_mpy")];
const ROUNDED: [[Family; 4]; 2] = halfwords!("M2_mpy_rnd");
/// What those add.
const ROUNDING: i32 = 0x8000;

#[derive(Clone, Copy)]
enum Part {
    Number(i32),
    Word(Operand),
    /// An instruction that has not been written yet.
    Step(Family, [Operand; 2]),
}

#[derive(Clone, Copy)]
struct Item {
    part: Part,
    is_negated: bool,
    /// When its operands are ready.
    ready: Time,
}

struct Emitter<'e, 'f> {
    editor: &'e Editor<'f>,
    inst: Inst,
    ready: &'e dyn Fn(Value) -> Time,
    sequence: &'e mut Sequence,
    join: Op,
    /// What remains of the chain's number.
    number: i32,
}

/// A word that `inst` may read, and the half of it, that holds the 16 `bits`, which come from `value`.
pub(in crate::targets::hexagon) fn half_holding(
    editor: &Editor,
    inst: Inst,
    value: Value,
    bits: &Cell,
) -> Option<(Value, usize)> {
    let is_moved = editor.function().def(value.reg).is_some_and(|def| editor.moved_result(def).is_some());
    let behind = is_moved.then(|| editor.behind(value, inst));
    let mut words = behind.into_iter().flatten().chain([value]).flat_map(|it| editor.pieces(it, 32));
    words.find_map(|word| {
        let holds =
            |&half: &usize| editor.trusted(word).slice(16 * half as u32, 16).agreement(bits) == 0xffff;
        Some((word, (0..2).find(holds).filter(|_| editor.is_in(word, INT_REGS))?))
    })
}

impl Chain {
    /// Adds to `sequence` instructions for the place of `inst`, and returns the word that then holds the result.
    /// `ready` says when a register can be read.
    pub(in crate::targets::hexagon) fn emit(
        &self,
        (editor, inst): (&Editor, Inst),
        (shape, ready): (Shape, &dyn Fn(Value) -> Time),
        sequence: &mut Sequence,
    ) -> Option<Operand> {
        let mut emitter = Emitter { editor, inst, ready, sequence, join: self.join, number: self.number };
        let links = self.links.iter().filter(|link| link.factor != 0);
        let mut items = links.map(|link| emitter.link(link)).collect::<Option<Vec<_>>>()?;
        if emitter.number != Self::new(self.join).number || items.is_empty() {
            items.push(Item { part: Part::Number(emitter.number), is_negated: false, ready: HOISTED });
        }
        // The next is the last.
        items.sort_by_key(|item| (-item.ready, !item.is_negated, matches!(item.part, Part::Word(_))));
        let mut result = items.pop()?;
        while let Some(next) = items.pop() {
            result = emitter.pair(result, next, &mut items)?;
            if shape == Shape::Tree {
                items.insert(items.partition_point(|item| item.ready > result.ready), result);
                result = items.pop()?;
            }
        }
        let (word, _) = emitter.word(result);
        Some(if result.is_negated { emitter.compute(SUBRI, &[Operand::Imm(0), word]) } else { word })
    }
}

impl Emitter<'_, '_> {
    fn compute(&mut self, opcode: Opcode, inputs: &[Operand]) -> Operand {
        Operand::read(self.sequence.compute(opcode, INT_REGS, inputs))
    }

    /// `item` in a register, but for its sign, and when that is ready.
    fn word(&mut self, item: Item) -> (Operand, Time) {
        match item.part {
            Part::Word(word) => (word, item.ready),
            Part::Number(number) => (self.compute(TFRSI, &[Operand::Imm(number.into())]), item.ready),
            Part::Step(family, inputs) => (self.compute(family.0, &inputs), item.ready + 1),
        }
    }

    fn leaf(&mut self, leaf: &Leaf) -> Option<Item> {
        let Some(value) = leaf.value else {
            return Some(Item {
                part: Part::Number(leaf.number()? as i32),
                is_negated: false,
                ready: HOISTED,
            });
        };
        let (word, ready) = (Operand::read(value), (self.ready)(value));
        let shift = |family| Part::Step(family, [word, Operand::Imm(leaf.amount.into())]);
        let part = match leaf.view {
            View::Whole => Part::Word(word),
            View::Shifted(Op::Shl, _) => shift(LEFT),
            View::Shifted(Op::Lshr, _) => shift(RIGHT),
            View::Shifted(..) => shift(RIGHT_SIGNED),
            View::Field { .. } => return None,
        };
        Some(Item { part, is_negated: false, ready })
    }

    fn link(&mut self, link: &Link) -> Option<Item> {
        let (mut factor, is_negated) = (link.factor.unsigned_abs(), link.factor < 0);
        let item = match &link.second {
            None => self.leaf(&link.first)?,
            Some((Op::Mul, second))
                if let Some(item) = self.halfwords([&link.first, second], &mut factor, is_negated) =>
            {
                item
            }
            Some((op, second)) => {
                let [a, b] = [&link.first, second].map(|leaf| self.leaf(leaf).map(|item| self.word(item)));
                let (a, b) = (a?, b?);
                Item { part: Part::Step(operation(*op), [a.0, b.0]), is_negated, ready: a.1.max(b.1) }
            }
        };
        if factor == 1 {
            return Some(Item { is_negated, ..item });
        }
        let (word, ready) = self.word(item);
        let (family, number) =
            if factor.is_power_of_two() { (LEFT, factor.ilog2()) } else { (MULTIPLE, factor) };
        Some(Item { part: Part::Step(family, [word, Operand::Imm(number.into())]), is_negated, ready })
    }

    /// A product of two halfwords, either of which may have been doubled. It takes what it can out of `factor`.
    fn halfwords(&mut self, leaves: [&Leaf; 2], factor: &mut u32, is_negated: bool) -> Option<Item> {
        let half = |leaf: &Leaf, signed: bool| {
            (0..=leaf.bits.zeros() as u32 & 1).rev().find_map(|shift| {
                let fits = match signed {
                    true => leaf.bits.sign_bits() + shift > 16,
                    false => (leaf.bits.zeros() as u32).leading_ones() + shift >= 16,
                };
                let found = fits
                    .then(|| half_holding(self.editor, self.inst, leaf.value?, &leaf.bits.slice(shift, 16)));
                found?.map(|(word, half)| (word, half, shift))
            })
        };
        let (signed, a, b) = [true, false]
            .into_iter()
            .find_map(|it| Some((it, half(leaves[0], it)?, half(leaves[1], it)?)))?;
        *factor <<= a.2 + b.2;
        let (scale, halves) = (usize::from(*factor == 2), 2 * a.1 + b.1);
        *factor >>= scale;
        let family = if signed && *factor == 1 && !is_negated && self.number == ROUNDING {
            self.number = 0;
            ROUNDED[scale][halves]
        } else {
            HALFWORDS[usize::from(signed)][scale][halves]
        };
        let ready = (self.ready)(a.0).max((self.ready)(b.0));
        Some(Item { part: Part::Step(family, [a.0, b.0].map(Operand::read)), is_negated, ready })
    }

    /// Joins `a` and `b`, which is ready no sooner, and the next of `rest` if that takes no more time.
    fn pair(&mut self, a: Item, b: Item, rest: &mut Vec<Item>) -> Option<Item> {
        let (a, b) = if matches!(b.part, Part::Number(_)) { (b, a) } else { (a, b) };
        let (a, b) = match (a.part, b.part) {
            (Part::Number(number), Part::Word(word))
                if let Some(item) = self.with_number(number, word, b, rest) =>
            {
                return Some(item);
            }
            (Part::Step(..), Part::Word(_)) => (b, a),
            _ => (a, b),
        };
        if let Part::Step(..) = b.part {
            let (word, ready) = self.word(a);
            return Some(self.accumulate(Item { part: Part::Word(word), ready, ..a }, b));
        }
        let step = self.step(a, b);
        let is_third = |item: &mut Item| {
            matches!(item.part, Part::Word(word) if self.may_overwrite(word)) && item.ready <= step.ready
        };
        Some(match rest.pop_if(is_third) {
            Some(third) => self.accumulate(third, step),
            None => self.written(step),
        })
    }

    fn with_number(&mut self, number: i32, word: Operand, item: Item, rest: &mut Vec<Item>) -> Option<Item> {
        let number = Operand::Imm(number.into());
        let is_third =
            |it: &mut Item| matches!(it.part, Part::Word(_)) && !it.is_negated && it.ready <= item.ready;
        let result = match self.join {
            Op::Add if item.is_negated => self.compute(SUBRI, &[number, word]),
            Op::Add => match rest.pop_if(is_third).map(|third| self.word(third).0) {
                Some(third) => self.compute(ADDADDI, &[word, third, number]),
                None => self.compute(ADDI, &[word, number]),
            },
            Op::And => self.compute(ANDIR, &[word, number]),
            Op::Or => self.compute(ORIR, &[word, number]),
            _ => return None,
        };
        Some(Item { part: Part::Word(result), is_negated: false, ready: item.ready + 1 })
    }

    fn may_overwrite(&self, word: Operand) -> bool {
        let dies = |reg| self.sequence.position(reg).is_some() || self.editor.function().use_count(reg) == 1;
        word.input().is_some_and(|value| value.sub.is_none() && dies(value.reg))
    }

    /// The instruction that joins two items, each in a register.
    fn step(&mut self, a: Item, b: Item) -> Item {
        let (a, b) = if a.is_negated { (b, a) } else { (a, b) };
        let family = if a.is_negated == b.is_negated { operation(self.join) } else { DIFFERENCE };
        let (first, second) = (self.word(a), self.word(b));
        Item {
            part: Part::Step(family, [first.0, second.0]),
            is_negated: a.is_negated,
            ready: first.1.max(second.1),
        }
    }

    fn written(&mut self, item: Item) -> Item {
        let (word, ready) = self.word(item);
        Item { part: Part::Word(word), ready, ..item }
    }

    /// Joins a step to a word, in one instruction if there is one.
    fn accumulate(&mut self, total: Item, step: Item) -> Item {
        if let (Part::Word(word), Part::Step(family, [x, y])) = (total.part, step.part) {
            let is_subtracted = total.is_negated != step.is_negated;
            let way = [Op::And, Op::Or, Op::Xor].iter().position(|&op| op == self.join);
            let opcode = match way.map_or(usize::from(is_subtracted), |way| way + 2) {
                0 if family.0 == ASL && y.imm() < Some(8) => Some(ADDASL),
                way => family.1[way].filter(|_| word.input().is_some_and(|it| it.sub.is_none())),
            };
            if let Some(opcode) = opcode.filter(|&it| self.editor.backend().has(self.editor.function(), it)) {
                let part = Part::Word(self.compute(opcode, &[word, x, y]));
                return Item { part, ready: total.ready.max(step.ready) + 1, ..total };
            }
        }
        let step = self.step(total, step);
        self.written(step)
    }
}

fn operation(op: Op) -> Family {
    match op {
        Op::Mul => PRODUCT,
        Op::And => BOTH,
        Op::Or => EITHER,
        Op::Xor => UNEQUAL,
        _ => SUM,
    }
}
