//! Takes wide generic registers apart, so that runs and proofs can follow them.
//!
//! Each becomes its lanes, or its words if it is a scalar. An instruction that cannot be spelled on those stays
//! opaque: it reads a merge of them, or they are an unmerge of its result, and both of those are opaque too.

mod opcodes;

use crate::mir::{Block, Function, Inst, InstFlags, Operand, Provenance, RegFlags, VReg};
use crate::target::generic::*;
use crate::target::{Opcode, RegClass, Role, Type};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// A register with more lanes or words is left whole.
const MOST_PIECES: u32 = 64;

/// A function that does what `function` does, with its wide generic registers taken apart.
///
/// The upper word of a physical register `$r` is named `$r.1`.
pub fn by_lanes(function: &Function) -> Cow<'_, Function> {
    let types = function.regs().filter_map(|reg| Some((reg, function.class(reg).ty()?)));
    let wide: Vec<_> = types.filter(|&(_, ty)| ty.bits() > 64 && piece_type(ty).is_some()).collect();
    let mut insts = function.blocks().flat_map(|block| function.insts(block));
    if wide.is_empty() && !insts.any(|inst| opcodes::BULK.contains(&function.opcode(inst))) {
        return Cow::Borrowed(function);
    }
    let (mut new, mut pieces) = (function.clone(), FxHashMap::default());
    for (reg, ty) in wide {
        pieces.insert(
            reg,
            piece_type(ty).into_iter().flat_map(|piece| new_regs(&mut new, ty, piece)).collect(),
        );
    }
    for inst in function.blocks().flat_map(|block| function.insts(block)) {
        let block = function.block_of(inst);
        Splitter { old: function, after: Some(inst), new: &mut new, pieces: &pieces, inst, block }.split();
    }
    Cow::Owned(new)
}

/// The type of the pieces in which `ty` is held.
fn piece_type(ty: Type) -> Option<Type> {
    let piece = if ty.lane_bits() <= 64 { ty.lane() } else { Type::scalar(64) };
    let divides = ty.lane_bits() <= 64 || !ty.is_vector() && ty.bits().is_multiple_of(64);
    (divides && ty.bits() / piece.bits() <= MOST_PIECES).then_some(piece)
}

fn new_regs(function: &mut Function, whole: Type, piece: Type) -> Vec<VReg> {
    (0..whole.bits() / piece.bits()).map(|_| function.new_reg(RegClass::generic(piece))).collect()
}

/// Rewrites one instruction.
struct Splitter<'f> {
    old: &'f Function,
    new: &'f mut Function,
    /// Of each wide register, the lowest first.
    pieces: &'f FxHashMap<VReg, Vec<VReg>>,
    inst: Inst,
    block: Block,
    /// Where the next instruction goes.
    after: Option<Inst>,
}

