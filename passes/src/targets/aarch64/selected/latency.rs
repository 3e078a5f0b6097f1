//! How long instructions take on the function's processor. The numbers only have to rank alternatives, so opcodes are
//! grouped by how their names start, and one of each group stands for it in LLVM's scheduling model.

use bittracker::mir::Function;
use bittracker::target::aarch64::{AARCH64, latencies};
use bittracker::target::{Opcode, OpcodeFlags, OpcodeInfo, Role};
use std::sync::{LazyLock, OnceLock};

/// Up to `Vector`, these are the columns of [`latencies`].
#[derive(Clone, Copy)]
enum Kind {
    FloatQuotient,
    Quotient,
    LongProduct,
    Product,
    VectorProduct,
    FusedFloat,
    FloatProduct,
    FloatSum,
    Conversion,
    OtherFloat,
    Load,
    Vector,
    Scalar,
    Free,
}

/// The first row with a prefix of the name gives its kind.
const KINDS: [(&[&str], Kind); 10] = [
    (&["FDIV", "FSQRT"], Kind::FloatQuotient),
    (&["SDIV", "UDIV"], Kind::Quotient),
    (&["MADDX", "MSUBX", "SMULH", "UMULH"], Kind::LongProduct),
    (&["MADD", "MSUB", "SMADDL", "SMSUBL", "UMADDL", "UMSUBL"], Kind::Product),
    (&["MUL", "MLA", "MLS"], Kind::VectorProduct),
    (&["FMADD", "FMSUB", "FNMADD", "FNMSUB", "FMLA", "FMLS"], Kind::FusedFloat),
    (&["FMUL", "FNMUL"], Kind::FloatProduct),
    (&["FADD", "FSUB"], Kind::FloatSum),
    (&["FCVT", "SCVTF", "UCVTF", "FRINT"], Kind::Conversion),
    (&["F"], Kind::OtherFloat),
];
/// The cycles from an addend that one multiplier of the vector registers hands to another.
const FORWARDED: u32 = 2;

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
    pub fn of(function: &Function, opcode: Opcode) -> Self {
        static KNOWN: LazyLock<Vec<OnceLock<(Kind, Latency)>>> =
            LazyLock::new(|| AARCH64.opcodes().map(|_| OnceLock::new()).collect());
        let read = || Self::read(AARCH64.info(opcode));
        let (kind, latency) = KNOWN.get(opcode.index()).map_or_else(read, |known| *known.get_or_init(read));
        let cycles = match kind {
            Kind::Free => 0,
            Kind::Scalar => 1,
            _ => latencies(&function.attributes().cpu)[kind as usize],
        };
        Self { cycles, ..latency }
    }

    /// What holds on every processor.
    fn read(info: &OpcodeInfo) -> (Kind, Self) {
        let kind = match KINDS.iter().find(|row| starts_with(info, row.0)) {
            _ if info.role != Role::Ordinary => Kind::Free,
            _ if info.flags.intersects(OpcodeFlags::LOAD) => Kind::Load,
            Some(row) => row.1,
            None if info.name.contains(['v', '_']) => Kind::Vector,
            None => Kind::Scalar,
        };
        let addends = [(SCALAR_FUSED, 3), (FLOAT_FUSED, 3), (VECTOR_FUSED, 1)];
        let latency = Self {
            cycles: 0,
            addend: addends.into_iter().find(|row| starts_with(info, row.0)).map(|row| row.1),
            is_vector_product: [FLOAT_FUSED, VECTOR_FUSED, PLAIN_PRODUCTS]
                .iter()
                .any(|it| starts_with(info, it)),
        };
        (kind, latency)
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
            FORWARDED.min(self.cycles())
        } else {
            self.cycles()
        }
    }
}
