//! What the loop checks need to know of Hexagon beyond the definitions of its opcodes.

use bittracker::mir::{Block, Function, Inst, Operand, VReg};
use bittracker::target::hexagon::{HEXAGON, INT_REGS};
use bittracker::target::{Opcode, OpcodeFlags};
use std::sync::LazyLock;

/// Which of the two sets of loop registers a hardware loop uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level(usize);

impl Level {
    /// Whether the physical register with this name overlaps the level's start address or count.
    pub fn uses(self, register: &str) -> bool {
        [["sa0", "lc0", "c1_0"], ["sa1", "lc1", "c3_2"]][self.0].contains(&register)
    }
}

/// An instruction that sets the start and the count of a hardware loop. A count of 0 runs the loop once, as 1 does.
#[derive(Clone, Copy)]
pub struct Setup {
    pub inst: Inst,
    pub level: Level,
    pub start: Block,
    pub count: Operand,
}

struct Opcodes {
    setups: [Option<Opcode>; 4],
    ends: [Option<Opcode>; 2],
    jump: Option<Opcode>,
}

static OPCODES: LazyLock<Opcodes> = LazyLock::new(|| Opcodes {
    setups: ["J2_loop0i", "J2_loop0r", "J2_loop1i", "J2_loop1r"].map(|name| HEXAGON.opcode(name)),
    ends: ["ENDLOOP0", "ENDLOOP1"].map(|name| HEXAGON.opcode(name)),
    jump: HEXAGON.opcode("J2_jump"),
});

pub fn is_hexagon(function: &Function) -> bool {
    *function.target() == HEXAGON
}

pub fn setup(function: &Function, inst: Inst) -> Option<Setup> {
    let position = OPCODES.setups.iter().position(|&opcode| opcode == Some(function.opcode(inst)))?;
    let [start, count, ..] = *function.operands(inst) else { return None };
    Some(Setup { inst, level: Level(position / 2), start: start.block()?, count })
}

/// The level and the target of the branch that ends a hardware loop.
pub fn loop_end(function: &Function, inst: Inst) -> Option<(Level, Block)> {
    let level = OPCODES.ends.iter().position(|&opcode| opcode == Some(function.opcode(inst)))?;
    Some((Level(level), function.operands(inst).first()?.block()?))
}

/// The target of an unconditional jump.
pub fn jump(function: &Function, inst: Inst) -> Option<Block> {
    if Some(function.opcode(inst)) != OPCODES.jump {
        return None;
    }
    function.operands(inst).first()?.block()
}

pub fn is_vector(function: &Function, reg: VReg) -> bool {
    function.target().class_info(function.class(reg)).name.starts_with("hvx")
}

/// Whether writes to this physical register only ever set it, so that their order does not matter.
pub fn is_sticky(register: &str) -> bool {
    register == "usr_ovf"
}

pub fn is_prefetch(function: &Function, inst: Inst) -> bool {
    function.info(inst).name == "Y2_dcfetchbo"
}

/// How an access gets its address from its base and the operands after that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The base plus a number.
    Offset,
    /// The base plus a register, shifted left by a number.
    Indexed,
    /// The base. The last result is the base plus the next operand.
    PostIncrement,
    /// The same, but the base stays as it is unless a predicate holds.
    PredicatedPostIncrement,
}

/// Where an access that has no definition goes.
pub struct Addressing {
    /// The position of the base among the operands.
    pub base: usize,
    pub mode: Mode,
    pub bytes: u64,
    /// The address is rounded down to a multiple of this.
    pub rounding: u64,
}

/// Covers HVX's loads and stores, and the predicated scalar ones.
pub fn addressing(function: &Function, inst: Inst) -> Option<Addressing> {
    let info = function.info(inst);
    if !info.flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE)) {
        return None;
    }
    let (name, mode) = info.name.rsplit_once('_')?;
    let (_, kind) = name.split_once('_')?;
    let vector = u64::from(function.attributes().cpu.vector_bits / 8);
    let scalar =
        ["ploadru", "ploadr", "pstorer", "storeir"].iter().find_map(|prefix| kind.strip_prefix(prefix));
    let (bytes, rounding) = match (scalar.and_then(|size| size.chars().next()), kind.split('_').next()?) {
        (Some('b'), _) => (1, 1),
        (Some('h' | 'f'), _) => (2, 1),
        (Some('i'), _) => (4, 1),
        (Some('d'), _) => (8, 1),
        (None, "vL32b" | "vS32b") => (vector, vector),
        (None, "vL32Ub" | "vS32Ub") => (vector, 1),
        // These become aligned or unaligned accesses only later, so the size covers the bytes of both.
        (None, "vloadrv" | "vstorerv") => (2 * vector, vector),
        (None, "vloadrw" | "vstorerw") => (3 * vector, vector),
        _ => return None,
    };
    let is_predicated = scalar.is_some() || kind.ends_with("_pred") || kind.ends_with("_npred");
    let mode = match mode {
        "io" | "ai" => Mode::Offset,
        "rr" => Mode::Indexed,
        "pi" if is_predicated => Mode::PredicatedPostIncrement,
        "pi" => Mode::PostIncrement,
        _ => return None,
    };
    let base = function.operands(inst).iter().position(|operand| match operand.used() {
        Some(value) => value.sub.is_some() || function.class(value.reg) == INT_REGS,
        None => matches!(operand, Operand::Frame { .. }),
    })?;
    Some(Addressing { base, mode, bytes, rounding })
}

/// Whether an access may leave memory alone when it runs.
pub fn is_predicated_access(function: &Function, inst: Inst) -> bool {
    let name = function.info(inst).name;
    function.definition(inst).is_none() && (!name.contains("_v") || name.contains("pred"))
}
