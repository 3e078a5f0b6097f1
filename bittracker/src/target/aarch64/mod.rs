//! Arm's 64-bit architecture, little-endian.

mod immediates;
mod machine;
mod models;
mod semantics;
mod table;

pub use immediates::logical_immediate;
pub use machine::{CSSC, DOT_PRODUCT, FULL_FP16, NO_NEON, STRICT_ALIGN, TAGGED_GLOBALS, latencies};
pub use table::{GPR32, GPR64, SUB_32};

use super::Target;
use super::rows::bank;

/// The AArch64 instruction set.
pub static AARCH64: Target = Target {
    name: "aarch64",
    aliases: &["arm64", "arm64e"],
    opcodes: table::OPCODES,
    generic: super::generic::OPCODES,
    classes: table::CLASSES,
    banks: &[bank("_"), bank("gpr"), bank("fpr"), bank("cc")],
    pointer_bits: |address_space| if matches!(address_space, 270 | 271) { 32 } else { 64 },
    subregs: table::SUBREGS,
    physical: machine::physical,
    zero_registers: &["wzr", "xzr"],
    unordered_access_flags: &[],
    opaque_opcodes_overlap: true,
    definition: |_| None,
    variant: Some(semantics::definition),
    vector_definition: |_, _| None,
    // Every instruction of the machine does, and only those have an issue slot.
    clears_upper_bits: |info| info.slots != 0,
    flags_register: Some(semantics::FLAGS),
    overflow_registers: &[],
    cpu: machine::cpu,
    arguments: machine::arguments,
};
