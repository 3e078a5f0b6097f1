//! Sums of words, and chains of one logical operation, as lists of terms that can be put together in any order.

mod emit;

pub(super) use emit::{Shape, half_holding};

use super::fusion::catalogue;
use super::fusion::form::{View, is_logic};
use super::fusion::formula::{Formula, Leaf};
use super::opcodes::*;
use crate::rewrite::{Editor, Sequence};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::semantics::Op;
use bittracker::target::Opcode;

/// How many instructions one chain may take in.
const REACH: usize = 16;

/// One leaf or an operation on two, times a factor. Only a sum has factors other than one.
#[derive(Clone)]
pub(super) struct Link {
    pub factor: i32,
    pub first: Leaf,
    pub second: Option<(Op, Leaf)>,
}

/// A number and some links, all joined by `Add`, `And`, `Or` or `Xor`. It is for exact sweeps.
#[derive(Clone)]
pub(super) struct Chain {
    pub join: Op,
    pub number: i32,
    pub links: Vec<Link>,
    /// How many instructions it has taken in.
    pub size: usize,
}

/// Says whether a chain takes in the definition of a value.
pub(super) type Opens<'f> = &'f dyn Fn(Value) -> bool;

/// Whether a chain can start from this opcode.
pub(super) fn is_link(opcode: Opcode) -> bool {
    catalogue::form(opcode).is_some_and(|form| form.width == 32) || matches!(opcode, ASL | ASLH)
}

/// The result of `inst` as a view of its input, if it shifts a word by a number.
pub(super) fn shift_of(editor: &Editor, inst: Inst) -> Option<Leaf> {
    let operands = editor.function().operands(inst);
    let (op, amount) = match editor.function().opcode(inst) {
        ASL => (Op::Shl, operands.get(2)?.imm()?),
        LSR => (Op::Lshr, operands.get(2)?.imm()?),
        ASR => (Op::Ashr, operands.get(2)?.imm()?),
        ASLH => (Op::Shl, 16),
        ASRH => (Op::Ashr, 16),
        _ => return None,
    };
    let is_plain = editor.is_pure(inst) && (1..32).contains(&amount);
    is_plain.then(|| Some(Leaf::of(editor, operands[1].input()?, View::Shifted(op, 2), amount as u32)))?
}

/// Whether `value` is computed in the block of `inst`, for one user.
pub(super) fn is_private(editor: &Editor, value: Value, inst: Inst) -> bool {
    let function = editor.function();
    editor.single_use_def(value).is_some_and(|def| function.block_of(def) == function.block_of(inst))
}

/// The last instruction of the sum into which the result of `inst` goes, and nowhere else.
pub(super) fn end_of_sum(editor: &Editor, inst: Inst) -> Inst {
    let function = editor.function();
    let next = |&inst: &Inst| {
        let reg = editor.sole_result(inst)?;
        let user = function.sole_user(reg)?;
        let adds = catalogue::form(function.opcode(user)).is_none_or(|form| form.join == Op::Add);
        let is_next =
            adds && is_link(function.opcode(user)) && function.block_of(user) == function.block_of(inst);
        let reads_whole = |formula: Formula| {
            formula.terms.iter().any(|term| {
                let is_kept = matches!(term.first.view, View::Whole | View::Shifted(Op::Shl, _));
                term.first.value == Some(reg.into()) && is_kept && term.second.is_none()
            })
        };
        (is_next && Formula::of(editor, user).is_none_or(reads_whole)).then_some(user)
    };
    std::iter::successors(Some(inst), next).take(REACH / 2).last().unwrap_or(inst)
}

impl Chain {
    pub fn new(join: Op) -> Self {
        Self { join, number: if join == Op::And { -1 } else { 0 }, links: Vec::new(), size: 0 }
    }

    /// What `inst` computes.
    pub fn of(editor: &Editor, inst: Inst, opens: Opens) -> Option<Self> {
        let mut chain =
            Self::new(catalogue::form(editor.function().opcode(inst)).map_or(Op::Add, |it| it.join));
        chain.take_in(editor, inst, 1, opens).then_some(chain)
    }

    /// The same with all that only `inst` needs.
    pub fn private(editor: &Editor, inst: Inst) -> Option<Self> {
        Self::of(editor, inst, &|value| is_private(editor, value, inst))
    }

    /// Adds the result of `inst`, times `factor`, and says whether it could. The recursion ends with [`REACH`].
    fn take_in(&mut self, editor: &Editor, inst: Inst, factor: i32, opens: Opens) -> bool {
        if let Some(shift) = shift_of(editor, inst) {
            self.size += 1;
            self.add(editor, shift, factor, opens);
            return true;
        }
        let Some(formula) = Formula::of(editor, inst).filter(|it| it.width == 32) else { return false };
        if formula.join != self.join {
            let [a, b] = &formula.terms[..] else { return false };
            let is_pair =
                is_logic(self.join) && is_logic(formula.join) && a.second.is_none() && b.second.is_none();
            if is_pair {
                self.size += 1;
                self.links.push(Link {
                    factor,
                    first: a.first.clone(),
                    second: Some((formula.join, b.first.clone())),
                });
            }
            return is_pair;
        }
        self.size += 1;
        for term in formula.terms {
            let factor = factor.wrapping_mul(if term.negated { -1 } else { 1 } << u32::from(term.doubled));
            let times =
                |leaf: &Leaf| leaf.bits.as_constant().map(|number| factor.wrapping_mul(number as i32));
            match term.second {
                None => self.add(editor, term.first, factor, opens),
                Some((Op::Mul, second)) if let Some(factor) = times(&second) => {
                    self.scale(editor, term.first, factor)
                }
                Some((Op::Mul, second)) if let Some(factor) = times(&term.first) => {
                    self.scale(editor, second, factor)
                }
                second => self.links.push(Link { factor, first: term.first, second }),
            }
        }
        true
    }

    /// A product is not multiplied out.
    fn scale(&mut self, editor: &Editor, leaf: Leaf, factor: i32) {
        self.add(editor, leaf, factor, &|_| false);
    }

    pub fn add(&mut self, editor: &Editor, leaf: Leaf, factor: i32, opens: Opens) {
        let number = leaf.bits.as_constant().filter(|_| self.join == Op::Add || leaf.value.is_none());
        match (number, leaf.value, leaf.view) {
            (Some(number), ..) => {
                let args = [self.number as u32, (number as i32).wrapping_mul(factor) as u32, 0];
                self.number = self.join.apply(32, 32, args.map(u64::from)) as i32;
            }
            (_, Some(value), View::Shifted(Op::Shl, _)) if self.join == Op::Add => {
                self.add(editor, Leaf::of(editor, value, View::Whole, 0), factor << leaf.amount, opens);
            }
            (_, Some(value @ Value { sub: None, .. }), View::Whole)
                if self.size < REACH
                    && opens(value)
                    && editor
                        .function()
                        .def(value.reg)
                        .is_some_and(|def| self.take_in(editor, def, factor, opens)) => {}
            _ => self.links.push(Link { factor, first: leaf, second: None }),
        }
    }
}

/// Makes `sequence` leave in `reg` what it has computed in `word`.
pub(super) fn assign(sequence: &mut Sequence, reg: VReg, word: Operand) {
    match word.input().filter(|value| value.sub.is_none() && sequence.position(value.reg).is_some()) {
        Some(new) => sequence.rename(new.reg, reg),
        None => sequence.assign(COPY, reg, &[word]),
    }
}
