//! What `COPY` and the subregister instructions compute. That depends on the widths of their operands, and is written
//! once for each layout that occurs.

use super::{Function, Operand};
use crate::semantics::{Definition, LaneInput, Term, VectorDefinition, Writer, written_once};
use crate::target::Role;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::cell::RefCell;
use std::sync::{LazyLock, Mutex};

/// How many copies may stand between a `SUBREG_TO_REG` and the instruction whose zeros it counts on.
const COPIES: usize = 8;

/// A stretch of an operand that lands in the result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Piece {
    operand: u16,
    operand_width: u16,
    low: u16,
    width: u16,
}

/// How a result is made of pieces.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    width: u32,
    /// From the lowest up.
    pieces: SmallVec<[Piece; 3]>,
    /// Whether the bits above them are zeros. If not, they are undefined.
    is_cleared: bool,
}

impl Layout {
    pub fn of(function: &Function, role: Role, operands: &[Operand]) -> Option<Self> {
        let width_of = |position: usize| match *operands.get(position)? {
            Operand::Reg { value, .. } => Some(function.width(value)),
            Operand::Physical { name, .. } => Some(function.physical(function.text(name))?.width.into()),
            _ => None,
        };
        let span_at = |position: usize| match *operands.get(position)? {
            Operand::SubIndex(sub) => Some(function.target().span(sub, &function.attributes().cpu)),
            _ => None,
        };
        let piece = |operand: usize, low: u32, width: u32| {
            let operand_width = width_of(operand).filter(|&whole| low + width <= whole)? as u16;
            Some(Piece { operand: operand as u16, operand_width, low: low as u16, width: width as u16 })
        };
        let width = width_of(0)?;
        let mut pieces = match role {
            // Nothing says what a copy leaves in the rest of a wide register.
            Role::Copy if width > 64 => smallvec![piece(1, 0, width)?],
            Role::Copy => smallvec![piece(1, 0, width.min(width_of(1)?))?],
            Role::SubregToReg if width <= 64 && span_at(3)?.0 == 0 => {
                smallvec![piece(2, 0, span_at(3)?.1.min(width))?]
            }
            Role::ExtractSubreg => smallvec![piece(1, span_at(2)?.0, width)?],
            Role::InsertSubreg => {
                let (low, size) = span_at(3)?;
                smallvec![
                    piece(1, 0, low)?,
                    piece(2, 0, size)?,
                    piece(1, low + size, width.checked_sub(low + size)?)?
                ]
            }
            Role::RegSequence if operands.len() <= 65 => {
                let parts = (1..operands.len()).step_by(2).map(|at| Some((span_at(at + 1)?, at)));
                let mut parts: SmallVec<[_; 4]> = parts.collect::<Option<_>>()?;
                parts.sort_unstable();
                let top =
                    parts.iter().try_fold(0, |top, &((low, size), _)| (low == top).then_some(top + size))?;
                if top != width {
                    return None;
                }
                parts.iter().map(|&((_, size), at)| piece(at, 0, size)).collect::<Option<SmallVec<_>>>()?
            }
            _ => return None,
        };
        pieces.retain(|piece: &mut Piece| piece.width > 0);
        let is_cleared =
            role != Role::SubregToReg || operands[1].imm() == Some(0) && clears_above(function, operands[2]);
        Some(Self { width, pieces, is_cleared })
    }

    /// Whether it touches more than the low word of a register.
    pub fn is_wide(&self) -> bool {
        self.width > 64 || self.pieces.iter().any(|piece| piece.low + piece.width > 64)
    }

    /// A target has few layouts, so their definitions live as long as the process.
    pub fn definition(self) -> &'static Definition {
        type Index = FxHashMap<Layout, &'static Definition>;
        static SHARED: LazyLock<Mutex<Index>> = LazyLock::new(Mutex::default);
        thread_local!(static LOCAL: RefCell<Index> = RefCell::default());
        LOCAL
            .with_borrow_mut(|local| written_once(local, &SHARED, self, |it| Box::leak(Box::new(it.write()))))
    }

    pub fn vector_definition(self) -> Option<&'static VectorDefinition> {
        type Index = FxHashMap<Layout, Option<&'static VectorDefinition>>;
        static SHARED: LazyLock<Mutex<Index>> = LazyLock::new(Mutex::default);
        thread_local!(static LOCAL: RefCell<Index> = RefCell::default());
        let write = |layout: &Self| layout.write_lanes().map(|definition| &*Box::leak(Box::new(definition)));
        LOCAL.with_borrow_mut(|local| written_once(local, &SHARED, self, write))
    }

    fn write(&self) -> Definition {
        Writer::define(|writer| {
            let terms = self.pieces.iter().rev().map(|piece| {
                let operand = writer.operand(piece.operand.into(), piece.operand_width.min(64).into());
                operand.slice(piece.low.into(), piece.width.into())
            });
            let extend = if self.is_cleared { Term::zext } else { Term::any_extend };
            terms.reduce(Term::concat).inspect(|&joined| writer.result(extend(joined, self.width)));
        })
    }

    /// The pieces fill the result.
    fn write_lanes(&self) -> Option<VectorDefinition> {
        let mut widths =
            vec![self.width; self.pieces.iter().map(|piece| usize::from(piece.operand) + 1).max()?];
        self.pieces.iter().for_each(|piece| widths[usize::from(piece.operand)] = piece.operand_width.into());
        let size: u32 = 1 << self.pieces.iter().map(|piece| piece.width.trailing_zeros()).fold(6, u32::min);
        let lanes_of = |piece: &Piece| {
            let (operand, low) = (usize::from(piece.operand), u32::from(piece.low));
            (low..low + u32::from(piece.width))
                .step_by(size as usize)
                .map(move |low| LaneInput::at(operand, low))
        };
        let sources: Vec<LaneInput> = self.pieces.iter().flat_map(lanes_of).collect();
        VectorDefinition::define(&widths, self.width / size, |lanes| {
            lanes.result(0, lanes.input(size, |lane| sources[lane as usize]));
            Some(())
        })
    }
}

/// Whether `operand` comes from an instruction of the machine, which zeroes the rest of its register. LLVM also
/// puts a `SUBREG_TO_REG` on an argument or on a part of a register, where it does not care about the rest.
fn clears_above(function: &Function, operand: Operand) -> bool {
    let def = |operand: &Operand| function.def(operand.input().filter(|value| value.sub.is_none())?.reg);
    let copied = |&inst: &_| {
        if function.role(inst) == Role::Copy { def(function.operands(inst).get(1)?) } else { None }
    };
    std::iter::successors(def(&operand), copied)
        .take(COPIES)
        .any(|inst| function.target().clears_upper_bits(function.opcode(inst)))
}
