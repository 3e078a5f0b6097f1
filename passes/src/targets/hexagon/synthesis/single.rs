//! The goals that one instruction on one source can meet.

use super::search::{Alignment, Best, Found, Goal, Search, bit_length, moved, number, span};
use crate::targets::hexagon::opcodes::*;
use bittracker::lattice::{Bit, Cell};

impl Search<'_> {
    /// Offers each instruction that makes `goal` of the source of `alignment`. `all` are its fellows.
    pub(super) fn single(&mut self, goal: Goal, alignment: &Alignment, all: &[Alignment], best: &mut Best) {
        let (source, distance) = (self.source(alignment.source), alignment.distance);
        if source.cost >= best.bound {
            return;
        }
        if goal.bits & !alignment.same != 0 {
            self.sign_extend(goal, alignment, best);
            let wraps =
                |other: &&Alignment| other.source == alignment.source && other.distance == distance - 32;
            if let Some(other) = all.iter().find(wraps)
                && (alignment.misses(goal) & span(distance as u32, 32)
                    | other.misses(goal) & span(0, distance as u32))
                    == 0
            {
                best.offer(self.apply(ROL, &[source, number(distance)]));
            }
            return;
        }
        let keep = goal.bits | goal.ones;
        let amount = number(distance.abs());
        match (goal.zeros & !alignment.zeros, goal.ones & !alignment.ones) {
            (0, 0) => best.offer(self.shift(source, distance)),
            (clear, 0) if distance == 0 => self.clear_bits(source, keep, clear, best),
            (0, set) if distance == 0 => self.set_bits(source, set, alignment.zeros, best),
            (clear, 0) => {
                if distance < 0 && clear & span(0, bit_length(keep)) == 0 {
                    best.offer(self.apply(EXTRACTU, &[source, number(bit_length(keep)), amount]));
                }
                best.offer(
                    self.apply(
                        if distance < 0 { ANDI_LSR } else { ANDI_ASL },
                        &[number(keep), source, amount],
                    ),
                );
            }
            (0, set) => best.offer(
                self.apply(if distance < 0 { ORI_LSR } else { ORI_ASL }, &[number(set), source, amount]),
            ),
            _ => {}
        }
    }

    /// `value` moved up by `distance`, or down if that is negative, with zeros in the gap.
    pub(super) fn shift(&mut self, value: Found, distance: i32) -> Option<Found> {
        match distance {
            0 => Some(value),
            16 => self.apply(ASLH, &[value]),
            1.. => self.apply(ASL, &[value, number(distance)]),
            _ => self.apply(LSR, &[value, number(-distance)]),
        }
    }

    /// Offers each way to zero the positions `clear` of `value` and spare those in `keep`.
    pub(super) fn clear_bits(&mut self, value: Found, keep: u32, clear: u32, best: &mut Best) {
        let keeps_low = |width| keep & !span(0, width) == 0 && clear & span(0, width) == 0;
        for (opcode, width) in [(ZXTB, 8), (ZXTH, 16)] {
            if keeps_low(width) {
                return best.offer(self.apply(opcode, &[value]));
            }
        }
        for mask in [keep, !clear] {
            best.offer(self.apply(ANDIR, &[value, number(mask)]));
        }
        if clear.is_power_of_two() {
            best.offer(self.apply(CLRBIT, &[value, number(clear.trailing_zeros())]));
        } else if keeps_low(bit_length(keep)) {
            best.offer(self.apply(EXTRACTU, &[value, number(bit_length(keep)), number(0)]));
        }
    }

    /// Offers each way to set the positions `set` of `value`, which is known to have `zeros`.
    pub(super) fn set_bits(&mut self, value: Found, set: u32, zeros: u32, best: &mut Best) {
        // An add is the better form: it shares words, and later passes fold it into addresses.
        best.offer(self.apply(if set & !zeros == 0 { ADDI } else { ORIR }, &[value, number(set)]));
        if set.is_power_of_two() {
            best.offer(self.apply(SETBIT, &[value, number(set.trailing_zeros())]));
        }
    }

    /// The case in which the alignment gives the low part of the goal, and the rest repeats one of its bits.
    fn sign_extend(&mut self, goal: Goal, alignment: &Alignment, best: &mut Best) {
        let (low, highest) = (-alignment.distance, bit_length(goal.demanded()) - 1);
        if low < 0 || goal.bits >> highest == 0 {
            return;
        }
        let (repeats, sign) = self.repeats(goal, highest);
        // The sign must lie above all that differs from it, and at or below the first miss.
        let room = span(bit_length(goal.demanded() & !repeats), alignment.misses(goal).trailing_zeros());
        let signs = moved(self.sources[alignment.source].cell.positions_of(sign) as u32, -low) & room;
        let ends_at = |top: i32| top >= low && signs >> (top - low) & 1 != 0;
        let source = self.source(alignment.source);
        best.offer(match low {
            _ if signs == 0 => None,
            0 if ends_at(7) => self.apply(SXTB, &[source]),
            0 if ends_at(15) => self.apply(SXTH, &[source]),
            16 if ends_at(31) => self.apply(ASRH, &[source]),
            _ if ends_at(31) => self.apply(ASR, &[source, number(low)]),
            _ => self.apply(EXTRACT, &[source, number(signs.trailing_zeros() + 1), number(low)]),
        });
    }

    /// Offers the instructions that reorder or invert the bits of a whole source.
    pub(super) fn permutations(&mut self, goal: Goal, best: &mut Best) {
        let layers = self.target.layers();
        let is_scattered =
            layers.iter().filter(|layer| layer.reg == layers[0].reg && !layer.splat).count() >= 3;
        for (index, source) in self.sources.iter().enumerate() {
            let makes = |search: &Self, map: &dyn Fn(u32) -> Bit| {
                goal.demanded() & !(search.target.agreement(&Cell::from_bits((0..32).map(map))) as u32) == 0
            };
            // Each opcode takes a bit from the position that has these of its own bits kept and flipped.
            for (opcode, keep, flip) in [(SWIZ, 31, 24), (BREV, 31, 31), (SPLATB, 7, 0)] {
                if is_scattered && makes(self, &|at| source.cell.bit(at & keep ^ flip)) {
                    best.offer(self.apply(opcode, &[self.source(index)]));
                }
            }
            let flipped = goal.demanded() & !(self.target.agreement(&source.cell) as u32);
            if flipped & goal.bits != 0 && flipped & !(self.target.disagreement(&source.cell) as u32) == 0 {
                if flipped == goal.demanded() {
                    best.offer(self.apply(SUBRI, &[number(-1), self.source(index)]));
                } else if flipped.is_power_of_two() {
                    best.offer(
                        self.apply(TOGGLEBIT, &[self.source(index), number(flipped.trailing_zeros())]),
                    );
                }
            }
        }
    }
}
