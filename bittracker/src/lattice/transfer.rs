//! Reads one definition on cells that the caller chooses, as a rule does to ask what an instruction would compute.

use super::{Cell, demanded, is_temporary, temporary};
use crate::mir::VReg;
use crate::semantics::{Definition, Goal, NodeId, Op, Operation, low_mask};

/// Reads definitions forward, for known bits, and backward, for demanded bits. It holds only scratch space.
#[derive(Clone, Default)]
pub struct Transfer {
    /// By node.
    cells: Vec<Cell>,
    /// By node.
    pub(crate) masks: Vec<u64>,
}

impl Transfer {
    /// Evaluates `definition`. `operand` gives the cell of the operand at a position, in a given width;
    /// its unvisited bits count as unknown. Read the outcome with [`Transfer::result`].
    pub fn forward(&mut self, definition: &Definition, operand: impl FnMut(usize, u32) -> Cell) {
        self.evaluate(definition, Goal::Outputs, operand);
    }

    /// After [`Transfer::forward`], the cell of the result at `position` if it is written to `reg`.
    pub fn result(&self, definition: &Definition, position: usize, reg: VReg) -> Cell {
        let mut cell = self.cells[definition.results()[position].index()].clone();
        cell.adopt(reg);
        cell
    }

    /// After [`Transfer::forward`], the cell of a node that a result depends on. Bits that no register holds
    /// are unvisited.
    pub fn node(&self, id: NodeId) -> Cell {
        let mut cell = self.cells[id.index()].clone();
        cell.retain_names(|name| !is_temporary(name));
        cell
    }

    /// After [`Transfer::forward`], whether the branch is taken, if that is certain.
    pub fn branch_taken(&self, definition: &Definition) -> Option<bool> {
        self.cells[definition.branch()?.index()].as_constant().map(|taken| taken != 0)
    }

    /// Finds the bits of each operand that matter when `results` are demanded of the results, and passes
    /// them to `demand` with the operand's position. `operand` is as for [`Transfer::forward`].
    pub fn backward(
        &mut self,
        definition: &Definition,
        operand: impl FnMut(usize, u32) -> Cell,
        results: impl IntoIterator<Item = u64>,
        mut demand: impl FnMut(usize, u64),
    ) {
        self.evaluate(definition, Goal::Controls, operand);
        let mut masks = vec![0; definition.nodes().len()];
        let effects = definition.effects().map(|id| (id, u64::MAX));
        for (id, mask) in definition.results().iter().copied().zip(results).chain(effects) {
            masks[id.index()] |= mask & low_mask(definition.node(id).width);
        }
        definition.read_backward(
            &mut masks,
            |operation, &mask| self.demands(operation, mask),
            |a, b| a | b,
            |position, _, &mask| demand(position, mask),
        );
    }

    /// Finds the cells of the nodes that `goal` needs.
    #[inline]
    pub(crate) fn evaluate(
        &mut self,
        definition: &Definition,
        goal: Goal,
        mut operand: impl FnMut(usize, u32) -> Cell,
    ) {
        definition.read_forward(goal, &mut self.cells, Cell::default, |operation, args| {
            let Op::Operand(position) = operation.op else { return Cell::transfer(operation, args) };
            let mut cell = operand(position.into(), operation.width);
            cell.name_rest(temporary(operation.node), 0);
            cell
        });
    }

    /// Once [`Goal::Controls`] has been evaluated, the bits of each argument of `operation` that its bits in
    /// `demanded` depend on.
    #[inline]
    pub(crate) fn demands(&self, operation: &Operation, demanded: u64) -> [u64; 3] {
        let known = |arg: usize| &self.cells[operation.args()[arg].index()];
        let [a, b, c] = demanded::transfer(operation, demanded, known);
        [a & low_mask(operation.arg_widths[0]), b & low_mask(operation.arg_widths[1]), c]
    }
}
