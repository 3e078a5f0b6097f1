//! How cells, masks and blocks are spelt. A wide register whose lanes are alike is spelt by its lowest lane.

use super::Report;
use super::lanes::{LANE_WIDTHS, halves};
use super::sheet::{Sheet, Tint};
use crate::lattice::Bit;
use crate::mir::{Block, VReg, Value};
use crate::semantics::{low_mask, word_count};
use bitvec::slice::BitSlice;
use std::fmt::{self, Display};
use std::ops::Range;

/// What neighbouring bits have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Undefined,
    Unknown,
    Constant(u64),
    /// `bits` is as long as the segment, or else one bit that the segment repeats.
    Copy {
        reg: VReg,
        bits: Range<u32>,
        inverted: bool,
    },
}

/// A run of a cell, in which a register's own bits stand apart from the copies of them.
pub(super) struct Segment {
    pub bits: Range<u32>,
    pub content: Content,
}

/// How many names of variables stand beside a register. Inlining can give one value dozens.
const MOST_VARIABLES: usize = 3;

impl Segment {
    /// Takes in `next`, which starts the next word, if it says the same.
    fn absorb(&mut self, next: &Self) -> bool {
        let is_ramp = |segment: &Self, source: &Range<u32>| source.len() == segment.bits.len();
        self.content = match (&self.content, &next.content) {
            (
                Content::Copy { reg, bits, inverted },
                Content::Copy { reg: other, bits: more, inverted: also },
            ) if (reg, inverted) == (other, also)
                && is_ramp(self, bits)
                && is_ramp(next, more)
                && bits.end == more.start =>
            {
                Content::Copy { reg: *reg, bits: bits.start..more.end, inverted: *inverted }
            }
            (Content::Copy { bits, .. }, _) if bits.len() > 1 => return false,
            (Content::Constant(1..), _) => return false,
            (content, other) if content == other => content.clone(),
            _ => return false,
        };
        self.bits.end = next.bits.end;
        true
    }
}

/// The runs of ones in `mask`, from the lowest up.
pub(super) fn ranges(mask: &BitSlice<u64>) -> Vec<Range<u32>> {
    let mut runs: Vec<Range<u32>> = Vec::new();
    for position in mask.iter_ones().map(|position| position as u32) {
        match runs.last_mut() {
            Some(run) if run.end == position => run.end += 1,
            _ => runs.push(position..position + 1),
        }
    }
    runs
}

/// `all`, `none`, the like of `[15:8,0]`, or for a wide register the like of `[7:0] of each 32`.
pub(super) fn positions(mask: &BitSlice<u64>) -> String {
    let list = |mask| {
        ranges(mask).into_iter().rev().map(|bits| high_to_low(bits).to_string()).collect::<Vec<_>>().join(",")
    };
    let repeats = |&width: &usize| mask.len() > 64 && mask.chunks(width).all(|lane| lane == mask[..width]);
    match LANE_WIDTHS.into_iter().map(|width| width as usize).find(repeats) {
        _ if mask.all() => "all".into(),
        _ if mask.not_any() => "none".into(),
        Some(width) => format!("[{}] of each {width}", list(&mask[..width])),
        None => format!("[{}]", list(mask)),
    }
}

fn high_to_low(bits: Range<u32>) -> impl Display {
    fmt::from_fn(move |f| match bits.len() {
        1 => write!(f, "{}", bits.start),
        _ => write!(f, "{}:{}", bits.end - 1, bits.start),
    })
}

