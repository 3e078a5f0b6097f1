//! What a rule asks about the code round its root. The registers must be old ones, except in `type_of`.

use super::opcodes::EXTENSIONS;
use crate::rewrite::Builder;
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, InstFlags, MiFlags, Operand, Use, VReg};
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use smallvec::SmallVec;

/// How many uses of one register are looked at.
pub(super) const FEW: usize = 32;

/// The bits that are 0, and those that are 1, in every lane.
#[derive(Clone, Copy, Default)]
pub(crate) struct Known {
    pub zeros: u64,
    pub ones: u64,
}

/// Instructions.
impl Builder<'_, '_> {
    /// The width of one of the root's lanes.
    pub fn width(&self) -> u32 {
        self.ty.lane_bits()
    }

    /// Those of the root.
    pub fn flags(&self) -> MiFlags {
        self.function.mi_flags(self.inst)
    }

    pub fn is_legalized(&self) -> bool {
        self.function.attributes().legalized
    }

    /// Whether `opcode` may be emitted with these types. The editor checks that too, so only a rule that has
    /// a second choice need ask.
    pub fn allows(&self, opcode: Opcode, types: &[Type]) -> bool {
        self.target().is_legal(self.function, opcode, types, None)
    }

    /// The type of an old or new register. One that has none seems to have no bits.
    #[inline]
    pub fn type_of(&self, reg: VReg) -> Type {
        self.class(reg).ty().unwrap_or(Type::scalar(0))
    }

    /// The registers that `inst` reads, in order.
    pub fn reads(&self, inst: Inst) -> impl Iterator<Item = VReg> {
        self.function.operands(inst).iter().filter_map(|operand| Some(operand.used()?.reg))
    }

    /// Those registers, if there are just `N`, and none is `undef` or a subregister.
    pub fn inputs_of<const N: usize>(&self, inst: Inst) -> Option<[VReg; N]> {
        let (mut inputs, mut count) = ([self.result; N], 0);
        for operand in self.function.operands(inst).iter().filter(|operand| operand.used().is_some()) {
            *inputs.get_mut(count)? = operand.input().filter(|value| value.sub.is_none())?.reg;
            count += 1;
        }
        (count == N).then_some(inputs)
    }

    /// Those of the root.
    pub fn inputs<const N: usize>(&self) -> Option<[VReg; N]> {
        self.inputs_of(self.inst)
    }

    /// What `find` makes of the root's two inputs in their order, or else exchanged.
    pub fn either_way<T>(&self, find: impl Fn(VReg, VReg) -> Option<T>) -> Option<T> {
        let [x, y] = self.inputs()?;
        find(x, y).or_else(|| find(y, x))
    }

    /// The first operand of `inst` that is a number.
    pub fn number(&self, inst: Inst) -> Option<i64> {
        self.function.operands(inst).iter().find_map(Operand::imm)
    }

    /// That of a `G_ICMP` or `G_FCMP`.
    pub fn predicate(&self, inst: Inst) -> Option<Predicate> {
        match self.function.opcode(inst) {
            G_ICMP | G_FCMP => Predicate::from_number(self.number(inst)?),
            _ => None,
        }
    }

    /// The opcode of the instruction that writes `reg`, or [`Opcode::UNKNOWN`].
    #[inline]
    pub fn defining_opcode(&self, reg: VReg) -> Opcode {
        self.function.def(reg).map_or(Opcode::UNKNOWN, |def| self.function.opcode(def))
    }

    /// The instruction whose first result is `reg`, with its opcode.
    pub fn def(&self, reg: VReg) -> Option<(Inst, Opcode)> {
        let inst = self.function.def(reg)?;
        let is_first = self.function.operands(inst).first()?.defined() == Some(reg);
        (is_first && !self.function.flags(inst).intersects(InstFlags::BUNDLED))
            .then(|| (inst, self.function.opcode(inst)))
    }

    /// That instruction, if it has this opcode.
    #[inline]
    pub fn def_by(&self, reg: VReg, opcode: Opcode) -> Option<Inst> {
        if self.defining_opcode(reg) == opcode { Some(self.def(reg)?.0) } else { None }
    }

    /// Its inputs.
    pub fn made_by<const N: usize>(&self, reg: VReg, opcode: Opcode) -> Option<[VReg; N]> {
        self.inputs_of(self.def_by(reg, opcode)?)
    }

    /// The same, if `reg` has a single use.
    pub fn single_use<const N: usize>(&self, reg: VReg, opcode: Opcode) -> Option<[VReg; N]> {
        if self.has_one_use(reg) { self.made_by(reg, opcode) } else { None }
    }

    /// The first input and the constant second input of an instruction with this opcode that makes `reg`.
    pub fn made_with(&self, reg: VReg, opcode: Opcode) -> Option<(VReg, u64)> {
        let [input, constant] = self.made_by(reg, opcode)?;
        Some((input, self.constant(constant)?))
    }

    /// The opcode and the input of the extension that makes `reg`.
    pub fn extension(&self, reg: VReg) -> Option<(Opcode, VReg)> {
        let (inst, opcode) = self.def(reg).filter(|def| EXTENSIONS.contains(&def.1))?;
        Some((opcode, self.inputs_of::<1>(inst)?[0]))
    }