impl Splitter<'_> {
    fn split(mut self) {
        let (old, inst, pieces) = (self.old, self.inst, self.pieces);
        let regs =
            old.operands(inst).iter().filter_map(|it| it.defined().or(it.input().map(|value| value.reg)));
        let is_wide = |reg: VReg| old.class(reg).ty().is_some_and(|ty| ty.bits() > 64);
        let is_plain = !old.flags(inst).has(InstFlags::FROZEN.with(InstFlags::ORDERED));
        if old.role(inst) == Role::Debug {
            return;
        }
        if !regs.clone().any(|reg| pieces.contains_key(&reg)) && !opcodes::BULK.contains(&old.opcode(inst)) {
            return self.add_upper_words();
        }
        let is_complete = regs.clone().all(|reg| {
            old.class(reg).ty().is_some_and(|ty| piece_type(ty).is_some())
                && (!is_wide(reg) || pieces.contains_key(&reg))
        });
        if is_plain && is_complete && self.spell().is_some() {
            return self.new.erase(inst);
        }
        self.after = self.new.previous_inst(inst);
        for (at, operand) in old.operands(inst).iter().enumerate() {
            if let Some((reg, parts)) = operand.input().and_then(|value| pieces.get_key_value(&value.reg)) {
                let whole = self.make(G_MERGE_VALUES, self.ty(*reg), parts);
                self.new.set_operand(crate::mir::Use { inst, operand: at }, Operand::read(whole));
            }
        }
        self.after = Some(inst);
        for (reg, parts) in old.results(inst).filter_map(|reg| pieces.get_key_value(&reg)) {
            self.emit(G_UNMERGE_VALUES, parts, &[*reg]);
        }
    }

    /// Lets a call or a return name the upper word of each physical register that it reads.
    fn add_upper_words(&mut self) {
        let (opcode, mut operands) = (self.old.opcode(self.inst), self.old.operands(self.inst).to_vec());
        let implicit =
            |it: &&Operand| matches!(it, Operand::Physical { flags, .. } if flags.has(RegFlags::IMPLICIT));
        let upper: Vec<_> = operands.iter().filter(implicit).filter_map(|it| self.upper_word(it)).collect();
        if !upper.is_empty() && opcode != Opcode::UNKNOWN && !self.old.flags(self.inst).has(InstFlags::FROZEN)
        {
            operands.extend(upper);
            self.push(opcode, &operands);
            self.new.erase(self.inst);
        }
    }

    fn upper_word(&mut self, operand: &Operand) -> Option<Operand> {
        let Operand::Physical { name, flags, .. } = *operand else { return None };
        let upper = format!("{}.1", self.old.text(name));
        self.old.target().physical(&upper)?;
        Some(Operand::Physical { name: self.new.intern(&upper), flags, tied: None })
    }

    fn ty(&self, reg: VReg) -> Type {
        self.new.class(reg).ty().unwrap_or(Type::scalar(1))
    }

    fn push(&mut self, opcode: Opcode, operands: &[Operand]) -> Inst {
        let from = Provenance { location: self.inst, memory: Some(self.inst) };
        *self.after.insert(self.new.insert(self.block, self.after, opcode, operands, from))
    }

    fn emit(&mut self, opcode: Opcode, results: &[VReg], inputs: &[VReg]) -> Inst {
        let operands = results
            .iter()
            .map(|&reg| Operand::write(reg))
            .chain(inputs.iter().map(|&reg| Operand::read(reg)));
        self.push(opcode, &operands.collect::<Vec<_>>())
    }

    fn make(&mut self, opcode: Opcode, ty: Type, inputs: &[VReg]) -> VReg {
        let reg = self.new.new_reg(RegClass::generic(ty));
        self.emit(opcode, &[reg], inputs);
        reg
    }

    fn constant(&mut self, ty: Type, number: i64) -> VReg {
        let reg = self.new.new_reg(RegClass::generic(ty));
        self.push(G_CONSTANT, &[Operand::write(reg), Operand::Imm(number)]);
        reg
    }

    /// The lanes of any register, or the words of a wide scalar.
    fn read(&mut self, reg: VReg) -> Vec<VReg> {
        self.pieces.get(&reg).cloned().unwrap_or_else(|| self.regrouped(&[reg], self.ty(reg).lane()))
    }

    /// Gives `reg` the bits of `parts`, which have one type, side by side.
    fn write(&mut self, reg: VReg, parts: &[VReg]) {
        let own = self.pieces.get(&reg).map_or(std::slice::from_ref(&reg), |pieces| pieces);
        let lanes = self.regrouped(parts, self.ty(own[0]).lane());
        for (&piece, lanes) in own.iter().zip(lanes.chunks(self.ty(own[0]).lanes() as usize)) {
            self.emit(if lanes.len() == 1 { G_BITCAST } else { G_BUILD_VECTOR }, &[piece], lanes);
        }
    }

    /// The bits of `parts` as registers of the type `to`. Their size must be a multiple of its.
    fn regrouped(&mut self, parts: &[VReg], to: Type) -> Vec<VReg> {
        let from = self.ty(parts[0]);
        if from.bits() == to.bits() {
            return parts
                .iter()
                .map(|&part| if from == to { part } else { self.make(G_BITCAST, to, &[part]) })
                .collect();
        }
        if to.bits().is_multiple_of(from.bits()) {
            let groups = parts.chunks((to.bits() / from.bits()) as usize);
            return groups.map(|group| self.make(G_MERGE_VALUES, to, group)).collect();
        }
        let unit = if from.bits().is_multiple_of(to.bits()) { to } else { Type::scalar(1) };
        let mut units = Vec::new();
        for &part in parts {
            let more = new_regs(self.new, from, unit);
            self.emit(G_UNMERGE_VALUES, &more, &[part]);
            units.extend(more);
        }
        self.regrouped(&units, to)
    }
}
