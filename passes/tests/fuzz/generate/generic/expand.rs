//! Turns a pattern into instructions. Some expansions miss it a little: the near misses are what find faults.

use super::body::{Body, PAIR, Value, WORD, list};
use super::patterns::Pattern;
use super::syntax::{Node, evaluate};
use crate::numbers::{mask, number, position};
use bittracker::target::{OpcodeFlags, Type};
use std::collections::BTreeMap;

/// Opcodes that take the same operands.
const KINDRED: [&[&str]; 7] = [
    &["add", "sub", "mul", "and", "or", "xor"],
    &["shl", "lshr", "ashr"],
    &["zext", "sext", "anyext"],
    &["zextload", "sextload"],
    &["udiv", "sdiv", "urem", "srem"],
    &["rotl", "rotr"],
    &["fadd", "fsub", "fmul"],
];

struct Expansion<'b> {
    body: &'b mut Body,
    ty: Type,
    narrow: Type,
    wide: Type,
    /// The type of the amounts of shifts, unless it is that of what they shift.
    amount: Option<Type>,
    /// The chance of each departure from the pattern.
    sloppiness: u32,
    numbers: BTreeMap<&'static str, i64>,
    registers: BTreeMap<&'static str, Value>,
    opcodes: BTreeMap<&'static str, &'static str>,
    /// By the register that was cut.
    pieces: BTreeMap<usize, Vec<Value>>,
}

impl Body {
    /// Adds one of the function's patterns, with `x` for that letter if it fits, and gives its last result.
    pub fn expand(&mut self, x: Option<Value>) -> Value {
        let pattern = match self.one_of(&self.patterns.clone()) {
            Pattern::Listed(pattern) => pattern,
            Pattern::Algebraic(rewrite) => return self.expand_rule(rewrite, x),
        };
        let wish = x.map_or(self.favourite, |x| x.ty);
        let keeps_type = pattern.types.contains(&wish) && (x.is_some() || self.percent(70));
        let ty = if keeps_type { wish } else { self.one_of(&pattern.types) };
        self.favourite = ty;
        let (width, rng) = (ty.lane_bits(), &mut self.rng);
        let positions = [(); 2].map(|()| i64::from(position(rng, width)));
        let numbers = BTreeMap::from([
            ("C", number(rng, width.min(64)) as i64),
            ("D", number(rng, width.min(64)) as i64),
            ("M", mask(rng, width.min(64)) as i64),
            ("K", positions[0].min(positions[1])),
            ("J", positions[0].max(positions[1])),
            ("S", rng.i64(-4..9) << rng.u32(..4)),
            ("w", width.into()),
        ]);
        let mut among = |is_apt: &dyn Fn(u32) -> bool| {
            let widths: Vec<_> = [1, 8, 8, 16, 16, 32, 32, 64].into_iter().filter(|&it| is_apt(it)).collect();
            if widths.is_empty() { ty } else { ty.with_lane_bits(self.one_of(&widths)) }
        };
        let narrow = among(&|bits| bits < width && (bits > 1 || pattern.allows_bits));
        let wide = among(&|bits| bits > width && bits * ty.lanes() <= 128);
        let mut expansion = Expansion {
            ty,
            narrow,
            wide,
            amount: self.one_of(&[None, None, None, Some(WORD), Some(PAIR)]),
            sloppiness: self.one_of(&[0, 0, 2, 6]),
            numbers,
            registers: x.filter(|x| x.ty == ty && pattern.takes_x).map(|x| ("x", x)).into_iter().collect(),
            opcodes: BTreeMap::new(),
            pieces: BTreeMap::new(),
            body: self,
        };
        pattern
            .nodes
            .iter()
            .map(|node| expansion.value(node, ty))
            .reduce(|_, last| last)
            .expect("no pattern is empty")
    }
}

