//! Finds the definition of an instruction. Those of `COPY` and the subregister instructions depend on the
//! widths of their operands, and are written here once for each shape.

use super::{Function, Operand, Value};
use crate::semantics::{Definition, Term, Writer, written_once};
use crate::target::{Opcode, OperandInfo, Role};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::cell::RefCell;
use std::sync::{LazyLock, Mutex};

/// A stretch of an operand that lands in the result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Piece {
    operand: u8,
    operand_width: u8,
    low: u8,
    width: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    width: u8,
    /// From the lowest up.
    pieces: SmallVec<[Piece; 4]>,
    /// Whether the bits above them are zeros. If not, they are undefined.
    is_cleared: bool,
}

/// How many copies may stand between a `SUBREG_TO_REG` and the instruction whose zeros it counts on.
const COPIES: usize = 8;

impl Function {
    /// What an instruction with this opcode and these operands would compute. An instruction with a number that its
    /// encoding cannot hold has no definition: the assembler would change that number.
    pub fn definition_of(&self, opcode: Opcode, operands: &[Operand]) -> Option<&'static Definition> {
        lookup(self, opcode, operands)
    }

    /// The number that `operand` stands for, if it is one or a register that always reads as zero.
    #[inline]
    pub fn number(&self, operand: &Operand) -> Option<i64> {
        match *operand {
            Operand::Imm(number) => Some(number),
            Operand::Physical { name, .. } if self.target().is_zero_register(self.text(name)) => Some(0),
            _ => None,
        }
    }
}

fn lookup(function: &Function, opcode: Opcode, operands: &[Operand]) -> Option<&'static Definition> {
    let (target, info) = (function.target(), function.target().info(opcode));
    let is_untracked = |operand: &Operand| match *operand {
        Operand::Reg { value: Value { sub: Some(sub), .. }, .. } | Operand::SubIndex(sub) => {
            !target.subreg_info(sub).is_tracked
        }
        _ => false,
    };
    if operands.iter().any(is_untracked) {
        return None;
    }
    if info.role != Role::Ordinary {
        return shape(function, info.role, operands).map(written);
    }
    let encodes = info.operands.iter().zip(operands).all(|pair| match pair {
        (OperandInfo::Imm(range), Operand::Imm(number)) => range.encodes(*number),
        _ => true,
    });
    // An offset from a stack object may have any size: frame lowering makes it fit.
    let in_frame = || operands.iter().any(|operand| matches!(operand, Operand::Frame { .. }));
    target
        .definition(opcode)
        .or_else(|| (target.variant)(function, opcode, operands))
        .filter(|_| encodes || in_frame())
}

fn shape(function: &Function, role: Role, operands: &[Operand]) -> Option<Shape> {
    let width_of = |position: usize| match *operands.get(position)? {
        Operand::Reg { value, .. } => Some(function.width(value) as u8),
        Operand::Physical { name, .. } => Some(function.target().physical(function.text(name))?.width),
        _ => None,
    };
    let index_at = |position: usize| match *operands.get(position)? {
        Operand::SubIndex(sub) => Some(function.target().subreg_info(sub)),
        _ => None,
    };
    let piece = |operand: usize, low: u8, width: u8| {
        let operand_width = width_of(operand)?;
        (low + width <= operand_width).then_some(Piece { operand: operand as u8, operand_width, low, width })
    };
    let width = width_of(0)?;
    let is_wide = operands[0].defined().is_some_and(|reg| function.target().is_wide(function.class(reg)));
    let mut pieces = match role {
        Role::Copy => smallvec![piece(1, 0, width.min(width_of(1)?))?],
        _ if is_wide => return None,
        Role::SubregToReg if index_at(3)?.low == 0 => smallvec![piece(2, 0, index_at(3)?.width.min(width))?],
        Role::ExtractSubreg => smallvec![piece(1, index_at(2)?.low, width)?],
        Role::InsertSubreg => {
            let (low, top) = (index_at(3)?.low, index_at(3)?.low + index_at(3)?.width);
            smallvec![piece(1, 0, low)?, piece(2, 0, top - low)?, piece(1, top, width.checked_sub(top)?)?]
        }
        Role::RegSequence if operands.len() <= 17 => {
            let parts = (1..operands.len()).step_by(2).map(|at| Some((index_at(at + 1)?, at)));
            let mut parts: SmallVec<[_; 4]> = parts.collect::<Option<_>>()?;
            parts.sort_by_key(|(index, _)| index.low);
            let top =
                parts.iter().try_fold(0, |top, (index, _)| (index.low == top).then(|| top + index.width))?;
            let pieces = parts.iter().map(|&(index, at)| piece(at, 0, index.width));
            pieces.collect::<Option<SmallVec<_>>>().filter(|_| top == width)?
        }
        _ => return None,
    };
    pieces.retain(|piece: &mut Piece| piece.width > 0);
    let is_cleared =
        role != Role::SubregToReg || operands[1].imm() == Some(0) && clears_above(function, operands[2]);
    Some(Shape { width, pieces, is_cleared })
}

/// Whether `operand` comes from an instruction of the machine, which zeroes the rest of its register. LLVM also
/// puts a `SUBREG_TO_REG` on an argument or on a part of a register, where it does not care about the rest.
fn clears_above(function: &Function, operand: Operand) -> bool {
    let def = |operand: &Operand| function.def(operand.input().filter(|value| value.sub.is_none())?.reg);
    let copied =
        |&inst: &_| def(function.operands(inst).get(1).filter(|_| function.role(inst) == Role::Copy)?);
    std::iter::successors(def(&operand), copied).take(COPIES).any(|inst| function.info(inst).slots != 0)
}

/// A target has few shapes, so their definitions live as long as the process.
fn written(shape: Shape) -> &'static Definition {
    type Index = FxHashMap<Shape, &'static Definition>;
    static SHARED: LazyLock<Mutex<Index>> = LazyLock::new(Mutex::default);
    thread_local!(static LOCAL: RefCell<Index> = RefCell::default());
    LOCAL.with_borrow_mut(|local| {
        written_once(local, &SHARED, shape, |shape| Box::leak(Box::new(write(shape))))
    })
}

fn write(&Shape { width, ref pieces, is_cleared }: &Shape) -> Definition {
    Writer::define(|writer| {
        let terms = pieces.iter().rev().map(|piece| {
            let operand = writer.operand(piece.operand.into(), piece.operand_width.into());
            operand.slice(piece.low.into(), piece.width.into())
        });
        let extend = if is_cleared { Term::zext } else { Term::any_extend };
        terms.reduce(Term::concat).inspect(|&joined| writer.result(extend(joined, width.into())));
    })
}
