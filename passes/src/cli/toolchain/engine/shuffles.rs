//! Tells the plugin which loops are worth sending for rescheduling.

use bittracker::semantics::Op;
use bittracker::target::{Opcode, OperandInfo, Role, Target};

/// False only if loop rescheduling never moves the value that `opcode` makes for a loop's next iteration,
/// because it does arithmetic on a register or has no definition.
pub fn may_shuffle(target: &Target, opcode: Opcode) -> bool {
    let info = target.info(opcode);
    let Some(definition) = target.definition(opcode) else { return info.role != Role::Ordinary };
    let mut varies = Vec::new();
    definition.nodes().iter().all(|node| {
        let reads_register = match node.op {
            Op::Operand(position) => matches!(info.operands[usize::from(position)], OperandInfo::Reg { .. }),
            _ => node.args().iter().any(|arg| varies[arg.index()]),
        };
        varies.push(reads_register);
        !(reads_register && matches!(node.op, Op::Add | Op::Sub | Op::Mul | Op::Load))
    })
}
