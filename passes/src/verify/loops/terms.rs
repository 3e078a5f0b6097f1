//! Shared terms. Two values with the same term are equal, and comparing terms takes constant time.
//!
//! Sums have a normal form, so that two ways to compute one address or one trip count meet. Everything else is
//! simplified only as far as it takes to read a branch condition.

use bittracker::mir::VReg;
use bittracker::semantics::{Op, low_mask, sign_extend};
use bittracker::target::{Opcode, SubReg};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// A longer sum is left as an operation on two shorter ones, so that a long accumulation stays linear in size.
const LONGEST_SUM: usize = 8;

/// A term without its constant part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Base(u32);

/// A base plus a constant, wrapping at the width of the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub base: Base,
    pub offset: u64,
}

impl From<Base> for Term {
    fn from(base: Base) -> Self {
        Self { base, offset: 0 }
    }
}

/// Bases in ascending order, each with a factor that is not zero.
pub type Addends = SmallVec<[(Base, u64); 2]>;

/// A function of which nothing is known but that equal arguments give equal results.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Uninterpreted {
    /// The result of an instruction at this position.
    Result(Opcode, usize),
    /// What an instruction asks of memory and the machine.
    Request(Opcode),
    /// Their answer to a request, given the last event that bears on it.
    Answer,
    /// A part of a vector register, or with no argument the index of that part.
    Part(SubReg),
    /// An operand that is known by its spelling.
    Text(Box<str>),
    /// What an `undef` operand reads.
    Undefined,
}

/// What a base stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Zero,
    /// The value of a register of the original function.
    Register(VReg),
    /// A value that equals no other.
    Fresh(u32),
    Sum(Addends),
    Apply(Op, SmallVec<[Term; 3]>),
    Call(Uninterpreted, SmallVec<[Term; 3]>),
}

struct Entry {
    shape: Shape,
    width: u32,
    varies: bool,
}

/// The table of terms.
#[derive(Default)]
pub struct Terms {
    entries: Vec<Entry>,
    ids: FxHashMap<(Shape, u32), Base>,
    /// By width.
    zeros: Vec<Option<Base>>,
}

impl Terms {
    pub fn shape(&self, base: Base) -> &Shape {
        &self.entries[base.0 as usize].shape
    }

    pub fn width(&self, term: Term) -> u32 {
        self.entries[term.base.0 as usize].width
    }

    /// Whether the term holds a leaf that was made as varying.
    pub fn varies(&self, term: Term) -> bool {
        self.entries[term.base.0 as usize].varies
    }

    fn push(&mut self, shape: Shape, width: u32, varies: bool) -> Base {
        self.entries.push(Entry { shape, width, varies });
        Base(self.entries.len() as u32 - 1)
    }

    fn intern(&mut self, shape: Shape, width: u32, varies: bool) -> Term {
        let next = Base(self.entries.len() as u32);
        let base = *self.ids.entry((shape, width)).or_insert_with_key(|(shape, _)| {
            self.entries.push(Entry { shape: shape.clone(), width, varies });
            next
        });
        base.into()
    }

    pub fn constant(&mut self, value: u64, width: u32) -> Term {
        self.zeros.resize(65, None);
        let base = match self.zeros[width as usize] {
            Some(base) => base,
            None => self.push(Shape::Zero, width, false),
        };
        self.zeros[width as usize] = Some(base);
        Term { base, offset: value & low_mask(width) }
    }

    pub fn as_constant(&self, term: Term) -> Option<u64> {
        matches!(self.shape(term.base), Shape::Zero).then_some(term.offset)
    }

    pub fn as_signed(&self, term: Term) -> Option<i64> {
        self.as_constant(term).map(|value| sign_extend(value, self.width(term)))
    }

    pub fn register(&mut self, reg: VReg, width: u32, varies: bool) -> Term {
        self.intern(Shape::Register(reg), width, varies)
    }

    pub fn fresh(&mut self, width: u32, varies: bool) -> Term {
        self.push(Shape::Fresh(self.entries.len() as u32), width, varies).into()
    }

    pub fn call(&mut self, function: Uninterpreted, args: &[Term], width: u32) -> Term {
        let varies = args.iter().any(|&arg| self.varies(arg));
        self.intern(Shape::Call(function, args.into()), width, varies)
    }

    pub fn addends(&self, base: Base) -> Addends {
        match self.shape(base) {
            Shape::Zero => Addends::new(),
            Shape::Sum(addends) => addends.clone(),
            _ => smallvec![(base, 1)],
        }
    }

    pub fn plus(&self, term: Term, constant: u64) -> Term {
        Term { offset: term.offset.wrapping_add(constant) & low_mask(self.width(term)), ..term }
    }

