//! Qualcomm Hexagon.

use super::Target;

/// The Hexagon instruction set.
pub static HEXAGON: Target = Target {
    name: "hexagon",
    opcodes: &[],
    classes: &[],
    subregs: &[],
    physical: |_| None,
    definition: |_| None,
    cpu: |_, _| None,
    arguments: |_| Vec::new(),
};
