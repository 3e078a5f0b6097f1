//! A vector definition, read from a bit of its result back to its inputs.

use super::formula::Reading;
use bittracker::semantics::{LaneInput, Op, VectorDefinition, low_mask};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Each lane's result is its one input.
    Move,
    /// Each bit of the result comes from the same bit of each input, so that lanes may have any width.
    Logic,
    Arithmetic,
}

/// Where a bit of the result is computed.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// Which of the lane's results.
    pub result: usize,
    pub lane: u32,
    /// Which bit of that.
    pub offset: u32,
}

pub(super) struct Wiring {
    pub definition: &'static VectorDefinition,
    pub kind: Kind,
    /// The width of a lane's result.
    pub width: u32,
    /// The result and the lane of each piece of that width, from the lowest up.
    pieces: Vec<(u8, u16)>,
}

impl Wiring {
    /// `None` unless the instruction only computes one register from others.
    pub fn new(definition: &'static VectorDefinition) -> Option<Self> {
        let (lane, map) = (definition.lane(), definition.map());
        let width = lane.node(*lane.results().first()?).width;
        if definition.needs_control() || lane.nodes().iter().any(|node| node.op == Op::Load) {
            return None;
        }
        let mut pieces = vec![(0, 0); lane.results().len() * map.count() as usize];
        for (result, &node) in lane.results().iter().enumerate() {
            for at in 0..map.count() {
                let field = map.result(result, at);
                if field.operand != 0 || lane.node(node).width != width {
                    return None;
                }
                *pieces.get_mut((field.low / width) as usize)? = (result as u8, at as u16);
            }
        }
        let is_logic = |op| match op {
            Op::Const(value) => value == 0 || value == low_mask(width),
            op => matches!(op, Op::Operand(_) | Op::Not | Op::And | Op::Or | Op::Xor | Op::Select),
        };
        let kind = match lane.nodes() {
            [only] if only.op == Op::Operand(0) => Kind::Move,
            nodes if width > 1 && nodes.iter().all(|node| is_logic(node.op)) => Kind::Logic,
            _ => Kind::Arithmetic,
        };
        Some(Self { definition, kind, width, pieces })
    }

    /// The width of the result register.
    pub fn result_width(&self) -> u32 {
        self.pieces.len() as u32 * self.width
    }

    #[inline]
    pub fn spot(&self, bit: u32) -> Spot {
        let (result, lane) = self.pieces[(bit >> self.width.ilog2()) as usize];
        Spot { result: result.into(), lane: lane.into(), offset: bit & (self.width - 1) }
    }

    /// The operand and the bit at which an input of the lane at `spot` starts. For a move or logic, that is the bit that
    /// lines up with `spot`.
    #[inline]
    pub fn source(&self, input: usize, input_width: u32, spot: Spot) -> Option<(usize, u32)> {
        let LaneInput::Field(field) = self.definition.map().input(input, spot.lane) else { return None };
        let lines_up = self.kind != Kind::Arithmetic && input_width == self.width;
        Some((field.operand, field.low + if lines_up { spot.offset } else { 0 }))
    }

    /// How wide an input is when the lanes' results are taken to be `width` bits wide.
    pub fn input_width(&self, input_width: u32, width: u32) -> u32 {
        if self.kind != Kind::Arithmetic && input_width == self.width { width } else { input_width }
    }

    pub fn reading(&self, result: usize, width: u32) -> Reading {
        let definition = self.definition.lane();
        Reading { definition, result: definition.results()[result], width }
    }
}
