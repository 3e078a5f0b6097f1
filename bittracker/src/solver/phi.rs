//! The value of a PHI: the meet of its inputs on live edges.

use super::comparisons::{Comparison, Side};
use super::row::Row;
use super::{Forward, Phi, View, conditions};
use crate::mir::{Block, Operand, Value};
use crate::semantics::{Goal, Op, word_count, word_width};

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
        for (input, from) in self.live_inputs(phi) {
            let mut value = self.operand(phi.inst, input, index, width);
            if let Some(read) = self.refinable(input, width) {
                value = self.step_on_edge(phi, read, from).unwrap_or(value);
                self.refine(read, &mut value, self.solution.conditions.in_block(from, read));
                self.refine(read, &mut value, self.solution.conditions.on_edge(from, phi.block()));
            }
            shared = Some(match shared.as_ref().or(old) {
                Some(shared) => analysis.meet(shared, &value),
                None => value,
            });
        }
        let mut new = shared.unwrap_or_else(|| analysis.unknown(width));
        analysis.assign_phi(phi, &mut new);
        if round == Round::Only || old == Some(&new) { new } else { analysis.widen(phi, old, new) }
    }

    /// A loop may step its counter, and then test the old value. If `next` is such a step, this is its value on the edge
    /// from `from`, where that test has refined the PHI.
    fn step_on_edge(&self, phi: &Phi<A::Value>, next: Value, from: Block) -> Option<A::Value> {
        let (own, comparisons) = (Value::from(phi.reg), self.solution.conditions.on_edge(from, phi.block()));
        let step = conditions::step(self.function, phi.reg, next)?;
        if !comparisons.iter().any(|comparison| comparison.value == own) {
            return None;
        }
        let (definition, mut nodes) = (self.function.definition(step)?, Vec::new());
        let goal = if A::READS_EVERY_ARGUMENT { Goal::Everything } else { Goal::FirstResult };
        definition.read_forward(
            goal,
            &mut nodes,
            || self.analysis.unvisited(1),
            |operation, args| {
                let Op::Operand(position) = operation.op else {
                    return self.analysis.transfer(operation, args);
                };
                let operand = &self.function.operands(step)[usize::from(position)];
                let mut value = self.read(step, operand, 0, operation);
                if self.refinable(operand, operation.width) == Some(own) {
                    self.refine(own, &mut value, comparisons);
                }
                value
            },
        );
        let mut value = nodes.swap_remove(definition.results().first()?.index());
        self.analysis.assign(next.reg, 0, &mut value);
        Some(value)
    }

    /// The next row of a wide PHI.
    pub(super) fn phi_row(&self, mut phi: Phi<A::Value>, round: Round) -> Row<A::Value> {
        let (width, mut row) = (self.function.width(phi.reg), Row::default());
        let own = Operand::read(phi.reg);
        for index in 0..word_count(width) {
            let repeats = index > 0
                && word_width(width, index) == 64
                && (round != Round::Later || self.continues(&own, index))
                && self.live_inputs(&phi).all(|(input, _)| self.continues(input, index));
            if !repeats {
                phi.low = 64 * index;
                let old = (round == Round::Later).then(|| self.word(phi.reg, index));
                row.push(index, self.phi_word(&phi, round, old.as_ref()), self.advance());
            }
        }
        row
    }

    /// What [`Phi::thresholds`] is to be. A register that has not been reached has no value to give.
    pub(super) fn thresholds(&self, phi: &Phi<A::Value>) -> Vec<A::Value> {
        let regs = phi.looping_inputs().take(4).map(|input| input.reg).chain([phi.reg]);
        let comparisons = regs.flat_map(|reg| self.solution.conditions.partners(reg));
        let width = self.function.width(phi.reg);
        let has_value = |comparison: &&Comparison| match comparison.other {
            Side::Value(other) => self
                .function
                .def(other.reg)
                .is_some_and(|def| self.solution.is_reached(self.function.block_of(def))),
            Side::Number(_) => true,
        };
        let alike = comparisons.filter(|comparison| self.function.width(comparison.value) == width);
        alike.filter(has_value).map(|comparison| self.other_side(comparison)).collect()
    }

    fn live_inputs(&self, phi: &Phi<A::Value>) -> impl Iterator<Item = (&Operand, Block)> + use<'_, A> {
        let block = phi.block();
        let inputs = self.function.phi_inputs(phi.inst);
        inputs.filter(move |input| self.solution.is_edge_live(input.1, block))
    }
}
