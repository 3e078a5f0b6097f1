//! Finds the lanes of a wide register that are alike, so that one can be shown for all.

use super::Report;
use crate::lattice::Bit;
use crate::mir::VReg;
use std::ops::Range;

/// The widths of the lanes that are looked for.
pub(super) const LANE_WIDTHS: [u32; 4] = [8, 16, 32, 64];

/// The lanes in which a vector is drawn if neither its type nor its facts suggest any.
const USUAL_LANE_WIDTH: u32 = 32;

/// The upper half of `bits`, and the lower.
pub(super) fn halves(bits: &Range<u32>) -> [Range<u32>; 2] {
    let middle = bits.start.midpoint(bits.end);
    [middle..bits.end, bits.start..middle]
}

impl Report<'_> {
    /// The lowest of the narrowest lanes that fill these bits of `reg` and are all alike, if that is shorter to spell.
    pub(super) fn lowest_lane(&self, reg: VReg, within: &Range<u32>) -> Option<Range<u32>> {
        self.stepped_lane(reg, within).filter(|(lane, step)| lane.len() as u32 == *step).map(|it| it.0)
    }

    /// The same, with how much further up each lane finds the bits of other wide registers. That is not its own width
    /// after an instruction that packs or unpacks.
    pub(super) fn stepped_lane(&self, reg: VReg, within: &Range<u32>) -> Option<(Range<u32>, u32)> {
        let (width, step) = self.period(reg, within)?;
        let lane = within.start..within.start + width;
        let is_shorter = self.segments(reg, lane.clone()).len() < self.segments(reg, within.clone()).len();
        is_shorter.then_some((lane, step))
    }

    /// The stretches of a vector whose lanes are alike in what is known and in what is demanded, from the lowest up,
    /// each with the width of its lanes. A stretch is the whole register or a half.
    pub(super) fn alike_stretches(&self, reg: VReg) -> Vec<(Range<u32>, u32)> {
        let (all, ty) = (self.all_bits(reg), self.function.class(reg).ty());
        if all.len() <= 64 || ty.is_some_and(|ty| !ty.is_vector()) {
            return Vec::new();
        }
        let demanded = self.demand.bits(self.function, reg);
        let stretch = |bits: Range<u32>| {
            let mask = &demanded[bits.start as usize..bits.end as usize];
            let is_plain = self.stepped_lane(reg, &bits).is_none() && (mask.all() || mask.not_any());
            let natural = ty.map_or(if is_plain { USUAL_LANE_WIDTH } else { 0 }, |ty| ty.lane_bits());
            let least = self.period(reg, &bits)?.0.max(natural);
            let repeats = |width: usize| mask.chunks(width).all(|lane| lane == mask[..width]);
            let width = LANE_WIDTHS.into_iter().find(|&width| width >= least && repeats(width as usize))?;
            Some((bits, width))
        };
        match stretch(all.clone()) {
            Some(whole) => vec![whole],
            None => halves(&all).into_iter().rev().filter_map(stretch).collect(),
        }
    }

    /// The width and the step of the narrowest lanes that fill these bits of `reg` and are all alike.
    fn period(&self, reg: VReg, within: &Range<u32>) -> Option<(u32, u32)> {
        if within.len() <= 64 {
            return None;
        }
        let bits: Vec<Bit> = within.clone().map(|position| self.bit(reg, position)).collect();
        let is_other_wide = |origin| origin != reg && self.function.width(origin) > 64;
        LANE_WIDTHS.into_iter().find_map(|width| {
            let mut pairs = bits.iter().zip(&bits[width as usize..]);
            let distance = |pair| match pair {
                (&Bit::Of { reg, position, .. }, &Bit::Of { position: next, .. }) if is_other_wide(reg) => {
                    Some(next.saturating_sub(position))
                }
                _ => None,
            };
            let step = pairs.clone().find_map(distance).unwrap_or(width);
            let advanced = |bit: Bit| match bit {
                Bit::Of { reg: origin, position, inverted } if self.function.width(origin) > 64 => Bit::Of {
                    reg: origin,
                    position: position + if origin == reg { width } else { step },
                    inverted,
                },
                _ => bit,
            };
            let repeats =
                bits.len().is_multiple_of(width as usize) && pairs.all(|(&low, &high)| advanced(low) == high);
            repeats.then_some((width, step))
        })
    }
}
