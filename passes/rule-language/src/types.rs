//! Infers which values of a rewrite have the same type, and lists the widths that those types can take together.

use crate::{Expression, Rewrite, Role, Signature, Type, ValueId};

/// Sets of values, each named by its first member.
#[derive(Clone)]
struct Partition(Vec<ValueId>);

impl Partition {
    fn unite(&mut self, a: ValueId, b: ValueId) {
        let (first, other) = (self.0[a].min(self.0[b]), self.0[a].max(self.0[b]));
        self.0.iter_mut().filter(|set| **set == other).for_each(|set| *set = first);
    }

    /// Unites the operands that the instruction that makes `value` needs to be of one type.
    fn constrain(&mut self, rewrite: &Rewrite, value: ValueId) {
        let Some(instruction) = rewrite.instruction(value) else { return };
        let inputs = &instruction.inputs[..];
        let (like_result, alike) = match instruction.signature {
            Signature::Uniform | Signature::Overflow | Signature::InRegister => inputs.split_at(inputs.len()),
            Signature::Shift(values) => inputs.split_at(values),
            Signature::Select => (&inputs[1..], &inputs[..0]),
            _ => inputs.split_at(0),
        };
        like_result.iter().for_each(|&input| self.unite(value, input));
        alike.windows(2).for_each(|pair| self.unite(pair[0], pair[1]));
    }
}

/// Gives each value of `rewrite` its type. `widths` are those that its text states.
pub(crate) fn infer(mut rewrite: Rewrite, widths: Vec<(ValueId, Expression)>) -> Result<Rewrite, String> {
    let count = rewrite.values.len();
    let mut in_pattern = Partition((0..count).collect());
    (0..rewrite.matched).for_each(|value| in_pattern.constrain(&rewrite, value));
    let mut sets = in_pattern.clone();
    (rewrite.matched..count).for_each(|value| sets.constrain(&rewrite, value));
    rewrite.results.iter().for_each(|&(old, new)| sets.unite(old, new));
    for value in 0..count {
        if sets.0[value] == value {
            rewrite.values[value].ty = rewrite.types.len();
            rewrite.types.push(Type {
                witnesses: Vec::new(),
                width: None,
                role: role(&rewrite, &sets, value),
            });
        }
        let ty = rewrite.values[sets.0[value]].ty;
        rewrite.values[value].ty = ty;
        if value < rewrite.matched && in_pattern.0[value] == value {
            rewrite.types[ty].witnesses.push(value);
        }
    }
    for (value, width) in widths {
        let ty = &mut rewrite.types[rewrite.values[value].ty];
        if ty.width.replace(width).is_some() {
            return Err("the width of one type is stated twice".into());
        }
    }
    let is_open = |ty: &Type| {
        ty.witnesses.is_empty() && ty.width.is_none() && matches!(ty.role, Role::Data | Role::Condition)
    };
    if rewrite.types.iter().any(is_open) {
        return Err(
            "the type of a new value does not follow from the pattern; state it, as in '(trunc:32 x)'".into(),
        );
    }
    Ok(rewrite)
}

/// The role of the set that `first` names.
fn role(rewrite: &Rewrite, sets: &Partition, first: ValueId) -> Role {
    let mut role = Role::Data;
    let has = |value: &ValueId| sets.0[*value] == first;
    for (value, instruction) in rewrite.instructions() {
        let inputs = &instruction.inputs;
        match instruction.signature {
            // An amount or a condition may also be shifted or compared, and then it can have any width.
            Signature::Shift(_) if has(&value) => return Role::Data,
            Signature::Compare if inputs.iter().any(has) => return Role::Data,
            Signature::Shift(values) if inputs[values..].iter().any(has) => role = Role::Amount(inputs[0]),
            Signature::Compare if has(&value) => role = Role::Condition,
            Signature::Select if has(&inputs[0]) => role = Role::Condition,
            Signature::Overflow if rewrite.overflow_of(value).iter().any(has) => role = Role::Condition,
            Signature::InRegister if instruction.immediate.iter().any(has) => role = Role::Immediate,
            _ => {}
        }
    }
    role
}

/// The widths to choose from.
#[derive(Clone, Copy)]
pub struct Widths<'a> {
    /// How many lanes every type has.
    pub lanes: u32,
    /// Those of data.
    pub data: &'a [u32],
    /// Those of conditions.
    pub conditions: &'a [u32],
    /// That of all amounts, or `None` for each to have the width of what it shifts.
    pub amount: Option<u32>,
}

/// A width for each type of a rewrite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Typing {
    /// How many lanes every type has.
    pub lanes: u32,
    /// The width of a lane of each value.
    pub widths: Vec<u32>,
}

impl Typing {
    /// The value of a part of an expression that depends on types alone.
    pub fn leaf(&self, leaf: &Expression) -> Option<u64> {
        match *leaf {
            Expression::Width(value) => Some(self.widths[value].into()),
            Expression::Lanes => Some(self.lanes.into()),
            _ => None,
        }
    }
}

impl Rewrite {
    /// Every choice among `widths` at which both sides are valid code, and which no guard rules out.
    pub fn typings(&self, widths: Widths) -> Vec<Typing> {
        let mut choices = vec![Vec::new()];
        for ty in &self.types {
            let own = match ty.role {
                _ if ty.width.is_some() => &[0][..],
                Role::Data => widths.data,
                Role::Condition => widths.conditions,
                Role::Amount(_) => &[0],
                Role::Immediate => &[64],
            };
            let extended =
                |start: &Vec<u32>| own.iter().map(|&it| [start, &[it][..]].concat()).collect::<Vec<_>>();
            choices = choices.iter().flat_map(extended).collect();
        }
        choices.into_iter().filter_map(|chosen| self.complete(chosen, widths)).collect()
    }

    /// The typing with the `chosen` width for each type, where 0 stands for one that follows from the others.
    fn complete(&self, mut chosen: Vec<u32>, widths: Widths) -> Option<Typing> {
        let typing = |chosen: &[u32]| Typing {
            lanes: widths.lanes,
            widths: self.values.iter().map(|value| chosen[value.ty]).collect(),
        };
        for (index, ty) in self.types.iter().enumerate() {
            if let Some(width) = &ty.width {
                chosen[index] = width.evaluate(&|leaf| typing(&chosen).leaf(leaf))?.try_into().ok()?;
            }
        }
        for (index, ty) in self.types.iter().enumerate() {
            if let (Role::Amount(shifted), None) = (ty.role, &ty.width) {
                chosen[index] = widths.amount.unwrap_or(chosen[self.values[shifted].ty]);
            }
        }
        let typing = typing(&chosen);
        let are_casts_valid = self.instructions().all(|(value, instruction)| {
            let change =
                instruction.inputs.first().map(|&input| typing.widths[value].cmp(&typing.widths[input]));
            match instruction.signature {
                Signature::Extension => change.is_some_and(|it| it.is_gt()),
                Signature::Truncation => change.is_some_and(|it| it.is_lt()),
                _ => true,
            }
        });
        let mut floats =
            self.instructions().filter_map(|(value, instruction)| instruction.float_operand(value));
        let has_float_formats = floats.all(|float| matches!(typing.widths[float], 16 | 32 | 64));
        let may_hold = |guard: &Expression| guard.evaluate(&|leaf| typing.leaf(leaf)) != Some(0);
        let is_valid = are_casts_valid && has_float_formats && !chosen.contains(&0);
        (is_valid && self.guards.iter().all(may_hold)).then_some(typing)
    }
}
