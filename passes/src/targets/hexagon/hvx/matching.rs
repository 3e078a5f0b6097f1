//! Guesses values for a form's variables with which it might compute a goal.
//!
//! A guess need not be right: the search applies the form's definition to it, and keeps it only if that gives the goal.

use super::catalogue::Pattern;
use super::formula::{Formula, Formulas, INFINITY, Int, Linear, Node, Origin};
use bittracker::semantics::Op;
use smallvec::{SmallVec, smallvec};

/// A value for each variable.
pub(super) type Guess = SmallVec<[Option<Formula>; 5]>;
type Guesses = SmallVec<[Guess; 2]>;
type Pairs = SmallVec<[[Formula; 2]; 4]>;

/// How many terms of a sum may be the one that is taken out of it first. More would multiply the search.
const FIRST_TERMS: usize = 3;

pub(super) struct Matcher<'a> {
    pub formulas: &'a mut Formulas,
    pub pattern: &'a Pattern,
    /// How many low bits of the goal count.
    pub bits: u32,
}

/// The amounts by which an instruction that computes `goal` might shift.
pub(super) fn amounts(formulas: &mut Formulas, goal: Formula, width: u32) -> SmallVec<[u32; 8]> {
    let mut amounts = SmallVec::<[u32; 8]>::new();
    let sum = formulas.linear(goal);
    for &(term, factor) in sum.terms.iter().take(FIRST_TERMS) {
        amounts.push(factor.trailing_zeros());
        match *formulas.node(term) {
            Node::Shift(_, by) => amounts.push(by),
            Node::Wrap(_, own, true) => amounts.push(width.saturating_sub(own)),
            _ => {}
        }
    }
    let inner = match sum.terms[..] {
        [(term, 1)] if let Node::Clamp(inner, ..) = *formulas.node(term) => inner,
        _ => goal,
    };
    if let Some((inner, by)) = as_shift(formulas, inner) {
        let zeros = formulas.linear(inner).numbers().map(Int::trailing_zeros).collect::<SmallVec<[u32; 8]>>();
        amounts.extend(zeros.into_iter().chain([0, 8, 16]).map(|first| by.saturating_sub(first)));
    }
    // This one stands for an amount that is not constant.
    amounts.push(0);
    amounts.sort_unstable();
    amounts.dedup();
    amounts
}

/// `goal` as a formula and the shift of it.
fn as_shift(formulas: &mut Formulas, goal: Formula) -> Option<(Formula, u32)> {
    match formulas.node(goal).clone() {
        Node::Shift(inner, by) => Some((inner, by)),
        Node::Sum(sum) => formulas.absorb_shift(&sum),
        Node::Clamp(inner, least, most) => {
            let (inner, by) =
                as_shift(formulas, inner).filter(|it| it.1 <= 32 && least.abs().max(most.abs()) < 1 << 48)?;
            Some((formulas.clamp(inner, least << by, ((most + 1) << by) - 1), by))
        }
        _ => None,
    }
}

/// A formula whose shift by `by` is `goal`.
pub(super) fn unshifted(formulas: &mut Formulas, goal: Formula, by: u32) -> Option<Formula> {
    let (inner, own) = match *formulas.node(goal) {
        _ if by == 0 => return Some(goal),
        Node::Wrap(inner, _, true) => (inner, 0),
        _ => as_shift(formulas, goal)?,
    };
    Some(if own >= by { formulas.shift(inner, own - by) } else { formulas.affine(inner, 1 << (by - own), 0) })
}

