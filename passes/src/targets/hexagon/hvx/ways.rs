//! The instructions that compute a goal in one step.
//!
//! A *goal* is a formula that the elements of some width must hold in their low bits. A *way* to reach it is a form with
//! a goal for each of its variables. Every way is checked by the form's definition, which is all that makes it right.

use super::catalogue::{self, Form, Holder};
use super::formula::{Formula, Formulas, Node, Origin, demanded_inputs};
use super::lift::Precedent;
use super::matching::{Guess, Matcher, amounts, unshifted};
use bittracker::mir::Function;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Goal {
    pub formula: Formula,
    pub bits: u32,
    pub width: u32,
    pub is_predicate: bool,
}

#[derive(Clone)]
pub(super) struct Way {
    pub form: &'static Form,
    /// By variable.
    pub goals: SmallVec<[Goal; 3]>,
}

pub(super) struct Ways {
    /// Those that the processor has.
    forms: Vec<&'static Form>,
    known: FxHashMap<Goal, Rc<[Way]>>,
}

impl Way {
    /// The goals of the variables that vectors hold, each with the deals that it has more than the instruction's lanes.
    pub fn vectors(&self) -> impl Iterator<Item = (Goal, u32)> {
        self.form.variables.iter().zip(&self.goals).filter_map(|(variable, &goal)| match variable.holder {
            Holder::Vectors { spread, .. } => Some((goal, spread.deals())),
            Holder::Scalar { .. } => None,
        })
    }
}

impl Ways {
    pub fn new(function: &Function) -> Self {
        let forms =
            catalogue::forms(function).iter().filter(|form| catalogue::has(function, form.opcode)).collect();
        Self { forms, known: FxHashMap::default() }
    }

    /// All the ways to `goal` that the patterns suggest.
    pub fn all(&mut self, formulas: &mut Formulas, goal: Goal) -> Rc<[Way]> {
        if let Some(known) = self.known.get(&goal) {
            return known.clone();
        }
        let (amounts, mut ways) = (amounts(formulas, goal.formula, goal.width), Vec::new());
        for &form in self
            .forms
            .iter()
            .filter(|form| (form.width, form.is_predicate) == (goal.width, goal.is_predicate))
        {
            for &amount in if form.amount.is_some() { &amounts[..] } else { &[0] } {
                let Some(pattern) = form.pattern(amount) else { continue };
                let mut start: Guess = smallvec![None; form.variables.len()];
                if let Some(variable) = form.amount.filter(|_| amount > 0) {
                    start[variable] = Some(formulas.constant(amount.into()));
                }
                for guess in (Matcher { formulas, pattern, bits: goal.bits }).guesses(
                    pattern.root,
                    goal.formula,
                    start,
                ) {
                    if !overflows(formulas, form, &guess, goal) {
                        ways.extend(checked(formulas, form, &guess, goal));
                    }
                }
            }
        }
        self.known.entry(goal).or_insert(ways.into()).clone()
    }

    /// The ways to `goal` by the forms that compute what `precedent` does.
    pub fn like(&self, formulas: &mut Formulas, precedent: &Precedent, goal: Goal) -> SmallVec<[Way; 1]> {
        let width = precedent.reading.width;
        let is_wanted = match goal.is_predicate {
            true => width < 8 && formulas.wrap(precedent.formula, 1, false) == goal.formula,
            false => width == goal.width && formulas.low(precedent.formula, goal.bits) == goal.formula,
        };
        let nodes = precedent.reading.definition.nodes();
        let is_alike =
            |form: &&&'static Form| form.width == goal.width && form.reading.definition.nodes() == nodes;
        let way = |&form: &&'static Form| {
            let mut guess: Guess = smallvec![None; form.variables.len()];
            for (&(variable, offset), &input) in form.inputs.iter().zip(&precedent.inputs) {
                guess[variable] = match form.variables[variable].holder {
                    Holder::Vectors { is_predicate: true, .. } => Some(formulas.wrap(input, 1, false)),
                    _ => unshifted(formulas, input, offset)
                        .or_else(|| Some(formulas.affine(input, 1 << offset, 0))),
                };
            }
            checked(formulas, form, &guess, goal)
        };
        if is_wanted { self.forms.iter().filter(is_alike).filter_map(way).collect() } else { SmallVec::new() }
    }
}

/// Whether `guess` gives a narrow variable more than it holds. Most wrong guesses do, and this is quicker than a check.
fn overflows(formulas: &Formulas, form: &Form, guess: &Guess, goal: Goal) -> bool {
    let is_too_wide =
        |width: u32, value: Formula| (formulas[value].most - formulas[value].least) >> width != 0;
    let mut variables = form.variables.iter().zip(guess);
    form.parts == 1
        && variables.any(|(it, value)| {
            it.width < goal.bits && value.is_some_and(|value| is_too_wide(it.width, value))
        })
}

/// The way to `goal` by `form`, if its definition shows that `guess` is right.
fn checked(formulas: &mut Formulas, form: &'static Form, guess: &Guess, goal: Goal) -> Option<Way> {
    let values: SmallVec<[Formula; 5]> = guess.iter().copied().collect::<Option<_>>()?;
    let result = form.apply(formulas, &values)?;
    if form.is_predicate != goal.is_predicate
        || goal.formula != if goal.is_predicate { result } else { formulas.low(result, goal.bits) }
    {
        return None;
    }
    let number = |&(variable, _): &(usize, u32)| {
        let amount = formulas.as_constant(values[variable]).filter(|_| form.amount == Some(variable));
        amount.map(|amount| amount as u64 & ((1 << form.variables[variable].width) - 1))
    };
    let demands = match form.parts {
        1 => demanded_inputs(
            form.reading,
            goal.bits.min(form.reading.width),
            &form.inputs.iter().map(number).collect::<SmallVec<[_; 8]>>(),
        ),
        _ => smallvec![form.reading.width; 2],
    };
    let mut goals = SmallVec::new();
    for (index, variable) in form.variables.iter().enumerate() {
        let own = form.inputs.iter().zip(&demands).filter(|(input, _)| input.0 == index);
        let bits = own.map(|(input, demand)| input.1 + demand).max()?.max(1);
        let is_predicate = matches!(variable.holder, Holder::Vectors { is_predicate: true, .. });
        let (formula, bits) = match variable.holder {
            _ if is_predicate => (Some(values[index]).filter(|&it| formulas[it].is_condition)?, 1),
            Holder::Scalar { .. } => (formulas.low(values[index], variable.width), variable.width),
            Holder::Vectors { .. } => (formulas.low(values[index], bits), bits),
        };
        if let Holder::Scalar { operand, .. } = variable.holder {
            // A register can fill a scalar operand only if nothing else has a part in that.
            let sharers = form
                .variables
                .iter()
                .filter(|it| matches!(it.holder, Holder::Scalar { operand: own, .. } if own == operand));
            match *formulas.node(formula) {
                Node::Const(_) => {}
                Node::Input(input)
                    if matches!(input.origin, Origin::Scalar { .. }) && sharers.count() == 1 => {}
                _ => return None,
            }
        }
        goals.push(Goal { formula, bits, width: variable.width, is_predicate });
    }
    Some(Way { form, goals })
}
