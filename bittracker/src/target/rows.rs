//! Short constructors for the rows of generated tables.

use super::{ClassInfo, ImmRange, OpcodeFlags, OpcodeInfo, OperandInfo, RegClass, Role, SubReg, SubRegInfo};

pub(super) const fn opcode(
    name: &'static str,
    results: u8,
    operands: &'static [OperandInfo],
    [implicit_defs, implicit_uses]: [&'static [&'static str]; 2],
    flags: OpcodeFlags,
    slots: u8,
    since: u16,
) -> OpcodeInfo {
    let role = Role::Ordinary;
    OpcodeInfo {
        name,
        role,
        results,
        operands,
        implicit_defs,
        implicit_uses,
        flags,
        slots,
        stall: 0,
        early_reads: 0,
        since,
    }
}

impl OpcodeInfo {
    pub(super) const fn timed(self, stall: u8, early_reads: u8) -> Self {
        Self { stall, early_reads, ..self }
    }
}

pub(super) const fn reg(class: usize) -> OperandInfo {
    OperandInfo::Reg { class: RegClass::new(class), tied: None }
}

pub(super) const fn tied(class: usize, result: u8) -> OperandInfo {
    OperandInfo::Reg { class: RegClass::new(class), tied: Some(result) }
}

pub(super) const fn imm(min: i64, max: i64, align_log2: u8) -> OperandInfo {
    OperandInfo::Imm(ImmRange { min, max, align_log2, extendable: false, is_scaled: false })
}

pub(super) const fn extendable(min: i64, max: i64, align_log2: u8) -> OperandInfo {
    OperandInfo::Imm(ImmRange { min, max, align_log2, extendable: true, is_scaled: false })
}

/// An offset of this many vectors, in bytes.
pub(super) const fn vectors(min: i64, max: i64) -> OperandInfo {
    OperandInfo::Imm(ImmRange {
        min: 128 * min,
        max: 128 * max,
        align_log2: 7,
        extendable: false,
        is_scaled: true,
    })
}

pub(super) const fn class(
    name: &'static str,
    width: u16,
    superclasses: &'static [u64],
    parts: &'static [(SubReg, RegClass)],
) -> ClassInfo {
    ClassInfo { name, width, is_scaled: false, superclasses, parts }
}

pub(super) const fn scaled_class(
    name: &'static str,
    width: u16,
    superclasses: &'static [u64],
    parts: &'static [(SubReg, RegClass)],
) -> ClassInfo {
    ClassInfo { is_scaled: true, ..class(name, width, superclasses, parts) }
}

/// That a class has a subregister, which is in `class`.
pub(super) const fn has(sub: usize, class: usize) -> (SubReg, RegClass) {
    (SubReg::new(sub), RegClass::new(class))
}

pub(super) const fn part(name: &'static str, low: u16, width: u16) -> SubRegInfo {
    SubRegInfo { name, low, width, is_scaled: false, is_tracked: true }
}

pub(super) const fn scaled_part(name: &'static str, low: u16, width: u16) -> SubRegInfo {
    SubRegInfo { is_scaled: true, ..part(name, low, width) }
}

pub(super) const fn untracked(name: &'static str, width: u16) -> SubRegInfo {
    SubRegInfo { is_tracked: false, ..part(name, 0, width) }
}

/// A register bank. Its registers take their widths from their types.
pub(super) const fn bank(name: &'static str) -> ClassInfo {
    class(name, 64, &[], &[])
}