    /// `a + factor * b`.
    pub fn add_multiple(&mut self, a: Term, factor: u64, b: Term) -> Term {
        let (width, constant) = (self.width(a), factor.wrapping_mul(b.offset));
        if self.as_constant(b).is_some() {
            return self.plus(a, constant);
        }
        let mut addends = self.addends(a.base);
        for (base, times) in self.addends(b.base) {
            let times = times.wrapping_mul(factor);
            match addends.binary_search_by_key(&base, |addend| addend.0) {
                Ok(at) => addends[at].1 = addends[at].1.wrapping_add(times),
                Err(at) => addends.insert(at, (base, times)),
            }
        }
        addends.retain(|(_, times)| {
            *times &= low_mask(width);
            *times != 0
        });
        let sum = match addends[..] {
            [] => self.constant(0, width),
            [(base, 1)] => base.into(),
            _ if addends.len() > LONGEST_SUM => {
                let b = self.scale(b.base.into(), factor);
                self.unsimplified(Op::Add, &[a.base.into(), b], width)
            }
            _ => {
                let varies = addends.iter().any(|&(base, _)| self.varies(base.into()));
                self.intern(Shape::Sum(addends), width, varies)
            }
        };
        self.plus(sum, a.offset.wrapping_add(constant))
    }

    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.add_multiple(a, 1, b)
    }

    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        self.add_multiple(a, u64::MAX, b)
    }

    pub fn scale(&mut self, term: Term, factor: u64) -> Term {
        let zero = self.constant(0, self.width(term));
        self.add_multiple(zero, factor, term)
    }

    /// `term` cut or extended with zeros.
    pub fn resize(&mut self, term: Term, width: u32) -> Term {
        let op = if width < self.width(term) { Op::Slice(0) } else { Op::Zext };
        self.apply(op, &[term], width)
    }

    fn unsimplified(&mut self, op: Op, args: &[Term], width: u32) -> Term {
        let varies = args.iter().any(|&arg| self.varies(arg));
        self.intern(Shape::Apply(op, args.into()), width, varies)
    }

    /// The operation and arguments of a term that is nothing more.
    pub fn operation(&self, term: Term) -> Option<(Op, SmallVec<[Term; 3]>)> {
        match self.shape(term.base) {
            Shape::Apply(op, args) if term.offset == 0 => Some((*op, args.clone())),
            _ => None,
        }
    }

    /// An operation of the algebra, other than an operand or a load.
    pub fn apply(&mut self, op: Op, args: &[Term], width: u32) -> Term {
        let constants = [0, 1, 2].map(|at| args.get(at).map_or(Some(0), |&arg| self.as_constant(arg)));
        if let [Some(a), Some(b), Some(c)] = constants
            && op != Op::Undefined
        {
            let first_width = args.first().map_or(width, |&first| self.width(first));
            return self.constant(op.apply(width, first_width, [a, b, c]), width);
        }
        match (op, args, constants) {
            (Op::Zext | Op::Sext | Op::Slice(0), &[a], _) if self.width(a) == width => a,
            (Op::Slice(low), &[a], _) => self.slice(a, low, width),
            (Op::Add, &[a, b], _) => self.add(a, b),
            (Op::Sub, &[a, b], _) => self.subtract(a, b),
            (Op::Not, &[a], _) => {
                let negated = self.scale(a, u64::MAX);
                self.plus(negated, u64::MAX)
            }
            (Op::Mul, &[a, _], [_, Some(factor), _]) | (Op::Mul, &[_, a], [Some(factor), ..]) => {
                self.scale(a, factor)
            }
            (Op::Shl, &[a, _], [_, Some(amount), _]) if amount < 64 => self.scale(a, 1 << amount),
            (Op::Lshr | Op::Ashr, &[a, _], [_, Some(0), _]) => a,
            (Op::Lshr | Op::Ashr, &[a, _], [_, Some(amount), _]) => {
                let amount = self.constant(amount, 64);
                self.unsimplified(op, &[a, amount], width)
            }
            // An equation has one argument, which it compares with zero.
            (Op::Eq, &[a, b], _) => {
                let difference = self.subtract(a, b).min(self.subtract(b, a));
                match self.as_constant(difference) {
                    Some(constant) => self.constant((constant == 0).into(), 1),
                    None => self.unsimplified(op, &[difference], 1),
                }
            }
            (Op::Select, &[_, if_set, if_clear], [Some(condition), ..]) => {
                [if_clear, if_set][condition as usize]
            }
            _ => self.unsimplified(op, args, width),
        }
    }

    fn slice(&mut self, term: Term, low: u8, width: u32) -> Term {
        let is_sum = term.offset != 0 || matches!(self.shape(term.base), Shape::Sum(_));
        if low == 0 && is_sum {
            let mut sum = self.constant(term.offset, width);
            for (base, factor) in self.addends(term.base) {
                let addend = self.part(base.into(), 0, width);
                sum = self.add_multiple(sum, factor, addend);
            }
            return sum;
        }
        self.part(term, low, width)
    }

    /// A slice that looks through one extension, concatenation or operation on predicates.
    fn part(&mut self, term: Term, low: u8, width: u32) -> Term {
        let (start, end) = (u32::from(low), u32::from(low) + width);
        let operation = self.operation(term);
        match operation.as_ref().map(|(op, args)| (*op, &args[..])) {
            Some((Op::Zext | Op::Sext, &[a]) | (Op::Concat, &[_, a]))
                if (start, end) == (0, self.width(a)) =>
            {
                a
            }
            Some((Op::Concat, &[a, b])) if (start, width) == (self.width(b), self.width(a)) => a,
            Some((op @ (Op::And | Op::Or), &[a, b])) if (start, end) == (0, 1) => {
                let is_simple = |term: Term| {
                    let mut addends = self.addends(term.base).into_iter();
                    addends.all(|(base, _)| !matches!(self.shape(base), Shape::Apply(Op::And | Op::Or, _)))
                };
                if !is_simple(a) || !is_simple(b) {
                    return self.unsimplified(Op::Slice(0), &[term], 1);
                }
                let bits = [a, b].map(|arg| self.resize(arg, 1));
                self.apply(op, &bits, 1)
            }
            _ => self.unsimplified(Op::Slice(low), &[term], width),
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub const WIDTH: u32 = 4;

    /// A random term over `leaves`, with its value when they have `values`.
    pub fn random(
        terms: &mut Terms,
        rng: &mut fastrand::Rng,
        leaves: &[(Term, u64)],
        depth: u32,
    ) -> (Term, u64) {
        if depth == 0 {
            let number = rng.u64(..1 << WIDTH);
            return if rng.bool() {
                (terms.constant(number, WIDTH), number)
            } else {
                leaves[rng.usize(..leaves.len())]
            };
        }
        let [a, b, c] = [0; 3].map(|_| {
            let depth = rng.u32(..depth);
            random(terms, rng, leaves, depth)
        });
        let mut apply = |op: Op, args: &[(Term, u64)], width| {
            let values = [0, 1, 2].map(|at| args.get(at).map_or(0, |arg| arg.1));
            let value = op.apply(width, terms.width(args[0].0), values);
            (terms.apply(op, &Vec::from_iter(args.iter().map(|arg| arg.0)), width), value)
        };
        let binary = [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Shl, Op::Lshr, Op::Ashr];
        match rng.usize(..binary.len() + 7) {
            0 => apply(Op::Not, &[a], WIDTH),
            1 => {
                let low = apply(Op::Slice(rng.u8(..2)), &[a], rng.u32(1..WIDTH));
                apply([Op::Zext, Op::Sext][rng.usize(..2)], &[low], WIDTH)
            }
            2 => {
                let pair = apply(Op::Concat, &[a, b], 2 * WIDTH);
                apply(Op::Slice(rng.u8(..=4)), &[pair], WIDTH)
            }
            3..=5 => {
                let condition = apply([Op::Eq, Op::Ult, Op::Slt][rng.usize(..3)], &[a, b], 1);
                apply(Op::Select, &[condition, [a, b, c][rng.usize(..3)], [a, b, c][rng.usize(..3)]], WIDTH)
            }
            6 => apply([Op::LeadingZeros, Op::PopCount][rng.usize(..2)], &[a], WIDTH),
            choice => apply(binary[choice - 7], &[a, b], WIDTH),
        }
    }

    fn value(terms: &Terms, term: Term, leaves: &[(Term, u64)]) -> u64 {
        let width = terms.width(term);
        let base = match terms.shape(term.base) {
            Shape::Zero => 0,
            Shape::Sum(addends) => addends.iter().fold(0, |sum: u64, &(base, factor)| {
                sum.wrapping_add(value(terms, base.into(), leaves).wrapping_mul(factor))
            }),
            Shape::Apply(op, args) => {
                let values = [0, 1, 2].map(|at| args.get(at).map_or(0, |&arg| value(terms, arg, leaves)));
                op.apply(width, terms.width(args[0]), values)
            }
            _ => leaves.iter().find(|leaf| leaf.0.base == term.base).unwrap().1,
        };
        base.wrapping_add(term.offset) & low_mask(width)
    }

    #[test]
    fn simplification_keeps_values() {
        for seed in 0..5000 {
            let (mut terms, mut rng) = (Terms::default(), fastrand::Rng::with_seed(seed));
            let leaves = [0; 12].map(|_| (terms.fresh(WIDTH, false), rng.u64(..1 << WIDTH)));
            let (term, expected) = random(&mut terms, &mut rng, &leaves[..2 + seed as usize % 11], 5);
            assert_eq!(value(&terms, term, &leaves), expected, "seed {seed}");
        }
    }

    #[test]
    fn equal_sums_are_one_term() {
        let mut terms = Terms::default();
        let [a, b] = [0; 2].map(|_| terms.fresh(32, false));
        let sum = terms.add(terms.plus(a, 4), b);
        let twice = terms.scale(sum, 2);
        let back = terms.add_multiple(twice, -2i64 as u64, b);
        let doubled = terms.add(a, a);
        assert_eq!(back, terms.plus(doubled, 8));
    }
}
