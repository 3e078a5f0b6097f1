//! Reads facts through the library: the registers that are constant, that are wider than they need be, or
//! of which nothing is demanded, and the edges that are never taken.
//!
//! ```sh
//! cargo run --example facts < testdata/sample.mir
//! ```

use bittracker::mir::{Cfg, Function, text};
use bittracker::solver::{Demand, Facts};
use std::error::Error;
use std::io;

fn main() -> Result<(), Box<dyn Error>> {
    for function in text::read_functions(&io::read_to_string(io::stdin())?)? {
        for finding in findings(&function) {
            println!("{}: {finding}", function.name());
        }
    }
    Ok(())
}

fn findings(function: &Function) -> Vec<String> {
    let cfg = Cfg::new(function);
    let facts = Facts::new(function, &cfg);
    let demand = Demand::new(function, &cfg, &facts);

    let mut found = Vec::new();
    for block in function.blocks().filter(|&block| facts.is_reached(block)) {
        for reg in function.insts(block).flat_map(|inst| function.results(inst)) {
            let (name, cell) = (function.reg_name(reg), facts.cell(reg));
            if demand.mask(reg) == 0 {
                found.push(format!("nothing depends on {name}"));
            } else if let Some(value) = cell.as_constant() {
                found.push(format!("{name} is always {value:#x}"));
            } else if cell.sign_bits() > 1 {
                found.push(format!("{name} fits in {} signed bits", cell.width() - cell.sign_bits() + 1));
            }
        }
        for &to in function.successors(block).iter().filter(|&&to| !facts.is_edge_live(block, to)) {
            let (from, to) = (function.block_number(block), function.block_number(to));
            found.push(format!("bb.{from} never leads to bb.{to}"));
        }
    }
    found
}
