//! The MIR reader and writer, through their public interface.

mod damage;
mod reading;
mod writing;

use bittracker::mir::{Function, Inst};

/// The first instruction whose text contains `part`.
fn find(function: &Function, part: &str) -> Inst {
    let mut insts = function.blocks().flat_map(|block| function.insts(block));
    insts.find(|&inst| function.display(inst).to_string().contains(part)).expect(part)
}
