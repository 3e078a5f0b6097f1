//! A function under construction, and the one way to add an instruction to it.
//!
//! [`Body::emit`] reads the opcode table. It fills the operands that its caller leaves open, and makes the
//! others fit, so that an idiom says only what is particular to it.

use crate::generate::shape::Shape;
use crate::numbers::{immediate, one_of, percent};
use bittracker::semantics::{Definition, Op};
use bittracker::target::hexagon::{DOUBLE_REGS, HEXAGON, HVX_VR, HVX_WR, INT_REGS, PRED_REGS};
use bittracker::target::{Cpu, OpcodeFlags, OpcodeInfo, OperandInfo, RegClass, SubReg};
use fastrand::Rng;

/// Adds an instruction and gives its first result. Operands that are left out are chosen at random.
macro_rules! op {
    ($body:expr, $opcode:expr $(, $arg:expr)*) => {{
        let (opcode, args) = ($opcode, vec![$($crate::generate::hexagon::body::Arg::from($arg)),*]);
        $body.emit(opcode, args)
    }};
}

/// A register or a subregister.
#[derive(Clone, Copy, PartialEq)]
pub struct Value {
    pub reg: usize,
    pub sub: Option<SubReg>,
}

#[derive(Clone)]
pub enum Arg {
    Reg(Value),
    /// Where a register is needed, this becomes one that holds the number.
    Imm(i64),
    Text(String),
    /// To be chosen at random.
    Any,
}

impl From<Value> for Arg {
    fn from(value: Value) -> Self {
        Self::Reg(value)
    }
}

impl From<i64> for Arg {
    fn from(number: i64) -> Self {
        Self::Imm(number)
    }
}

impl From<&str> for Arg {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// One instruction.
#[derive(Clone, Default)]
pub struct Line {
    pub results: Vec<usize>,
    /// The opcode, after any flags or physical result.
    pub head: String,
    pub args: Vec<Arg>,
    /// The memory operand.
    pub memory: String,
}

impl Line {
    pub fn new(head: &str, args: impl Into<Vec<Arg>>) -> Self {
        Self { head: head.to_owned(), args: args.into(), ..Self::default() }
    }
}

#[derive(Clone, Default)]
pub struct Block {
    /// PHIs, or the copies of arguments.
    pub top: Vec<Line>,
    /// New instructions go at the end of these, so they see every register of the block.
    pub lines: Vec<Line>,
    pub exit: Vec<Line>,
}

pub struct Reg {
    pub class: RegClass,
    pub block: usize,
    pub is_read: bool,
}

/// What a function may hold besides plain instructions. Each is off in most functions.
pub struct Features {
    pub undefined: bool,
    pub restricted_classes: bool,
    pub ordered_accesses: bool,
    pub kill_flags: bool,
    pub debug: bool,
    pub vectors: bool,
    /// Leaves out the opcodes that only later passes make.
    pub only_selected: bool,
}

pub struct Body {
    pub rng: Rng,
    pub cpu: Cpu,
    pub features: Features,
    pub shape: Shape,
    pub blocks: Vec<Block>,
    /// The block that is being filled.
    pub here: usize,
    pub regs: Vec<Reg>,
    /// The physical registers that have been copied in the entry block.
    pub arguments: Vec<(&'static str, Value)>,
    pub pointers: Vec<Value>,
    /// The predicates that branches have tested.
    pub conditions: Vec<Value>,
}

pub fn info(name: &str) -> &'static OpcodeInfo {
    HEXAGON.info(HEXAGON.opcode(name).unwrap_or_else(|| panic!("there is no opcode {name}")))
}

/// The unrestricted class whose registers are as wide as those of `class`.
pub fn general(class: RegClass) -> RegClass {
    let containing = [PRED_REGS, HVX_VR, HVX_WR].into_iter().find(|&it| HEXAGON.is_subclass(class, it));
    containing.unwrap_or(if HEXAGON.class_info(class).width == 64 { DOUBLE_REGS } else { INT_REGS })
}

impl Body {
    pub fn percent(&mut self, chance: u32) -> bool {
        percent(&mut self.rng, chance)
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        one_of(&mut self.rng, choices)
    }

    pub fn has(&self, opcode: &OpcodeInfo) -> bool {
        opcode.since <= self.cpu.version
    }

    pub fn class_of(&self, value: Value) -> RegClass {
        let class = self.regs[value.reg].class;
        value.sub.and_then(|sub| HEXAGON.subreg_class(class, sub)).unwrap_or(class)
    }

    pub fn is_visible(&self, reg: usize) -> bool {
        self.shape.dominates(self.regs[reg].block, self.here)
    }

    /// A register of this block, in `class` or now and then in a part of it.
    pub fn new_reg(&mut self, mut class: RegClass) -> Value {
        if self.features.restricted_classes && self.percent(20) {
            let name = self.one_of(&["generalsubregs", "intregslow8", "generaldoublelow8regs"]);
            // Only the halves of duplexes take the other two.
            let is_possible = !self.features.only_selected || name == "intregslow8";
            let fits = |&part: &RegClass| is_possible && HEXAGON.is_subclass(part, class);
            class = HEXAGON.class(name).filter(fits).unwrap_or(class);
        }
        self.regs.push(Reg { class, block: self.here, is_read: false });
        Value { reg: self.regs.len() - 1, sub: None }
    }

    pub fn note_reads(&mut self, args: &[Arg]) {
        for arg in args {
            if let Arg::Reg(value) = arg {
                self.regs[value.reg].is_read = true;
            }
        }
    }

