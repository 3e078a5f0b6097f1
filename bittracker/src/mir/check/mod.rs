//! What every [`Function`] is known to satisfy, so that its users can index operands and follow
//! definitions without asking. The checks take linear time, and refuse no SSA code that llc compiles.

mod generic;
mod operands;
mod ssa;

use super::{BuildError, Function, Inst};

type Check = Result<(), BuildError>;

#[cold]
fn refuse(inst: Inst, operand: impl Into<Option<usize>>, message: String) -> Check {
    Err(BuildError { inst, operand: operand.into(), message })
}

pub(super) fn check(function: &Function) -> Check {
    for inst in (0..function.inst_count()).map(Inst::new) {
        if function.opcode(inst).is_generic() && !function.is_defined(inst) {
            generic::check(function, inst)?;
        }
        operands::check(function, inst)?;
    }
    ssa::check(function)
}
