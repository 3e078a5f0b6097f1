//! Adds a pass of its own to the pipeline: `x & ~y` becomes one instruction, however the inverse was made.
//!
//! ```sh
//! cargo run --example own_pass < passes/examples/own_pass.mir
//! ```

use bitopt::{Editor, Pass, Pipeline, Quiet, Rule, Sequence};
use bittracker::lattice::Bit;
use bittracker::mir::text::{Module, Options};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::target::Opcode;
use bittracker::target::hexagon::HEXAGON;
use std::error::Error;
use std::io;

const AND: Opcode = HEXAGON.opcode("A2_and").unwrap();
const AND_NOT: Opcode = HEXAGON.opcode("A4_andn").unwrap();

const FOLD: Rule = Rule::new("fold-inverse", "one input is the inverse of this register");

struct AndNot;

impl Pass for AndNot {
    fn name(&self) -> &'static str {
        "and-not"
    }

    fn run(&self, editor: &mut Editor) {
        editor.walk(|editor, inst| {
            if let Some(sequence) = proposal(editor, inst) {
                // The editor checks classes, dominance and encoding, and declines unless the cost falls.
                editor.replace(&FOLD, inst, &sequence);
            }
        });
    }
}

fn proposal(editor: &Editor, inst: Inst) -> Option<Sequence> {
    let function = editor.function();
    let (AND, &[result, left, right]) = (function.opcode(inst), function.operands(inst)) else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(plain, inverted)| {
        let origin = inverse(editor, inverted.input()?)?;
        Some(Sequence::single(function, AND_NOT, &[result, plain, Operand::read(origin)]))
    })
}

/// The register that differs from `value` in every bit, if the facts name one.
fn inverse(editor: &Editor, value: Value) -> Option<VReg> {
    let bits = editor.trusted(value);
    let Bit::Of { reg, .. } = bits.bit(0) else { return None };
    (bits.disagreement(&editor.trusted(reg)) == bits.mask()).then_some(reg)
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = io::read_to_string(io::stdin())?;
    let module = Module::read(&text, &Options::default())?;
    let mut pipeline = Pipeline::for_target(module.target());
    pipeline.push(AndNot);

    print!("{}", module.preamble());
    for index in 0..module.names().len() {
        let (mut function, source) = module.parse(index)?;
        pipeline.run(&mut function, &mut Quiet);
        print!("{}", source.print(&function));
    }
    Ok(())
}
