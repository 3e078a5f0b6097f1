//! Which successors a block cannot reach.

use super::solution::DeadExits;
use super::{Forward, View};
use crate::mir::{Block, Operand};
use crate::semantics::Goal;
use smallvec::SmallVec;

/// An edge is dead only if a branch or the fall-through would take it, and none of them does. Every edge
/// that the branches do not explain stays live. `nodes` is scratch space.
pub(super) fn dead_exits<A: Forward>(view: &View<A>, block: Block, nodes: &mut Vec<A::Value>) -> DeadExits {
    let (function, mut dead) = (view.function, [None; 2]);
    if function.successors(block).len() < 2 {
        return dead;
    }
    let ending: SmallVec<[_; 4]> = function.terminators_backward(block).collect();
    let mut exits = SmallVec::<[(Block, bool); 4]>::new();
    let mut arrives = true;
    for &inst in ending.iter().rev() {
        let Some(definition) = function.definition(inst) else { return dead };
        let target = function.operands(inst).iter().find_map(Operand::block);
        let (Some(condition), Some(target)) = (definition.branch(), target) else { return dead };
        let taken =
            view.analysis.decide(&view.evaluate(inst, definition.into(), (Goal::Outputs, condition), nodes));
        exits.push((target, arrives && taken != Some(false)));
        arrives &= taken != Some(true);
    }
    let follows = Block::new(block.index() + 1);
    if function.successors(block).contains(&follows) {
        exits.push((follows, arrives));
    }
    let is_dead = |to: Block| !exits.contains(&(to, true)) && !function.is_entered_indirectly(to);
    let found = exits.iter().take(4).map(|exit| exit.0).filter(|&to| is_dead(to));
    dead.iter_mut().zip(found).for_each(|(slot, to)| *slot = Some(to));
    dead
}
