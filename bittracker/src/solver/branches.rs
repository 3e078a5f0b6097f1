//! Which successors a block cannot reach.

use super::Facts;
use crate::mir::{Block, Function, Operand};
use crate::semantics::Transfer;
use smallvec::SmallVec;

/// Successors that are never entered from a block. A conditional branch and its alternative need two.
pub(super) type DeadExits = [Option<Block>; 2];

/// An edge is dead only if a branch or the fall-through would take it, and none of them does. Every edge
/// that the branches do not explain stays live.
pub(super) fn dead_exits(
    function: &Function,
    facts: &Facts,
    transfer: &mut Transfer,
    block: Block,
) -> DeadExits {
    let mut dead = [None; 2];
    if function.successors(block).len() < 2 {
        return dead;
    }
    let ending: SmallVec<[_; 4]> = function.terminators_backward(block).collect();
    let mut exits = SmallVec::<[(Block, bool); 4]>::new();
    let mut arrives = true;
    for &inst in ending.iter().rev() {
        let operands = function.operands(inst);
        let definition = function.definition(inst).filter(|definition| definition.branch().is_some());
        let (Some(definition), Some(target)) = (definition, operands.iter().find_map(Operand::block)) else {
            return dead;
        };
        transfer.forward(definition, |position, width| facts.operand(function, &operands[position], width));
        let taken = transfer.branch_taken(definition);
        exits.push((target, arrives && taken != Some(false)));
        arrives &= taken != Some(true);
    }
    let follows = Block::new(block.index() + 1);
    exits.extend(function.successors(block).contains(&follows).then_some((follows, arrives)));
    let is_dead = |to: Block| !exits.contains(&(to, true)) && !function.is_entered_indirectly(to);
    let found = exits.iter().take(4).map(|exit| exit.0).filter(|&to| is_dead(to));
    dead.iter_mut().zip(found).for_each(|(slot, to)| *slot = Some(to));
    dead
}
