//! Turns the pattern of an algebraic rule into instructions, with types and constants that meet its guards. As with the
//! listed patterns, some expansions miss a little.

use super::body::{Body, Value, list};
use crate::numbers::{mask, number, one_of, position};
use bitopt_rules::{
    COMMUTATIVE, Def, Expression, Fact, Instruction, Rewrite, Role, Rule, Typing, ValueId, Widths,
};
use bittracker::semantics::low_mask;
use bittracker::target::Type;
use fastrand::Rng;
use std::path::Path;
use std::sync::LazyLock;

/// How often constants are drawn before the guards are left unmet.
const TRIES: usize = 200;

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let files = bitopt_rules::read_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
    files.into_iter().flat_map(|file| file.rules).collect()
});

pub fn draw(rng: &mut Rng) -> &'static Rewrite {
    let rewrites = &RULES[rng.usize(..RULES.len())].rewrites;
    &rewrites[rng.usize(..rewrites.len())]
}

fn ty(typing: &Typing, value: ValueId) -> Type {
    Type::scalar(typing.widths[value]).with_lanes(typing.lanes)
}

/// Types for `rewrite`, most often with `wish` for its root.
fn draw_typing(rng: &mut Rng, rewrite: &Rewrite, wish: Type) -> Typing {
    let typings = |lanes: u32, amount| {
        let fits = |width: &u32| lanes == 1 || (32..=128).contains(&(lanes * width));
        let data: Vec<_> = [8, 16, 32, 64].into_iter().filter(fits).collect();
        rewrite.typings(Widths { lanes, data: &data, conditions: &[1], amount })
    };
    let mut all = typings(1, one_of(rng, &[None, None, None, Some(32), Some(64)]));
    if rng.u8(..3) == 0 {
        all.extend(typings(if wish.is_vector() { wish.lanes() } else { one_of(rng, &[2, 4, 8]) }, None));
    }
    if all.is_empty() {
        all = typings(2, None);
    }
    let wished: Vec<_> = all.iter().filter(|it| ty(it, rewrite.results[0].0) == wish).cloned().collect();
    if !wished.is_empty() && rng.bool() { one_of(rng, &wished) } else { one_of(rng, &all) }
}

/// For each constant its value, and for each input the bits that are to be known.
struct Numbers<'a> {
    typing: &'a Typing,
    values: Vec<u64>,
}

impl<'a> Numbers<'a> {
    fn draw(rng: &mut Rng, rewrite: &Rewrite, typing: &'a Typing) -> Self {
        let draw = |(value, &width): (&bitopt_rules::Value, &u32)| {
            let drawn = match (&value.def, rewrite.types[value.ty].role) {
                (Def::Input, _) => {
                    !low_mask(position(rng, width)) | if rng.bool() { mask(rng, width) } else { 0 }
                }
                (_, Role::Amount(shifted)) => {
                    let limit = typing.widths[shifted];
                    (position(rng, limit) + if rng.u8(..8) == 0 { limit } else { 0 }).into()
                }
                (_, Role::Immediate) => rng.u64(1..8),
                _ => number(rng, width),
            };
            drawn & low_mask(width)
        };
        Self { typing, values: rewrite.values.iter().zip(&typing.widths).map(draw).collect() }
    }

    fn evaluate(&self, expression: &Expression) -> u64 {
        let leaf = |leaf: &Expression| match *leaf {
            Expression::Constant(value) | Expression::Fact(Fact::Zeros | Fact::Ones, value) => {
                Some(self.values[value])
            }
            Expression::Fact(..) => Some(1),
            _ => self.typing.leaf(leaf),
        };
        expression.evaluate(&leaf).expect("every leaf has a value")
    }

    /// Numbers that meet the guards, if some draw does.
    fn meeting_guards(rng: &mut Rng, rewrite: &Rewrite, typing: &'a Typing) -> Option<Self> {
        let mut draws = std::iter::repeat_with(|| Self::draw(rng, rewrite, typing)).take(TRIES);
        draws.find(|numbers| rewrite.guards.iter().all(|guard| numbers.evaluate(guard) != 0))
    }
}

