//! Parses one rewrite: `PATTERN => REPLACEMENT`, and then any number of `if GUARD` and `when CONDITIONS`.

use crate::expression::INFIX;
use crate::signature::{inverse, swapped};
use crate::tokens::Tokens;
use crate::{
    Condition, Def, Expression, Fact, Instruction, Operator, Rewrite, Signature, Value, ValueId, types,
};

type Parse<T> = Result<T, String>;

/// Stands for the root in `w` until the whole pattern has been read.
const ROOT: ValueId = ValueId::MAX;

struct Parser<'a> {
    tokens: Tokens<'a>,
    rewrite: Rewrite,
    /// The width that each `:` states.
    widths: Vec<(ValueId, Expression)>,
    /// Known once the pattern has been read.
    root: Option<ValueId>,
}

pub(crate) fn parse(text: &str, line: usize) -> Parse<Rewrite> {
    let rewrite = Rewrite { line, text: text.to_owned(), ..Rewrite::default() };
    let mut parser = Parser { tokens: Tokens(text), rewrite, widths: Vec::new(), root: None };
    parser.sides()?;
    loop {
        if parser.tokens.eat("if") {
            let guard = parser.expression(0)?;
            parser.rewrite.guards.extend(guard.conjuncts());
        } else if parser.tokens.eat("when") {
            parser.conditions()?;
        } else if parser.tokens.peek().is_empty() {
            return types::infer(parser.rewrite, parser.widths);
        } else {
            return parser.tokens.expected("'if', 'when' or the end of the line");
        }
    }
}

fn name_root(expression: &mut Expression, root: ValueId) {
    match expression {
        Expression::Width(value @ ROOT) => *value = root,
        Expression::Apply(_, arguments) => arguments.iter_mut().for_each(|it| name_root(it, root)),
        _ => {}
    }
}

