//! Qualcomm Hexagon.

mod machine;
mod semantics;
mod table;

pub use machine::{TINY_CORE, hvx_version};
pub use table::{
    DOUBLE_REGS, HVX_QR, HVX_VR, HVX_WR, INT_REGS, ISUB_HI, ISUB_LO, PRED_REGS, VSUB_HI, VSUB_LO,
};

use super::{Cpu, Opcode, Target};

/// What an HVX instruction takes of the four vector units, of which two multiply, one shifts and one permutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VectorUnits {
    /// Any one.
    Any,
    /// Any two.
    AnyTwo,
    /// One multiplier.
    Multiplier,
    /// Both multipliers.
    Multipliers,
    /// The shifter.
    Shifter,
    /// The permute network.
    Network,
    /// The shifter and the permute network.
    ShifterAndNetwork,
}

/// The vector units that `opcode` takes on `cpu`, if it is one of HVX's ordinary instructions.
pub fn vector_units(opcode: Opcode, cpu: &Cpu) -> Option<VectorUnits> {
    if cpu.version <= 68 && table::BOTH_MULTIPLIERS_UNTIL_V68.contains(&(opcode.index() as u16)) {
        return Some(VectorUnits::Multipliers);
    }
    let has = |(_, opcodes): &&(_, &[u16])| opcodes.binary_search(&(opcode.index() as u16)).is_ok();
    table::VECTOR_UNITS.iter().find(has).map(|row| row.0)
}

/// The Hexagon instruction set.
pub static HEXAGON: Target = Target {
    name: "hexagon",
    aliases: &[],
    opcodes: table::OPCODES,
    generic: super::generic::OPCODES,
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