impl Body {
    /// Adds the pattern of `rewrite`, with `x` for its first input if that fits, and gives its result.
    pub fn expand_rule(&mut self, rewrite: &Rewrite, mut x: Option<Value>) -> Value {
        let typing = draw_typing(&mut self.rng, rewrite, x.map_or(self.favourite, |x| x.ty));
        let sloppiness = self.one_of(&[0, 0, 4, 12]);
        let numbers = match Numbers::meeting_guards(&mut self.rng, rewrite, &typing) {
            Some(numbers) if !self.percent(3 * sloppiness) => numbers,
            _ => Numbers::draw(&mut self.rng, rewrite, &typing),
        };
        let mut made: Vec<Option<Value>> = Vec::new();
        for (index, value) in rewrite.values[..rewrite.matched].iter().enumerate() {
            let ty = ty(&typing, index);
            let error = if self.percent(sloppiness) { self.one_of(&[-1, 1]) } else { 0 };
            made.push(match &value.def {
                _ if rewrite.types[value.ty].role == Role::Immediate => None,
                Def::Overflow(_) => None,
                Def::Input => {
                    let input = x.take_if(|x| x.ty == ty);
                    Some(self.rule_input(rewrite, index, &numbers, input))
                }
                Def::Constant => Some(self.constant(ty, (numbers.values[index] as i64).wrapping_add(error))),
                Def::Number(number) => {
                    Some(self.constant(ty, (numbers.evaluate(number) as i64).wrapping_add(error)))
                }
                Def::Float(float) => {
                    let exponent = (float.to_bits() >> 52 & 0x7ff) as i64 - 1023;
                    let fraction = (float.to_bits() >> 50 & 3) as i64;
                    Some(self.float(
                        ty,
                        float.is_sign_negative() ^ (error != 0),
                        exponent.clamp(-15, 16),
                        fraction,
                    ))
                }
                Def::Instruction(instruction) => {
                    let mut inputs: Vec<_> =
                        instruction.inputs.iter().filter_map(|&input| made[input]).collect();
                    if error != 0
                        && let Some(last) = inputs.last_mut()
                    {
                        *last = self.pick(last.ty);
                    }
                    let result = self.rule_instruction(rewrite, index, instruction, inputs, &numbers);
                    self.regs[result.reg].is_shared |= self.percent(2 * sloppiness);
                    Some(result)
                }
            });
        }
        let result = made[rewrite.results[0].0].expect("the root is an instruction");
        if result.ty.lane_bits() > 1 {
            self.favourite = result.ty;
        }
        result
    }

    /// An input of which the facts that the guards ask for are true.
    fn rule_input(
        &mut self,
        rewrite: &Rewrite,
        value: ValueId,
        numbers: &Numbers,
        given: Option<Value>,
    ) -> Value {
        let (ty, bits) = (ty(numbers.typing, value), numbers.values[value] as i64);
        let is_asked_about = rewrite.conditions.iter().any(|it| !it.is_negated && it.arguments == [value]);
        let input = match given {
            Some(given) => given,
            None if is_asked_about && self.percent(70) => self.any_constant(ty),
            None => self.pick(ty),
        };
        let fact = rewrite.guards.iter().flat_map(Expression::facts).find(|fact| fact.1 == value);
        let (opcode, inputs) = match fact.map(|fact| fact.0) {
            None => return input,
            Some(Fact::Zeros) => ("G_AND", vec![input, self.constant(ty, !bits)]),
            Some(Fact::Ones) => ("G_OR", vec![input, self.constant(ty, bits)]),
            Some(Fact::NeverPoison) => ("G_FREEZE", vec![input]),
            Some(Fact::Canonical) => ("G_FMUL", vec![input, input]),
            Some(Fact::AtMostOneBit) => {
                let limit = self.constant(ty, i64::from(ty.lane_bits()) - 1);
                ("G_SHL", vec![self.constant(ty, 1), self.plain("G_AND", ty, list([input, limit]))])
            }
        };
        self.plain(opcode, ty, list(inputs))
    }

    fn rule_instruction(
        &mut self,
        rewrite: &Rewrite,
        value: ValueId,
        instruction: &Instruction,
        mut inputs: Vec<Value>,
        numbers: &Numbers,
    ) -> Value {
        if COMMUTATIVE.contains(&instruction.opcode.as_str()) && self.percent(25) {
            inputs.swap(0, 1);
        }
        let kind = if instruction.opcode == "icmp" { "intpred" } else { "floatpred" };
        let immediate = instruction.immediate.map(|operand| match &rewrite.values[operand].def {
            Def::Number(number) => numbers.evaluate(number),
            _ => numbers.values[operand],
        });
        let most = u64::from(numbers.typing.widths[value]) - 1;
        let operands = (instruction.predicate.iter().map(|name| format!("{kind}({name})")))
            .chain(inputs.iter().map(Value::to_string))
            .chain(immediate.map(|number| number.clamp(1, most).to_string()));
        let results = std::iter::once(value).chain(rewrite.overflow_of(value));
        let types: Vec<_> = results.map(|result| ty(numbers.typing, result)).collect();
        let flags: String = instruction.flags.iter().map(|flag| format!("{flag} ")).collect();
        self.emit_many(&format!("{flags}G_{}", instruction.opcode.to_uppercase()), &types, &list(operands))[0]
    }
}

#[test]
fn the_guards_of_every_rewrite_can_be_met() {
    let mut rng = Rng::with_seed(0);
    for rewrite in RULES.iter().flat_map(|rule| &rule.rewrites) {
        let is_met = (0..20).any(|_| {
            let typing = draw_typing(&mut rng, rewrite, Type::scalar(32));
            Numbers::meeting_guards(&mut rng, rewrite, &typing).is_some()
        });
        assert!(is_met, "{}", rewrite.text);
    }
}
