//! HVX. Each opcode is one lane's definition and a lane map, for either length of a vector.
//!
//! A vector predicate has one bit for each byte of a vector. Most opcodes that widen put what comes of the even elements
//! in the low vector of a pair, and what comes of the odd ones in the high vector. Those that narrow do the reverse.
//! No HVX instruction sets the overflow flag.

mod arithmetic;
mod memory;
mod moves;
mod multiply;
mod predicates;
mod resize;
mod shifts;

use crate::semantics::{Field, LaneInput, Lanes, Term, VectorDefinition, low_mask};

/// The opcode being defined.
#[derive(Clone, Copy)]
struct Hvx<'o> {
    /// By operand.
    widths: &'o [u32],
    vector_bits: u32,
    /// Whether the first input is an accumulator.
    accumulates: bool,
}

/// The type of the elements of a vector.
#[derive(Clone, Copy)]
struct Element {
    width: u32,
    signed: bool,
}

type Family = fn(Hvx, &str) -> Option<VectorDefinition>;

const FAMILIES: [Family; 8] = [
    moves::define,
    memory::define,
    arithmetic::define,
    predicates::define,
    shifts::define,
    resize::widen,
    resize::narrow,
    multiply::define,
];

/// `name` is what follows `V6_` or `PS_`.
pub(super) fn define(name: &str, widths: &[u32], vector_bits: u32) -> Option<VectorDefinition> {
    let plain = name.strip_suffix("_acc");
    let hvx = Hvx { widths, vector_bits, accumulates: plain.is_some() };
    FAMILIES.iter().find_map(|family| family(hvx, plain.unwrap_or(name)))
}

impl Hvx<'_> {
    /// How many elements of `width` bits one vector has.
    fn count(self, width: u32) -> u32 {
        self.vector_bits / width
    }

    /// The position of an input, not counting the accumulator.
    fn input(self, index: usize) -> usize {
        1 + usize::from(self.accumulates) + index
    }

    /// The result has elements of `width` bits, each of which is what `value` gives.
    fn each(
        self,
        width: u32,
        value: impl for<'w> FnOnce(Lanes<'w>) -> Option<Term<'w>>,
    ) -> Option<VectorDefinition> {
        VectorDefinition::define_lazily(self.widths, self.widths[0] / width, |lanes| {
            lanes.result(0, value(lanes)?);
            Some(())
        })
    }

    /// The same for a pair that has the even elements in its low vector, and the odd ones in its high vector.
    fn each_dealt(
        self,
        width: u32,
        value: impl for<'w> FnOnce(Lanes<'w>) -> Option<Term<'w>>,
    ) -> Option<VectorDefinition> {
        VectorDefinition::define_lazily(self.widths, self.widths[0] / width, |lanes| {
            lanes.result_at(value(lanes)?, |lane| Field { operand: 0, low: self.dealt(width, lane) });
            Some(())
        })
    }

    /// The lowest bit of an element in such a pair.
    fn dealt(self, width: u32, lane: u32) -> u32 {
        lane % 2 * self.vector_bits + lane / 2 * width
    }

    /// Each lane's element of the accumulator, which is such a pair if it is a pair at all.
    fn accumulator<'w>(self, lanes: Lanes<'w>, width: u32) -> Term<'w> {
        match self.widths[1] > self.vector_bits {
            true => lanes.input(width, |lane| LaneInput::at(1, self.dealt(width, lane))),
            false => lanes.own(1, width),
        }
    }

    /// `value`, plus the accumulator if there is one.
    fn accumulated<'w>(self, lanes: Lanes<'w>, value: Term<'w>) -> Term<'w> {
        if self.accumulates { self.accumulator(lanes, value.width()) + value } else { value }
    }

    /// The `element` with the `index` given of an input, extended to `width` bits. A scalar register repeats to fill a
    /// vector.
    fn read<'w>(
        self,
        lanes: Lanes<'w>,
        (input, element): (usize, Element),
        width: u32,
        index: impl Fn(u32) -> u32,
    ) -> Term<'w> {
        let position = self.input(input);
        let count = self.widths[position] / element.width;
        lanes.element(position, element.width, |lane| index(lane) % count).extend(width, element.signed)
    }
}

impl Element {
    const B: Self = Self { width: 8, signed: true };
    const UB: Self = Self { width: 8, signed: false };
    const H: Self = Self { width: 16, signed: true };
    const UH: Self = Self { width: 16, signed: false };
    const W: Self = Self { width: 32, signed: true };

    /// The type that `name` starts with, and the rest of the name.
    fn split(name: &str) -> Option<(Self, &str)> {
        super::element(name).map(|(width, signed, rest)| (Self { width, signed }, rest))
    }

    /// The one of `operations` that `name` starts with, the type that follows, and the rest of the name.
    fn after<'n>(operations: &[&'static str], name: &'n str) -> Option<(&'static str, Self, &'n str)> {
        operations.iter().find_map(|&operation| {
            Self::split(name.strip_prefix(operation)?).map(|(element, rest)| (operation, element, rest))
        })
    }

    /// The nearest element to `value`, which is a wider signed number.
    fn saturate(self, value: Term<'_>) -> Term<'_> {
        let most = low_mask(self.width - u32::from(self.signed)) as i64;
        let [least, most] = [if self.signed { !most } else { 0 }, most].map(|bound| value.number(bound));
        let raised = value.slt(least).select(least, value);
        most.slt(raised).select(most, raised).slice(0, self.width)
    }
}

/// How far apart two signed numbers are. Their difference must fit their width.
fn distance<'w>(a: Term<'w>, b: Term<'w>) -> Term<'w> {
    a.slt(b).select(b - a, a - b)
}
