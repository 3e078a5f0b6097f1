//! The solvers, on toy domains and on the ones that the crate has.

mod backward;
mod forward;
mod wide;

use bittracker::mir::{Cfg, Function, Inst, Operand, Use, VReg, text};

/// A Hexagon function with this body.
fn parse(body: &str) -> (Function, Cfg) {
    let function = text::read_functions(&format!("name: f\nbody: |{body}")).unwrap().remove(0);
    let cfg = Cfg::new(&function);
    (function, cfg)
}

fn reg(function: &Function, number: u32) -> VReg {
    function.regs().find(|&reg| function.reg_name(reg).to_string() == format!("%{number}")).unwrap()
}

/// Changes an operand of the instruction that writes `%number`, and returns that.
fn edit(function: &mut Function, number: u32, position: usize, operand: Operand) -> Inst {
    let inst = function.def(reg(function, number)).unwrap();
    function.set_operand(Use { inst, operand: position }, operand);
    inst
}
