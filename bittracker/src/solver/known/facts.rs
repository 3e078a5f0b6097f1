//! The known bits of one function.

use super::{KnownBits, arguments, external};
use crate::lattice::Cell;
use crate::mir::{Block, Cfg, Function, Inst, Operand, VReg, Value};
use crate::solver::ForwardSolution;

/// A [`Cell`] for every virtual register, and the edges that can be taken.
///
/// A cell holds wherever its register is read. It names only that register, or registers whose definitions
/// dominate its own in the whole control-flow graph, dead edges included.
#[derive(Clone, Default)]
pub struct Facts {
    solution: ForwardSolution<Cell>,
    arguments: Vec<(Inst, Cell)>,
}

impl Facts {
    /// Solves `function`.
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let arguments = arguments::extended_arguments(function);
        let solution = ForwardSolution::new(&KnownBits { arguments: &arguments }, function, cfg);
        Self { solution, arguments }
    }

    /// Brings the facts up to date after edits. `edited` lists each instruction that is new or has a new
    /// operand. The work is in proportion to what changes, but what a loop has lost it does not regain.
    pub fn update(&mut self, function: &Function, cfg: &Cfg, edited: impl IntoIterator<Item = Inst>) {
        self.solution.update(&KnownBits { arguments: &self.arguments }, function, cfg, edited);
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
            Some(_) => self.part(function, value, function.width(value)),
        }
    }

    /// What is known of an input when it is read as `width` bits. Bits that have no name, as in a physical
    /// register or a symbol, are unvisited.
    #[inline]
    pub fn operand(&self, function: &Function, operand: &Operand, width: u32) -> Cell {
        match operand.input() {
            Some(value) if value.sub.is_none() && self.cell(value.reg).width() == width => {
                self.cell(value.reg).clone()
            }
            Some(value) => self.part(function, value, width),
            None => match function.number(operand) {
                Some(number) => Cell::constant(number as u64, width),
                None => external(operand, width),
            },
        }
    }

    fn part(&self, function: &Function, value: Value, width: u32) -> Cell {
        match value.sub.map(|sub| function.target().subreg_info(sub)) {
            Some(part) if !part.is_tracked => Cell::unvisited(width),
            part => self.cell(value.reg).slice(part.map_or(0, |part| part.low.into()), width),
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

    /// Records the cell of a new register, so that it can be read before the next [`Facts::update`].
    pub fn set_cell(&mut self, reg: VReg, cell: Cell) {
        let cells = &mut self.solution.values;
        if cells.len() <= reg.index() {
            cells.resize_with(reg.index() + 1, Cell::default);
        }
        cells[reg.index()] = cell;
    }
}
