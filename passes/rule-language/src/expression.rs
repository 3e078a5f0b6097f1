//! Arithmetic on constants, for guards and for new constants. Every value has 64 bits, and true is 1.

use crate::ValueId;

/// A number that is known once a pattern has matched.
#[derive(Clone, Debug)]
pub enum Expression {
    /// A literal.
    Number(u64),
    /// The bits of a constant of the pattern, zero-extended.
    Constant(ValueId),
    /// The width of one lane of a value.
    Width(ValueId),
    /// How many lanes the root has.
    Lanes,
    /// What analysis knows of an input of the pattern.
    Fact(Fact, ValueId),
    /// An operator on two arguments. One that takes a single argument ignores the second.
    Apply(&'static Operator, Box<[Expression; 2]>),
}

/// A question about a register. The answer holds in each lane that is not poison, and 0 is always a safe one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// The bits that are 0.
    Zeros,
    /// The bits that are 1.
    Ones,
    /// Whether it is neither poison nor undefined.
    NeverPoison,
    /// Whether it is zero or a power of two.
    AtMostOneBit,
    /// Whether it is a float that `G_FCANONICALIZE` would leave as it is.
    Canonical,
}

impl Fact {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "zeros" => Self::Zeros,
            "ones" => Self::Ones,
            "never_poison" => Self::NeverPoison,
            "at_most_one_bit" => Self::AtMostOneBit,
            "canonical" => Self::Canonical,
            _ => return None,
        })
    }
}

/// A function of `a` and `b`, as code and as its source. A test holds the proofs' reading to it.
#[derive(Debug)]
pub struct Operator {
    /// Its name as a function.
    pub name: &'static str,
    /// How many arguments it takes.
    pub arity: usize,
    /// Its value.
    pub apply: fn(u64, u64) -> u64,
    /// The source of [`Operator::apply`], for the matcher.
    pub rust: &'static str,
}

macro_rules! operators {
    ($($name:ident($a:ident $(, $b:ident)?) = $rust:expr;)*) => {
        /// Every operator.
        pub const OPERATORS: &[Operator] = &[$(Operator {
            name: stringify!($name),
            arity: [stringify!($a) $(, stringify!($b))?].len(),
            apply: |$a, _second| {
                $(let $b = _second;)?
                $rust
            },
            rust: stringify!($rust),
        }),*];
    };
}

operators! {
    add(a, b) = a.wrapping_add(b);
    sub(a, b) = a.wrapping_sub(b);
    mul(a, b) = a.wrapping_mul(b);
    udiv(a, b) = a.checked_div(b).unwrap_or(0);
    urem(a, b) = a.checked_rem(b).unwrap_or(a);
    and(a, b) = a & b;
    or(a, b) = a | b;
    xor(a, b) = a ^ b;
    shl(a, b) = a.unbounded_shl(b.min(64) as u32);
    lshr(a, b) = a.unbounded_shr(b.min(64) as u32);
    ashr(a, b) = (a as i64 >> b.min(63)) as u64;
    eq(a, b) = u64::from(a == b);
    ne(a, b) = u64::from(a != b);
    ult(a, b) = u64::from(a < b);
    ule(a, b) = u64::from(a <= b);
    ugt(a, b) = u64::from(a > b);
    uge(a, b) = u64::from(a >= b);
    both(a, b) = u64::from(a != 0 && b != 0);
    either(a, b) = u64::from(a != 0 || b != 0);
    mask(a) = !u64::MAX.unbounded_shl(a.min(64) as u32);
    is_power_of_two(a) = u64::from(a.is_power_of_two());
    trailing_zeros(a) = u64::from(a.trailing_zeros());
}

/// The symbol and the name of each infix operator, from the loosest binding to the tightest, as in Rust.
pub(crate) const INFIX: &[&[(&str, &str)]] = &[
    &[("||", "either")],
    &[("&&", "both")],
    &[("==", "eq"), ("!=", "ne"), ("<", "ult"), ("<=", "ule"), (">", "ugt"), (">=", "uge")],
    &[("|", "or")],
    &[("^", "xor")],
    &[("&", "and")],
    &[("<<", "shl"), (">>", "lshr")],
    &[("+", "add"), ("-", "sub")],
    &[("*", "mul"), ("/", "udiv"), ("%", "urem")],
];

impl Operator {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        OPERATORS.iter().find(|operator| operator.name == name)
    }
}

impl Expression {
    /// The operator called `name` on two arguments. That of two literals is a literal.
    pub(crate) fn apply(name: &str, a: Self, b: Self) -> Self {
        let operator = Operator::named(name).expect("the parser names only operators that exist");
        match [a, b] {
            [Self::Number(a), Self::Number(b)] => Self::Number((operator.apply)(a, b)),
            arguments => Self::Apply(operator, Box::new(arguments)),
        }
    }

    /// Its value, if `leaf` gives that of each part that is neither a literal nor an operator.
    pub fn evaluate(&self, leaf: &impl Fn(&Self) -> Option<u64>) -> Option<u64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Apply(operator, arguments) => {
                Some((operator.apply)(arguments[0].evaluate(leaf)?, arguments[1].evaluate(leaf)?))
            }
            _ => leaf(self),
        }
    }

    /// The facts that it asks for.
    pub fn facts(&self) -> Vec<(Fact, ValueId)> {
        match self {
            Self::Fact(fact, value) => vec![(*fact, *value)],
            Self::Apply(_, arguments) => arguments.iter().flat_map(Self::facts).collect(),
            _ => Vec::new(),
        }
    }

    /// The parts that `&&` joins.
    pub(crate) fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::Apply(Operator { name: "both", .. }, arguments) => {
                (*arguments).into_iter().flat_map(Self::conjuncts).collect()
            }
            single => vec![single],
        }
    }
}