    pub fn push(&mut self, line: Line) {
        self.note_reads(&line.args);
        self.blocks[self.here].lines.push(line);
    }

    /// Adds an instruction whose result class the opcode table does not give.
    pub fn define(&mut self, class: RegClass, line: Line) -> Value {
        let result = self.new_reg(class);
        self.push(Line { results: vec![result.reg], ..line });
        result
    }

    pub fn copy(&mut self, class: RegClass, value: Value) -> Value {
        self.define(class, Line::new("COPY", [value.into()]))
    }

    /// Adds an instruction and gives its first result, which means nothing if it has none.
    pub fn emit(&mut self, opcode: &str, args: Vec<Arg>) -> Value {
        let line = self.complete(opcode, args);
        let results = line.results.clone();
        self.push(line);
        let mut first = None;
        for reg in results {
            let (value, class) = (Value { reg, sub: None }, self.regs[reg].class);
            let is_general = HEXAGON.is_subclass(class, general(class));
            first = first.or(Some(if is_general { value } else { self.copy(general(class), value) }));
        }
        first.unwrap_or(Value { reg: 0, sub: None })
    }

    /// The whole instruction, with new results. Whatever its inputs need is added to the block.
    pub fn complete(&mut self, opcode: &str, args: Vec<Arg>) -> Line {
        let info = info(opcode);
        let (results, inputs) = info.operands.split_at(info.results.into());
        let wishes = args.into_iter().chain(std::iter::repeat(Arg::Any));
        let mut line = Line::new(opcode, []);
        line.args = inputs.iter().zip(wishes).map(|(&operand, wish)| self.fit(operand, wish)).collect();
        // Frame lowering adds only a number to the address of a stack object.
        if let [Arg::Text(base), offset @ Arg::Text(_), ..] = &mut line.args[..]
            && base.starts_with("%stack")
        {
            *offset = Arg::Imm(0);
        }
        // Selection folds an offset into `PS_fi` only below the object's alignment, and `hexinsert` relies on that.
        if let ("PS_fi", true, [Arg::Text(object), Arg::Imm(offset)]) =
            (opcode, self.features.only_selected, &mut line.args[..])
        {
            *offset %= if object == "%stack.0" { 8 } else { 2 };
        }
        // It gives a memop only a short offset.
        if self.features.only_selected && opcode.contains("memop") {
            line.args[1] = Arg::Imm(4 * self.rng.i64(0..16));
        }
        for result in results {
            if let OperandInfo::Reg { class, .. } = *result {
                line.results.push(self.new_reg(class).reg);
            }
        }
        for name in info.implicit_defs {
            line.args.push(Arg::Text(format!("implicit-def {}${name}", self.one_of(&["dead ", ""]))));
        }
        line.args.extend(info.implicit_uses.iter().map(|name| Arg::Text(format!("implicit ${name}"))));
        if info.flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE)) {
            let definition = HEXAGON.opcode(opcode).and_then(|opcode| HEXAGON.definition(opcode));
            line.memory = definition.map_or(String::new(), |it| self.memory_operands(it));
        } else if ["A2_add", "A2_sub", "S2_asl_i_r"].iter().any(|it| opcode.starts_with(it))
            && self.percent(20)
        {
            line.head = format!("{} {opcode}", self.one_of(&["nsw", "nuw", "nuw nsw"]));
        }
        line
    }

    fn fit(&mut self, operand: OperandInfo, wish: Arg) -> Arg {
        match (operand, wish) {
            (OperandInfo::Imm(range), _) if range.max < range.min && !range.extendable => "@data".into(),
            (OperandInfo::Imm(range), Arg::Imm(number)) if range.encodes(number) => number.into(),
            (OperandInfo::Imm(range), Arg::Any) if range.extendable && self.percent(2) => {
                self.one_of(&["@data", "@data + 4", "@weak"]).into()
            }
            (OperandInfo::Imm(range), Arg::Any | Arg::Imm(_)) => immediate(&mut self.rng, range).into(),
            (OperandInfo::Reg { class, tied: None }, Arg::Any)
                if self.features.undefined && self.percent(5) =>
            {
                self.undef(class)
            }
            (OperandInfo::Reg { class, tied }, wish) => {
                let value = match wish {
                    Arg::Text(_) => return wish,
                    Arg::Reg(value) => value,
                    Arg::Imm(number) => self.constant(general(class), number),
                    Arg::Any => self.pick(general(class)),
                };
                let fits = HEXAGON.is_subclass(self.class_of(value), class) && tied.and(value.sub).is_none();
                Arg::Reg(if fits { value } else { self.copy(class, value) })
            }
            (_, wish) => wish,
        }
    }

    /// A read of a register that nothing defines. Instruction selection gives each a definition.
    pub fn undef(&mut self, class: RegClass) -> Arg {
        if self.features.only_selected {
            return self.define(class, Line::new("IMPLICIT_DEF", [])).into();
        }
        Arg::Text(format!("undef %no_{name}:{name}", name = HEXAGON.class_info(class).name))
    }

    /// An access without a memory operand counts as ordered, too.
    fn memory_operands(&mut self, definition: &Definition) -> String {
        let order = if self.features.ordered_accesses { self.rng.u8(..12) } else { u8::MAX };
        let loaded = definition.nodes().iter().find(|node| node.op == Op::Load).map(|node| ("load", node));
        let stored = definition.store().map(|store| ("store", definition.node(store.value)));
        let volatile = if order < 3 { "volatile " } else { "" };
        let accesses = loaded.into_iter().chain(stored).filter(|_| order != 3);
        accesses
            .map(|(verb, node)| format!("({volatile}{verb} (s{}))", node.width))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
