//! Asks bittracker what an instruction computes.

use bitopt_rules::{Instruction, Typing, ValueId};
use bittracker::mir::text::{Module, Options};
use bittracker::semantics::Definition;
use std::collections::HashMap;

/// One instruction with everything that its definition depends on.
pub struct Form<'a> {
    pub instruction: &'a Instruction,
    pub opcode: &'a str,
    pub results: &'a [ValueId],
    pub flags: &'a [&'a str],
    pub immediate: Option<u64>,
    pub typing: &'a Typing,
}

/// The answers so far, by the text of the question.
pub struct Definitions {
    triple: &'static str,
    known: HashMap<String, Option<&'static Definition>>,
}

impl Definitions {
    pub fn new(triple: &'static str) -> Self {
        Self { triple, known: HashMap::new() }
    }

    /// `None` if the instruction is opaque. One that is not valid code fails the test.
    pub fn of(&mut self, form: &Form) -> Option<&'static Definition> {
        let Form { instruction, typing, .. } = form;
        let ty = |value: ValueId| match (typing.lanes, typing.widths[value]) {
            (1, width) => format!("s{width}"),
            (lanes, width) => format!("<{lanes} x s{width}>"),
        };
        let inputs = || instruction.inputs.iter().enumerate();
        let mut body: String =
            inputs().map(|(at, &it)| format!("    %in{at}:_({}) = G_IMPLICIT_DEF\n", ty(it))).collect();
        let results: Vec<_> =
            (0..).zip(form.results).map(|(at, &it)| format!("%out{at}:_({})", ty(it))).collect();
        let kind = if form.opcode == "icmp" { "intpred" } else { "floatpred" };
        let operands: Vec<_> = (instruction.predicate.iter().map(|name| format!("{kind}({name})")))
            .chain(inputs().map(|(at, _)| format!("%in{at}")))
            .chain(form.immediate.map(|number| number.to_string()))
            .collect();
        let (flags, opcode) = (form.flags.join(" "), form.opcode.to_uppercase());
        body += &format!("    {} = {flags} G_{opcode} {}\n", results.join(", "), operands.join(", "));
        *self.known.entry(body).or_insert_with_key(|body| read(self.triple, body))
    }
}

/// The definition of the last instruction of `body`.
fn read(triple: &str, body: &str) -> Option<&'static Definition> {
    let text = format!(
        "--- |\n  target triple = \"{triple}\"\n  define void @f() {{ ret void }}\n...\n---\nname: f\nbody: |\n  bb.0:\n{body}"
    );
    let parsed = Module::read(&text, &Options::default()).and_then(|module| Ok(module.parse(0)?.0));
    let function = parsed.unwrap_or_else(|error| panic!("{error}\n{body}"));
    function.definition(function.last_inst(function.blocks().next()?)?)
}
