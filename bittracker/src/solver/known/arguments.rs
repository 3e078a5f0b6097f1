//! What the calling convention says about the registers in which a function starts.

use crate::lattice::{Bit, Cell};
use crate::mir::{Extension, Function, Inst, Operand, RegFlags};
use crate::target::Role;

/// The cell of each copy that reads an extended argument before anything can have overwritten it.
pub(super) fn extended_arguments(function: &Function) -> Vec<(Inst, Cell)> {
    let mut cells = Vec::new();
    let Some(entry) = function.blocks().next() else { return cells };
    let mut arguments = function.target().arguments(&function.attributes().params);
    arguments.retain(|argument| argument.extension.is_some() && argument.bits > 0);
    if arguments.is_empty() || !function.predecessors(entry).is_empty() {
        return cells;
    }
    let keeps_physical = |operand: &Operand| match operand {
        Operand::Physical { flags, .. } => !flags.intersects(RegFlags::DEF),
        other => !matches!(other, Operand::Other(_)),
    };
    let harmless = |&inst: &Inst| {
        function.role(inst) == Role::Debug
            || function.definition(inst).is_some() && function.operands(inst).iter().all(keeps_physical)
    };
    for inst in function.insts(entry).take_while(harmless).filter(|&inst| function.role(inst) == Role::Copy) {
        if let [result, Operand::Physical { name, .. }] = function.operands(inst)
            && let Some(reg) = result.defined()
            && let Some(argument) =
                arguments.iter().find(|argument| argument.register == function.text(*name))
            && function
                .physical(argument.register)
                .is_some_and(|it| function.width(reg) == u32::from(it.width))
        {
            let above = match argument.extension {
                Some(Extension::Sign) => Bit::Of { reg, position: argument.bits - 1, inverted: false },
                _ => Bit::Zero,
            };
            cells.push((inst, Cell::unknown_below(reg, function.width(reg), argument.bits, above)));
        }
    }
    cells.sort_by_key(|entry| entry.0);
    cells
}
