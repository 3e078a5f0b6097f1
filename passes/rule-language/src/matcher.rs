//! Writes rules as Rust: a constant `RULES`, and a function for each rule that branches on the root's opcode.
//!
//! The code calls the queries of bitopt's `Builder`, and the module that includes it supplies the opcodes and the
//! functions that `when` names. In it, `v3` is the register of value 3, `i3` its instruction, `c3` its constant, and
//! `t1` is type 1.

use crate::signature::takes_pointers;
use crate::{COMMUTATIVE, Def, Expression, Fact, Instruction, Rewrite, Role, Rule, Signature, ValueId};
use std::fmt::Write;

/// The source for one file's rules.
pub fn source(rules: &[Rule]) -> String {
    let (mut list, mut functions) = (String::new(), String::new());
    for rule in rules {
        let mut roots: Vec<_> = rule.rewrites.iter().map(|rewrite| opcode(rewrite.root())).collect();
        roots.sort();
        roots.dedup();
        let function = format!("match_{}", rule.name.replace('-', "_"));
        let kind = rule.order.as_ref().map_or(String::new(), |order| format!(".canonicalising({order:?})"));
        let Rule { name, reason, .. } = rule;
        let _ = writeln!(
            list,
            "    Rule::new({name:?}, {reason:?}){kind}.on(&[{}]).builds_all({function}),",
            roots.join(", ")
        );
        let arms: String = roots.iter().map(|root| arm(rule, root)).collect();
        let _ = write!(
            functions,
            "#[allow(unused_variables, unused_parens, clippy::all)]\n\
             fn {function}(b: &Builder) -> Option<()> {{\nmatch b.opcode {{\n{arms}_ => {{}}\n}}\nNone\n}}\n\n"
        );
    }
    format!("pub(crate) const RULES: &[Rule] = &[\n{list}];\n\n{functions}")
}

fn opcode(instruction: &Instruction) -> String {
    format!("G_{}", instruction.opcode.trim_end_matches("_or_trunc").to_uppercase())
}

fn flags(instruction: &Instruction) -> impl Iterator<Item = String> {
    instruction.flags.iter().map(|flag| format!("MiFlags::{}", flag.to_uppercase()))
}

fn predicate(instruction: &Instruction, name: &str) -> String {
    format!("const {{ Predicate::named({name:?}, {}).unwrap() }}", instruction.opcode == "icmp")
}

/// The rewrites of `rule` that start from the opcode `root`. They share the work of reading the root.
fn arm(rule: &Rule, root: &str) -> String {
    let rewrites: Vec<_> = rule.rewrites.iter().filter(|rewrite| opcode(rewrite.root()) == root).collect();
    let mut text =
        format!("{root} => {{\nlet inputs = b.inputs::<{}>()?;\n", rewrites[0].root().inputs.len());
    let looks_deeper =
        |rewrite: &&Rewrite| rewrite.root().inputs.iter().any(|&it| rewrite.instruction(it).is_some());
    if rewrites.iter().any(looks_deeper) {
        text += "let makers = inputs.map(|input| b.defining_opcode(input));\n";
    }
    if rewrites[0].root().predicate.is_some() {
        text += "let predicate = b.predicate(b.inst)?;\n";
    }
    for rewrite in rewrites {
        let mut writer =
            Writer { rewrite, text: format!("// {}\n", rewrite.text), depth: 0, bound: Vec::new() };
        writer.write();
        text += &writer.text;
    }
    text + "}\n"
}

/// Writes one rewrite as nested blocks, each of which is entered only if the match still holds.
struct Writer<'a> {
    rewrite: &'a Rewrite,
    text: String,
    depth: usize,
    /// The values that have their registers.
    bound: Vec<ValueId>,
}

