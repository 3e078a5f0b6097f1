//! Qualcomm Hexagon.

mod machine;
mod semantics;
mod table;

pub use machine::TINY_CORE;
pub use table::{DOUBLE_REGS, HVX_VR, HVX_WR, INT_REGS, ISUB_HI, ISUB_LO, PRED_REGS, VSUB_HI, VSUB_LO};

use super::Target;

/// The Hexagon instruction set.
pub static HEXAGON: Target = Target {
    name: "hexagon",
    aliases: &[],
    opcodes: table::OPCODES,
    classes: table::CLASSES,
    banks: &[],
    pointer_bits: |_| 32,
    subregs: table::SUBREGS,
    physical: machine::physical,
    zero_registers: &[],
    unordered_access_flags: &[],
    opaque_opcodes_overlap: false,
    definition: semantics::definition,
    variant: None,
    vector_definition: semantics::vector_definition,
    clears_upper_bits: |_| false,
    flags_register: None,
    overflow_registers: &["usr", "usr_ovf", "c8", "c9_8"],
    cpu: machine::cpu,
    arguments: machine::arguments,
};
