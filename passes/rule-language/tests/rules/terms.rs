//! Terms of bittracker's algebra over variables, and the question that a proof asks about them.

use bittracker::semantics::{Op, low_mask};
use rustc_hash::FxHashMap;

/// The position of a node in [`Terms::nodes`].
pub type Term = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: String,
    /// Whether the pattern may choose its value, after all the others are given.
    pub is_choice: bool,
    /// Whether it steers other values, as the amount of a shift does.
    pub is_control: bool,
    /// Where its lowest bit lands in a register.
    pub offset: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Variable(Variable),
    Apply(Op, Vec<Term>),
}

/// Equal terms share a node, and an operation on constants is a constant.
#[derive(Default)]
pub struct Terms {
    /// Each with its width, and after its arguments.
    pub nodes: Vec<(Node, u32)>,
    index: FxHashMap<(Node, u32), Term>,
}

/// One lane of one result. Each of the last two terms has one bit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lane {
    pub old: Term,
    pub new: Term,
    pub old_is_poison: Term,
    pub new_is_poison: Term,
}

/// Is there a value for each variable that meets the assumption, such that under every choice of the pattern's some
/// lane that was not poison is now poison or different?
#[derive(PartialEq, Eq, Hash)]
pub struct Question {
    pub nodes: Vec<(Node, u32)>,
    pub assumption: Term,
    pub lanes: Vec<Lane>,
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    No,
    /// With the values.
    Yes(String),
    Unknown,
}

impl Terms {
    fn add(&mut self, node: Node, width: u32) -> Term {
        *self.index.entry((node, width)).or_insert_with_key(|key| {
            self.nodes.push(key.clone());
            self.nodes.len() - 1
        })
    }

    pub fn width(&self, term: Term) -> u32 {
        self.nodes[term].1
    }

    pub fn variable(&mut self, variable: Variable, width: u32) -> Term {
        self.add(Node::Variable(variable), width)
    }

    pub fn constant(&mut self, value: u64, width: u32) -> Term {
        self.add(Node::Apply(Op::Const(value & low_mask(width)), Vec::new()), width)
    }

    pub fn as_constant(&self, term: Term) -> Option<u64> {
        if let Node::Apply(Op::Const(value), _) = self.nodes[term].0 { Some(value) } else { None }
    }

    pub fn apply(&mut self, op: Op, width: u32, arguments: &[Term]) -> Term {
        let Some(values) = arguments.iter().map(|&it| self.as_constant(it)).collect::<Option<Vec<_>>>()
        else {
            let mut arguments = arguments.to_vec();
            if matches!(op, Op::Mul | Op::Add | Op::And | Op::Or | Op::Xor | Op::Eq) {
                arguments.sort_unstable();
            }
            return self.add(Node::Apply(op, arguments), width);
        };
        let first_width = arguments.first().map_or(width, |&first| self.width(first));
        let value =
            op.apply(width, first_width, std::array::from_fn(|at| values.get(at).copied().unwrap_or(0)));
        self.constant(value, width)
    }

    /// An operation whose result is as wide as `a`.
    pub fn binary(&mut self, op: Op, a: Term, b: Term) -> Term {
        self.apply(op, self.width(a), &[a, b])
    }

    pub fn not(&mut self, a: Term) -> Term {
        self.apply(Op::Not, self.width(a), &[a])
    }

    pub fn is_zero(&mut self, a: Term) -> Term {
        let zero = self.constant(0, self.width(a));
        self.apply(Op::Eq, 1, &[a, zero])
    }

    /// Whether any of these bits is set.
    pub fn any(&mut self, bits: impl IntoIterator<Item = Term>) -> Term {
        let mut bits: Vec<_> = bits.into_iter().filter(|&bit| self.as_constant(bit) != Some(0)).collect();
        bits.sort_unstable();
        bits.dedup();
        bits.into_iter().reduce(|a, b| self.binary(Op::Or, a, b)).unwrap_or_else(|| self.constant(0, 1))
    }

    /// The low bits of `a`, or `a` with zeros above.
    pub fn resized(&mut self, a: Term, width: u32) -> Term {
        match self.width(a) {
            own if own == width => a,
            own => self.apply(if own < width { Op::Zext } else { Op::Slice(0) }, width, &[a]),
        }
    }

    /// The pieces side by side, lowest first.
    pub fn join(&mut self, pieces: &[Term]) -> Term {
        let above = |low, high| self.apply(Op::Concat, self.width(low) + self.width(high), &[high, low]);
        pieces.iter().copied().reduce(above).expect("there is a piece")
    }

    /// The [operator](bitopt_rules::Operator) of the rules' language with this name, on words of 64 bits.
    pub fn operator(&mut self, name: &str, a: Term, b: Term) -> Term {
        let [zero, one, ones] = [0, 1, u64::MAX].map(|value| self.constant(value, 64));
        let result = match name {
            "add" => self.binary(Op::Add, a, b),
            "sub" => self.binary(Op::Sub, a, b),
            "mul" => self.binary(Op::Mul, a, b),
            "udiv" => self.binary(Op::Udiv, a, b),
            "urem" => self.binary(Op::Urem, a, b),
            "and" => self.binary(Op::And, a, b),
            "or" => self.binary(Op::Or, a, b),
            "xor" => self.binary(Op::Xor, a, b),
            "shl" => self.binary(Op::Shl, a, b),
            "lshr" => self.binary(Op::Lshr, a, b),
            "ashr" => self.binary(Op::Ashr, a, b),
            "eq" => self.apply(Op::Eq, 1, &[a, b]),
            "ult" => self.apply(Op::Ult, 1, &[a, b]),
            "ugt" => self.apply(Op::Ult, 1, &[b, a]),
            "ne" | "uge" | "ule" => {
                let opposite =
                    [("ne", "eq"), ("uge", "ult"), ("ule", "ugt")].into_iter().find(|it| it.0 == name);
                let opposite = self.operator(opposite.expect("it is one of these").1, a, b);
                self.is_zero(opposite)
            }
            "both" | "either" => {
                let [a, b] = [a, b].map(|it| self.operator("ne", it, zero));
                self.binary(if name == "both" { Op::And } else { Op::Or }, a, b)
            }
            "mask" => {
                let above = self.binary(Op::Shl, ones, a);
                self.not(above)
            }
            "is_power_of_two" => {
                let count = self.apply(Op::PopCount, 64, &[a]);
                self.apply(Op::Eq, 1, &[count, one])
            }
            "trailing_zeros" => {
                let reversed = self.apply(Op::Reverse, 64, &[a]);
                self.apply(Op::LeadingZeros, 64, &[reversed])
            }
            _ => panic!("the proofs have no reading of '{name}'"),
        };
        self.resized(result, 64)
    }
}
