//! AMD's GCN and RDNA graphics processors, before instruction selection.

mod machine;
mod semantics;
mod table;

pub use machine::{FMA_MIX, MAD, MAD_MIX};
pub use semantics::{MULTIPLY_ADD, SIGNED_PRODUCT, UNSIGNED_PRODUCT};

use super::Target;
use super::rows::bank;

/// The AMDGPU instruction set.
pub static AMDGPU: Target = Target {
    name: "amdgcn",
    aliases: &[],
    opcodes: table::OPCODES,
    generic: super::generic::OPCODES,
    classes: table::CLASSES,
    banks: &[bank("_"), bank("sgpr"), bank("vgpr"), bank("agpr"), bank("vcc")],
    pointer_bits: machine::pointer_bits,
    subregs: table::SUBREGS,
    physical: machine::physical,
    zero_registers: &[],
    unordered_access_flags: &["amdgpu-noclobber"],
    opaque_opcodes_overlap: true,
    definition: |_| None,
    variant: Some(semantics::variant),
    vector_definition: |_, _| None,
    clears_upper_bits: |_| false,
    flags_register: None,
    overflow_registers: &[],
    cpu: machine::cpu,
    arguments: |_| Vec::new(),
};
