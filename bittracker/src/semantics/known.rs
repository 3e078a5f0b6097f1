//! The reading of a definition on cells.

use super::{Definition, Node, NodeId, Op, Transfer};
use crate::lattice::{Bit, Cell};
use crate::mir::VReg;

/// The unknown bits of a node are named by a register that no function has.
const FIRST_TEMPORARY: usize = u32::MAX as usize - u16::MAX as usize;

impl Transfer {
    /// Evaluates `definition`. `operand` gives the cell of the operand at a position, in a given width;
    /// its unvisited bits count as unknown. Read the outcome with [`Transfer::result`].
    pub fn forward(&mut self, definition: &Definition, operand: impl FnMut(usize, u32) -> Cell) {
        self.evaluate(definition, &definition.plan().forward, operand);
    }

    /// After [`Transfer::forward`], the cell of the result at `position` if it is written to `reg`.
    pub fn result(&self, definition: &Definition, position: usize, reg: VReg) -> Cell {
        let mut cell = self.cells[definition.results[position].index()].clone();
        if cell.layers().iter().any(|layer| is_temporary(layer.reg)) {
            cell.adopt(reg, is_temporary);
        }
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
        self.cells[definition.branch?.index()].as_constant().map(|taken| taken != 0)
    }

    pub(super) fn evaluate(
        &mut self,
        definition: &Definition,
        nodes: &[NodeId],
        mut operand: impl FnMut(usize, u32) -> Cell,
    ) {
        if self.cells.len() < definition.nodes.len() {
            self.cells.resize_with(definition.nodes.len(), Cell::default);
        }
        for id in nodes {
            let (node, name) = (definition.node(*id), VReg::new(FIRST_TEMPORARY + id.index()));
            let mut cell = match node.op {
                Op::Operand(position) => operand(position.into(), node.width),
                Op::Const(value) => Cell::constant(value, node.width),
                Op::Load | Op::Undefined | Op::Freeze | Op::Hide => Cell::unknown(name, node.width),
                Op::Poison | Op::Promise => self.cells[node.args[0].index()].clone(),
                _ => apply(node, node.args.map(|arg| &self.cells[arg.index()]), name),
            };
            cell.name_rest(name, 0);
            self.cells[id.index()] = cell;
        }
    }
}

fn is_temporary(reg: VReg) -> bool {
    reg.index() >= FIRST_TEMPORARY
}

fn apply(node: &Node, args: [&Cell; 3], name: VReg) -> Cell {
    let [a, b, c] = args;
    let used = &args[..node.op.arity()];
    let concrete = |values| node.op.apply(node.width, a.width(), values);
    if used.iter().all(|arg| arg.layers().is_empty()) {
        return Cell::constant(concrete(args.map(Cell::ones)), node.width);
    }
    if let Some(bit) = Cell::sole_bit(used.iter().copied()) {
        let case = |bit: Bit| concrete(args.map(|arg| arg.assuming(bit).ones()));
        return Cell::by_cases(bit, case(bit), case(!bit), node.width);
    }
    match node.op {
        Op::Operand(_) | Op::Const(_) | Op::Load => Cell::unvisited(node.width),
        Op::Undefined | Op::Poison | Op::Promise | Op::Freeze | Op::Hide => Cell::unvisited(node.width),
        Op::Udiv => a.divide(b),
        Op::Urem => a.remainder(b),
        Op::Slice(low) => a.slice(low.into(), node.width),
        Op::Concat => a.concat(b),
        Op::Zext => a.zero_extend(node.width),
        Op::Sext => a.sign_extend(node.width),
        Op::Not => a.complement(),
        Op::And => a.and(b),
        Op::Or => a.or(b),
        Op::Xor => a.xor(b),
        Op::Add => a.add(b, false, name),
        Op::Sub => a.add(&b.complement(), true, name),
        Op::Mul => a.multiply(b, name),
        Op::Shl => a.shift_left(b),
        Op::Lshr => a.shift_right(b),
        Op::Ashr => a.shift_right_signed(b),
        Op::Eq => a.equals(b),
        Op::Ult => a.less_than(b, false),
        Op::Slt => a.less_than(b, true),
        Op::Select => a.select(b, c, name),
        Op::LeadingZeros => a.leading_zeros(),
        Op::PopCount => a.pop_count(),
        Op::Reverse => a.reverse(),
    }
}
