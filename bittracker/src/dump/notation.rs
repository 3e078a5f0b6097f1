//! How cells, masks and blocks are spelt. Positions are tracked bits until they are printed, when they
//! become real ones; so a vector costs no more than a scalar.

use super::Report;
use super::sheet::{Sheet, Tint};
use crate::lattice::Bit;
use crate::mir::{Block, VReg};
use crate::semantics::low_mask;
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

/// The runs of ones in `mask`, from the highest down.
pub(super) fn ranges(mut mask: u64) -> impl Iterator<Item = Range<u32>> {
    std::iter::from_fn(move || {
        let end = mask.checked_ilog2()? + 1;
        let start = end - (mask << (64 - end)).leading_ones();
        mask &= low_mask(start);
        Some(start..end)
    })
}

fn high_to_low(bits: Range<u32>) -> impl Display {
    fmt::from_fn(move |f| match bits.len() {
        1 => write!(f, "{}", bits.start),
        _ => write!(f, "{}:{}", bits.end - 1, bits.start),
    })
}

impl Report<'_> {
    /// The segments of these bits of `reg`, from the highest down.
    pub(super) fn segments(&self, reg: VReg, within: Range<u32>) -> Vec<Segment> {
        let cell = self.facts.cell(reg).slice(within.start, within.len() as u32);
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
        segments.reverse();
        segments
    }

    pub(super) fn all_bits(&self, reg: VReg) -> Range<u32> {
        0..self.function.width(reg)
    }

    /// The real bits that these tracked bits of `reg` stand for.
    pub(super) fn real(&self, reg: VReg, bits: &Range<u32>) -> Range<u32> {
        let granule = self.function.granule(reg);
        bits.start * granule..bits.end * granule
    }

    /// `%3[15:8]`, or `%3` for all of it.
    pub(super) fn field(&self, reg: VReg, bits: &Range<u32>) -> String {
        let name = self.function.reg_name(reg);
        if *bits == self.all_bits(reg) {
            name.to_string()
        } else {
            format!("{name}[{}]", high_to_low(self.real(reg, bits)))
        }
    }

    /// The real value of tracked constant bits of `reg`, with its `0x`.
    pub(super) fn hex(&self, reg: VReg, value: u64) -> String {
        let granule = self.function.granule(reg) as usize;
        if granule == 1 || value == 0 {
            return format!("{value:#x}");
        }
        let digits = |bit| if bit == '1' { "f" } else { "0" }.repeat(granule / 4);
        format!("0x{}", format!("{value:b}").chars().map(digits).collect::<String>())
    }

    /// Whether a segment says all about `reg`, and so is written without its positions.
    pub(super) fn is_whole(&self, reg: VReg, Segment { bits, content }: &Segment) -> bool {
        let repeats = matches!(content, Content::Copy { bits: source, .. } if source.len() < bits.len());
        !repeats && *bits == self.all_bits(reg)
    }

    /// Writes what is known of these bits of `reg`, such as `[31:8]=0 [7:0]=%0[11:4]`.
    pub(super) fn write_known(&self, sheet: &mut Sheet, reg: VReg, within: Range<u32>) {
        for (index, segment @ Segment { bits, content }) in self.segments(reg, within).iter().enumerate() {
            sheet.put(if index == 0 { "" } else { " " });
            if !self.is_whole(reg, segment) {
                sheet.put(format_args!("[{}]=", high_to_low(self.real(reg, bits))));
            }
            match content {
                Content::Undefined => sheet.tinted(Tint::Dead, "undef"),
                Content::Unknown => sheet.tinted(Tint::Faint, "?"),
                Content::Constant(value) if *value == 0 || self.real(reg, bits).len() == 1 => {
                    sheet.tinted(Tint::Constant, value)
                }
                Content::Constant(value) => sheet.tinted(Tint::Constant, self.hex(reg, *value)),
                Content::Copy { reg, bits, inverted: false } => {
                    sheet.tinted(Tint::Copy, self.field(*reg, bits))
                }
                Content::Copy { reg, bits, inverted: true } => {
                    sheet.tinted(Tint::Inverted, format_args!("~{}", self.field(*reg, bits)))
                }
            };
        }
    }

    /// Writes `%3: ` and what is known of all of it.
    pub(super) fn write_cell(&self, sheet: &mut Sheet, reg: VReg) {
        sheet.put(self.function.reg_name(reg)).put(": ");
        self.write_known(sheet, reg, self.all_bits(reg));
    }

    /// `all`, `none` or the like of `[15:8,0]`.
    pub(super) fn positions(&self, reg: VReg, mask: u64) -> String {
        if mask == low_mask(self.function.width(reg)) {
            return "all".into();
        }
        let runs: Vec<_> = ranges(mask).map(|bits| high_to_low(self.real(reg, &bits)).to_string()).collect();
        if runs.is_empty() { "none".into() } else { format!("[{}]", runs.join(",")) }
    }

    pub(super) fn write_demand(&self, sheet: &mut Sheet, reg: VReg) {
        let mask = self.demand.mask(reg);
        let tint = if mask == low_mask(self.function.width(reg)) { Tint::Faint } else { Tint::Notable };
        sheet.tinted(tint, format_args!("demanded {}", self.positions(reg, mask)));
    }

    /// `bb.3`.
    pub(super) fn label(&self, block: Block) -> String {
        format!("bb.{}", self.function.block_number(block))
    }
}
