//! The value of a PHI: the meet of its inputs on live edges.

use super::{Forward, View};
use crate::mir::{Block, Cfg, Inst, VReg, Value};

/// A PHI that is being given a value.
#[non_exhaustive]
pub struct Phi<'a, A: Forward> {
    /// The solution so far.
    pub view: View<'a, A>,
    /// The function's control flow.
    pub cfg: &'a Cfg,
    /// The instruction.
    pub inst: Inst,
    /// Its result.
    pub reg: VReg,
    /// How often its value has changed round a loop.
    pub descents: u32,
}

impl<A: Forward> Phi<'_, A> {
    /// The block that it opens.
    pub fn block(&self) -> Block {
        self.view.function.block_of(self.inst)
    }

    /// The registers that it reads on back edges, live or not.
    pub fn looping_inputs(&self) -> impl Iterator<Item = Value> {
        let inputs = self.view.function.phi_inputs(self.inst);
        inputs
            .filter(|input| self.cfg.is_back_edge(input.1, self.block()))
            .filter_map(|input| input.0.input())
    }

    /// What the live inputs and `start` have in common.
    pub(super) fn merged(&self, start: Option<&A::Value>) -> A::Value {
        let View { analysis, function, solution } = self.view;
        let (block, width) = (self.block(), function.width(self.reg));
        let mut shared: Option<A::Value> = None;
        for (input, from) in function.phi_inputs(self.inst) {
            if solution.is_edge_live(from, block) {
                let value = self.view.operand(self.inst, input, width);
                shared = Some(match shared.as_ref().or(start) {
                    Some(shared) => analysis.meet(shared, &value),
                    None => value,
                });
            }
        }
        let mut value = shared.unwrap_or_else(|| analysis.unknown(width));
        analysis.assign_phi(self, &mut value);
        value
    }
}