impl Matcher<'_> {
    /// The ways to extend `guess` so that `part` of the pattern might be `goal`.
    pub fn guesses(&mut self, part: Formula, goal: Formula, mut guess: Guess) -> Guesses {
        let own = self.formulas.node(goal).clone();
        let one = |a, b| -> Pairs { smallvec![[a, b]] };
        let both = |a, b| -> Pairs { smallvec![[a, b], [b, a]] };
        match (self.pattern.formulas.node(part), own) {
            (Node::Const(_), _) => smallvec![guess],
            (Node::Input(input), _) => {
                let fits = match input.origin {
                    Origin::Vector => true,
                    Origin::Predicate => self.formulas[goal].is_condition,
                    Origin::Scalar { .. } => self.is_scalar(goal),
                };
                guess[usize::from(input.index)] = Some(goal);
                if fits { smallvec![guess] } else { Guesses::new() }
            }
            (&Node::Wrap(inner, ..), _) => self.guesses(inner, goal, guess),
            (&Node::Shift(inner, by), _) => match unshifted(self.formulas, goal, by) {
                Some(goal) => self.guesses(inner, goal, guess),
                None => Guesses::new(),
            },
            (&Node::Clamp(inner, least, most), _) => {
                let goal = self.unclamped(goal, (least, most), inner);
                self.guesses(inner, goal, guess)
            }
            (Node::Sum(sum), _) => self.of_sum(sum, goal, guess),
            (&Node::Product(a, b), _) => {
                let factors = self.factors(goal);
                self.of_pairs([a, b], factors, &guess)
            }
            (&Node::Min(a, b), Node::Min(c, d)) | (&Node::Max(a, b), Node::Max(c, d)) => {
                self.of_pairs([a, b], one(c, d), &guess)
            }
            (&Node::Min(a, b) | &Node::Max(a, b), _) => {
                let parts = self.one_bound(part, goal);
                self.of_pairs([a, b], parts.into_iter().collect(), &guess)
            }
            (&Node::Abs(inner), Node::Abs(goal)) => self.guesses(inner, goal, guess),
            (&Node::Count(op, inner, _), Node::Count(same, goal, _)) if op == same => {
                self.guesses(inner, goal, guess)
            }
            (&Node::ShiftBy(op, a, b), Node::ShiftBy(same, c, d)) if op == same => {
                self.of_pairs([a, b], one(c, d), &guess)
            }
            (&Node::Logic(op, a, b), Node::Logic(same, c, d)) if op == same => {
                let is_symmetric =
                    [a, b].iter().all(|&it| matches!(self.pattern.formulas.node(it), Node::Input(_)));
                self.of_pairs([a, b], if is_symmetric { one(c, d) } else { both(c, d) }, &guess)
            }
            (&Node::Logic(Op::And, a, b), Node::Wrap(inner, width, false)) => {
                let mask = self.formulas.constant((1 << width) - 1);
                self.of_pairs([a, b], one(inner, mask), &guess)
            }
            (&Node::Equal(a, b), Node::Equal(c, d)) => self.of_pairs([a, b], one(c, d), &guess),
            (&Node::Less(a, b), _) => {
                let sides = self.sides(goal);
                self.of_pairs([a, b], sides, &guess)
            }
            (&Node::Select(condition, a, b), _) => self.of_select([condition, a, b], goal, guess),
            _ => Guesses::new(),
        }
    }

    fn is_scalar(&self, goal: Formula) -> bool {
        match *self.formulas.node(goal) {
            Node::Const(_) => true,
            Node::Input(input) => matches!(input.origin, Origin::Scalar { .. }),
            Node::Wrap(inner, ..) => self.is_scalar(inner),
            _ => false,
        }
    }

    fn of_pairs(&mut self, parts: [Formula; 2], pairs: Pairs, guess: &Guess) -> Guesses {
        let mut all = Guesses::new();
        for [first, second] in pairs {
            for guess in self.guesses(parts[0], first, guess.clone()) {
                all.extend(self.guesses(parts[1], second, guess));
            }
        }
        all
    }

    /// The low bits of `goal` as a formula between two bounds, which lie between those given.
    fn as_clamp(&mut self, goal: Formula, (floor, ceiling): (Int, Int)) -> Option<(Formula, Int, Int)> {
        let (clamp, offset) = self.formulas.split_constant(goal);
        let Node::Clamp(inner, least, most) = *self.formulas.node(clamp) else { return None };
        let lowest = (least + offset - floor).rem_euclid(1 << self.bits) + floor - least;
        let offset = [offset, lowest]
            .into_iter()
            .find(|offset| floor <= least + offset && most + offset <= ceiling)?;
        Some((self.formulas.affine(inner, 1, offset), least + offset, most + offset))
    }

    /// What is left to do to make `goal` before a clamp of the pattern's `inner` to these bounds.
    fn unclamped(&mut self, goal: Formula, (floor, ceiling): (Int, Int), inner: Formula) -> Formula {
        let Some((goal, least, most)) = self.as_clamp(goal, (floor, ceiling)) else { return goal };
        let range = self.pattern.formulas[inner];
        self.formulas.clamp(
            goal,
            if least <= floor { range.least } else { least },
            if most >= ceiling { range.most } else { most },
        )
    }

    /// A clamp as a formula, and the one bound that the pattern's minimum or maximum could set.
    fn one_bound(&mut self, part: Formula, goal: Formula) -> Option<[Formula; 2]> {
        let range = self.pattern.formulas[part];
        let (inner, least, most) = self.as_clamp(goal, (range.least, range.most))?;
        let (own, is_min) = (self.formulas[inner], matches!(self.pattern.formulas.node(part), Node::Min(..)));
        let (rest, bound) = match is_min {
            true if most < own.most.min(range.most) => (self.formulas.clamp(inner, least, range.most), most),
            false if least > own.least.max(range.least) => {
                (self.formulas.clamp(inner, range.least, most), least)
            }
            _ => return None,
        };
        Some([rest, self.formulas.constant(bound)])
    }

    /// The two sides of a compare that gives the condition `goal`.
    fn sides(&mut self, goal: Formula) -> Pairs {
        let negation = self.formulas.not(goal);
        // Any condition is also a vector of zeros and ones, which can be narrowed or widened.
        let mut sides: Pairs = smallvec![[self.formulas.constant(0), goal]];
        match (self.formulas.node(goal), self.formulas.node(negation)) {
            (&Node::Less(a, b), _) => sides.push([a, b]),
            (_, &Node::Less(a, b)) if let Some(bound) = self.formulas.as_constant(a) => {
                sides.push([b, self.formulas.constant(bound + 1)]);
            }
            _ => {}
        }
        sides
    }

    fn of_select(&mut self, [condition, a, b]: [Formula; 3], goal: Formula, guess: Guess) -> Guesses {
        // The pattern of a shift by a vector selects by the sign of the amount.
        if !matches!(self.pattern.formulas.node(condition), Node::Input(_)) {
            return [a, b].into_iter().flat_map(|arm| self.guesses(arm, goal, guess.clone())).collect();
        }
        let sum = self.formulas.linear(goal);
        let [test, then, otherwise] = match *self.formulas.node(goal) {
            Node::Select(test, then, otherwise) => [test, then, otherwise],
            _ if let Some(&(test, factor)) =
                sum.terms.iter().find(|term| self.formulas[term.0].is_condition) =>
            {
                let rest = self.formulas.add(goal, test, -factor);
                [test, self.formulas.affine(rest, 1, factor), rest]
            }
            _ => return Guesses::new(),
        };
        let negation = self.formulas.not(test);
        let mut all = Guesses::new();
        for (test, arms) in [(test, [then, otherwise]), (negation, [otherwise, then])] {
            for guess in self.guesses(condition, test, guess.clone()) {
                all.extend(self.of_pairs([a, b], smallvec![arms], &guess));
            }
        }
        all
    }

    /// The ways to write `goal` as a product.
    fn factors(&mut self, goal: Formula) -> Pairs {
        let sum = self.formulas.linear(goal);
        let Some(&(first, leading)) = sum.terms.first() else { return Pairs::new() };
        let common = sum.numbers().fold(0, gcd) * leading.signum();
        let mut factors = Pairs::new();
        if let (Node::Product(a, b), 1, 0) =
            (self.formulas.node(first).clone(), sum.terms.len(), sum.constant)
        {
            factors
                .extend([[self.formulas.affine(a, leading, 0), b], [a, self.formulas.affine(b, leading, 0)]]);
            factors.dedup();
        }
        // A factor of 1 is of use only where the instruction also adds.
        if common != 1
            || matches!(self.pattern.formulas.node(self.pattern.root), Node::Sum(_)) && sum.terms.len() == 1
        {
            factors.push([self.formulas.sum(sum.quotient(common)), self.formulas.constant(common)]);
        }
        factors.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect()
    }

    /// One term of the pattern takes what the others leave of `goal`: the accumulator, or else the first.
    fn of_sum(&mut self, pattern: &Linear, goal: Formula, guess: Guess) -> Guesses {
        let rest = self.formulas.linear(goal).plus(&Linear::number(pattern.constant), -1);
        let mut terms = pattern.terms.clone();
        terms.sort_by_key(|&(term, factor)| (factor < 0, self.pattern.formulas[term].size > 2, term));
        let is_pointless = match terms[..] {
            // A complement would match anything.
            [(_, -1)] => rest.terms.iter().any(|term| term.1 > 0),
            _ => terms.len() > 3 || rest.terms.is_empty(),
        };
        if is_pointless { Guesses::new() } else { self.of_terms(&terms, rest, guess) }
    }

    fn of_terms(&mut self, terms: &[(Formula, Int)], goal: Linear, guess: Guess) -> Guesses {
        let Some((&(term, factor), others)) = terms.split_last() else { return smallvec![guess] };
        let mut all = Guesses::new();
        for part in if others.is_empty() { smallvec![goal.clone()] } else { parts(&goal, factor) } {
            let rest = goal.clone().plus(&part, -1);
            let leaves_nothing = !others.is_empty() && rest == Linear::default() && factor == 1;
            if leaves_nothing || part.numbers().any(|number| number % factor != 0) {
                continue;
            }
            let part = self.formulas.sum(part.quotient(factor));
            for guess in self.guesses(term, part, guess.clone()) {
                all.extend(self.of_terms(others, rest.clone(), guess));
            }
        }
        all
    }
}

