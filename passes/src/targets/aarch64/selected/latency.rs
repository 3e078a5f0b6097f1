//! How long instructions take on a generic out-of-order core. The numbers only have to rank alternatives, so
//! opcodes are grouped by how their names start.

use bittracker::target::aarch64::AARCH64;
use bittracker::target::{Opcode, OpcodeFlags, OpcodeInfo, Role};
use std::sync::{LazyLock, OnceLock};

/// The first row with a prefix of the name gives the cycles from the last input to the result.
const CYCLES: [(&[&str], u8); 7] = [
    (&["FDIV", "FSQRT"], 12),
    (&["SDIV", "UDIV"], 10),
    (&["MADDX", "MSUBX", "SMULH", "UMULH", "MUL", "MLA", "MLS"], 4),
    (&["FMADD", "FMSUB", "FNMADD", "FNMSUB", "FMLA", "FMLS"], 4),
    (&["MADD", "MSUB", "SMADDL", "SMSUBL", "UMADDL", "UMSUBL"], 3),
    (&["FADD", "FSUB", "FMUL", "FNMUL", "FCVT", "SCVTF", "UCVTF", "FRINT"], 3),
    (&["F"], 2),
];
const LOAD: u8 = 4;
const VECTOR: u8 = 2;

const SCALAR_FUSED: &[&str] = &["MADD", "MSUB", "SMADDL", "SMSUBL", "UMADDL", "UMSUBL"];
const FLOAT_FUSED: &[&str] = &["FMADD", "FMSUB", "FNMADD", "FNMSUB"];
const VECTOR_FUSED: &[&str] = &["MLA", "MLS", "FMLA", "FMLS"];
const PLAIN_PRODUCTS: &[&str] = &["MUL", "FMUL", "FNMUL"];

fn starts_with(info: &OpcodeInfo, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| info.name.starts_with(prefix))
}

/// The timing of one opcode.
#[derive(Clone, Copy)]
pub(super) struct Latency {
    cycles: u8,
    /// The position of a multiply-add's addend, which it needs only for its last stage.
    addend: Option<u8>,
    /// Whether the multiplier of the vector registers runs it.
    is_vector_product: bool,
}

impl Latency {
    /// Each opcode's name is read once.
    pub fn of(opcode: Opcode) -> Self {
        static KNOWN: LazyLock<Vec<OnceLock<Latency>>> =
            LazyLock::new(|| AARCH64.opcodes().map(|_| OnceLock::new()).collect());
        let read = || Self::read(AARCH64.info(opcode));
        KNOWN.get(opcode.index()).map_or_else(read, |known| *known.get_or_init(read))
    }

    fn read(info: &OpcodeInfo) -> Self {
        let cycles = match CYCLES.iter().find(|row| starts_with(info, row.0)) {
            _ if info.role != Role::Ordinary => 0,
            _ if info.flags.intersects(OpcodeFlags::LOAD) => LOAD,
            Some(row) => row.1,
            None if info.name.contains(['v', '_']) => VECTOR,
            None => 1,
        };
        let addends = [(SCALAR_FUSED, 3), (FLOAT_FUSED, 3), (VECTOR_FUSED, 1)];
        Self {
            cycles,
            addend: addends.into_iter().find(|row| starts_with(info, row.0)).map(|row| row.1),
            is_vector_product: [FLOAT_FUSED, VECTOR_FUSED, PLAIN_PRODUCTS]
                .iter()
                .any(|it| starts_with(info, it)),
        }
    }

    /// The cycles from its inputs to its results.
    pub fn cycles(self) -> u32 {
        self.cycles.into()
    }

    /// The cycles from the input at `position`, which `producer` wrote, to the results. Outside the general registers,
    /// only a multiplier can deliver an addend to the last stage.
    pub fn after_input(self, position: usize, producer: Option<Self>) -> u32 {
        if self.addend.map(usize::from) != Some(position) {
            self.cycles()
        } else if !self.is_vector_product {
            1
        } else if producer.is_some_and(|producer| producer.is_vector_product) {
            VECTOR.into()
        } else {
            self.cycles()
        }
    }
}
