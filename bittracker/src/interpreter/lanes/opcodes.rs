//! Each generic opcode, spelled on the pieces of its registers. A method that gives `None` has emitted nothing that
//! matters.

use super::{Splitter, piece_type};
use crate::mir::{Access, Marks, Operand, VReg};
use crate::target::generic::*;
use crate::target::{Opcode, RegClass, Role, Type};

/// The opcodes that copy or fill memory. Those of a small constant size are spelled as accesses.
pub(super) const BULK: [Opcode; 4] = [G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET];
const MOST_BYTES: i64 = 512;

/// Those in which each bit of the result depends on the same bit of the inputs.
const BITWISE: &[Opcode] = &[G_AND, G_OR, G_XOR, G_SELECT, G_FREEZE, G_IMPLICIT_DEF, G_CONSTANT_FOLD_BARRIER];
const LANEWISE: &[Opcode] = &[
    G_ADD,
    G_SUB,
    G_MUL,
    G_UMULH,
    G_SMULH,
    G_UDIV,
    G_SDIV,
    G_UREM,
    G_SREM,
    G_SMIN,
    G_SMAX,
    G_UMIN,
    G_UMAX,
    G_ABS,
    G_ABDS,
    G_ABDU,
    G_UADDSAT,
    G_SADDSAT,
    G_USUBSAT,
    G_SSUBSAT,
    G_SHL,
    G_LSHR,
    G_ASHR,
    G_ROTL,
    G_ROTR,
    G_FSHL,
    G_FSHR,
    G_ZEXT,
    G_SEXT,
    G_ANYEXT,
    G_TRUNC,
    G_SEXT_INREG,
    G_PTR_ADD,
    G_PTRTOINT,
    G_INTTOPTR,
    G_BSWAP,
    G_BITREVERSE,
    G_CTPOP,
    G_CTLZ,
    G_CTTZ,
    G_ICMP,
    G_FCMP,
    G_FNEG,
    G_FABS,
    G_FCOPYSIGN,
];

