//! A generic function under construction, and the one way to add an instruction to it.

use super::patterns::Pattern;
use crate::generate::debug_value;
use crate::generate::shape::Shape;
use crate::numbers::{one_of, percent};
use bittracker::target::{Target, Type};
use fastrand::Rng;
use std::fmt;

pub const BIT: Type = Type::scalar(1);
pub const WORD: Type = Type::scalar(32);
pub const PAIR: Type = Type::scalar(64);

/// A target's types, and the registers in which a function takes its arguments and leaves its result.
pub struct Convention {
    pub address_space: u32,
    /// The type of the index of a lane.
    pub index: Type,
    pub pointers: [&'static str; 2],
    pub words: [&'static str; 3],
    pub pairs: [&'static str; 2],
    /// The opcode that returns.
    pub leave: &'static str,
    pub result: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Value {
    pub reg: usize,
    pub ty: Type,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.reg)
    }
}

pub struct Reg {
    pub value: Value,
    pub block: usize,
    pub is_read: bool,
    /// Whether it is shown even if it is read, which defeats a rule that needs one use.
    pub is_shared: bool,
}

/// PHIs or the copies of arguments, then the other instructions, and then those that leave.
#[derive(Clone, Copy)]
pub enum Part {
    Top,
    Middle,
    Exit,
}

/// What a function may hold besides plain instructions.
pub struct Features {
    pub flags: bool,
    pub float_flags: &'static str,
    pub undefined: bool,
    pub ordered_accesses: bool,
    /// Calls, globals and stack objects.
    pub surroundings: bool,
    pub debug: bool,
}

pub struct Body {
    pub rng: Rng,
    pub target: &'static Target,
    pub convention: &'static Convention,
    pub features: Features,
    pub patterns: Vec<Pattern>,
    /// The type that the last pattern had. The next prefers it, so that they meet.
    pub favourite: Type,
    pub shape: Shape,
    /// The text of each block, by [`Part`].
    pub blocks: Vec<[String; 3]>,
    /// The block that is being filled.
    pub here: usize,
    pub regs: Vec<Reg>,
    /// The physical registers that have been copied in the entry block.
    pub arguments: Vec<(&'static str, Value)>,
    /// How many words have been stored for the world to see.
    pub shown: i64,
    /// The blocks that branch on a bound of a word, each with that word and the number of bits below the bound.
    pub bounds: Vec<(usize, Value, u32)>,
}

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

const FLOAT_OPCODES: [&str; 8] =
    ["G_FADD", "G_FSUB", "G_FMUL", "G_FMA", "G_FNEG", "G_FCMP", "G_FPTRUNC", "G_INTRINSIC"];
const FLOAT_FLAGS: [&str; 6] =
    ["", "contract ", "nsz ", "nsz contract ", "nsz contract reassoc ", "nnan nsz contract reassoc "];

/// The flags that an integer opcode may carry.
fn flags_of(opcode: &str) -> &'static [&'static str] {
    match opcode {
        "G_ADD" | "G_SUB" | "G_MUL" | "G_SHL" | "G_TRUNC" => &["nuw ", "nsw ", "nuw nsw "],
        "G_LSHR" | "G_ASHR" | "G_UDIV" | "G_SDIV" => &["exact "],
        "G_OR" => &["disjoint "],
        "G_ZEXT" => &["nneg "],
        "G_ICMP" => &["samesign "],
        _ => &[""],
    }
}

impl Body {
    pub fn new(mut rng: Rng, target: &'static Target, convention: &'static Convention) -> Self {
        let [flags, undefined, ordered_accesses, surroundings, debug] =
            [55, 10, 12, 15, 10].map(|chance| percent(&mut rng, chance));
        let surroundings = surroundings && target.name() == "aarch64";
        let shape = Shape::new(&mut rng);
        Self {
            target,
            convention,
            features: Features {
                flags,
                float_flags: one_of(&mut rng, &FLOAT_FLAGS),
                undefined,
                ordered_accesses,
                surroundings,
                debug,
            },
            patterns: Vec::new(),
            favourite: one_of(&mut rng, &[WORD, WORD, PAIR]),
            blocks: vec![Default::default(); shape.exits.len()],
            shape,
            here: 0,
            regs: Vec::new(),
            arguments: Vec::new(),
            shown: 0,
            bounds: Vec::new(),
            rng,
        }
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        percent(&mut self.rng, chance)
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        one_of(&mut self.rng, choices)
    }

    pub fn is_visible(&self, value: Value) -> bool {
        self.shape.dominates(self.regs[value.reg].block, self.here)
    }

    pub fn new_reg(&mut self, ty: Type, block: usize) -> Value {
        let value = Value { reg: self.regs.len(), ty };
        self.regs.push(Reg { value, block, is_read: false, is_shared: false });
        value
    }

    /// Adds an instruction to the block of its results, or else to this one. `text` is all after the `=`.
    pub fn write(&mut self, part: Part, results: &[Value], text: &str) {
        let numbers = text.split('%').skip(1).filter_map(|rest| rest.split([',', ' ']).next()?.parse().ok());
        numbers.for_each(|reg: usize| self.regs[reg].is_read = true);
        let block = results.first().map_or(self.here, |result| self.regs[result.reg].block);
        let written = list(results.iter().map(|result| format!("{result}:_({})", result.ty)));
        let equals = if results.is_empty() { "" } else { " = " };
        self.blocks[block][part as usize] += &format!("    {written}{equals}{text}\n");
        if let (Part::Middle, [first, ..]) = (part, results)
            && self.features.debug
            && self.percent(40)
        {
            self.write(part, &[], &debug_value(first.reg));
            self.regs[first.reg].is_read = false;
        }
    }

    /// Adds an instruction with results of these types, and now and then with flags.
    pub fn emit_many(&mut self, opcode: &str, types: &[Type], operands: &str) -> Vec<Value> {
        // A broken promise hides what follows it, so those are rare. Floats mostly have the same flags.
        let flags = match (FLOAT_OPCODES.contains(&opcode), self.rng.u8(..100)) {
            (true, 0..85) => self.features.float_flags,
            (true, _) => self.one_of(&FLOAT_FLAGS),
            (false, 0..30) if self.features.flags => self.one_of(flags_of(opcode)),
            (false, _) => "",
        };
        let results: Vec<_> = types.iter().map(|&ty| self.new_reg(ty, self.here)).collect();
        self.write(Part::Middle, &results, format!("{flags}{opcode} {operands}").trim_end());
        results
    }

    pub fn emit(&mut self, opcode: &str, ty: Type, operands: impl fmt::Display) -> Value {
        self.emit_many(opcode, &[ty], &operands.to_string())[0]
    }

    /// Adds an instruction that keeps its promises, by making none.
    pub fn plain(&mut self, opcode: &str, ty: Type, operands: impl fmt::Display) -> Value {
        let result = self.new_reg(ty, self.here);
        self.write(Part::Middle, &[result], &format!("{opcode} {operands}"));
        result
    }

    pub fn print(&self) -> String {
        let Convention { pointers, words, pairs, .. } = self.convention;
        let live_ins = list(pointers.iter().chain(words).chain(pairs).map(|name| format!("${name}")));
        let mut text = String::new();
        for (block, parts) in self.blocks.iter().enumerate() {
            text += &self.shape.heading(block);
            if block == 0 {
                text += &format!("    liveins: {live_ins}\n");
            }
            text += &parts.concat();
        }
        text
    }
}
