//! AMDGPU's physical registers, processors and address spaces.

use crate::target::registers::numbered;
use crate::target::{Cpu, PhysicalReg};

/// In [`Cpu::features`]: a multiply-add of singles that rounds twice and flushes denormals.
pub const MAD: u64 = 1;
/// In [`Cpu::features`]: such a multiply-add that can widen its inputs from halves.
pub const MAD_MIX: u64 = 2;
/// In [`Cpu::features`]: a fused multiply-add that can widen its inputs from halves.
pub const FMA_MIX: u64 = 4;

// The first `PhysicalReg::word` of each register file.
const SCALAR: u16 = 0;
const CONDITION: u16 = 53;
const EXECUTION_MASK: u16 = 54;
const OTHERS: u16 = 55;
const VECTOR: u16 = 64;
const ACCUMULATOR: u16 = 576;

/// Single registers and aligned pairs have a place. Other tuples have none: their bits are not tracked.
pub(super) fn physical(name: &str, _: &Cpu) -> Option<PhysicalReg> {
    let packed = PhysicalReg::packed;
    Some(match name {
        "vcc" => packed(CONDITION, 0, 64),
        "vcc_lo" => packed(CONDITION, 0, 32),
        "vcc_hi" => packed(CONDITION, 1, 32),
        "exec" => packed(EXECUTION_MASK, 0, 64),
        "exec_lo" => packed(EXECUTION_MASK, 0, 32),
        "exec_hi" => packed(EXECUTION_MASK, 1, 32),
        "m0" => packed(OTHERS, 0, 32),
        "scc" => packed(OTHERS, 1, 32),
        _ => {
            let Some((low, high)) = name.split_once('_') else { return single(name) };
            let (low, high) = (single(low)?, single(high)?);
            let is_pair = (low.word, low.low, high.low) == (high.word, 0, 32);
            is_pair.then(|| packed(low.word, 0, 64))?
        }
    })
}

fn single(name: &str) -> Option<PhysicalReg> {
    match numbered(name) {
        ("sgpr", Some(number @ 0..106)) => Some(PhysicalReg::packed(SCALAR, number, 32)),
        ("vgpr", Some(number @ 0..1024)) => Some(PhysicalReg::packed(VECTOR, number, 32)),
        ("agpr", Some(number @ 0..256)) => Some(PhysicalReg::packed(ACCUMULATOR, number, 32)),
        _ => None,
    }
}

/// Other names for processors. The name of a family stands for a member that has no more than the rules may count on.
const ALIASES: &[(&str, &[&str])] = &[
    ("gfx600", &["tahiti"]),
    ("gfx601", &["pitcairn", "verde"]),
    ("gfx602", &["hainan", "oland"]),
    ("gfx700", &["kaveri"]),
    ("gfx701", &["hawaii"]),
    ("gfx703", &["kabini", "mullins"]),
    ("gfx704", &["bonaire"]),
    ("gfx801", &["carrizo"]),
    ("gfx802", &["iceland", "tonga"]),
    ("gfx803", &["fiji", "polaris10", "polaris11"]),
    ("gfx805", &["tongapro"]),
    ("gfx810", &["stoney"]),
    ("gfx901", &["gfx9-generic"]),
    ("gfx942", &["gfx9-4-generic"]),
    ("gfx1010", &["gfx10-1-generic"]),
    ("gfx1030", &["gfx10-3-generic"]),
    ("gfx1100", &["gfx11-generic"]),
    ("gfx1200", &["gfx12-generic"]),
];

/// The version of `gfx803` is 803. A letter in the last place counts as 9, so that of `gfx90a` is 909.
pub(super) fn cpu(name: &str, features: &str) -> Option<Cpu> {
    let name = ALIASES.iter().find(|row| row.1.contains(&name)).map_or(name, |row| row.0);
    let version = match name {
        "" | "generic" => 600,
        "generic-hsa" => 700,
        _ => {
            name.strip_prefix("gfx")?.replace(['a', 'c'], "9").parse().ok().filter(|&number| number >= 600)?
        }
    };
    let mix = match version {
        _ if matches!(name, "gfx900" | "gfx902" | "gfx909" | "gfx90c") => MAD_MIX,
        904.. => FMA_MIX,
        _ => 0,
    };
    let has_mad = name.starts_with("gfx") && matches!(version, 0..=909 | 1010..=1013);
    let is_off = |feature| features.split(',').any(|word| word.strip_prefix('-') == Some(feature));
    let named = [("mad-mac-f32-insts", MAD), ("mad-mix-insts", MAD_MIX), ("fma-mix-insts", FMA_MIX)];
    let off: u64 = named.into_iter().filter(|named| is_off(named.0)).map(|named| named.1).sum();
    Some(Cpu { version, features: (mix | if has_mad { MAD } else { 0 }) & !off, ..Cpu::default() })
}

pub(super) fn pointer_bits(address_space: u32) -> u32 {
    match address_space {
        2 | 3 | 5 | 6 => 32,
        7 => 160,
        8 => 128,
        9 => 192,
        _ => 64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_aligned_pair_holds_its_halves() {
        let physical = |name| physical(name, &Cpu::default());
        let place = |name| physical(name).map(|reg| (reg.word, reg.low, reg.width));
        assert_eq!([place("sgpr4_sgpr5"), place("sgpr5")], [Some((2, 0, 64)), Some((2, 32, 32))]);
        assert_eq!(["vgpr1_vgpr2", "sgpr0_sgpr1_sgpr2_sgpr3", "sgpr0_vgpr1"].map(physical), [None; 3]);
    }
}