impl Parser<'_> {
    fn sides(&mut self) -> Parse<()> {
        let root = self.term()?;
        if self.rewrite.instruction(root).is_none() {
            return Err("a pattern must be an instruction".into());
        }
        for value in &mut self.rewrite.values {
            if let Def::Number(number) = &mut value.def {
                name_root(number, root);
            }
        }
        self.widths.iter_mut().for_each(|(_, width)| name_root(width, root));
        (self.root, self.rewrite.matched) = (Some(root), self.rewrite.values.len());
        self.tokens.expect("=>")?;
        let first = self.term()?;
        self.rewrite.results.push((root, first));
        if let Some(overflow) = self.rewrite.overflow_of(root) {
            let second = match self.rewrite.overflow_of(first) {
                Some(own) if self.tokens.peek() != "," => own,
                _ => self.tokens.expect(",").and_then(|()| self.term())?,
            };
            self.rewrite.results.push((overflow, second));
        }
        Ok(())
    }

    fn in_pattern(&self) -> bool {
        self.root.is_none()
    }

    fn add(&mut self, name: Option<&str>, def: Def) -> ValueId {
        let id = self.rewrite.values.len();
        self.rewrite.values.push(Value { name: name.map(str::to_owned), def, ty: id });
        id
    }

    fn find(&self, name: &str) -> Parse<ValueId> {
        let found = self.rewrite.values.iter().position(|value| value.name.as_deref() == Some(name));
        found.ok_or_else(|| format!("the pattern has no '{name}' before this"))
    }

    /// A value of the pattern, by its name.
    fn matched_value(&mut self) -> Parse<ValueId> {
        let name = self.tokens.word()?;
        match self.find(name)? {
            value if self.in_pattern() || value < self.rewrite.matched => Ok(value),
            _ => Err(format!("'{name}' is not part of the pattern")),
        }
    }

    fn term(&mut self) -> Parse<ValueId> {
        if self.tokens.eat("(") {
            return self.instruction();
        }
        let token = self.tokens.peek();
        let value = if let Some(float) = self.float() {
            self.add(None, Def::Float(float))
        } else if self.tokens.eat("undef") {
            self.add(None, Def::Instruction(plain("implicit_def")))
        } else if token != "w" && token.starts_with(|it: char| it.is_ascii_alphabetic()) {
            self.tokens.take();
            let is_constant = token.starts_with(|it: char| it.is_ascii_uppercase());
            match self.find(token) {
                Err(_) if self.in_pattern() => {
                    self.add(Some(token), if is_constant { Def::Constant } else { Def::Input })
                }
                found => found?,
            }
        } else {
            let number = self.operand()?;
            self.add(None, Def::Number(number))
        };
        if self.tokens.eat(":") {
            let width = self.operand()?;
            self.widths.push((value, width));
        }
        Ok(value)
    }

    fn float(&mut self) -> Option<f64> {
        let mut after = self.tokens;
        let (is_negative, digits) = (after.eat("-"), after.take());
        if !digits.contains('.') {
            return None;
        }
        let size: f64 = digits.parse().ok()?;
        self.tokens = after;
        Some(if is_negative { -size } else { size })
    }

    /// Parses what follows a `(`.
    fn instruction(&mut self) -> Parse<ValueId> {
        let word = self.tokens.word()?;
        let mut instruction = plain(match word {
            "not" => "xor",
            "neg" => "sub",
            opcode => opcode,
        });
        let (name, width) = self.suffixes(&mut instruction)?;
        if instruction.signature == Signature::Compare {
            instruction.predicate = Some(self.predicate(word)?);
        }
        if word == "neg" {
            instruction.inputs.push(self.add(None, Def::Number(Expression::Number(0))));
        }
        while !self.tokens.eat(")") {
            if self.tokens.eat("#") {
                instruction.immediate = Some(self.term()?);
            } else {
                instruction.inputs.push(self.term()?);
            }
        }
        if word == "not" {
            instruction.inputs.push(self.add(None, Def::Number(Expression::Number(u64::MAX))));
        }
        let signature = instruction.signature;
        let is_number =
            |value: ValueId| matches!(self.rewrite.values[value].def, Def::Constant | Def::Number(_));
        if !signature.takes(instruction.inputs.len())
            || instruction.immediate.is_some_and(is_number) != (signature == Signature::InRegister)
        {
            return Err(format!("'{word}' does not take these operands"));
        }
        let is_register =
            |value: ValueId| self.rewrite.instructions().any(|(_, it)| it.inputs.contains(&value));
        if instruction.immediate.is_some_and(|it| is_register(it) || instruction.inputs.contains(&it)) {
            return Err("a constant cannot be both a register and an immediate; write '#[K]'".into());
        }
        if signature == Signature::Resize && self.in_pattern() {
            return Err(format!("'{word}' cannot be matched"));
        }
        let value = self.add(name.as_deref(), Def::Instruction(instruction));
        self.widths.extend(width.map(|width| (value, width)));
        if signature == Signature::Overflow {
            self.add(None, Def::Overflow(value));
        }
        Ok(value)
    }

    /// Parses what follows an opcode, and returns the result's name and width.
    fn suffixes(&mut self, instruction: &mut Instruction) -> Parse<(Option<String>, Option<Expression>)> {
        let (mut name, mut width) = (None, None);
        loop {
            if self.tokens.eat(".") {
                match self.tokens.word()? {
                    "keep" if !self.in_pattern() => instruction.keeps_flags = true,
                    flag => instruction.flags.push(flag.to_owned()),
                }
            } else if self.in_pattern() && self.tokens.eat("@") {
                self.tokens.expect("1")?;
                instruction.is_single_use = true;
            } else if self.tokens.eat(":") {
                width = Some(self.operand()?);
            } else if self.tokens.eat("=") {
                let word = self.tokens.word()?;
                if self.find(word).is_ok() {
                    return Err(format!("'{word}' already names something else"));
                }
                name = Some(word.to_owned());
            } else {
                return Ok((name, width));
            }
        }
    }

    fn predicate(&mut self, opcode: &str) -> Parse<String> {
        let word = self.tokens.word()?;
        if !matches!(word, "swapped" | "inverse") {
            let is_known = inverse(opcode, word).is_some();
            return if is_known {
                Ok(word.to_owned())
            } else {
                Err(format!("'{word}' is no predicate of {opcode}"))
            };
        }
        self.tokens.expect("(")?;
        let inner = self.predicate(opcode)?;
        self.tokens.expect(")")?;
        Ok(if word == "swapped" {
            swapped(&inner)
        } else {
            inverse(opcode, &inner).unwrap_or_default().to_owned()
        })
    }

    fn conditions(&mut self) -> Parse<()> {
        loop {
            let (is_negated, name) = (self.tokens.eat("!"), self.tokens.word()?.to_owned());
            let arguments = if self.tokens.eat("(") { self.list(Self::matched_value)? } else { Vec::new() };
            self.rewrite.conditions.push(Condition { name, arguments, is_negated });
            if !self.tokens.eat("&&") {
                return Ok(());
            }
        }
    }

    /// Parses items with commas between them, and the `)` after them.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.tokens.eat(",") {
            items.push(item(self)?);
        }
        self.tokens.expect(")")?;
        Ok(items)
    }

    /// Parses an expression whose operators bind at least as tightly as those at `level` of [`INFIX`].
    fn expression(&mut self, level: usize) -> Parse<Expression> {
        let Some(operators) = INFIX.get(level) else { return self.operand() };
        let mut left = self.expression(level + 1)?;
        while let Some((_, name)) = operators.iter().find(|(symbol, _)| self.tokens.eat(symbol)) {
            left = Expression::apply(name, left, self.expression(level + 1)?);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parse<Expression> {
        use Expression::Number;
        let before = self.tokens;
        Ok(match self.tokens.take() {
            "-" => Expression::apply("sub", Number(0), self.operand()?),
            "~" => Expression::apply("xor", self.operand()?, Number(u64::MAX)),
            "!" => Expression::apply("eq", self.operand()?, Number(0)),
            open @ ("(" | "[") => {
                let inner = self.expression(0)?;
                self.tokens.expect(if open == "(" { ")" } else { "]" })?;
                inner
            }
            "w" => Expression::Width(self.root.unwrap_or(ROOT)),
            "lanes" => Expression::Lanes,
            "scalar" => Expression::apply("eq", Expression::Lanes, Number(1)),
            digits if digits.starts_with(|it: char| it.is_ascii_digit()) => {
                let number =
                    digits.strip_prefix("0x").map_or(digits.parse(), |hex| u64::from_str_radix(hex, 16));
                Number(number.map_err(|_| format!("'{digits}' is not a number of 64 bits"))?)
            }
            name if name.starts_with(|it: char| it.is_ascii_lowercase()) && self.tokens.eat("(") => {
                self.call(name)?
            }
            name if name.starts_with(|it: char| it.is_ascii_uppercase()) => {
                self.tokens = before;
                Expression::Constant(self.constant()?)
            }
            _ => return before.expected("a number or a constant"),
        })
    }

    fn constant(&mut self) -> Parse<ValueId> {
        let (name, value) = (self.tokens.peek(), self.matched_value()?);
        match self.rewrite.values[value].def {
            Def::Constant => Ok(value),
            _ => Err(format!("'{name}' is not a constant")),
        }
    }

    /// Parses what follows the `(` of a call.
    fn call(&mut self, name: &str) -> Parse<Expression> {
        use Expression::{Constant, Number, Width};
        let apply = Expression::apply;
        if let Some(operator) = Operator::named(name) {
            let mut arguments = self.list(|parser| parser.expression(0))?;
            if arguments.len() != operator.arity {
                return Err(format!("'{name}' takes {} arguments", operator.arity));
            }
            let first = arguments.remove(0);
            return Ok(apply(name, first, arguments.pop().unwrap_or(Number(0))));
        }
        let result = match name {
            "width" => Width(self.matched_value()?),
            "signed" => {
                let value = self.constant()?;
                let sign = apply("shl", Number(1), apply("sub", Width(value), Number(1)));
                apply("sub", apply("xor", Constant(value), sign.clone()), sign)
            }
            "max" => {
                let value = self.input()?;
                apply("xor", apply("mask", Width(value), Number(0)), Expression::Fact(Fact::Zeros, value))
            }
            _ => Expression::Fact(
                Fact::named(name).ok_or(format!("there is no function '{name}'"))?,
                self.input()?,
            ),
        };
        self.tokens.expect(")")?;
        Ok(result)
    }

    /// A value whose definition the pattern leaves open.
    fn input(&mut self) -> Parse<ValueId> {
        let (name, value) = (self.tokens.peek(), self.matched_value()?);
        match self.rewrite.values[value].def {
            Def::Input => Ok(value),
            _ => Err(format!("facts are about inputs, and '{name}' is none")),
        }
    }
}

fn plain(opcode: &str) -> Instruction {
    Instruction {
        opcode: opcode.to_owned(),
        signature: Signature::of(opcode),
        predicate: None,
        inputs: Vec::new(),
        immediate: None,
        flags: Vec::new(),
        keeps_flags: false,
        is_single_use: false,
    }
}
