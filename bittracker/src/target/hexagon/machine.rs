//! Hexagon's physical registers, processors and calling convention.

use crate::target::registers::numbered;
use crate::target::{Argument, Cpu, Param, PhysicalReg};

/// In [`Cpu::features`]: a small core with one load slot.
pub const TINY_CORE: u64 = 1;

/// In [`Cpu::features`], the bits from here up: how many versions its HVX is behind its core.
const HVX_LAG: u32 = 8;

/// The version of HVX that `cpu` has, if it has any.
pub fn hvx_version(cpu: &Cpu) -> u16 {
    cpu.version - (cpu.features >> HVX_LAG) as u16
}

// The first `PhysicalReg::word` of each register file.
const GENERAL: u16 = 0;
const CONTROL: u16 = 16;
const VECTOR: u16 = 32;
const VECTOR_PREDICATE: u16 = VECTOR + 32 * 16;
const VECTOR_TEMPORARY: u16 = VECTOR_PREDICATE + 4 * 2;

/// LLVM's names for the control registers c0 to c19.
const CONTROL_NAMES: [&str; 20] = [
    "sa0",
    "lc0",
    "sa1",
    "lc1",
    "p3_0",
    "c5",
    "m0",
    "m1",
    "usr",
    "pc",
    "ugp",
    "gp",
    "cs0",
    "cs1",
    "upcyclelo",
    "upcyclehi",
    "framelimit",
    "framekey",
    "pktcountlo",
    "pktcounthi",
];
/// LLVM's names for the pairs of those.
const CONTROL_PAIR_NAMES: [&str; 10] =
    ["c1_0", "c3_2", "c5_4", "c7_6", "c9_8", "c11_10", "cs", "upcycle", "c17_16", "pktcount"];

/// Reversed vector pairs, and guest and system registers, have no place: their bits are not tracked.
pub(super) fn physical(name: &str, cpu: &Cpu) -> Option<PhysicalReg> {
    let (packed, vector) = (PhysicalReg::packed, cpu.vector_bits as u16);
    Some(match numbered(name) {
        ("r", Some(number @ 0..32)) => packed(GENERAL, number, 32),
        ("d", Some(number @ 0..16)) => packed(GENERAL, number, 64),
        // The four predicates are the bytes of c4.
        ("p", Some(number @ 0..4)) => packed(CONTROL + 2, number, 8),
        ("v", Some(number @ 0..32)) => packed(VECTOR, number, vector),
        ("w", Some(number @ 0..16)) => packed(VECTOR, number, 2 * vector),
        ("vq", Some(number @ 0..8)) => packed(VECTOR, number, 4 * vector),
        ("q", Some(number @ 0..4)) => packed(VECTOR_PREDICATE, number, vector / 8),
        ("vtmp", None) if name == "vtmp" => packed(VECTOR_TEMPORARY, 0, vector),
        _ => return named(name),
    })
}

fn named(name: &str) -> Option<PhysicalReg> {
    let packed = PhysicalReg::packed;
    let among = |names: &[&str], width| {
        names.iter().position(|&other| other == name).map(|number| packed(CONTROL, number as u16, width))
    };
    Some(match name {
        "usr_ovf" => PhysicalReg { width: 1, ..packed(CONTROL, 8, 32) },
        "c8" => packed(CONTROL, 8, 32),
        "utimerlo" => packed(CONTROL, 30, 32),
        "utimerhi" => packed(CONTROL, 31, 32),
        "utimer" => packed(CONTROL, 15, 64),
        _ => return among(&CONTROL_NAMES, 32).or_else(|| among(&CONTROL_PAIR_NAMES, 64)),
    })
}

pub(super) fn cpu(name: &str, features: &str) -> Option<Cpu> {
    let (version, features_of_name) = match name {
        "" => (68, 0),
        "generic" => (60, 0),
        "hexagonv67t" => (67, TINY_CORE),
        "hexagonv71t" => (71, TINY_CORE),
        _ => (version(name.strip_prefix("hexagonv")?)?, 0),
    };
    let mut cpu = Cpu { version, vector_bits: 1024, features: features_of_name };
    for feature in features.split(',') {
        match feature {
            "+hvx-length64b" => cpu.vector_bits = 512,
            "+hvx-length128b" => cpu.vector_bits = 1024,
            "+tinycore" => cpu.features |= TINY_CORE,
            _ => {}
        }
    }
    let hvx = features.split(',').filter_map(|feature| self::version(feature.strip_prefix("+hvxv")?)).max();
    cpu.features |= u64::from(hvx.map_or(0, |hvx| version.saturating_sub(hvx))) << HVX_LAG;
    Some(cpu)
}

fn version(digits: &str) -> Option<u16> {
    const VERSIONS: [u16; 14] = [5, 55, 60, 62, 65, 66, 67, 68, 69, 71, 73, 75, 79, 81];
    digits.parse().ok().filter(|version| VERSIONS.contains(version))
}

/// Parameters fill r0 to r5 in order. A wide one takes an aligned pair, and a skipped register stays unused.
pub(super) fn arguments(params: &[Param]) -> Vec<Argument> {
    const WORDS: [&str; 6] = ["r0", "r1", "r2", "r3", "r4", "r5"];
    const PAIRS: [&str; 3] = ["d0", "d1", "d2"];
    let mut next: usize = 0;
    let place = |param: &Param| {
        let Param::Scalar { bits, extension } = *param else { return None };
        let (names, words) = if bits > 32 { (&PAIRS[..], 2) } else { (&WORDS[..], 1) };
        let index = next.div_ceil(words);
        next = (index + 1) * words;
        Some(Argument { register: names.get(index)?, bits, extension })
    };
    params.iter().filter(|&&param| param != Param::InMemory).map_while(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn registers_alias_as_in_the_machine() {
        let physical = |name| physical(name, &cpu("", "+hvx-length64b").unwrap());
        let place =
            |name| physical(name).map(|reg| (64 * u32::from(reg.word) + u32::from(reg.low), reg.width));
        let part = |whole, low, width| place(whole).map(|(start, _)| (start + low, width));
        assert_eq!(place("r7"), part("d3", 32, 32));
        assert_eq!(place("p2"), part("p3_0", 16, 8));
        assert_eq!(place("v7"), part("w3", 512, 512));
        assert_eq!(place("w3"), part("vq1", 1024, 1024));
        assert_eq!(place("m1"), part("c7_6", 32, 32));
        assert_eq!(place("usr_ovf"), part("usr", 0, 1));
        assert_eq!(["noreg", "r32", "r01", "", "wr0"].map(physical), [None; 5]);
    }

    #[test]
    fn processors_are_known_by_name_and_features() {
        let expected = Cpu { version: 67, vector_bits: 512, features: TINY_CORE };
        assert_eq!(cpu("hexagonv67t", "+hvxv67,+hvx-length64b"), Some(expected));
        assert_eq!(cpu("hexagonv61", ""), None);
        assert_eq!(hvx_version(&cpu("hexagonv68", "+hvxv60,+hvxv62").unwrap()), 62);
    }

    #[test]
    fn a_pair_skips_a_register_for_good() {
        let [word, pair] = [32, 64].map(|bits| Param::Scalar { bits, extension: None });
        let names = |params: &[Param]| arguments(params).iter().map(|arg| arg.register).collect::<Vec<_>>();
        assert_eq!(names(&[word, Param::InMemory, pair, word, pair, word]), ["r0", "d1", "r4"]);
        assert_eq!(names(&[word, Param::Other, word]), ["r0"]);
    }
}
