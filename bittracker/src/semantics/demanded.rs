//! The reading of a definition on demanded bits.
//!
//! The contract: changing any set of undemanded input bits at once changes no demanded result bit, address,
//! stored value, overflow flag or branch. So where a known bit of one argument excuses a bit of another,
//! the known bit is demanded.

use super::{Definition, Node, NodeId, Op, Transfer, low_mask};
use crate::lattice::Cell;

impl Transfer {
    /// Finds the bits of each operand that matter when `results` are demanded of the results, and passes
    /// them to `demand` with the operand's position. `operand` is as for [`Transfer::forward`].
    pub fn backward(
        &mut self,
        definition: &Definition,
        operand: impl FnMut(usize, u32) -> Cell,
        results: impl IntoIterator<Item = u64>,
        mut demand: impl FnMut(usize, u64),
    ) {
        self.evaluate(definition, &definition.plan().backward, operand);
        self.demands.clear();
        self.demands.resize(definition.nodes.len(), 0);
        for (id, mask) in definition.results.iter().zip(results) {
            self.demands[id.index()] |= mask;
        }
        let stored = definition.store.into_iter().flat_map(|store| [store.address, store.value]);
        for id in stored.chain(definition.overflow).chain(definition.branch) {
            self.demands[id.index()] = u64::MAX;
        }
        for (index, node) in definition.nodes.iter().enumerate().rev() {
            let wanted = self.demands[index] & low_mask(node.width);
            match node.op {
                Op::Operand(position) => demand(position.into(), wanted),
                // Even a load whose value goes unread must not fault.
                Op::Load => self.demands[node.args[0].index()] = u64::MAX,
                // Poison spreads through bits that nobody reads.
                Op::Poison => {
                    self.demands[node.args[0].index()] |= wanted;
                    self.demands[node.args[1].index()] = 1;
                }
                _ if wanted == 0 => {}
                _ => {
                    let first_width = definition.node(node.args[0]).width;
                    let cells = node.args.map(|arg| &self.cells[arg.index()]);
                    for (arg, mask) in node.args().iter().zip(pull_back(node, first_width, cells, wanted)) {
                        self.demands[arg.index()] |= mask;
                    }
                }
            }
        }
    }
}

/// The arguments whose cells [`pull_back`] reads.
pub(super) fn consulted(node: &Node) -> &[NodeId] {
    match node.op {
        Op::And | Op::Or | Op::Ult | Op::Slt => node.args(),
        Op::Mul | Op::Shl | Op::Lshr | Op::Ashr => &node.args[1..2],
        Op::Select => &node.args[..1],
        _ => &[],
    }
}

/// The demand on each argument. Bits past an argument's width are ignored.
fn pull_back(node: &Node, first_width: u32, [a, b, _]: [&Cell; 3], wanted: u64) -> [u64; 3] {
    const ALL: u64 = u64::MAX;
    let up_to_highest = ALL >> wanted.leading_zeros();
    let sign_if = |needed: bool| u64::from(needed) << (first_width - 1);
    // One operand's absorbing bit excuses the other's. Where both absorb, the second is kept.
    let absorbed = |first: u64, second: u64| [wanted & !second, wanted & (!first | second), 0];
    match node.op {
        Op::Operand(_) | Op::Const(_) | Op::Load | Op::Undefined => [0; 3],
        Op::Poison | Op::Promise | Op::Freeze => [wanted, 0, 0],
        Op::Slice(low) => [wanted << low, 0, 0],
        Op::Concat => [wanted >> (node.width - first_width), wanted, 0],
        Op::Zext | Op::Not | Op::Xor => [wanted, wanted, 0],
        Op::Sext => [wanted | sign_if(wanted >> first_width != 0), 0, 0],
        Op::And => absorbed(a.zeros(), b.zeros()),
        Op::Or => absorbed(a.ones(), b.ones()),
        Op::Add | Op::Sub => [up_to_highest, up_to_highest, 0],
        Op::Mul => [up_to_highest.unbounded_shr(b.zeros().trailing_ones()), up_to_highest, 0],
        Op::Shl => [over_amounts(b, wanted, u64::unbounded_shr), ALL, 0],
        Op::Lshr => [over_amounts(b, wanted, u64::unbounded_shl), ALL, 0],
        Op::Ashr => {
            let most = (b.mask() & !b.zeros()).min(64) as u32;
            let reaches_sign = wanted & !low_mask(node.width.saturating_sub(most)) != 0;
            [over_amounts(b, wanted, u64::unbounded_shl) | sign_if(reaches_sign), ALL, 0]
        }
        // Low bits cannot tip a compare against low zeros on the right or low ones on the left.
        Op::Ult | Op::Slt => {
            let above = |bits: u64| !low_mask(bits.trailing_ones()) | sign_if(true);
            if b.zeros().trailing_ones() >= a.ones().trailing_ones() {
                [above(b.zeros()), ALL, 0]
            } else {
                [ALL, above(a.ones()), 0]
            }
        }
        Op::Select => [ALL, if a.zeros() == 0 { wanted } else { 0 }, if a.ones() == 0 { wanted } else { 0 }],
        Op::Eq | Op::LeadingZeros | Op::PopCount | Op::Udiv | Op::Urem | Op::Hide => [ALL; 3],
        Op::Reverse => [wanted.reverse_bits() >> (64 - node.width), 0, 0],
    }
}

/// The union of `shift(mask, n)` over every amount `n` that `amount` allows.
fn over_amounts(amount: &Cell, mask: u64, shift: fn(u64, u32) -> u64) -> u64 {
    let mut unknown = amount.mask() & !amount.constants() & 63;
    let mut union = shift(mask, amount.ones().min(64) as u32);
    while unknown != 0 {
        union |= shift(union, 1 << unknown.trailing_zeros());
        unknown &= unknown - 1;
    }
    union
}
