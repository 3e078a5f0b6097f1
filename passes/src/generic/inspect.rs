//! What a pattern asks about the code round its root. The registers must be old ones.

use super::Draft;
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, InstFlags, Marks, Operand, Use, VReg};
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use smallvec::SmallVec;

/// How many readers of one register are looked at.
const FEW: usize = 32;

/// The bits that are 0, and those that are 1, in every lane.
#[derive(Clone, Copy, Default)]
pub(crate) struct Known {
    pub zeros: u64,
    pub ones: u64,
}

impl Draft<'_, '_> {
    /// The width of one of the root's lanes.
    pub fn width(&self) -> u32 {
        self.ty.lane_bits()
    }

    pub fn marks(&self) -> Marks {
        self.function.marks(self.inst)
    }

    pub fn is_legalized(&self) -> bool {
        self.function.attributes().legalized
    }

    /// Whether `opcode` may be emitted with these types. The editor checks that too, so only a pattern that has
    /// a second choice need ask.
    pub fn allows(&self, opcode: Opcode, types: &[Type]) -> bool {
        self.selector.is_legal(self.function, opcode, types, None)
    }

    /// The registers that `inst` reads, in order.
    pub fn reads(&self, inst: Inst) -> impl Iterator<Item = VReg> {
        self.function.operands(inst).iter().filter_map(|operand| Some(operand.used()?.reg))
    }

    /// Those registers, if there are just `N`, and none is `undef` or a subregister.
    pub fn inputs_of<const N: usize>(&self, inst: Inst) -> Option<[VReg; N]> {
        let read = self.function.operands(inst).iter().filter(|operand| operand.used().is_some());
        let regs =
            read.map(|operand| operand.input().filter(|value| value.sub.is_none()).map(|value| value.reg));
        regs.collect::<Option<SmallVec<[VReg; 4]>>>()?[..].try_into().ok()
    }

    /// Those of the root.
    pub fn inputs<const N: usize>(&self) -> Option<[VReg; N]> {
        self.inputs_of(self.inst)
    }

    /// What `find` makes of the root's two inputs in their order, or else exchanged.
    pub fn either_way<T>(&self, find: impl Fn(VReg, VReg) -> Option<T>) -> Option<T> {
        let [a, b] = self.inputs()?;
        find(a, b).or_else(|| find(b, a))
    }

    /// The first operand of `inst` that is a number.
    pub fn number(&self, inst: Inst) -> Option<i64> {
        self.function.operands(inst).iter().find_map(Operand::imm)
    }

    /// That of a `G_ICMP` or `G_FCMP`.
    pub fn predicate(&self, inst: Inst) -> Option<Predicate> {
        let is_compare = matches!(self.function.opcode(inst), G_ICMP | G_FCMP);
        Predicate::from_number(self.number(inst).filter(|_| is_compare)?)
    }

    /// The instruction whose first result is `reg`, with its opcode.
    pub fn def(&self, reg: VReg) -> Option<(Inst, Opcode)> {
        let inst =
            self.function.def(reg).filter(|&inst| !self.function.flags(inst).has(InstFlags::FROZEN))?;
        (self.function.results(inst).next() == Some(reg)).then(|| (inst, self.function.opcode(inst)))
    }

    /// That instruction, if it has this opcode.
    pub fn def_by(&self, reg: VReg, opcode: Opcode) -> Option<Inst> {
        self.def(reg).filter(|def| def.1 == opcode).map(|def| def.0)
    }

    /// Its inputs.
    pub fn made_by<const N: usize>(&self, reg: VReg, opcode: Opcode) -> Option<[VReg; N]> {
        self.inputs_of(self.def_by(reg, opcode)?)
    }

    /// The same, if `reg` has one reader.
    pub fn private<const N: usize>(&self, reg: VReg, opcode: Opcode) -> Option<[VReg; N]> {
        self.made_by(reg, opcode).filter(|_| self.has_one_use(reg))
    }

    /// The first input and the constant second input of an instruction with this opcode that makes `reg`.
    pub fn made_with(&self, reg: VReg, opcode: Opcode) -> Option<(VReg, u64)> {
        let [input, constant] = self.made_by(reg, opcode)?;
        Some((input, self.constant(constant)?))
    }

    pub fn has_one_use(&self, reg: VReg) -> bool {
        self.function.use_count(reg) == 1
    }

    /// The reads of `reg` in a fixed order, unless there are many.
    pub fn few_uses(&self, reg: VReg) -> Option<SmallVec<[Use; 4]>> {
        (self.function.use_count(reg) as usize <= FEW).then(|| {
            let mut uses: SmallVec<[Use; 4]> = self.function.real_uses(reg).collect();
            uses.sort_unstable_by_key(|at| (at.inst.index(), at.operand));
            uses
        })
    }

    pub fn is_undefined(&self, reg: VReg) -> bool {
        self.def_by(reg, G_IMPLICIT_DEF).is_some()
    }

    /// The trusted bits of `reg`, unless it is wide.
    pub fn cell(&self, reg: VReg) -> Option<Cell> {
        let bits = Some(self.type_of(reg).bits()).filter(|bits| (1..=64).contains(bits))?;
        // No phase changes a constant, so all its bits hold, demanded or not.
        let number = self.def_by(reg, G_CONSTANT).and_then(|def| self.number(def));
        Some(number.map_or_else(|| self.editor.trusted(reg), |number| Cell::constant(number as u64, bits)))
    }

    /// The bits of each lane of `reg`, if all are constant and a lane has at most 64.
    pub fn constants(&self, reg: VReg) -> Option<SmallVec<[u64; 4]>> {
        let ty = self.type_of(reg);
        let mask = (ty.lane_bits() <= 64).then(|| low_mask(ty.lane_bits()))?;
        if ty.bits() > 64 {
            let build = self.def_by(reg, G_BUILD_VECTOR)?;
            return self.reads(build).map(|lane| self.cell(lane)?.as_constant()).collect();
        }
        let whole = self.cell(reg)?.as_constant()?;
        Some((0..ty.lanes()).map(|lane| whole >> (lane * ty.lane_bits()) & mask).collect())
    }

    /// The bits that every lane of `reg` holds.
    pub fn constant(&self, reg: VReg) -> Option<u64> {
        let lanes = self.constants(reg)?;
        lanes.iter().all(|&lane| lane == lanes[0]).then(|| lanes[0])
    }

    /// The same as a signed number.
    pub fn signed(&self, reg: VReg) -> Option<i64> {
        self.constant(reg).map(|value| sign_extend(value, self.type_of(reg).lane_bits()))
    }

    /// What is known of every lane of `reg`.
    pub fn known(&self, reg: VReg) -> Known {
        let bits = self.type_of(reg).lane_bits();
        let shared = |mask: u64| {
            (0..self.type_of(reg).lanes()).fold(low_mask(bits), |all, at| all & mask >> (at * bits))
        };
        match (self.cell(reg), self.constant(reg)) {
            (Some(cell), _) => Known { zeros: shared(cell.zeros()), ones: shared(cell.ones()) },
            (None, Some(ones)) => Known { zeros: !ones & low_mask(bits), ones },
            (None, None) => Known::default(),
        }
    }
}
