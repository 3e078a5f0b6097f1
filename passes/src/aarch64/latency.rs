//! How long instructions take on a generic out-of-order core. The numbers only have to rank alternatives, so
//! opcodes are grouped by how their names start.

use bittracker::target::{OpcodeFlags, OpcodeInfo, Role};

/// The first row with a prefix of the name gives the cycles from the last input to the result.
const CYCLES: [(&[&str], u32); 7] = [
    (&["FDIV", "FSQRT"], 12),
    (&["SDIV", "UDIV"], 10),
    (&["MADDX", "MSUBX", "SMULH", "UMULH", "MUL", "MLA", "MLS"], 4),
    (&["FMADD", "FMSUB", "FNMADD", "FNMSUB", "FMLA", "FMLS"], 4),
    (&["MADD", "MSUB", "SMADDL", "SMSUBL", "UMADDL", "UMSUBL"], 3),
    (&["FADD", "FSUB", "FMUL", "FNMUL", "FCVT", "SCVTF", "UCVTF", "FRINT"], 3),
    (&["F"], 2),
];
const LOAD: u32 = 4;
const VECTOR: u32 = 2;

const SCALAR_FUSED: &[&str] = &["MADD", "MSUB", "SMADDL", "SMSUBL", "UMADDL", "UMSUBL"];
const FLOAT_FUSED: &[&str] = &["FMADD", "FMSUB", "FNMADD", "FNMSUB"];
const VECTOR_FUSED: &[&str] = &["MLA", "MLS", "FMLA", "FMLS"];
const PLAIN_PRODUCTS: &[&str] = &["MUL", "FMUL", "FNMUL"];

fn starts_with(info: &OpcodeInfo, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| info.name.starts_with(prefix))
}

/// The cycles from the inputs of an instruction to its results.
pub(super) fn of(info: &OpcodeInfo) -> u32 {
    match CYCLES.iter().find(|row| starts_with(info, row.0)) {
        _ if info.role != Role::Ordinary => 0,
        _ if info.flags.has(OpcodeFlags::LOAD) => LOAD,
        Some(row) => row.1,
        None if info.name.contains(['v', '_']) => VECTOR,
        None => 1,
    }
}

/// The cycles from the input at `position`, which `producer` wrote, to the results. A multiply-add needs its
/// addend only for its last stage, but outside the general registers only a multiplier can deliver it there.
pub(super) fn from_input(info: &OpcodeInfo, position: usize, producer: Option<&OpcodeInfo>) -> u32 {
    let multiplies =
        |info| [FLOAT_FUSED, VECTOR_FUSED, PLAIN_PRODUCTS].iter().any(|it| starts_with(info, it));
    match position {
        3 if starts_with(info, SCALAR_FUSED) => 1,
        3 if starts_with(info, FLOAT_FUSED) && producer.is_some_and(multiplies) => VECTOR,
        1 if starts_with(info, VECTOR_FUSED) && producer.is_some_and(multiplies) => VECTOR,
        _ => of(info),
    }
}
