//! Which operands each opcode takes. The proofs have bittracker check every instruction, so a mistake here fails them.

/// How the types of an instruction's operands relate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// All have the result's type.
    Uniform,
    /// The one input is narrower than the result.
    Extension,
    /// The one input is wider than the result.
    Truncation,
    /// An extension, a truncation or nothing, as the widths require.
    Resize,
    /// The inputs have one type, and the result has another.
    Conversion,
    /// This many inputs have the result's type, and the rest are amounts.
    Shift(usize),
    /// A predicate and two inputs of one type give a condition.
    Compare,
    /// A condition chooses between two inputs of the result's type.
    Select,
    /// As [`Signature::Uniform`], with a condition as the second result.
    Overflow,
    /// One input of the result's type, and a number from 1 to below its width.
    InRegister,
}

/// The opcodes whose first two inputs a pattern matches in either order. Compares do too, with the predicate swapped.
pub const COMMUTATIVE: &[&str] = &[
    "add", "mul", "and", "or", "xor", "umulh", "smulh", "smin", "smax", "umin", "umax", "uaddsat", "saddsat",
    "uaddo", "saddo", "umulo", "smulo", "fadd", "fmul",
];

impl Signature {
    pub(crate) fn of(opcode: &str) -> Self {
        match opcode {
            "zext" | "sext" | "anyext" | "fpext" => Self::Extension,
            "trunc" | "fptrunc" | "trunc_ssat_s" | "trunc_ssat_u" | "trunc_usat_u" => Self::Truncation,
            "zext_or_trunc" | "sext_or_trunc" | "anyext_or_trunc" => Self::Resize,
            "ctlz" | "cttz" | "ctpop" | "ctlz_zero_undef" | "cttz_zero_undef" | "scmp" | "ucmp"
            | "sitofp" | "uitofp" | "fptosi" | "fptoui" => Self::Conversion,
            "shl" | "lshr" | "ashr" | "rotl" | "rotr" | "sshlsat" | "ushlsat" | "ubfx" | "sbfx" => {
                Self::Shift(1)
            }
            "fshl" | "fshr" => Self::Shift(2),
            "icmp" | "fcmp" => Self::Compare,
            "select" => Self::Select,
            "uaddo" | "saddo" | "usubo" | "ssubo" | "umulo" | "smulo" => Self::Overflow,
            "sext_inreg" => Self::InRegister,
            _ => Self::Uniform,
        }
    }

    /// Whether an instruction may have `count` inputs.
    pub(crate) fn takes(self, count: usize) -> bool {
        match self {
            Self::Uniform => count <= 3,
            Self::Extension | Self::Truncation | Self::Resize | Self::InRegister => count == 1,
            Self::Conversion => (1..=2).contains(&count),
            Self::Shift(values) => (values + 1..=3).contains(&count),
            Self::Compare | Self::Overflow => count == 2,
            Self::Select => count == 3,
        }
    }
}

/// Whether the operands of `opcode` may be pointers.
pub(crate) fn takes_pointers(opcode: &str) -> bool {
    matches!(opcode, "icmp" | "select" | "freeze" | "implicit_def")
}

/// Each predicate of a compare, with the one that holds when it does not.
const INTEGER_OPPOSITES: &[[&str; 2]] =
    &[["eq", "ne"], ["ult", "uge"], ["ule", "ugt"], ["slt", "sge"], ["sle", "sgt"]];
const FLOAT_OPPOSITES: &[[&str; 2]] = &[
    ["oeq", "une"],
    ["one", "ueq"],
    ["olt", "uge"],
    ["ole", "ugt"],
    ["ogt", "ule"],
    ["oge", "ult"],
    ["ord", "uno"],
];

/// The predicate of `opcode` that holds when `predicate` does not, or `None` if `predicate` is none of its own.
pub(crate) fn inverse(opcode: &str, predicate: &str) -> Option<&'static str> {
    let pairs = if opcode == "icmp" { INTEGER_OPPOSITES } else { FLOAT_OPPOSITES };
    pairs.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&it| it == predicate)?]))
}

/// The predicate that says the same of the exchanged inputs.
pub(crate) fn swapped(predicate: &str) -> String {
    let exchange = |letter| match letter {
        'l' => 'g',
        'g' => 'l',
        other => other,
    };
    predicate.chars().map(exchange).collect()
}