impl Report<'_> {
    /// The entry of one bit of a register or subregister.
    pub(super) fn bit(&self, value: impl Into<Value>, position: u32) -> Bit {
        self.facts.word(self.function, value.into(), position / 64).bit(position % 64)
    }

    /// The segments of these bits of `reg`, from the highest down.
    pub(super) fn segments(&self, reg: VReg, within: Range<u32>) -> Vec<Segment> {
        let mut all: Vec<Segment> = Vec::new();
        for word in within.start / 64..word_count(within.end) {
            let segments =
                self.word_segments(reg, within.start.max(64 * word)..within.end.min(64 * word + 64));
            let is_absorbed =
                all.last_mut().zip(segments.first()).is_some_and(|(last, first)| last.absorb(first));
            all.extend(segments.into_iter().skip(is_absorbed.into()));
        }
        all.reverse();
        all
    }

    /// The segments of some bits of one word, from the lowest up.
    fn word_segments(&self, reg: VReg, within: Range<u32>) -> Vec<Segment> {
        let cell = self.facts.field(self.function, reg.into(), within.start, within.len() as u32);
        let mut segments = Vec::new();
        for run in cell.runs() {
            let mut bits = within.start + run.low..within.start + run.low + run.len;
            let content = match run.first {
                Bit::Unvisited => Content::Undefined,
                Bit::Zero | Bit::One => Content::Constant(cell.ones() >> run.low & low_mask(run.len)),
                Bit::Of { reg: origin, position, inverted } => {
                    let is_own = origin == reg && position == bits.start;
                    if is_own && run.repeats {
                        segments.push(Segment { bits: position..position + 1, content: Content::Unknown });
                        bits.start += 1;
                    }
                    let len = if run.repeats { 1 } else { run.len };
                    let copy = Content::Copy { reg: origin, bits: position..position + len, inverted };
                    if is_own && !run.repeats { Content::Unknown } else { copy }
                }
            };
            segments.push(Segment { bits, content });
        }
        segments
    }

    pub(super) fn all_bits(&self, reg: VReg) -> Range<u32> {
        0..self.function.width(reg)
    }

    /// `%3[15:8]`, or `%3` for all of it.
    pub(super) fn field(&self, reg: VReg, bits: &Range<u32>) -> String {
        let name = self.function.reg_name(reg);
        if *bits == self.all_bits(reg) {
            name.to_string()
        } else {
            format!("{name}[{}]", high_to_low(bits.clone()))
        }
    }

    /// Whether a segment says all about `reg`, and so is written without its positions.
    pub(super) fn is_whole(&self, reg: VReg, Segment { bits, content }: &Segment) -> bool {
        let repeats = matches!(content, Content::Copy { bits: source, .. } if source.len() < bits.len());
        !repeats && *bits == self.all_bits(reg)
    }

    /// Writes what is known of these bits of `reg`, such as `[31:8]=0 [7:0]=%0[11:4]`.
    pub(super) fn write_known(&self, sheet: &mut Sheet, reg: VReg, within: Range<u32>) {
        let halves = halves(&within);
        if let Some((lane, step)) = self.stepped_lane(reg, &within) {
            let width = lane.len();
            self.write_segments(sheet.put(format_args!("{} x {{", within.len() / width)), reg, lane);
            sheet.put(if step as usize == width { "}".into() } else { format!(", step {step}}}") });
        } else if halves.iter().any(|half| self.stepped_lane(reg, half).is_some()) {
            let [high, low] = halves;
            self.write_known(sheet, reg, high);
            self.write_known(sheet.put(" "), reg, low);
        } else {
            self.write_segments(sheet, reg, within);
        }
    }

    fn write_segments(&self, sheet: &mut Sheet, reg: VReg, within: Range<u32>) {
        for (index, segment @ Segment { bits, content }) in self.segments(reg, within).iter().enumerate() {
            sheet.put(if index == 0 { "" } else { " " });
            if !self.is_whole(reg, segment) {
                sheet.put(format_args!("[{}]=", high_to_low(bits.clone())));
            }
            match content {
                Content::Undefined => sheet.tinted(Tint::Dead, "undef"),
                Content::Unknown => sheet.tinted(Tint::Faint, "?"),
                Content::Constant(value) if *value == 0 || bits.len() == 1 => {
                    sheet.tinted(Tint::Constant, value)
                }
                Content::Constant(value) => sheet.tinted(Tint::Constant, format_args!("{value:#x}")),
                Content::Copy { reg, bits, inverted: false } => {
                    sheet.tinted(Tint::Copy, self.field(*reg, bits))
                }
                Content::Copy { reg, bits, inverted: true } => {
                    sheet.tinted(Tint::Inverted, format_args!("~{}", self.field(*reg, bits)))
                }
            };
        }
    }

    /// Writes `green = ` if `reg` holds that variable.
    pub(super) fn write_variables(&self, sheet: &mut Sheet, reg: VReg) {
        let mut names = self.variables(reg);
        if names.len() > MOST_VARIABLES {
            names.splice(MOST_VARIABLES.., ["...".into()]);
        }
        if !names.is_empty() {
            sheet.tinted(Tint::Heading, names.join(", ")).put(" = ");
        }
    }

    /// Writes the variables of `reg`, `%3: ` and what is known of all of it.
    pub(super) fn write_cell(&self, sheet: &mut Sheet, reg: VReg) {
        self.write_variables(sheet, reg);
        sheet.put(self.function.reg_name(reg)).put(": ");
        self.write_known(sheet, reg, self.all_bits(reg));
    }

    pub(super) fn write_demand(&self, sheet: &mut Sheet, reg: VReg) {
        let mask = self.demand.bits(self.function, reg);
        let tint = if mask.all() { Tint::Faint } else { Tint::Notable };
        sheet.tinted(tint, format_args!("demanded {}", positions(&mask)));
    }

    /// `bb.3`.
    pub(super) fn label(&self, block: Block) -> String {
        format!("bb.{}", self.function.block_number(block))
    }
}
