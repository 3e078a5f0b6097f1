//! Permutations of bytes that an operand controls, such as a rotation by a register.
//!
//! The definition of one must choose among all the bytes of its inputs in each lane, which is too slow for analysis.
//! For a known control it comes down to a plain lane map.

use super::vector::Routing;
use super::{Control, LaneInput, Lanes, Term, VectorDefinition, low_mask};
use std::sync::{Mutex, PoisonError};

impl VectorDefinition {
    /// An instruction with one result, whose last operand is the control. `index` gives the number of the byte that each
    /// byte of the result takes, counting through the other inputs from the last to the first.
    pub(crate) fn routed(
        widths: &[u32],
        control_width: u32,
        index: impl for<'w> Fn(Lanes<'w>) -> Option<Term<'w>>,
    ) -> Option<Self> {
        let (count, control) = (widths[0] / 8, widths.len() - 1);
        let numbers = Self::define_lazily(widths, count, |lanes| index(lanes).map(|it| lanes.result(0, it)))?;
        let mut definition = Self::define_lazily(widths, count, |lanes| {
            let words_of =
                |operand: usize| (0..widths[operand] / 64).map(move |at| lanes.element(operand, 64, |_| at));
            let words: Vec<Term> = (1..control).rev().flat_map(words_of).collect();
            lanes.result(0, index(lanes)?.choose_byte(&words));
            Some(())
        })?;
        definition.control = Some(Control { operand: control, width: control_width });
        definition.routing = Some(Box::new(Routing { index: numbers, plain: Mutex::default() }));
        Some(definition)
    }

    /// The operand that controls it, if it is such a permutation.
    pub fn control(&self) -> Option<Control> {
        self.control
    }

    /// Whether it is a permutation whose control is not known.
    pub fn needs_control(&self) -> bool {
        self.routing.is_some()
    }

    /// What it does when its control has these 64-bit words.
    pub fn given(&'static self, words: &[u64]) -> &'static Self {
        let (Some(routing), Some(control)) = (&self.routing, self.control) else { return self };
        let words: Vec<u64> = words.iter().map(|word| word & low_mask(control.width)).collect();
        let mut known = routing.plain.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(words).or_insert_with_key(|words| {
            let mut plain = self.permutation(&routing.sources(words), control);
            plain.control = Some(control);
            Box::leak(Box::new(plain))
        })
    }

    /// Its lanes are as wide as the runs of bytes that stay together.
    fn permutation(&self, sources: &[u32], control: Control) -> Self {
        let stays_together = |run: &[u32]| {
            run[0].is_multiple_of(run.len() as u32) && run.iter().zip(run[0]..).all(|(&at, next)| at == next)
        };
        let bytes = [8, 4, 2].into_iter().find(|&size| sources.chunks(size).all(stays_together)).unwrap_or(1);
        let (width, vector_bits) = (8 * bytes as u32, self.widths[1]);
        let place = |lane: u32| {
            let bit = 8 * sources[bytes * lane as usize];
            LaneInput::at(control.operand - 1 - (bit / vector_bits) as usize, bit % vector_bits)
        };
        Self::define_lazily(&self.widths, self.widths[0] / width, |lanes| {
            lanes.result(0, lanes.input(width, place));
            Some(())
        })
        .expect("a permutation has one input for each lane")
    }
}

impl Routing {
    fn sources(&self, control: &[u64]) -> Vec<u32> {
        let (lane, map, mut values) = (self.index.lane(), self.index.map(), Vec::new());
        let source = |at| {
            let input = |input| match map.input(input, at) {
                LaneInput::Field(field) => control.get(field.low as usize / 64).copied().unwrap_or(0),
                LaneInput::Number(number) => number,
                LaneInput::Undefined => 0,
            };
            lane.evaluate(input, |_, _| 0, &mut values);
            values[lane.results()[0].index()] as u32
        };
        (0..map.count()).map(source).collect()
    }
}
