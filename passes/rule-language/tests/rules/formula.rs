//! The question whether a rewrite is wrong at one typing.
//!
//! A rewrite is right if, for all inputs and constants that meet its guards, each lane of each new result is the old
//! one, unless the old one is poison. Any lane of an input may be poison. What is undefined in the replacement may
//! take any value, and what is undefined in the pattern may then take whichever value suits.
//!
//! The instructions are read from their definitions in bittracker. Only the algebra's few operations get a meaning
//! here, for poison, and it is the interpreter's: a slice or a concatenation moves poison, a select takes that of its
//! condition and of its choice, a freeze ends it, and every other operation spreads it.

use crate::definitions::{Definitions, Form};
use crate::terms::{Lane, Question, Term, Terms, Variable};
use bitopt_rules::{Def, Expression, Fact, Instruction, Operator, Rewrite, Role, Signature, Typing, ValueId};
use bittracker::semantics::Op;

/// The choices that no question can leave open, because the definitions depend on them.
pub struct Case<'a> {
    pub typing: &'a Typing,
    /// A flag that the root has beyond those that the pattern asks for.
    pub root_flag: Option<&'a str>,
    /// The value of each immediate operand.
    pub immediates: &'a [(ValueId, u64)],
}

/// An instruction or a fact that has no definition.
pub struct Opaque;

/// A value, and for each of its bits the term that says whether it is poison.
#[derive(Clone)]
struct Word {
    bits: Term,
    poison: Vec<Term>,
}

struct Formula<'a> {
    rewrite: &'a Rewrite,
    case: &'a Case<'a>,
    definitions: &'a mut Definitions,
    terms: Terms,
    assumptions: Vec<Term>,
    values: Vec<Option<Word>>,
}

pub fn question(rewrite: &Rewrite, case: &Case, definitions: &mut Definitions) -> Result<Question, Opaque> {
    let (terms, assumptions, values) = (Terms::default(), Vec::new(), vec![None; rewrite.values.len()]);
    let mut formula = Formula { rewrite, case, definitions, terms, assumptions, values };
    // Any expression may name any input or constant.
    (0..rewrite.matched).for_each(|value| formula.declare(value));
    (0..rewrite.values.len()).try_for_each(|value| formula.compute(value))?;
    for guard in &rewrite.guards {
        let guard = formula.expression(guard)?;
        let fails = formula.terms.is_zero(guard);
        formula.assumptions.push(formula.terms.not(fails));
    }
    let mut lanes = Vec::new();
    for &(old, new) in &rewrite.results {
        for ((old, old_is_poison), (new, new_is_poison)) in
            formula.lanes(old).into_iter().zip(formula.lanes(new))
        {
            lanes.push(Lane { old, new, old_is_poison, new_is_poison });
        }
    }
    let Formula { mut terms, assumptions, .. } = formula;
    let truth = terms.constant(1, 1);
    let assumption = assumptions.into_iter().fold(truth, |all, next| terms.binary(Op::And, all, next));
    Ok(Question { nodes: terms.nodes, assumption, lanes })
}

/// The bits of `number`, which must be zero or normal and exact as a half.
fn float_bits(number: f64, width: u32) -> u64 {
    let single = u64::from((number as f32).to_bits());
    match width {
        64 => number.to_bits(),
        32 => single,
        _ => single >> 31 << 15 | ((single & 0x7fff_ffff) >> 13).saturating_sub((127 - 15) << 10),
    }
}

