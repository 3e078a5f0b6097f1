//! AArch64's physical registers, processors and calling convention.

use super::models::MODELS;
use crate::target::registers::numbered;
use crate::target::{Argument, Cpu, Param, PhysicalReg};

/// In [`Cpu::features`]: arithmetic on half-precision numbers.
pub const FULL_FP16: u64 = 1 << 0;
/// In [`Cpu::features`]: scalar minimum, maximum, absolute value and bit counts.
pub const CSSC: u64 = 1 << 1;
/// In [`Cpu::features`]: every access must be aligned.
pub const STRICT_ALIGN: u64 = 1 << 2;
/// In [`Cpu::features`]: the vector instructions are switched off.
pub const NO_NEON: u64 = 1 << 3;
/// In [`Cpu::features`]: the address of a global variable carries a tag.
pub const TAGGED_GLOBALS: u64 = 1 << 4;
/// In [`Cpu::features`]: sums of four products of bytes.
pub const DOT_PRODUCT: u64 = 1 << 5;
/// From this bit up, [`Cpu::features`] has the processor's row of `MODELS`.
const MODEL: u32 = 56;

// The first `PhysicalReg::word` of each register file.
const GENERAL: u16 = 0;
const STACK_POINTER: u16 = 31;
const ZERO: u16 = 32;
const FLAGS: u16 = 33;
const FLOAT_CONTROL: u16 = 34;
const VECTOR: u16 = 35;

/// A scalable vector counts as its low 128 bits. Tuples and system registers have no place.
pub(super) fn physical(name: &str, _: &Cpu) -> Option<PhysicalReg> {
    let (word, width) = match numbered(name) {
        ("w", Some(number @ 0..31)) => (GENERAL + number, 32),
        ("x", Some(number @ 0..29)) => (GENERAL + number, 64),
        ("b", Some(number @ 0..32)) => (VECTOR + 2 * number, 8),
        ("h", Some(number @ 0..32)) => (VECTOR + 2 * number, 16),
        ("s", Some(number @ 0..32)) => (VECTOR + 2 * number, 32),
        ("d", Some(number @ 0..32)) => (VECTOR + 2 * number, 64),
        ("q" | "z", Some(number @ 0..32)) => (VECTOR + 2 * number, 128),
        _ => match name {
            "fp" => (GENERAL + 29, 64),
            "lr" => (GENERAL + 30, 64),
            "wsp" => (STACK_POINTER, 32),
            "sp" => (STACK_POINTER, 64),
            "wzr" => (ZERO, 32),
            "xzr" => (ZERO, 64),
            "nzcv" => (FLAGS, 32),
            "fpcr" => (FLOAT_CONTROL, 64),
            _ => return None,
        },
    };
    Some(PhysicalReg::packed(word, 0, width))
}

/// The cycles that `cpu` takes by LLVM's scheduling model, for each instruction that `tools/latency-table` asks about.
pub fn latencies(cpu: &Cpu) -> &'static [u8] {
    &MODELS.get((cpu.features >> MODEL) as usize).unwrap_or(&MODELS[0]).1
}

/// The name chooses only the latencies, and an unknown one has those of `generic`. Clang lists what a processor adds to a
/// plain Armv8 core among the features.
pub(super) fn cpu(name: &str, features: &str) -> Option<Cpu> {
    let model = MODELS.iter().position(|model| model.0.contains(&name)).unwrap_or(0);
    let mut cpu = Cpu { version: 8, vector_bits: 128, features: (model as u64) << MODEL };
    for feature in features.split(',') {
        let (bit, is_set) = match feature.split_at_checked(1) {
            Some((sign, "fullfp16")) => (FULL_FP16, sign == "+"),
            Some((sign, "cssc")) => (CSSC, sign == "+"),
            Some((sign, "strict-align")) => (STRICT_ALIGN, sign == "+"),
            Some((sign, "tagged-globals")) => (TAGGED_GLOBALS, sign == "+"),
            Some((sign, "dotprod")) => (DOT_PRODUCT, sign == "+"),
            Some((sign, "neon")) => (NO_NEON, sign == "-"),
            _ => continue,
        };
        cpu.features = if is_set { cpu.features | bit } else { cpu.features & !bit };
    }
    Some(cpu)
}

/// A [`Param`] does not say whether it is an integer, so this lists the general registers that the integers
/// among `params` can fill, whole. The standard convention promises nothing of their upper bits.
pub(super) fn arguments(params: &[Param]) -> Vec<Argument> {
    let registers = ["x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7"].into_iter().take(params.len());
    registers.map(|register| Argument { register, bits: 64, extension: None }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn registers_alias_as_in_the_machine() {
        let physical = |name| physical(name, &Cpu::default());
        let word = |name| physical(name).map(|reg| reg.word);
        assert_eq!([word("w30"), word("s7"), word("wsp")], [word("lr"), word("q7"), word("sp")]);
        assert_ne!(word("xzr"), word("sp"));
        assert_eq!(word("d8"), word("q7").map(|low| low + 2));
        assert_eq!(["x31", "w01", "q0_q1", ""].map(physical), [None; 4]);
    }

    #[test]
    fn the_last_mention_of_a_feature_counts() {
        let features = cpu("any", "+cssc,+fullfp16,-neon,,-cssc").map(|cpu| cpu.features);
        assert_eq!(features, Some(FULL_FP16 | NO_NEON));
    }
}
