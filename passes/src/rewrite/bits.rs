//! Where the bits of a register come from, and which other registers hold them.

use super::Editor;
use super::analyses::{Movement, borrowed_bits};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::semantics::Op;
use bittracker::target::Role;
use smallvec::SmallVec;

impl Editor<'_> {
    /// The register that `inst` writes, if it writes just one, and in its first operand.
    #[inline]
    pub fn sole_result(&self, inst: Inst) -> Option<VReg> {
        match self.function().operands(inst) {
            [_, second, ..] if second.defined().is_some() => None,
            [first, ..] => first.defined(),
            [] => None,
        }
    }

    /// The sole result of `inst`, if `inst` computes none of its demanded bits: it only moves them, or they
    /// are constant. Only then can another register, or a shorter sequence, hold the same. It has at most 64 bits.
    #[inline]
    pub(crate) fn moved_result(&self, inst: Inst) -> Option<VReg> {
        let movement = self.movement(inst);
        if movement == Movement::None {
            return None;
        }
        let reg = self.function().operands(inst)[0].defined()?;
        let is_moved = match movement {
            Movement::Whole => self.function().width(reg) <= 64,
            _ => self.demanded(reg) & !borrowed_bits(self.facts().cell(reg), reg) == 0,
        };
        is_moved.then_some(reg)
    }

    /// The same for a result of any width.
    #[inline]
    pub(crate) fn moved_result_of_any_width(&self, inst: Inst) -> Option<VReg> {
        let (function, reg) = (self.function(), self.sole_result(inst)?);
        if function.width(reg) <= 64 {
            return self.moved_result(inst);
        }
        let mut words = self.facts().words(function, reg.into()).zip(self.demanded_words(reg));
        let is_moved = words.all(|(cell, demanded)| demanded & !borrowed_bits(&cell, reg) == 0);
        (is_moved && self.demanded(reg) != 0 && self.is_removable(inst)).then_some(reg)
    }

    /// The definition of `value`, if it has one user, and so dies when that stops reading it.
    pub(crate) fn single_use_def(&self, value: Value) -> Option<Inst> {
        let function = self.function();
        function
            .def(value.reg)
            .filter(|&def| function.use_count(value.reg) == 1 && function.role(def) != Role::Phi)
    }

    /// The same, if that definition only moves bits.
    pub(crate) fn single_use_move(&self, value: Value) -> Option<Inst> {
        self.single_use_def(value).filter(|&def| self.moved_result(def).is_some())
    }

    /// The registers from which the bits of `value` were moved, and that `inst` may read: their origin, then
    /// the inputs of its definition.
    pub(crate) fn behind(&self, value: Value, inst: Inst) -> SmallVec<[Value; 4]> {
        let function = self.function();
        let origin = self.facts().value(function, value).layers().first().map(|layer| layer.reg.into());
        let operands = function.def(value.reg).map_or(&[][..], |def| function.operands(def));
        let mut found = SmallVec::new();
        for other in origin.into_iter().chain(operands.iter().take(5).filter_map(Operand::input)) {
            if other.reg != value.reg && !found.contains(&other) && self.is_available(other.reg, inst) {
                found.push(other);
            }
        }
        found
    }

    /// Whether the definition of `inst` has no arithmetic, so that it is likely only to move bits.
    pub(crate) fn only_moves_bits(&self, inst: Inst) -> bool {
        self.function().definition(inst).is_some_and(|definition| {
            let mut is_variable = SmallVec::<[bool; 32]>::new();
            definition.nodes().iter().all(|node| {
                let varies = match node.op {
                    Op::Operand(position) => {
                        self.function().operands(inst)[usize::from(position)].imm().is_none()
                    }
                    _ => node.args().iter().any(|arg| is_variable[arg.index()]),
                };
                is_variable.push(varies);
                !varies
                    || !matches!(
                        node.op,
                        Op::Add | Op::Sub | Op::Mul | Op::Load | Op::Eq | Op::Ult | Op::Slt | Op::Xor
                    )
            })
        })
    }

    /// Whether `new` can be trusted to hold the demanded bits of `old`.
    pub fn can_stand_for(&self, new: Value, old: Value) -> bool {
        let function = self.function();
        let same = || match (new.sub, old.sub) {
            (None, None) => self.facts().cell(new.reg).agreement(self.facts().cell(old.reg)),
            _ => self.facts().value(function, new).agreement(&self.facts().value(function, old)),
        };
        let has_every_word = || {
            let mut words =
                self.trusted_words(new).zip(self.facts().words(function, old)).zip(self.demanded_words(old));
            words.all(|((new, old), demanded)| demanded & !new.agreement(&old) == 0)
        };
        function.width(new) == function.width(old)
            && match function.width(old) {
                ..=64 => self.demanded(old) & !(same() & self.trusted_mask(new)) == 0,
                _ => has_every_word(),
            }
            && self.shares_poison(new.reg, old.reg)
    }

    /// `value` if it is `width` bits wide, or else its parts of that width.
    pub(crate) fn pieces(&self, value: Value, width: u32) -> impl Iterator<Item = Value> {
        let (low, whole) = self.function().span(value);
        (0..whole / width).filter_map(move |index| match whole == width {
            true => Some(value),
            false => self.part(value.reg, low + index * width, width),
        })
    }
}
