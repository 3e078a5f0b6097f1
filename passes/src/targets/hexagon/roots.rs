//! The kinds of instruction from which the rules of `simplify` start.

use crate::rewrite::Editor;
use bittracker::mir::{Inst, VReg};
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{OpcodeFlags, OpcodeInfo, OperandInfo, RegClass, Role};

pub(super) fn accesses_memory(info: &OpcodeInfo) -> bool {
    info.flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE))
}

/// Whether the opcode may make a register of `class` from others, and is no copy.
pub(super) fn may_compute(info: &OpcodeInfo, class: RegClass) -> bool {
    match (info.role, info.operands.first()) {
        (Role::Copy, _) => false,
        _ if info.results == 0 || accesses_memory(info) => false,
        (_, Some(&OperandInfo::Reg { class: own, .. })) => HEXAGON.is_subclass(own, class),
        _ => true,
    }
}

/// The result of `inst`, if that only moves bits into a register of `class`.
pub(super) fn moved_into(editor: &Editor, inst: Inst, class: RegClass) -> Option<VReg> {
    editor.moved_result(inst).filter(|&reg| editor.is_in(reg, class))
}
