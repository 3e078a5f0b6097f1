//! The known bits of one function.

use super::{Assumed, KnownBits, arguments, external};
use crate::lattice::Cell;
use crate::mir::{Block, Cfg, Function, Inst, Operand, VReg, Value};
use crate::semantics::{OperandWord, word_count, word_width};
use crate::solver::ForwardSolution;

/// A [`Cell`] for every virtual register, and the edges that can be taken.
///
/// A cell holds wherever its register is read. It names only that register, or registers whose definitions
/// dominate its own in the whole control-flow graph, dead edges included.
///
/// A register of more than 64 bits has a row of cells, which [`Facts::word`] and [`Facts::field`] read. Its one
/// [`Facts::cell`] is unvisited, and so matches nothing.
#[derive(Clone, Default)]
pub struct Facts {
    solution: ForwardSolution<Cell>,
    arguments: Vec<(Inst, Cell)>,
}

impl Facts {
    /// Solves `function`.
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        Self::assuming(function, cfg, None)
    }

    pub(in crate::solver) fn assuming(function: &Function, cfg: &Cfg, assumed: Option<Assumed>) -> Self {
        let arguments = arguments::extended_arguments(function);
        let solution = ForwardSolution::new(&KnownBits { arguments: &arguments, assumed }, function, cfg);
        Self { solution, arguments }
    }

    /// Brings the facts up to date after edits. `edited` lists each instruction that is new or has a new
    /// operand. The work is in proportion to what changes, but what a loop has lost it does not regain.
    pub fn update(&mut self, function: &Function, cfg: &Cfg, edited: impl IntoIterator<Item = Inst>) {
        self.solution.update(&KnownBits { arguments: &self.arguments, assumed: None }, function, cfg, edited);
    }

    /// The registers whose cells the last update changed. One may be listed more than once.
    pub fn changed(&self) -> &[VReg] {
        self.solution.changed()
    }

    /// The instructions that the last update was given, and those whose inputs it changed. This is what
    /// [`Demand::update`](crate::solver::Demand::update) needs.
    pub fn revisited(&self) -> &[Inst] {
        self.solution.revisited()
    }

    /// What is known of `reg`.
    #[inline]
    pub fn cell(&self, reg: VReg) -> &Cell {
        self.solution.value(reg)
    }

    /// What is known of a register or subregister.
    pub fn value(&self, function: &Function, value: Value) -> Cell {
        match value.sub {
            None => self.cell(value.reg).clone(),
            Some(_) if function.width(value) > 64 => Cell::unvisited(64),
            Some(_) => self.word(function, value, 0),
        }
    }

    /// What is known of the 64-bit word at `index` of a register or subregister of any width.
    pub fn word(&self, function: &Function, value: Value, index: u32) -> Cell {
        let (low, width) = function.span(value);
        if function.width(value.reg) > 64 || !function.is_tracked(value) {
            self.solution.view(&KnownBits { arguments: &[], assumed: None }, function).word(value, index)
        } else {
            self.cell(value.reg).slice(low, word_width(width, index))
        }
    }

    /// The same of each of its words, from the lowest up.
    pub fn words(&self, function: &Function, value: Value) -> impl Iterator<Item = Cell> {
        (0..word_count(function.width(value))).map(move |index| self.word(function, value, index))
    }

    /// What is known of at most 64 bits from `low` up, in a register or subregister of any width. Those past its end are
    /// unvisited.
    pub fn field(&self, function: &Function, value: Value, low: u32, width: u32) -> Cell {
        let end = word_count((low + width).min(function.width(value)));
        (low / 64..end).fold(Cell::unvisited(width), |mut cell, index| {
            cell.place(&self.word(function, value, index), (64 * index) as i32 - low as i32);
            cell
        })
    }

    /// What is known of an input when it is read as `width` bits. Bits that have no name, as in a physical
    /// register or a symbol, are unvisited.
    #[inline]
    pub fn operand(&self, function: &Function, operand: &Operand, width: u32) -> Cell {
        match operand.input() {
            Some(value) if value.sub.is_none() && function.width(value) == width => {
                self.cell(value.reg).clone()
            }
            Some(value) => self.field(function, value, 0, width),
            None => match function.number(operand) {
                Some(number) => Cell::constant(number as u64, width),
                None => external(operand, width),
            },
        }
    }

    /// What is known of one word of an operand of `inst`, when it is read as `width` bits.
    #[inline]
    pub(crate) fn input(&self, function: &Function, inst: Inst, input: OperandWord, width: u32) -> Cell {
        let operand = &function.operands(inst)[input.operand];
        match operand.input() {
            Some(value) if input.word > 0 => self.word(function, value, input.word),
            _ => self.operand(function, operand, width),
        }
    }

    /// Whether `block` can run.
    pub fn is_reached(&self, block: Block) -> bool {
        self.solution.is_reached(block)
    }

    /// Whether control can pass along the edge from `from` to its successor `to`.
    pub fn is_edge_live(&self, from: Block, to: Block) -> bool {
        self.solution.is_edge_live(from, to)
    }

    /// Records the cell of a new register, so that it can be read before the next [`Facts::update`]. Nothing is
    /// recorded of a wide register.
    pub fn set_cell(&mut self, reg: VReg, cell: Cell) {
        let cells = &mut self.solution.values;
        if cells.len() <= reg.index() {
            cells.resize_with(reg.index() + 1, Cell::default);
        }
        cells[reg.index()] = if cell.width() > 64 { Cell::unvisited(64) } else { cell };
    }
}
