//! The state that the two abstract readings of a definition share.

use super::{Definition, NodeId, Op};
use crate::lattice::Cell;

/// Reads definitions forward, for known bits, and backward, for demanded bits. It holds only scratch space.
#[derive(Clone, Default)]
pub struct Transfer {
    /// By node.
    pub(super) cells: Vec<Cell>,
    /// By node.
    pub(super) demands: Vec<u64>,
}

/// The nodes whose known bits each reading needs. Most instructions need few: no reading looks at an address.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub forward: Vec<NodeId>,
    pub backward: Vec<NodeId>,
}

impl Definition {
    pub(super) fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| {
            let consulted = self.nodes.iter().flat_map(super::demanded::consulted);
            Plan {
                forward: self.feeding(self.results.iter().chain(&self.branch)),
                backward: self.feeding(consulted),
            }
        })
    }

    /// The nodes on which the known bits of `roots` depend, in order.
    fn feeding<'d>(&self, roots: impl Iterator<Item = &'d NodeId>) -> Vec<NodeId> {
        let mut needed = vec![false; self.nodes.len()];
        roots.for_each(|root| needed[root.index()] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let read = match node.op {
                Op::Load | Op::Freeze | Op::Hide => &[],
                Op::Poison | Op::Promise => &node.args[..1],
                _ => node.args(),
            };
            if needed[index] {
                read.iter().for_each(|arg| needed[arg.index()] = true);
            }
        }
        (0..self.nodes.len() as u16).map(NodeId).filter(|id| needed[id.index()]).collect()
    }
}
