//! Unaligned loads. LLVM assembles one from bytes or halfwords with shifts; Hexagon has loads that shift each
//! piece into a pair by themselves.

use super::opcodes::*;
use super::roots;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::lattice::Bit;
use bittracker::mir::{Function, Inst, Operand, VReg, Value};
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS, ISUB_HI};
use bittracker::target::{Opcode, OpcodeFlags, Role};
use smallvec::SmallVec;

pub(super) const UNALIGNED: Rule =
    Rule::new("unaligned-load", "the value is adjacent pieces of memory, which loads can shift into a pair")
        .when(|_, info| info.results > 0 && !roots::accesses_memory(info))
        .on_moves()
        .edits(gather);

/// How many instructions a load may move down.
const DISTANCE: usize = 64;
/// How many users of the value, and how many earlier pointers, are looked at.
const FEW: usize = 8;
/// How many loads must be near, for each piece of a word, to keep both load slots busy.
const CROWD: usize = 2;

/// The loads of one size.
struct Size {
    bits: u32,
    plain: [Opcode; 2],
    shifting: Opcode,
    incrementing: Opcode,
}

const SIZES: [Size; 2] = [
    Size {
        bits: 8,
        plain: [LOADRB, LOADRUB],
        shifting: named("L2_loadalignb_io"),
        incrementing: named("L2_loadalignb_pi"),
    },
    Size {
        bits: 16,
        plain: [LOADRH, LOADRUH],
        shifting: named("L2_loadalignh_io"),
        incrementing: named("L2_loadalignh_pi"),
    },
];

/// A register that holds `base + offset`, and that a shifting load may take with an offset of its own.
///
/// The [constraints](super::constraints) allow such a load few bases and only short offsets. Where the base will
/// not do, the first load post-increments a new pointer by zero, and the others use that result.
#[derive(Clone, Copy)]
struct Pointer {
    value: Value,
    base: Value,
    offset: i64,
}

/// Adjacent loads that fill a register.
struct Pieces {
    /// By address.
    loads: SmallVec<[Inst; 8]>,
    size: &'static Size,
    base: Value,
    offset: i64,
    is_big_endian: bool,
}

fn gather(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = editor.sole_result(inst) else { return false };
    let Some(pieces) = Pieces::of(editor, reg) else { return false };
    let function = editor.function();
    let is_apt = editor.is_pure(inst)
        && is_read_whole(editor, reg)
        && pieces.can_sink(editor, inst)
        && pieces.is_worth_the_wait(function, inst, reg);
    if !is_apt {
        return false;
    }
    let made = editor.notes::<Vec<Pointer>>();
    let is_allowed =
        |&pointer: &Pointer| editor.constraints_allow(&pieces.sequence(function, reg, Some(pointer)).0);
    let known = pieces.pointers(function, inst, &made.borrow()).find(is_allowed);
    let (sequence, pointer) = pieces.sequence(function, reg, known);
    let changed = editor.replace(rule, inst, &sequence);
    if changed && known.is_none() {
        made.borrow_mut().extend(pointer);
    }
    changed
}

/// Whether a user needs all of `reg` in one place, and is not just a step towards a longer load.
fn is_read_whole(editor: &Editor, reg: VReg) -> bool {
    let function = editor.function();
    function.real_uses(reg).take(FEW).any(|at| {
        let read = editor.input_demand(at.inst, at.operand);
        let is_step =
            |result| function.width(result) > function.width(reg) && Pieces::of(editor, result).is_some();
        read.count_ones() >= 32 && !editor.sole_result(at.inst).is_some_and(is_step)
    })
}

impl Pieces {
    fn of(editor: &Editor, reg: VReg) -> Option<Self> {
        let (function, cell) = (editor.function(), editor.facts().cell(reg));
        let count = cell.layers().len() as u32;
        if count < 2 || cell.constants() != 0 {
            return None;
        }
        let size = SIZES.iter().find(|size| size.bits * count == cell.width())?;
        let piece = |index: u32| {
            let Bit::Of { reg: origin, .. } = cell.bit(index * size.bits) else { return None };
            let load = function.def(origin).filter(|&def| size.plain.contains(&function.opcode(def)))?;
            let is_whole =
                cell.slice(index * size.bits, size.bits) == editor.trusted(origin).slice(0, size.bits);
            (is_whole && editor.is_removable(load) && function.definition(load).is_some()).then_some(load)
        };
        let mut loads: SmallVec<[Inst; 8]> = (0..count).map(piece).collect::<Option<_>>()?;
        let address = |load| Some((function.operands(load)[1].input()?, function.operands(load)[2].imm()?));
        let is_big_endian = address(loads[0])?.1 > address(loads[1])?.1;
        if is_big_endian {
            loads.reverse();
        }
        let (base, offset) = address(loads[0])?;
        let follows = |(index, &load): (i64, _)| {
            address(load) == Some((base, offset + index * i64::from(size.bits / 8)))
        };
        let can_swap = count == 4 && size.bits == 8;
        ((0..).zip(&loads).all(follows) && (can_swap || !is_big_endian)).then_some(Self {
            loads,
            size,
            base,
            offset,
            is_big_endian,
        })
    }

