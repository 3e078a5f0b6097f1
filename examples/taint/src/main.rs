//! Reads MIR, and lists the loads whose addresses a caller can influence. `--dump` shows the tainted bits instead.

use bittracker::dump::{Report, TextOptions};
use bittracker::mir::{Cfg, Inst, Operand, text};
use bittracker::semantics::{Op, Operation, low_mask};
use bittracker::solver::{Analysis, Forward, ForwardSolution};

/// Its value is a mask of the bits that may depend on a physical register or an opaque instruction.
struct Taint;

impl Analysis for Taint {
    type Value = u64;

    fn unvisited(&self, _width: u32) -> u64 {
        0
    }

    fn unknown(&self, width: u32) -> u64 {
        low_mask(width)
    }

    fn meet(&self, a: &u64, b: &u64) -> u64 {
        a | b
    }
}

impl Forward for Taint {
    fn transfer(&self, operation: &Operation, args: &[&u64]) -> u64 {
        let masks = [0, 1, 2].map(|at| args.get(at).map_or(0, |mask| **mask));
        match operation.op {
            _ if masks == [0; 3] => 0,
            Op::Slice(_) | Op::Concat | Op::Zext | Op::Sext | Op::Reverse => operation.apply(masks),
            Op::Not | Op::And | Op::Or | Op::Xor => masks[0] | masks[1],
            _ => self.unknown(operation.width),
        }
    }

    fn external(&self, _inst: Inst, operand: &Operand, width: u32) -> u64 {
        if matches!(operand, Operand::Physical { .. }) { self.unknown(width) } else { 0 }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for function in text::read_functions(&std::io::read_to_string(std::io::stdin())?)? {
        let solution = ForwardSolution::new(&Taint, &function, &Cfg::new(&function));
        let taint = solution.view(&Taint, &function);
        if std::env::args().any(|arg| arg == "--dump") {
            print!(
                "{}",
                Report::new(&function).with_analysis("tainted", taint).text(&TextOptions::default())
            );
            continue;
        }
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            if taint.arguments_of(inst, Op::Load).iter().any(|&address| address != 0) {
                println!("{}: tainted address in {}", function.name(), function.display(inst));
            }
        }
    }
    Ok(())
}