impl Splitter<'_> {
    pub(super) fn spell(&mut self) -> Option<()> {
        let (old, opcode) = (self.old, self.old.opcode(self.inst));
        let operands = old.operands(self.inst);
        let results: Vec<_> = old.results(self.inst).collect();
        let read = operands.iter().filter(|it| it.used().is_some());
        let inputs: Vec<_> = read
            .map(|it| it.input().filter(|it| it.sub.is_none()).map(|it| it.reg))
            .collect::<Option<_>>()?;
        let are_lanes = results.iter().chain(&inputs).all(|&reg| self.ty(reg).lane_bits() <= 64);
        match (opcode, &results[..], &inputs[..]) {
            (_, &[result], _) if old.role(self.inst) == Role::Phi => self.phi(result),
            _ if old.role(self.inst) == Role::Copy => self.copy(operands, &results, &inputs),
            _ if BITWISE.contains(&opcode) || LANEWISE.contains(&opcode) && are_lanes => {
                self.lanewise(results[0])
            }
            (G_BITCAST | G_MERGE_VALUES | G_UNMERGE_VALUES | G_CONCAT_VECTORS | G_BUILD_VECTOR, ..) => {
                self.rearrange(&results, &inputs)
            }
            (G_CONSTANT, &[result], _) => {
                let (number, word) = (operands[1].imm()?, Type::scalar(64));
                let low = self.constant(word, number);
                let above = self.constant(word, number >> 63);
                self.fill(result, vec![low], above)
            }
            (G_TRUNC, &[result], &[input]) => {
                let words = self.read(input);
                let low = match self.ty(result) {
                    ty if ty.bits() < 64 => vec![self.make(G_TRUNC, ty, &words[..1])],
                    ty => words[..ty.bits() as usize / 64].to_vec(),
                };
                self.rearrange(&[result], &low)
            }
            (G_ZEXT | G_SEXT | G_ANYEXT, &[result], &[input]) => self.extend(opcode, result, input),
            (G_SHUFFLE_VECTOR, &[result], &[first, second]) if are_lanes => {
                let (lanes, ty) = ([self.read(first), self.read(second)].concat(), self.ty(result).lane());
                let lane = |index| lanes.get(usize::try_from(index).ok()?).copied();
                let mask = operands.iter().filter_map(Operand::imm);
                let chosen: Vec<_> =
                    mask.map(|at| lane(at).unwrap_or_else(|| self.make(G_IMPLICIT_DEF, ty, &[]))).collect();
                self.rearrange(&[result], &chosen)
            }
            (G_EXTRACT_VECTOR_ELT, &[result], &[vector, index])
                if self.ty(vector).lane() == self.ty(result) && are_lanes =>
            {
                let lane = *self.read(vector).get(usize::try_from(self.number(index)?).ok()?)?;
                self.rearrange(&[result], &[lane])
            }
            (G_INSERT_VECTOR_ELT, &[result], &[vector, lane, index])
                if self.ty(vector).lane() == self.ty(lane) && are_lanes =>
            {
                let mut lanes = self.read(vector);
                *lanes.get_mut(usize::try_from(self.number(index)?).ok()?)? = lane;
                self.rearrange(&[result], &lanes)
            }
            (G_LOAD, &[value], &[pointer]) | (G_STORE, _, &[value, pointer]) => self.access(value, pointer),
            (_, [], &[to, from, size]) if BULK.contains(&opcode) => self.bulk(to, from, size),
            _ => None,
        }
    }

    fn number(&self, reg: VReg) -> Option<i64> {
        self.old
            .def(reg)
            .filter(|&def| self.old.opcode(def) == G_CONSTANT)
            .and_then(|def| self.old.operands(def)[1].imm())
    }

    fn phi(&mut self, result: VReg) -> Option<()> {
        for (at, &piece) in self.pieces.get(&result)?.iter().enumerate() {
            let mut operands = self.old.operands(self.inst).to_vec();
            for operand in &mut operands {
                *operand = operand
                    .used()
                    .map_or(Some(*operand), |it| Some(Operand::read(self.pieces.get(&it.reg)?[at])))?;
            }
            operands[0] = Operand::write(piece);
            self.push(G_PHI, &operands);
        }
        Some(())
    }

    fn copy(&mut self, operands: &[Operand], results: &[VReg], inputs: &[VReg]) -> Option<()> {
        let (word, opcode) = (Type::scalar(64), self.old.opcode(self.inst));
        match (results, inputs) {
            (&[result], &[input]) if self.ty(result).bits() == self.ty(input).bits() => {
                self.rearrange(results, inputs)
            }
            (&[result], []) if self.ty(result).bits() == 128 => {
                let words = [operands[1], self.upper_word(&operands[1])?].map(|source| {
                    let reg = self.new.new_reg(RegClass::generic(word));
                    self.push(opcode, &[Operand::write(reg), source]);
                    reg
                });
                self.rearrange(results, &words)
            }
            ([], &[input]) if self.ty(input).bits() == 128 => {
                let (places, pieces) = ([operands[0], self.upper_word(&operands[0])?], self.read(input));
                for (place, word) in places.into_iter().zip(self.regrouped(&pieces, word)) {
                    self.push(opcode, &[place, Operand::read(word)]);
                }
                Some(())
            }
            _ => None,
        }
    }

    /// Gives `results` the bits of `inputs`, in order.
    fn rearrange(&mut self, results: &[VReg], inputs: &[VReg]) -> Option<()> {
        let parts: Vec<_> = inputs.iter().flat_map(|&input| self.read(input)).collect();
        let ty = self.ty(results[0]);
        let piece = piece_type(ty)?;
        let pieces = self.regrouped(&parts, piece);
        for (&result, pieces) in results.iter().zip(pieces.chunks((ty.bits() / piece.bits()) as usize)) {
            self.write(result, pieces);
        }
        Some(())
    }

    /// Gives a wide scalar these low words, and `above` in the others.
    fn fill(&mut self, result: VReg, mut words: Vec<VReg>, above: VReg) -> Option<()> {
        words.resize(self.ty(result).bits() as usize / 64, above);
        self.rearrange(&[result], &words)
    }

    fn extend(&mut self, opcode: Opcode, result: VReg, input: VReg) -> Option<()> {
        let word = Type::scalar(64);
        let words = if self.ty(input).bits() < 64 {
            vec![self.make(opcode, word, &[input])]
        } else {
            self.read(input)
        };
        let number = self.constant(word, if opcode == G_SEXT { 63 } else { 0 });
        let above = match opcode {
            G_SEXT => self.make(G_ASHR, word, &[*words.last()?, number]),
            G_ZEXT => number,
            _ => self.make(G_IMPLICIT_DEF, word, &[]),
        };
        self.fill(result, words, above)
    }

    fn lanewise(&mut self, result: VReg) -> Option<()> {
        let (opcode, ty) = (self.old.opcode(self.inst), self.ty(result));
        let (inputs, piece) = (&self.old.operands(self.inst)[1..], piece_type(ty)?);
        let columns: Vec<_> =
            inputs.iter().map(|input| input.input().map(|value| self.read(value.reg))).collect();
        let is_compare = matches!(opcode, G_ICMP | G_FCMP);
        let mut lanes = Vec::new();
        for at in 0..(ty.bits() / piece.bits()) as usize {
            let lane = self.new.new_reg(RegClass::generic(if is_compare { Type::scalar(1) } else { piece }));
            // A select may have one condition for all lanes.
            let read = |(input, column): (&Operand, &Option<Vec<VReg>>)| {
                column.as_ref().map_or(*input, |lanes| Operand::read(lanes[at % lanes.len()]))
            };
            let operands: Vec<_> =
                [Operand::write(lane)].into_iter().chain(inputs.iter().zip(&columns).map(read)).collect();
            let inst = self.push(opcode, &operands);
            self.new.set_marks(inst, self.old.marks(self.inst).common(Marks::PROMISES));
            lanes.push(if is_compare && piece.bits() > 1 { self.make(G_SEXT, piece, &[lane]) } else { lane });
        }
        self.rearrange(&[result], &lanes)
    }

    /// Loads or stores `parts` one after another.
    fn transfer(&mut self, access: Access, pointer: VReg, parts: &[VReg]) {
        let mut offset = 0;
        for &part in parts {
            let distance = self.constant(Type::scalar(self.ty(pointer).bits()), offset);
            let address = self.make(G_PTR_ADD, self.ty(pointer), &[pointer, distance]);
            let inst = match access.is_store {
                true => self.emit(G_STORE, &[], &[part, address]),
                false => self.emit(G_LOAD, &[part], &[address]),
            };
            self.new.set_access(inst, access.moved(offset, self.ty(part)));
            offset += i64::from(self.ty(part).bits() / 8);
        }
    }

    fn access(&mut self, value: VReg, pointer: VReg) -> Option<()> {
        let (&[access], pieces) = (self.old.accesses(self.inst), self.pieces.get(&value)?) else {
            return None;
        };
        let is_whole =
            access.ty?.bits() == self.ty(value).bits() && self.ty(pieces[0]).bits().is_multiple_of(8);
        (is_whole && self.ty(pointer).bits() <= 64).then(|| self.transfer(access, pointer, pieces))
    }

    /// `from` is the source of a copy, or the byte of a fill.
    fn bulk(&mut self, to: VReg, from: VReg, size: VReg) -> Option<()> {
        let size = self.number(size).filter(|size| (1..=MOST_BYTES).contains(size))? as u32;
        let access =
            |is_store| self.old.accesses(self.inst).iter().copied().find(|it| it.is_store == is_store);
        let (load, store, byte) = (access(false), access(true)?, Type::scalar(8));
        let is_pointer = |reg| self.ty(reg).address_space().is_some() && self.ty(reg).bits() <= 64;
        let bytes = match load.filter(|_| is_pointer(from) && is_pointer(to)) {
            Some(load) => {
                let bytes = super::new_regs(self.new, byte.with_lanes(size), byte);
                self.transfer(load, from, &bytes);
                bytes
            }
            None => (self.ty(from) == byte && is_pointer(to)).then(|| vec![from; size as usize])?,
        };
        self.transfer(store, to, &bytes);
        Some(())
    }
}
