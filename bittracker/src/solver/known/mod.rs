//! Known bits, as a client of the forward solver.

mod arguments;
mod facts;
mod phi;

pub use facts::Facts;

use super::{Analysis, Forward, Phi};
use crate::lattice::{Cell, temporary};
use crate::mir::{Function, Inst, Operand, VReg};
use crate::semantics::{NodeId, Operation, low_mask};

/// The analysis behind [`Facts`]. Its unknown bits start with no name, and get one when they are read or assigned.
struct KnownBits<'f> {
    /// The cell of each copy that reads an extended argument, sorted.
    arguments: &'f [(Inst, Cell)],
    assumed: Option<Assumed<'f>>,
}

/// Gives the constant bits of a register of at most 64 bits that another analysis has found.
pub(super) type Assumed<'f> = &'f dyn Fn(VReg) -> Cell;

impl KnownBits<'_> {
    /// Puts the assumed constants in the places of `cell` where `reg` would be its own origin.
    #[inline]
    fn add_assumed(&self, reg: VReg, cell: &mut Cell) {
        if let Some(assumed) = self.assumed {
            cell.learn(&assumed(reg));
        }
    }
}

impl Analysis for KnownBits<'_> {
    type Value = Cell;

    fn unvisited(&self, width: u32) -> Cell {
        Cell::unvisited(width)
    }

    fn unknown(&self, width: u32) -> Cell {
        Cell::unvisited(width)
    }

    /// Besides the entries that both have, this keeps the knowledge that a bit repeats the one below it.
    fn meet(&self, a: &Cell, b: &Cell) -> Cell {
        let mut shared = a.meet(b);
        if shared.valued() != shared.mask() {
            let repeats = a.repeats();
            if repeats != 0 {
                shared.name_repeats(temporary(NodeId::default()), repeats & b.repeats());
            }
        }
        shared
    }
}

impl Forward for KnownBits<'_> {
    const READS_EVERY_ARGUMENT: bool = false;

    #[inline]
    fn transfer(&self, operation: &Operation, args: &[&Cell]) -> Cell {
        Cell::transfer(operation, args)
    }

    fn external(&self, inst: Inst, operand: &Operand, width: u32) -> Cell {
        match self.arguments.binary_search_by_key(&inst, |argument| argument.0) {
            Ok(index) => self.arguments[index].1.clone(),
            Err(_) => external(operand, width),
        }
    }

    fn decide(&self, condition: &Cell) -> Option<bool> {
        condition.as_constant().map(|value| value != 0)
    }

    #[inline(always)]
    fn read(&self, node: NodeId, cell: &Cell) -> Option<Cell> {
        if cell.valued() == cell.mask() { None } else { Some(named(cell, node)) }
    }

    #[inline(always)]
    fn assign(&self, reg: VReg, low: u32, cell: &mut Cell) {
        self.add_assumed(reg, cell);
        cell.adopt(reg);
        cell.name_rest(reg, 0);
        if low != 0 {
            cell.move_names(low, |name| name == reg);
        }
    }

    fn assign_phi(&self, phi: &Phi<Cell>, cell: &mut Cell) {
        self.keep_dominating_names(phi, cell);
    }

    fn widen(&self, phi: &Phi<Cell>, old: Option<&Cell>, new: Cell) -> Cell {
        self.widened(phi, old, new)
    }

    fn advance(&self, function: &Function, cell: &mut Cell, words: u32) {
        cell.move_names(64 * words, |name| function.width(name) > 64);
    }
}

/// `cell` with a name for each unvisited bit.
#[inline(never)]
fn named(cell: &Cell, node: NodeId) -> Cell {
    let mut named = cell.clone();
    named.name_rest(temporary(node), 0);
    named
}

/// What is known of an operand that is neither a virtual register nor a number.
fn external(operand: &Operand, width: u32) -> Cell {
    match *operand {
        Operand::Frame { align_log2, .. } => Cell::known(low_mask(align_log2.into()), 0, width),
        _ => Cell::unvisited(width),
    }
}