    /// Whether all the loads are shortly before `inst`, with no change to memory since.
    fn can_sink(&self, editor: &Editor, inst: Inst) -> bool {
        let passable = neighbours(editor.function(), inst, Function::previous_inst)
            .take_while(|&it| editor.keeps_memory(it));
        passable.filter(|inst| self.loads.contains(inst)).nth(self.loads.len() - 1).is_some()
    }

    /// Shifting loads wait for each other, where plain ones go two to a packet. For a word that costs time,
    /// unless other loads can fill the second slot.
    fn is_worth_the_wait(&self, function: &Function, inst: Inst, reg: VReg) -> bool {
        let around =
            [Function::previous_inst, Function::next_inst].map(|step| neighbours(function, inst, step));
        let mut loads =
            around.into_iter().flatten().filter(|&it| function.info(it).flags.intersects(OpcodeFlags::LOAD));
        function.width(reg) == 64
            || function.attributes().optimize_size
            || loads.nth(CROWD * self.loads.len() - 1).is_some()
    }

    /// The pointers that exist: the base itself, then those of `made`, which earlier rewrites have left.
    fn pointers(&self, function: &Function, inst: Inst, made: &[Pointer]) -> impl Iterator<Item = Pointer> {
        let is_near = move |pointer: &Pointer| {
            let home = function.def(pointer.value.reg).map(|def| function.block_of(def));
            pointer.base == self.base && home == Some(function.block_of(inst))
        };
        let recent = made.iter().rev().take(FEW).copied().filter(is_near);
        std::iter::once(Pointer { value: self.base, base: self.base, offset: 0 }).chain(recent)
    }

    /// The loads into `reg`, and the pointer that they use.
    fn sequence(
        &self,
        function: &Function,
        reg: VReg,
        mut pointer: Option<Pointer>,
    ) -> (Sequence, Option<Pointer>) {
        let mut sequence = Sequence::new(function);
        let is_word = function.width(reg) == 32;
        let mut pair = sequence.compute(IMPLICIT_DEF, DOUBLE_REGS, &[]);
        for (index, &load) in self.loads.iter().enumerate() {
            let result =
                if is_word || index + 1 < self.loads.len() { sequence.new_reg(DOUBLE_REGS) } else { reg };
            let (write, shifted) = (Operand::write(result), Operand::read(pair));
            if let Some(Pointer { value, offset, .. }) = pointer {
                let offset =
                    Operand::Imm(self.offset - offset + index as i64 * i64::from(self.size.bits / 8));
                sequence.push_access(
                    self.size.shifting,
                    &[write, shifted, Operand::read(value), offset],
                    load,
                );
            } else {
                let start = match (self.offset, self.base.sub) {
                    (0, None) => self.base.reg,
                    _ => sequence.compute(
                        ADDI,
                        INT_REGS,
                        &[Operand::read(self.base), Operand::Imm(self.offset)],
                    ),
                };
                let kept = sequence.new_reg(INT_REGS);
                let operands = [write, Operand::write(kept), shifted, Operand::read(start), Operand::Imm(0)];
                sequence.push_access(self.size.incrementing, &operands, load);
                pointer = Some(Pointer { value: kept.into(), base: self.base, offset: self.offset });
            }
            pair = result;
        }
        if is_word {
            let top = Operand::read(Value { reg: pair, sub: Some(ISUB_HI) });
            sequence.assign(if self.is_big_endian { SWIZ } else { COPY }, reg, &[top]);
        }
        (sequence, pointer)
    }
}

/// The nearest instructions on one side of `inst`, debug information aside.
fn neighbours(
    function: &Function,
    inst: Inst,
    step: fn(&Function, Inst) -> Option<Inst>,
) -> impl Iterator<Item = Inst> {
    let all = std::iter::successors(step(function, inst), move |&inst| step(function, inst));
    all.filter(|&inst| function.role(inst) != Role::Debug).take(DISTANCE)
}
