//! The value of a PHI: the meet of its inputs on live edges.

use super::row::Row;
use super::{Forward, Phi, View};
use crate::mir::Operand;
use crate::semantics::{word_count, word_width};

/// Where a PHI stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    /// No back edge leads to it.
    Only,
    /// It closes a loop, and has no value yet.
    First,
    /// It closes a loop, so it may only descend.
    Later,
}

impl<A: Forward> View<'_, A> {
    /// The next value of the word of `phi` that starts at `phi.low`. After the first round that word is `old`.
    pub(super) fn phi_word(&self, phi: &Phi<A::Value>, round: Round, old: Option<&A::Value>) -> A::Value {
        let (analysis, index) = (self.analysis, phi.low / 64);
        let width = word_width(self.function.width(phi.reg), index);
        let mut shared: Option<A::Value> = None;
        for input in self.live_inputs(phi) {
            let value = self.operand(phi.inst, input, index, width);
            shared = Some(match shared.as_ref().or(old) {
                Some(shared) => analysis.meet(shared, &value),
                None => value,
            });
        }
        let mut new = shared.unwrap_or_else(|| analysis.unknown(width));
        analysis.assign_phi(phi, &mut new);
        if round == Round::Only || old == Some(&new) { new } else { analysis.widen(phi, old, new) }
    }

    /// The next row of a wide PHI.
    pub(super) fn phi_row(&self, mut phi: Phi<A::Value>, round: Round) -> Row<A::Value> {
        let (width, mut row) = (self.function.width(phi.reg), Row::default());
        let own = Operand::read(phi.reg);
        for index in 0..word_count(width) {
            let repeats = index > 0
                && word_width(width, index) == 64
                && (round != Round::Later || self.continues(&own, index))
                && self.live_inputs(&phi).all(|input| self.continues(input, index));
            if !repeats {
                phi.low = 64 * index;
                let old = (round == Round::Later).then(|| self.word(phi.reg, index));
                row.push(index, self.phi_word(&phi, round, old.as_ref()), self.advance());
            }
        }
        row
    }

    fn live_inputs(&self, phi: &Phi<A::Value>) -> impl Iterator<Item = &Operand> + use<'_, A> {
        let block = phi.block();
        let inputs = self.function.phi_inputs(phi.inst);
        inputs.filter(move |input| self.solution.is_edge_live(input.1, block)).map(|input| input.0)
    }
}