impl Writer<'_> {
    fn statement(&mut self, code: String) {
        let _ = writeln!(self.text, "{code};");
    }

    fn open(&mut self, head: String) {
        let _ = writeln!(self.text, "{head} {{");
        self.depth += 1;
    }

    fn require(&mut self, condition: String) {
        self.open(format!("if {condition}"));
    }

    fn write(&mut self) {
        let rewrite = self.rewrite;
        self.open(String::new());
        self.root();
        self.types();
        self.numbers();
        self.validity();
        for guard in &rewrite.guards {
            self.require(format!("{} != 0", self.expression(guard)));
        }
        for condition in &rewrite.conditions {
            let arguments: String = condition.arguments.iter().map(|value| format!(", v{value}")).collect();
            self.require(format!(
                "{}{}(b{arguments})",
                if condition.is_negated { "!" } else { "" },
                condition.name
            ));
        }
        (rewrite.matched..rewrite.values.len()).for_each(|value| self.build(value));
        for (old, new) in &rewrite.results {
            self.statement(format!("b.replace(v{old}, v{new})"));
        }
        self.statement("return Some(())".into());
        self.text += &("}".repeat(self.depth) + "\n");
    }

    fn root(&mut self) {
        let (root, instruction) = (self.rewrite.results[0].0, self.rewrite.root());
        for (position, &input) in instruction.inputs.iter().enumerate() {
            match self.rewrite.instruction(input).map(opcode) {
                Some(maker) if self.commutes(instruction) => {
                    self.require(format!("makers[0] == {maker} || makers[1] == {maker}"));
                }
                Some(maker) => self.require(format!("makers[{position}] == {maker}")),
                None => {}
            }
        }
        self.statement(format!("let (v{root}, i{root}) = (b.result, b.inst)"));
        self.operands(root, instruction);
    }

    /// Whether to try the first two inputs in both orders. Constants are on the right already, and two inputs
    /// that occur nowhere else in the pattern are named in the order in which they stand.
    fn commutes(&self, instruction: &Instruction) -> bool {
        let rewrite = self.rewrite;
        let &[first, second, ..] = &instruction.inputs[..] else { return false };
        let is_constant =
            |value: ValueId| !matches!(rewrite.values[value].def, Def::Input | Def::Instruction(_));
        let is_free = |value: ValueId| {
            let pattern = rewrite.instructions().take_while(|&(result, _)| result < rewrite.matched);
            let uses = pattern.flat_map(|(_, reader)| &reader.inputs).filter(|&&input| input == value);
            matches!(rewrite.values[value].def, Def::Input) && uses.count() == 1
        };
        let is_fixed = is_constant(first) || is_constant(second) || is_free(first) && is_free(second);
        (COMMUTATIVE.contains(&instruction.opcode.as_str()) || instruction.predicate.is_some()) && !is_fixed
    }

    /// Matches the operands of the instruction that makes `value`, which are in `inputs` and `predicate`.
    fn operands(&mut self, value: ValueId, instruction: &Instruction) {
        for flag in flags(instruction) {
            self.require(format!("b.function.mi_flags(i{value}).intersects({flag})"));
        }
        match (self.commutes(instruction), &instruction.predicate) {
            (true, Some(_)) => self.open(
                "for (predicate, inputs) in [(predicate, inputs), (predicate.swapped(), [inputs[1], inputs[0]])]".into(),
            ),
            (true, None) => self.open("for inputs in [inputs, [inputs[1], inputs[0]]]".into()),
            (false, _) => {}
        }
        if let Some(name) = &instruction.predicate {
            self.require(format!("predicate == {}", predicate(instruction, name)));
        }
        self.statement(format!("let inputs{value} = inputs"));
        for (position, &input) in instruction.inputs.iter().enumerate() {
            self.value(input, format!("inputs{value}[{position}]"));
        }
        if let Some(immediate) = instruction.immediate {
            self.require(format!("let Some(number) = b.number(i{value}).map(|number| number as u64)"));
            if self.bound.contains(&immediate) {
                self.require(format!("number == c{immediate}"));
            }
            self.statement(format!("let c{immediate} = number"));
            self.bound.push(immediate);
        }
        if let Some(overflow) = self.rewrite.overflow_of(value) {
            self.require(format!("let Some(v{overflow}) = b.function.results(i{value}).nth(1)"));
        }
        if let Some(float) = instruction.float_operand(value) {
            self.require(format!("b.format(v{float}).is_some()"));
        }
    }

    /// Matches `value` against the register that `code` gives.
    fn value(&mut self, value: ValueId, code: String) {
        if self.bound.contains(&value) {
            return self.require(match self.rewrite.values[value].def {
                Def::Constant => {
                    format!("b.literal({code}) == Some(c{value}) && b.type_of({code}) == b.type_of(v{value})")
                }
                _ => format!("b.are_same({code}, v{value})"),
            });
        }
        self.bound.push(value);
        self.statement(format!("let v{value} = {code}"));
        match &self.rewrite.values[value].def {
            Def::Input | Def::Overflow(_) => {}
            Def::Constant | Def::Number(_) => {
                self.require(format!("let Some(c{value}) = b.literal(v{value})"))
            }
            Def::Float(float) => self.require(format!("let Some(bits) = b.literal(v{value}) && b.float_bits(b.type_of(v{value}), {float:?}) == Some(bits)")),
            Def::Instruction(instruction) => {
                self.require(format!("let Some(i{value}) = b.def_by(v{value}, {})", opcode(instruction)));
                if instruction.is_single_use {
                    self.require(format!("b.has_one_use(v{value})"));
                }
                self.require(format!(
                    "let Some(inputs) = b.inputs_of::<{}>(i{value})",
                    instruction.inputs.len()
                ));
                if instruction.predicate.is_some() {
                    self.require(format!("let Some(predicate) = b.predicate(i{value})"));
                }
                self.operands(value, instruction);
            }
        }
    }

    /// Finds the types that the pattern has, and then those that follow from them.
    fn types(&mut self) {
        let rewrite = self.rewrite;
        let types = || rewrite.types.iter().enumerate();
        for (index, ty) in types() {
            if ty.role == Role::Immediate {
                self.statement(format!("let t{index} = Type::scalar(64)"));
            } else if let [first, others @ ..] = &ty.witnesses[..] {
                self.statement(format!("let t{index} = b.type_of(v{first})"));
                others.iter().for_each(|other| self.require(format!("b.type_of(v{other}) == t{index}")));
            }
        }
        for (index, ty) in types() {
            let Some(width) = ty.width.as_ref().map(|width| self.expression(width)) else { continue };
            if ty.witnesses.is_empty() {
                self.require(format!("let width @ 1..=64 = {width}"));
                self.statement(format!("let t{index} = b.ty.with_lane_bits(width as u32)"));
            } else {
                self.require(format!("u64::from(t{index}.lane_bits()) == {width}"));
            }
        }
        for (index, ty) in types() {
            if let (Role::Amount(shifted), [], None) = (ty.role, &ty.witnesses[..], &ty.width) {
                self.statement(format!("let t{index} = b.amount_type({})", self.ty(shifted)));
            }
        }
    }

    fn ty(&self, value: ValueId) -> String {
        format!("t{}", self.rewrite.values[value].ty)
    }

    /// Compares the constants that the pattern spells out.
    fn numbers(&mut self) {
        for value in 0..self.rewrite.matched {
            if let Def::Number(number) = &self.rewrite.values[value].def {
                self.require(format!(
                    "c{value} == {} & low_mask({}.lane_bits())",
                    self.expression(number),
                    self.ty(value)
                ));
            }
        }
    }

    /// Requires what the proof takes for granted: that the replacement is valid code, and that 64 bits are enough for
    /// what is computed.
    fn validity(&mut self) {
        let rewrite = self.rewrite;
        let facts = rewrite.guards.iter().flat_map(Expression::facts);
        let bits = facts.filter(|(fact, _)| matches!(fact, Fact::Zeros | Fact::Ones)).map(|(_, value)| value);
        let computed = (rewrite.matched..rewrite.values.len()).filter(|&value| {
            let is_amount = matches!(rewrite.types[rewrite.values[value].ty].role, Role::Amount(_));
            matches!(&rewrite.values[value].def, Def::Number(it) if !is_amount && !matches!(it, Expression::Number(_)))
        });
        for value in bits.chain(computed) {
            self.require(format!("{}.lane_bits() <= 64", self.ty(value)));
        }
        for (value, instruction) in rewrite.instructions().filter(|&(value, _)| value >= rewrite.matched) {
            let ty = self.ty(value);
            if !takes_pointers(&instruction.opcode) {
                self.require(format!("{ty}.address_space().is_none()"));
            }
            let order = match instruction.signature {
                Signature::Extension => ">",
                Signature::Truncation => "<",
                Signature::Resize => "",
                _ => continue,
            };
            let input = self.ty(instruction.inputs[0]);
            self.require(format!("{ty}.lanes() == {input}.lanes() && {input}.address_space().is_none()"));
            if !order.is_empty() {
                self.require(format!("{ty}.lane_bits() {order} {input}.lane_bits()"));
            }
        }
    }

    fn expression(&self, expression: &Expression) -> String {
        match expression {
            Expression::Number(number) => format!("{number}u64"),
            Expression::Constant(value) => format!("c{value}"),
            Expression::Width(value) => format!("u64::from({}.lane_bits())", self.ty(*value)),
            Expression::Lanes => "u64::from(b.ty.lanes())".into(),
            Expression::Fact(Fact::Zeros, value) => format!("b.known(v{value}).zeros"),
            Expression::Fact(Fact::Ones, value) => format!("b.known(v{value}).ones"),
            Expression::Fact(Fact::NeverPoison, value) => format!("u64::from(b.is_never_poison(v{value}))"),
            Expression::Fact(Fact::AtMostOneBit, value) => {
                format!("u64::from(b.has_at_most_one_bit(v{value}))")
            }
            Expression::Fact(Fact::Canonical, value) => format!("u64::from(b.is_canonical(v{value}))"),
            Expression::Apply(operator, arguments) => {
                let [a, b] = arguments.each_ref().map(|argument| self.expression(argument));
                format!("({{ let (a, b) = ({a}, {b}); {} }})", operator.rust)
            }
        }
    }

    /// Adds the instructions for one value of the replacement.
    fn build(&mut self, value: ValueId) {
        let (rewrite, ty) = (self.rewrite, self.ty(value));
        let code = match &rewrite.values[value].def {
            Def::Number(number) if rewrite.types[rewrite.values[value].ty].role == Role::Immediate => {
                return self.statement(format!("let c{value} = {}", self.expression(number)));
            }
            Def::Number(number) => format!("b.int({ty}, {})", self.expression(number)),
            Def::Float(float) => format!("b.float({ty}, b.float_bits({ty}, {float:?})?)"),
            Def::Instruction(instruction) if instruction.signature == Signature::Resize => {
                format!("b.resized({}, {ty}, v{})", opcode(instruction), instruction.inputs[0])
            }
            Def::Instruction(instruction) => return self.build_instruction(value, instruction),
            Def::Input | Def::Constant | Def::Overflow(_) => return,
        };
        self.statement(format!("let v{value} = {code}"));
    }

    fn build_instruction(&mut self, value: ValueId, instruction: &Instruction) {
        let mut operands = Vec::new();
        for result in std::iter::once(value).chain(self.rewrite.overflow_of(value)) {
            self.statement(format!("let v{result} = b.new_reg({})", self.ty(result)));
            operands.push(format!("Operand::write(v{result})"));
        }
        let number = |name: &String| format!("Operand::Imm({}.number())", predicate(instruction, name));
        operands.extend(instruction.predicate.iter().map(number));
        operands.extend(instruction.inputs.iter().map(|input| format!("Operand::read(v{input})")));
        operands.extend(instruction.immediate.map(|immediate| format!("Operand::Imm(c{immediate} as i64)")));
        self.statement(format!("b.push({}, &[{}])", opcode(instruction), operands.join(", ")));
        let kept = instruction.keeps_flags.then(|| "b.flags()".to_owned());
        if let Some(all) = flags(instruction).chain(kept).reduce(|some, next| format!("{some}.union({next})"))
        {
            self.statement(format!("b.set_flags({all})"));
        }
    }
}