impl Formula<'_> {
    fn width(&self, value: ValueId) -> u32 {
        self.case.typing.widths[value]
    }

    fn word(&self, value: ValueId) -> Word {
        self.values[value].clone().expect("a value comes after its inputs")
    }

    /// The bits of each lane, and whether it is poison.
    fn lanes(&mut self, value: ValueId) -> Vec<(Term, Term)> {
        let (Word { bits, poison }, width) = (self.word(value), self.width(value));
        let lane = |(index, flags): (u32, &[Term])| {
            let bits = match self.case.typing.lanes {
                1 => bits,
                _ => self.terms.apply(Op::Slice((index * width) as u8), width, &[bits]),
            };
            (bits, self.terms.any(flags.iter().copied()))
        };
        (0..).zip(poison.chunks(width as usize)).map(lane).collect()
    }

    /// A variable that says `what` about the named `value`.
    fn variable(&mut self, value: ValueId, what: &str, width: u32) -> Term {
        let value = &self.rewrite.values[value];
        let name = format!("{}{what}", value.name.as_deref().unwrap_or_default());
        let is_control =
            self.rewrite.types[value.ty].role != Role::Data || what.contains("log2") || width == 1;
        self.terms.variable(Variable { name, is_choice: false, is_control, offset: 0 }, width)
    }

    /// Any value for the top `width` bits of a lane, chosen by the instruction that makes `value`.
    fn choice(&mut self, value: ValueId, width: u32) -> Term {
        let (name, offset) = (format!("undefined{}", self.terms.nodes.len()), self.width(value) - width);
        self.terms.variable(
            Variable { name, is_choice: value < self.rewrite.matched, is_control: false, offset },
            width,
        )
    }

    fn defined(&mut self, lanes: &[Term]) -> Word {
        let bits = self.terms.join(lanes);
        Word { bits, poison: vec![self.terms.constant(0, 1); self.terms.width(bits) as usize] }
    }

    /// The constant `value`, which has `lane` in each lane.
    fn splat(&mut self, value: ValueId, lane: Term) -> Word {
        let is_immediate = self.rewrite.types[self.rewrite.values[value].ty].role == Role::Immediate;
        self.defined(&vec![lane; if is_immediate { 1 } else { self.case.typing.lanes as usize }])
    }

    /// Lets each lane of `word` be poison too.
    fn poisonable(&mut self, value: ValueId, mut word: Word) -> Word {
        for (lane, bits) in word.poison.chunks_mut(self.width(value) as usize).enumerate() {
            let flag = self.variable(value, &format!("[{lane}].poison"), 1);
            bits.iter_mut().for_each(|bit| *bit = self.terms.any([flag, *bit]));
        }
        word
    }

    /// Any lane of `value` that the guards allow. Where they allow one set bit at most, the variable is its position.
    fn open_lane(&mut self, value: ValueId, lane: &str) -> Term {
        let has_one_bit = self.rewrite.guards.iter().any(|guard| match guard {
            Expression::Apply(Operator { name: "is_power_of_two", .. }, arguments) => {
                matches!(arguments[0], Expression::Constant(other) if other == value)
            }
            _ => matches!(*guard, Expression::Fact(Fact::AtMostOneBit, other) if other == value),
        });
        if !has_one_bit {
            return self.variable(value, lane, self.width(value));
        }
        let (one, position) =
            (self.terms.constant(1, self.width(value)), self.variable(value, &format!("{lane}.log2"), 7));
        self.terms.binary(Op::Shl, one, position)
    }

    fn declare(&mut self, value: ValueId) {
        self.values[value] = match self.rewrite.values[value].def {
            Def::Input => {
                let lanes: Vec<_> =
                    (0..self.case.typing.lanes).map(|at| self.open_lane(value, &format!("[{at}]"))).collect();
                let word = self.defined(&lanes);
                Some(self.poisonable(value, word))
            }
            Def::Constant => {
                let lane = self.open_lane(value, "");
                Some(self.splat(value, lane))
            }
            _ => None,
        };
    }

    fn compute(&mut self, value: ValueId) -> Result<(), Opaque> {
        let width = self.width(value);
        let word = match &self.rewrite.values[value].def {
            Def::Input | Def::Constant | Def::Overflow(_) => return Ok(()),
            Def::Number(number) => {
                let number = self.expression(number)?;
                let lane = self.terms.resized(number, width);
                self.splat(value, lane)
            }
            Def::Float(float) => {
                let lane = self.terms.constant(float_bits(*float, width), width);
                self.splat(value, lane)
            }
            Def::Instruction(instruction) => self.instruction(value, instruction)?,
        };
        // A named instruction can be read by the replacement, and may have flags that the pattern does not mention.
        let may_have_flags = value < self.rewrite.matched && self.rewrite.values[value].name.is_some();
        self.values[value] = Some(if may_have_flags { self.poisonable(value, word) } else { word });
        Ok(())
    }

    /// The bits of the constant `value`, zero-extended.
    fn number(&mut self, value: ValueId) -> Term {
        let lane = self.terms.resized(self.word(value).bits, self.width(value));
        self.terms.resized(lane, 64)
    }

    fn instruction(&mut self, value: ValueId, instruction: &Instruction) -> Result<Word, Opaque> {
        let (rewrite, case, width) = (self.rewrite, self.case, self.width(value));
        let opcode = match instruction.opcode.strip_suffix("_or_trunc") {
            Some(_) if width == self.width(instruction.inputs[0]) => {
                return Ok(self.word(instruction.inputs[0]));
            }
            Some(_) if width < self.width(instruction.inputs[0]) => "trunc",
            Some(extension) => extension,
            None if instruction.opcode == "implicit_def" => {
                let lanes: Vec<_> = (0..case.typing.lanes).map(|_| self.choice(value, width)).collect();
                return Ok(self.defined(&lanes));
            }
            None => &instruction.opcode,
        };
        let mut flags: Vec<_> = instruction.flags.iter().map(String::as_str).collect();
        if instruction.keeps_flags || value == rewrite.results[0].0 {
            flags.extend(rewrite.root().flags.iter().map(String::as_str).chain(case.root_flag));
        }
        let immediate = case.immediates.iter().find(|it| Some(it.0) == instruction.immediate);
        if let Some(&(operand, number)) = immediate {
            let sides = [self.number(operand), self.terms.constant(number, 64)];
            self.assumptions.push(self.terms.apply(Op::Eq, 1, &sides));
        }
        let results: Vec<_> = std::iter::once(value).chain(rewrite.overflow_of(value)).collect();
        let (immediate, typing) = (immediate.map(|it| it.1), case.typing);
        let form = Form { instruction, opcode, results: &results, flags: &flags, immediate, typing };
        let definition = self.definitions.of(&form).ok_or(Opaque)?;
        let first_input = results.len() + usize::from(instruction.signature == Signature::Compare);
        let mut nodes: Vec<Word> = Vec::new();
        for node in definition.nodes() {
            let arguments: Vec<_> = node.args().iter().map(|argument| &nodes[argument.index()]).collect();
            let word = match node.op {
                Op::Operand(position) => self.word(instruction.inputs[usize::from(position) - first_input]),
                op => self.operation(value, op, node.width, &arguments),
            };
            nodes.push(word);
        }
        for (&result, node) in results.iter().zip(definition.results()) {
            self.values[result] = Some(nodes[node.index()].clone());
        }
        Ok(self.word(value))
    }

    /// One node of the definition of the instruction that makes `value`.
    fn operation(&mut self, value: ValueId, op: Op, width: u32, arguments: &[&Word]) -> Word {
        let spread = self.terms.any(arguments.iter().flat_map(|argument| argument.poison.clone()));
        let bits = match (op, arguments) {
            (Op::Undefined, _) => self.choice(value, width),
            (Op::Freeze, [input]) => {
                let choice = self.choice(value, width);
                self.terms.apply(Op::Select, width, &[spread, choice, input.bits])
            }
            (Op::Poison | Op::Promise | Op::Hide, [input, ..]) => input.bits,
            _ => self.terms.apply(op, width, &arguments.iter().map(|it| it.bits).collect::<Vec<_>>()),
        };
        let poison = match (op, arguments) {
            (Op::Slice(low), [input]) => input.poison[low.into()..][..width as usize].to_vec(),
            (Op::Concat, [high, low]) => [&low.poison[..], &high.poison].concat(),
            (Op::Freeze, _) => vec![self.terms.constant(0, 1); width as usize],
            (Op::Select, [condition, then, otherwise]) => {
                let chosen = |(&then, &otherwise)| {
                    let chosen = self.terms.apply(Op::Select, 1, &[condition.bits, then, otherwise]);
                    self.terms.any([condition.poison[0], chosen])
                };
                then.poison.iter().zip(&otherwise.poison).map(chosen).collect()
            }
            (Op::Poison | Op::Promise, [_, broken]) => {
                vec![self.terms.any([spread, broken.bits]); width as usize]
            }
            _ => vec![spread; width as usize],
        };
        Word { bits, poison }
    }

    fn expression(&mut self, expression: &Expression) -> Result<Term, Opaque> {
        Ok(match *expression {
            Expression::Constant(value) => self.number(value),
            Expression::Fact(fact, value) => self.fact(fact, value)?,
            Expression::Apply(operator, ref arguments) => {
                let (a, b) = (self.expression(&arguments[0])?, self.expression(&arguments[1])?);
                self.terms.operator(operator.name, a, b)
            }
            _ => {
                let number = expression.evaluate(&|leaf| self.case.typing.leaf(leaf));
                self.terms.constant(number.expect("the typing decides the other expressions"), 64)
            }
        })
    }

    /// Any answer that analysis could rightly give.
    fn fact(&mut self, fact: Fact, value: ValueId) -> Result<Term, Opaque> {
        let width = if matches!(fact, Fact::Zeros | Fact::Ones) { self.width(value) } else { 1 };
        let answer = self.variable(value, &format!(".{fact:?}"), width);
        for (bits, is_poison) in self.lanes(value) {
            let terms = &mut self.terms;
            // The answers that would be false, as a mask.
            let (excluded, is_excused) = match fact {
                Fact::Zeros => (bits, is_poison),
                Fact::Ones => (terms.not(bits), is_poison),
                Fact::NeverPoison => (is_poison, terms.constant(0, 1)),
                Fact::AtMostOneBit => {
                    let (count, one) = (
                        terms.apply(Op::PopCount, terms.width(bits), &[bits]),
                        terms.constant(1, terms.width(bits)),
                    );
                    (terms.apply(Op::Ult, 1, &[one, count]), is_poison)
                }
                Fact::Canonical => return Err(Opaque),
            };
            let wrong = terms.binary(Op::And, answer, excluded);
            let is_right = terms.is_zero(wrong);
            self.assumptions.push(terms.any([is_right, is_excused]));
        }
        Ok(self.terms.resized(answer, 64))
    }
}