impl Expansion<'_> {
    fn slips(&mut self) -> bool {
        self.body.percent(self.sloppiness)
    }

    fn named_type(&self, name: &str) -> Type {
        match name {
            "T" => self.ty,
            "N" => self.narrow,
            "W" => self.wide,
            "H" if self.ty.is_vector() => self.ty.with_lanes(self.ty.lanes() / 2),
            "H" => Type::scalar(self.ty.bits() / 2),
            "L" => self.ty.lane(),
            "S" => Type::scalar(self.ty.bits()),
            "B" => self.ty.with_lane_bits(1),
            "V" => Type::scalar(16).with_lanes(4),
            "P" => self.body.pointer_type(),
            bits => Type::scalar(bits.parse().expect("a pattern names only known types")),
        }
    }

    fn number(&mut self, sum: &str) -> i64 {
        let error = if self.slips() || self.slips() { self.body.one_of(&[-1, 1]) } else { 0 };
        evaluate(sum, &|letter| self.numbers[letter]).wrapping_add(error)
    }

    fn value(&mut self, node: &Node, implied: Type) -> Value {
        let ty = node.ty.map_or(implied, |name| self.named_type(name));
        let is_register = node.word.len() == 1 && node.word != "w" && node.word >= "_";
        let mut value = match &node.operands {
            Some(operands) => self.instruction(node, ty, operands),
            None if is_register => return self.register(node.word, ty),
            None => {
                let number = self.number(node.word);
                self.body.constant(ty, number)
            }
        };
        self.body.regs[value.reg].is_shared |= self.slips() || self.slips();
        if self.slips() {
            let opcode = self.body.one_of(&["COPY", "COPY", "G_FREEZE"]);
            value = self.body.emit(opcode, value.ty, value);
        }
        self.registers.extend(node.name.map(|name| (name, value)));
        value
    }

    fn register(&mut self, name: &'static str, ty: Type) -> Value {
        match self.registers.get(name).copied() {
            Some(value) if name != "_" && !self.slips() => value,
            other => {
                let value = self.body.pick(other.filter(|_| name != "_").map_or(ty, |it| it.ty));
                self.registers.entry(name).or_insert(value);
                value
            }
        }
    }

    fn choose(&mut self, spelling: &'static str) -> &'static str {
        let choice = self.body.one_of(&spelling.split('|').collect::<Vec<_>>());
        self.opcodes.entry(spelling).or_insert(choice)
    }

    /// The type of the operand that follows `earlier`, for a result of type `ty`.
    fn implied_type(&self, word: &str, ty: Type, earlier: &[Value]) -> Type {
        let amount = self.amount.filter(|_| !ty.is_vector()).unwrap_or(ty);
        match (word, earlier) {
            ("shl" | "lshr" | "ashr" | "rotl" | "rotr" | "ubfx" | "sbfx", [_]) => amount,
            ("select", []) => ty.with_lane_bits(1),
            ("select", _) => ty,
            ("load" | "zextload" | "sextload" | "ptrtoint" | "ptr_add" | "ptrmask", []) | ("store", [_]) => {
                self.body.pointer_type()
            }
            ("ptr_add" | "ptrmask", [_]) | ("inttoptr", []) => PAIR,
            ("extract_vector_elt", [_]) | ("insert_vector_elt", [_, _]) => self.body.convention.index,
            ("insert_vector_elt", [_]) | ("build_vector", _) => ty.lane(),
            ("icmp" | "fcmp" | "trunc" | "zext" | "sext" | "anyext" | "fpext" | "fptrunc", []) => self.ty,
            ("bitcast" | "unmerge_values" | "extract_vector_elt", []) => self.ty,
            (_, [.., last]) => last.ty,
            (_, []) => ty,
        }
    }

    fn inputs(&mut self, word: &str, ty: Type, operands: &[Node]) -> Vec<Value> {
        let mut inputs = Vec::new();
        let mut operands: Vec<_> = operands.iter().filter(|node| !node.word.starts_with('#')).collect();
        if word == "build_vector" {
            operands = operands.into_iter().cycle().take(ty.lanes() as usize).collect();
        }
        for (lane, operand) in (0..).zip(operands) {
            if word == "build_vector" {
                self.numbers.insert("I", lane);
            }
            inputs.push(self.value(operand, self.implied_type(word, ty, &inputs)));
        }
        inputs
    }

    fn instruction(&mut self, node: &Node, mut ty: Type, operands: &[Node]) -> Value {
        let mut word = self.choose(node.word);
        if let Some(kin) = KINDRED.iter().find(|kin| kin.contains(&word)).filter(|_| self.slips()) {
            word = self.body.one_of(kin);
        }
        if matches!(word, "ptr_add" | "ptrmask" | "inttoptr" | "global_value") {
            ty = self.body.pointer_type();
        }
        let (opcode, mut inputs) = (format!("G_{}", word.to_uppercase()), self.inputs(word, ty, operands));
        let target = self.body.target;
        let commutes =
            target.opcode(&opcode).is_some_and(|it| target.info(it).flags.intersects(OpcodeFlags::COMMUTES));
        if matches!(inputs[..], [a, b, ..] if a.ty == b.ty && word != "select" && word != "store")
            && (commutes && self.body.percent(25) || self.slips())
        {
            inputs.swap(0, 1);
        }
        let detail = node.detail.map(|spelling| self.choose(spelling));
        let immediate =
            operands.last().and_then(|node| node.word.strip_prefix('#')).map(|sum| self.number(sum));
        self.emit(&opcode, detail, ty, &inputs, immediate)
    }

    fn emit(
        &mut self,
        opcode: &str,
        detail: Option<&str>,
        ty: Type,
        inputs: &[Value],
        immediate: Option<i64>,
    ) -> Value {
        let (text, condition) = (list(inputs), inputs.first().map_or(ty, |it| it.ty).with_lane_bits(1));
        match &opcode[2..] {
            "COPY" => self.body.emit("COPY", ty, text),
            "GLOBAL_VALUE" => self.body.emit(opcode, ty, "@data"),
            "FCONSTANT" => self.float(ty, detail),
            "ICMP" => {
                let predicate = detail.unwrap_or(self.body.integer_predicate());
                self.body.emit(opcode, condition, format!("intpred({predicate}), {text}"))
            }
            "FCMP" => {
                let any = [
                    "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
                    "ule", "une",
                ];
                let predicate = detail.unwrap_or(self.body.one_of(&any));
                self.body.emit(opcode, condition, format!("floatpred({predicate}), {text}"))
            }
            "LOAD" | "ZEXTLOAD" | "SEXTLOAD" => {
                if self.slips() {
                    let (value, address) = (self.body.pick(WORD), self.body.address());
                    self.body.store(value, address);
                    self.body.call();
                }
                let memory = detail.map_or(ty, |name| self.named_type(name));
                self.body.load(opcode, ty, memory, inputs[0])
            }
            "MEMCPY" | "MEMMOVE" | "MEMSET" => self.body.bulk(opcode),
            "STORE" => {
                self.body.store(inputs[0], inputs[1]);
                inputs[0]
            }
            "SEXT_INREG" | "ASSERT_ZEXT" | "ASSERT_SEXT" => {
                let bits = immediate.unwrap_or(1).clamp(1, i64::from(ty.lane_bits().min(64)) - 1);
                self.in_register(opcode, inputs[0], bits)
            }
            "UADDO" | "SADDO" | "USUBO" | "SSUBO" | "UMULO" | "SMULO" | "UADDE" | "USUBE" => {
                self.body.emit_many(opcode, &[ty, condition], &text)[0]
            }
            "UNMERGE_VALUES" => {
                let types = vec![ty; (inputs[0].ty.bits() / ty.bits()) as usize];
                let pieces = self
                    .pieces
                    .entry(inputs[0].reg)
                    .or_insert_with(|| self.body.emit_many(opcode, &types, &text));
                // A piece that the pattern does not name is mostly dead.
                pieces.iter().for_each(|piece| self.body.regs[piece.reg].is_read |= self.body.percent(70));
                let piece = pieces[evaluate(detail.unwrap_or("0"), &|letter| self.numbers[letter]) as usize];
                self.body.regs[piece.reg].is_read = false;
                piece
            }
            "SHUFFLE_VECTOR" => {
                let mask = self.shuffle_mask(
                    ty.lanes().into(),
                    inputs[0].ty.lanes().into(),
                    detail == Some("splat"),
                );
                self.body.emit(opcode, ty, format!("{text}, shufflemask({mask})"))
            }
            "INTRINSIC" => self.body.emit(
                opcode,
                ty,
                format!("intrinsic(@llvm.amdgcn.{}), {text}", detail.unwrap_or_default()),
            ),
            _ => self.body.emit(opcode, ty, text),
        }
    }

    /// An assertion is made true first, in a way that analysis may not see through.
    fn in_register(&mut self, opcode: &str, mut input: Value, bits: i64) -> Value {
        let ty = input.ty;
        if opcode != "G_SEXT_INREG" {
            let (mask, shift) = (self.body.constant(ty, !(-1 << bits)), opcode == "G_ASSERT_SEXT");
            input = self.body.plain("G_AND", ty, list([input, mask]));
            if shift {
                input = self.body.plain("G_SEXT_INREG", ty, format!("{input}, {bits}"));
            }
        }
        self.body.emit(opcode, ty, format!("{input}, {bits}"))
    }

    fn float(&mut self, ty: Type, kind: Option<&str>) -> Value {
        let (sign, exponent) = (self.body.percent(40), self.body.rng.i64(-8..9));
        let any = self.body.one_of(&["zero", "nan", "infinity", "power", "plain", "plain"]);
        let (sign, exponent, fraction) = match kind.filter(|_| !self.slips()).unwrap_or(any) {
            "zero" => (sign, -15, 0),
            "nan" => (sign, 16, 2),
            "infinity" => (sign, 16, 0),
            "power" => ((self.numbers["S"] < 0) ^ self.slips(), exponent, 0),
            _ => (sign, exponent, self.body.rng.i64(..4) & 3),
        };
        self.body.float(ty, sign, exponent, fraction)
    }

    /// Whole sources in order, one lane, or any lanes.
    fn shuffle_mask(&mut self, lanes: i64, source_lanes: i64, is_splat: bool) -> String {
        let (style, rng) = (if is_splat { 0 } else { self.body.rng.u8(..4) }, &mut self.body.rng);
        let (one, start) = (rng.i64(0..source_lanes), rng.i64(0..2) * source_lanes);
        let index = |lane: i64| match style {
            _ if self.body.features.undefined && rng.u8(..5) == 0 => "undef".to_owned(),
            0 => one.to_string(),
            1 => rng.i64(0..2 * source_lanes).to_string(),
            _ => ((start + lane) % (2 * source_lanes)).to_string(),
        };
        list((0..lanes).map(index))
    }
}
