//! What the comparison needs to know of an instruction set.

use crate::cases::{Immediate, Variant};
use crate::record::Form;
use bittracker::semantics::Computation;
use bittracker::target::{OpcodeInfo, Target};

pub struct Isa {
    pub target: &'static Target,
    pub llc_flags: &'static str,
    pub clang_flags: &'static str,
    pub qemu: &'static str,
    /// The name and width of the register of flags, if definitions read and write one.
    pub flags: Option<(&'static str, u32)>,
    pub needs_alignment: bool,
    /// Whether a definition depends on the numbers that the table gives no range.
    pub has_modes: bool,
    /// What an opcode computes with these immediates. It is empty if the opcode is opaque.
    pub definition: fn(Form, &[Option<Immediate>]) -> Vec<Computation<'static>>,
    pub is_wrong_in_qemu: fn(&OpcodeInfo, operands: &[u64]) -> bool,
    /// Whether the first input is a stack object, whose address the function puts in the record.
    pub takes_frame_object: fn(&OpcodeInfo) -> bool,
    /// The stack and body of a function that takes a record, loads the inputs from it, runs the instruction
    /// and stores the results.
    pub function: fn(&Variant) -> String,
}
