//! The result of the forward analysis.

use super::branches::DeadExits;
use crate::lattice::Cell;
use crate::mir::{Block, Cfg, Function, Inst, Operand, VReg, Value};
use crate::semantics::low_mask;
use fixedbitset::FixedBitSet;

/// A [`Cell`] for every virtual register, and the edges that can be taken.
///
/// A cell holds wherever its register is read. It names only that register, or registers whose definitions
/// dominate its own in the whole control-flow graph, dead edges included.
#[derive(Clone, Default)]
pub struct Facts {
    pub(super) cells: Vec<Cell>,
    pub(super) reached: FixedBitSet,
    /// By block.
    pub(super) dead_exits: Vec<DeadExits>,
}

impl Facts {
    /// Solves `function`.
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        super::forward::solve(function, cfg)
    }

    /// Brings the facts up to date after edits. `edited` lists each instruction that is new or has a new
    /// operand. The work is in proportion to what changes, but what a loop has lost it does not regain.
    pub fn update(&mut self, function: &Function, cfg: &Cfg, edited: impl IntoIterator<Item = Inst>) {
        *self = super::forward::resume(function, cfg, std::mem::take(self), edited.into_iter());
    }

    pub(super) fn unsolved(function: &Function) -> Self {
        let blocks = function.blocks().len();
        Self {
            cells: Vec::new(),
            reached: FixedBitSet::with_capacity(blocks),
            dead_exits: vec![[None; 2]; blocks],
        }
    }

    /// What is known of `reg`.
    pub fn cell(&self, reg: VReg) -> &Cell {
        &self.cells[reg.index()]
    }

    /// What is known of a register or subregister.
    pub fn value(&self, function: &Function, value: Value) -> Cell {
        let width = function.width(value);
        if value.sub.is_none() { self.cell(value.reg).clone() } else { self.part(function, value, width) }
    }

    /// What is known of an input when it is read as `width` bits. Bits that have no name, as in a physical
    /// register or a symbol, are unvisited.
    pub fn operand(&self, function: &Function, operand: &Operand, width: u32) -> Cell {
        match (operand.input(), operand) {
            (Some(value), _) if value.sub.is_none() && self.cell(value.reg).width() == width => {
                self.cell(value.reg).clone()
            }
            (Some(value), _) => self.part(function, value, width),
            (_, &Operand::Imm(number)) => Cell::constant(number as u64, width),
            (_, &Operand::Frame { align_log2, .. }) => Cell::known(low_mask(align_log2.into()), 0, width),
            (_, &Operand::Physical { name, .. })
                if function.target().is_zero_register(function.text(name)) =>
            {
                Cell::constant(0, width)
            }
            _ => Cell::unvisited(width),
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
        self.reached.contains(block.index())
    }

    /// Whether control can pass along the edge from `from` to its successor `to`.
    pub fn is_edge_live(&self, from: Block, to: Block) -> bool {
        self.is_reached(from) && !self.dead_exits[from.index()].contains(&Some(to))
    }

    /// Records the cell of a new register, so that it can be read before the next [`Facts::update`].
    pub fn set_cell(&mut self, reg: VReg, cell: Cell) {
        if self.cells.len() <= reg.index() {
            self.cells.resize_with(reg.index() + 1, Cell::default);
        }
        self.cells[reg.index()] = cell;
    }
}
