//! Reads and writes loads, stores and their addresses.

use crate::rewrite::Builder;
use bittracker::mir::{Access, Inst, InstFlags, Operand, Use, VReg};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Role, Type};

/// How many steps of one address are looked at.
const FEW: usize = 32;
/// How many instructions may stand between a load and the root.
const DISTANCE: usize = 96;

/// A load or store of whole bytes that does nothing else.
#[derive(Clone, Copy)]
pub(crate) struct MemoryOp {
    pub inst: Inst,
    pub opcode: Opcode,
    /// The register that is loaded or stored.
    pub value: VReg,
    pub pointer: VReg,
    pub access: Access,
    /// How many bits are in memory.
    pub bits: u32,
    /// Whether it is neither volatile nor atomic.
    pub is_plain: bool,
}

impl Builder<'_, '_> {
    pub fn memory_op(&self, inst: Inst) -> Option<MemoryOp> {
        let (opcode, flags) = (self.function.opcode(inst), self.function.flags(inst));
        let [value, pointer] = match opcode {
            _ if flags.intersects(InstFlags::BUNDLED) => return None,
            G_STORE => self.inputs_of(inst)?,
            G_LOAD | G_ZEXTLOAD | G_SEXTLOAD => {
                [self.function.results(inst).next()?, self.inputs_of::<1>(inst)?[0]]
            }
            _ => return None,
        };
        let &[access] = self.function.accesses(inst) else { return None };
        let bits = access.ty?.bits();
        let is_plain = !flags.intersects(InstFlags::ORDERED);
        (bits.is_multiple_of(8) && bits <= self.type_of(value).bits()).then_some(MemoryOp {
            inst,
            opcode,
            value,
            pointer,
            access,
            bits,
            is_plain,
        })
    }

    /// The load that writes `reg`.
    pub fn load_of(&self, reg: VReg) -> Option<MemoryOp> {
        self.memory_op(self.def(reg)?.0)
    }

    /// The load or store whose address is read at `at`.
    pub fn addressed(&self, at: Use) -> Option<MemoryOp> {
        if at.operand == 1 { self.memory_op(at.inst) } else { None }
    }

    /// Whether the access whose address is read at `at` could add `offset` to it at no cost.
    pub fn folds(&self, at: Use, offset: i64) -> Option<bool> {
        let MemoryOp { pointer, access, .. } = self.addressed(at)?;
        Some(self.target().folds_offset(self.function, self.type_of(pointer), access, offset))
    }

    /// Whether all of `loads` stand at `last` or shortly before it, with nothing between that writes or orders memory.
    pub fn are_fresh(&self, loads: &[MemoryOp], last: Inst) -> bool {
        let earlier = std::iter::successors(Some(last), |&inst| self.function.previous_inst(inst));
        let quiet = earlier.filter(|&inst| self.function.role(inst) != Role::Debug).take(DISTANCE);
        let is_load = |inst: &Inst| loads.iter().any(|load| load.inst == *inst);
        quiet
            .take_while(|&inst| self.editor.keeps_memory(inst))
            .filter(is_load)
            .nth(loads.len() - 1)
            .is_some()
    }

    /// The base and the constant offset of the `G_PTR_ADD` that makes `pointer`.
    pub fn step(&self, pointer: VReg) -> Option<(VReg, i64)> {
        let [base, offset] = self.made_by(pointer, G_PTR_ADD)?;
        Some((base, self.signed(offset)?))
    }

    /// `pointer` as a base and the sum of its constant offsets.
    pub fn address(&self, pointer: VReg) -> (VReg, i64) {
        let back = |&(base, sum): &(VReg, i64)| {
            self.step(base).and_then(|(base, offset)| Some((base, sum.checked_add(offset)?)))
        };
        std::iter::successors(Some((pointer, 0)), back).take(FEW).last().unwrap_or((pointer, 0))
    }

    /// The address `offset` bytes after `pointer`.
    pub fn advanced(&self, pointer: VReg, offset: i64) -> VReg {
        if offset == 0 {
            return pointer;
        }
        let ty = self.type_of(pointer);
        let number = self.int(Type::scalar(ty.lane_bits()).with_lanes(ty.lanes()), offset as u64);
        self.op(G_PTR_ADD, &[pointer, number])
    }

    /// Loads a `ty` by `access`, which was made from one of `original`'s. `opcode` says how to extend it.
    pub fn load(&self, opcode: Opcode, ty: Type, pointer: VReg, (original, access): (Inst, Access)) -> VReg {
        let is_full = access.ty.is_some_and(|memory| memory.bits() == ty.bits());
        let reg = self.new_reg(ty);
        let operands = [Operand::write(reg), Operand::read(pointer)];
        self.push_access(if is_full { G_LOAD } else { opcode }, &operands, original, access);
        reg
    }

    pub fn store(&self, value: VReg, pointer: VReg, (original, access): (Inst, Access)) {
        self.push_access(G_STORE, &[value, pointer].map(Operand::read), original, access);
    }
}