    pub fn has_one_use(&self, reg: VReg) -> bool {
        self.function.use_count(reg) == 1
    }

    /// The uses of `reg` in a fixed order, unless there are many.
    pub fn few_uses(&self, reg: VReg) -> Option<SmallVec<[Use; 4]>> {
        if self.function.use_count(reg) as usize > FEW {
            return None;
        }
        let mut uses: SmallVec<[Use; 4]> = self.function.real_uses(reg).collect();
        uses.sort_unstable_by_key(|at| (at.inst.index(), at.operand));
        Some(uses)
    }
}

/// Values.
impl Builder<'_, '_> {
    pub fn is_undefined(&self, reg: VReg) -> bool {
        self.def_by(reg, G_IMPLICIT_DEF).is_some()
    }

    /// Whether `reg` is certainly neither poison nor undefined.
    pub fn is_never_poison(&self, reg: VReg) -> bool {
        matches!(
            self.def(reg),
            Some((_, G_CONSTANT | G_FCONSTANT | G_FREEZE | G_FRAME_INDEX | G_GLOBAL_VALUE))
        )
    }

    /// Whether each lane of `reg` is zero or a power of two.
    pub fn has_at_most_one_bit(&self, reg: VReg) -> bool {
        let shifted = self.made_by::<2>(reg, G_SHL).or_else(|| self.made_by(reg, G_LSHR));
        let lanes = self.constants(shifted.map_or(reg, |[bit, _]| bit));
        lanes.is_some_and(|lanes| lanes.iter().all(|lane| lane.is_power_of_two()))
    }

    /// The bits of a scalar that a `G_CONSTANT` or `G_FCONSTANT` makes, if it has at most 64.
    fn scalar_literal(&self, reg: VReg) -> Option<u64> {
        let def = self
            .function
            .def(reg)
            .filter(|&def| matches!(self.function.opcode(def), G_CONSTANT | G_FCONSTANT))?;
        let bits = self.type_of(reg).bits();
        (bits <= 64).then_some(self.function.operands(def).get(1)?.imm()? as u64 & low_mask(bits))
    }

    /// The bits of each lane of a constant that is spelled out, if all are the same. It is never poison.
    pub fn literal(&self, reg: VReg) -> Option<u64> {
        let Some(build) = self.def_by(reg, G_BUILD_VECTOR) else { return self.scalar_literal(reg) };
        let mut lanes = self.reads(build).map(|lane| self.scalar_literal(lane));
        let first = lanes.next()??;
        lanes.all(|lane| lane == Some(first)).then_some(first)
    }

    /// Whether the two registers are one, or equal constants.
    pub fn are_same(&self, x: VReg, y: VReg) -> bool {
        x == y
            || self
                .literal(x)
                .is_some_and(|it| self.literal(y) == Some(it) && self.type_of(x) == self.type_of(y))
    }

    /// The trusted bits of `reg`, unless it is wide.
    pub fn cell(&self, reg: VReg) -> Option<Cell> {
        let bits = self.type_of(reg).bits();
        if !(1..=64).contains(&bits) {
            return None;
        }
        // No sweep changes a constant, so all its bits hold, demanded or not.
        Some(self.scalar_literal(reg).map_or_else(|| self.editor.trusted(reg), |it| Cell::constant(it, bits)))
    }

    /// The value of `reg`, if it has at most 64 bits and all are constant.
    fn whole_constant(&self, reg: VReg) -> Option<u64> {
        // Most registers fail this first test, which copies nothing.
        self.editor.facts().cell(reg).as_constant()?;
        self.cell(reg)?.as_constant()
    }

    /// The bits of each lane of `reg`, if all are constant and a lane has at most 64.
    pub fn constants(&self, reg: VReg) -> Option<SmallVec<[u64; 4]>> {
        let ty = self.type_of(reg);
        if ty.bits() > 64 {
            let build = self.def_by(reg, G_BUILD_VECTOR)?;
            return self.reads(build).map(|lane| self.constant(lane)).collect();
        }
        let whole = self.scalar_literal(reg).or_else(|| self.whole_constant(reg))?;
        Some(
            (0..ty.lanes()).map(|lane| whole >> (lane * ty.lane_bits()) & low_mask(ty.lane_bits())).collect(),
        )
    }

    /// The bits that every lane of `reg` holds.
    pub fn constant(&self, reg: VReg) -> Option<u64> {
        if !self.type_of(reg).is_vector() {
            return self.scalar_literal(reg).or_else(|| self.whole_constant(reg));
        }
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
        let mut known = Known { zeros: low_mask(bits), ones: low_mask(bits) };
        let mut meet = |cell: Cell| {
            for low in (0..cell.width()).step_by(bits as usize) {
                (known.zeros, known.ones) =
                    (known.zeros & cell.zeros() >> low, known.ones & cell.ones() >> low);
            }
        };
        match self.cell(reg) {
            Some(cell) => meet(cell),
            None if bits > 0 && 64u32.is_multiple_of(bits) => self.editor.trusted_words(reg).for_each(meet),
            None => return Known::default(),
        }
        known
    }
}