/// The parts of `sum` that a term of a pattern with this `factor` might take.
fn parts(sum: &Linear, factor: Int) -> SmallVec<[Linear; 4]> {
    let such = |is_wanted: &dyn Fn(Int) -> bool| Linear {
        terms: sum.terms.iter().copied().filter(|term| is_wanted(term.1)).collect(),
        constant: 0,
    };
    let mut parts: SmallVec<[Linear; 4]> = smallvec![Linear::number(sum.constant)];
    let choices = if sum.terms.len() <= FIRST_TERMS { FIRST_TERMS } else { 1 };
    for &(term, own) in sum.terms.iter().filter(|term| factor > 0 || term.1 < 0).take(choices) {
        parts.extend([Linear::term(term, own), such(&|other| other.abs() == own.abs())]);
        if factor == 1 && (2..=3).contains(&own) || factor.abs() > 1 && own - factor == 1 {
            parts.push(Linear::term(term, factor));
        }
    }
    parts.push(such(&|own| if factor < 0 { own < 0 } else { factor > 1 && own % factor == 0 }));
    parts.extend((factor > 1).then(|| sum.clone()));
    let mut distinct = SmallVec::new();
    for part in parts.into_iter().filter(|part| *part != Linear::default() && part.constant.abs() < INFINITY)
    {
        if !distinct.contains(&part) {
            distinct.push(part);
        }
    }
    distinct
}

fn gcd(a: Int, b: Int) -> Int {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
