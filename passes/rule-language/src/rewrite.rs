//! One line of a rule, with one choice made among its alternatives.

use crate::{Expression, Signature, TypeId, ValueId};

/// A pattern, what replaces it, and when.
#[derive(Clone, Debug, Default)]
pub struct Rewrite {
    /// Its line in the file.
    pub line: usize,
    /// Its source, with the choices made.
    pub text: String,
    /// The values of the pattern and then those of the replacement, each after its inputs.
    pub values: Vec<Value>,
    /// How many of the values belong to the pattern.
    pub matched: usize,
    /// Each result of the pattern's root, with the value that takes its place.
    pub results: Vec<(ValueId, ValueId)>,
    /// What must be true for the rewrite to be right. The proof assumes these.
    pub guards: Vec<Expression>,
    /// What must be true for it to be wanted. The proof ignores these.
    pub conditions: Vec<Condition>,
    /// The types of the values. All have as many lanes as the root.
    pub types: Vec<Type>,
    /// How far it is proved.
    pub proof: Proof,
}

/// How far a rewrite is proved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Proof {
    /// At every width.
    #[default]
    Full,
    /// At widths up to this one, since the solver cannot follow it further.
    UpTo(u32),
    /// Not from the definitions, since one of its opcodes has none.
    Opaque,
}

/// A register.
#[derive(Clone, Debug)]
pub struct Value {
    /// What it is called, if anything.
    pub name: Option<String>,
    /// What makes it.
    pub def: Def,
    /// Its type.
    pub ty: TypeId,
}

/// What makes a value.
#[derive(Clone, Debug)]
pub enum Def {
    /// Anything.
    Input,
    /// Any constant that is the same in each lane.
    Constant,
    /// This constant, cut to the width of a lane.
    Number(Expression),
    /// This floating-point constant.
    Float(f64),
    /// The first result of an instruction.
    Instruction(Instruction),
    /// The second result of the instruction that makes this value.
    Overflow(ValueId),
}

/// A generic instruction.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// Its opcode, in lower case and without `G_`.
    pub opcode: String,
    /// Which operands it takes.
    pub signature: Signature,
    /// That of a compare, as MIR spells it.
    pub predicate: Option<String>,
    /// The registers that it reads.
    pub inputs: Vec<ValueId>,
    /// The number that follows them.
    pub immediate: Option<ValueId>,
    /// The flags that it must have in a pattern, or gets in a replacement.
    pub flags: Vec<String>,
    /// In a replacement: whether it also gets the flags of the root.
    pub keeps_flags: bool,
    /// In a pattern: whether its result must have a single use.
    pub is_single_use: bool,
}

impl Instruction {
    /// An operand that is a float, if it has any. `result` is its own.
    pub(crate) fn float_operand(&self, result: ValueId) -> Option<ValueId> {
        match self.opcode.as_str() {
            "freeze" | "fshl" | "fshr" => None,
            "sitofp" | "uitofp" => Some(result),
            opcode if opcode.starts_with('f') => self.inputs.first().copied(),
            _ => None,
        }
    }
}

/// What the values of a type are used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Anything.
    Data,
    /// The amounts by which this value is shifted.
    Amount(ValueId),
    /// The results of compares, and the conditions of selects.
    Condition,
    /// Immediate operands, which have 64 bits.
    Immediate,
}

/// The type that some values share.
#[derive(Clone, Debug)]
pub struct Type {
    /// Values of the pattern that have it. Valid code does not make the types of these equal, so the matcher compares
    /// them. There are none if only the replacement has this type.
    pub witnesses: Vec<ValueId>,
    /// The width of a lane, where the rule states it.
    pub width: Option<Expression>,
    /// What its values are used for.
    pub role: Role,
}

/// A call of a function in the matcher's module.
#[derive(Clone, Debug)]
pub struct Condition {
    /// The function.
    pub name: String,
    /// Values of the pattern.
    pub arguments: Vec<ValueId>,
    /// Whether it must return false.
    pub is_negated: bool,
}

impl Rewrite {
    /// The instruction that makes `value`, if one does.
    pub fn instruction(&self, value: ValueId) -> Option<&Instruction> {
        match &self.values[value].def {
            Def::Instruction(instruction) => Some(instruction),
            _ => None,
        }
    }

    /// The instruction that is replaced.
    pub fn root(&self) -> &Instruction {
        self.instruction(self.results[0].0).expect("the parser has seen that the pattern is an instruction")
    }

    /// Each instruction, with its first result.
    pub fn instructions(&self) -> impl Iterator<Item = (ValueId, &Instruction)> {
        (0..self.values.len()).filter_map(|value| Some((value, self.instruction(value)?)))
    }

    /// The second result of the instruction that makes `value`.
    pub fn overflow_of(&self, value: ValueId) -> Option<ValueId> {
        self.values.iter().position(|other| matches!(other.def, Def::Overflow(first) if first == value))
    }
}
