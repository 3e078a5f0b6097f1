//! The goals that take a last instruction on top of a smaller goal.

use super::search::{Alignment, Best, Found, Goal, Search, bit_length, number, span};
use crate::targets::hexagon::cost::{LEAST, WORD};
use crate::targets::hexagon::opcodes::*;

const LOW_HALF: u32 = 0xffff;

impl Search<'_> {
    pub(super) fn compose(&mut self, goal: Goal, alignments: &[Alignment], best: &mut Best) {
        if alignments.iter().fold(goal.bits, |missing, alignment| missing & !alignment.same)
            & !self.signs(goal)
            != 0
        {
            return;
        }
        let is_one_piece = alignments.iter().any(|alignment| goal.bits & !alignment.same == 0);
        if best.bound > WORD {
            self.combine_halves(goal, best);
        }
        for alignment in alignments {
            if best.bound > LEAST + self.source(alignment.source).cost {
                self.or_in(goal, alignment, best);
                self.insert(goal, alignment, best);
            }
        }
        if best.bound > 2 * LEAST {
            self.finish_with_constants(goal, is_one_piece, best);
        }
    }

    /// The positions that a sign extension may fill.
    fn signs(&self, goal: Goal) -> u32 {
        self.repeats(goal, bit_length(goal.bits) - 1).0
    }

    /// Each half is made in either half of some register.
    fn combine_halves(&mut self, goal: Goal, best: &mut Best) {
        let (high, low) = (goal.within(!LOW_HALF), goal.within(LOW_HALF));
        if high.bits == 0 || low.bits == 0 {
            return;
        }
        let bound = best.bound - WORD;
        let Some((high, is_high_high)) = self.half(high.moved(-16), bound) else { return };
        let Some((low, is_low_high)) = self.half(low, bound - high.cost) else { return };
        let opcode = [[COMBINE_LL, COMBINE_LH], [COMBINE_HL, COMBINE_HH]][usize::from(is_high_high)];
        best.offer(self.apply(opcode[usize::from(is_low_high)], &[high, low]));
    }

    /// Meets a goal for the low half in whichever half is cheaper, and says if that is the high one.
    fn half(&mut self, goal: Goal, bound: i32) -> Option<(Found, bool)> {
        let low = self.solve(goal, bound);
        let high = self.solve(goal.moved(16), low.map_or(bound, |low| low.cost));
        high.map(|high| (high, true)).or(low.map(|low| (low, false)))
    }

    /// The shifted source supplies some bits, and is zero wherever the rest has to show.
    fn or_in(&mut self, goal: Goal, alignment: &Alignment, best: &mut Best) {
        let supplied = goal.bits & alignment.same;
        let rest = Goal { bits: goal.bits & !supplied, zeros: goal.zeros | supplied, ..goal };
        let spoilt = (rest.bits | goal.zeros) & !alignment.zeros;
        let (source, distance) = (self.source(alignment.source), alignment.distance);
        if rest.bits == 0 || spoilt != 0 && distance != 0 {
            return;
        }
        let rest = if spoilt == 0 { Goal { ones: goal.ones & !alignment.ones, ..rest } } else { rest };
        let Some(rest) = self.solve(rest, best.bound - source.cost - WORD) else { return };
        let amount = number(distance.abs());
        best.offer(match distance {
            0 if spoilt != 0 => self.apply(OR_ANDI, &[rest, source, number(supplied)]),
            0 => self.apply(OR, &[rest, source]),
            1.. => self.apply(ASL_OR, &[rest, source, amount]),
            _ => self.apply(LSR_OR, &[rest, source, amount]),
        });
    }

    /// The source supplies a field, from its low bits or after a shift, and overwrites what the rest has there.
    fn insert(&mut self, goal: Goal, alignment: &Alignment, best: &mut Best) {
        let first = (goal.bits & alignment.same).trailing_zeros();
        let misses = alignment.misses(goal);
        let starts_in_place = alignment.distance >= 0 && misses & span(alignment.distance as u32, first) == 0;
        let low = if starts_in_place { alignment.distance as u32 } else { first };
        let high = (misses & span(low, 32)).trailing_zeros();
        let field = span(low, bit_length(goal.demanded() & span(low, high)));
        let mut source = Some(self.source(alignment.source));
        if !starts_in_place {
            source = source.and_then(|source| self.shift(source, alignment.distance - low as i32));
        }
        let Some(source) = source else { return };
        if goal.within(!field).demanded() == 0 {
            return;
        }
        let Some(rest) = self.solve(goal.within(!field), best.bound - source.cost - WORD) else { return };
        best.offer(self.apply(INSERT, &[rest, source, number(field.count_ones()), number(low)]));
    }

    /// The named bits are put in place first, and the constants after.
    fn finish_with_constants(&mut self, goal: Goal, is_one_piece: bool, best: &mut Best) {
        if goal.ones != 0
            && let Some(value) = self.solve(Goal { ones: 0, ..goal }, best.bound - LEAST)
        {
            self.set_bits(value, goal.ones, 0, best);
        }
        if goal.zeros != 0
            && let Some(value) = self.solve(Goal { zeros: 0, ..goal }, best.bound - LEAST)
        {
            self.clear_bits(value, goal.bits | goal.ones, goal.zeros, best);
        }
        let low = (goal.bits | goal.ones).trailing_zeros() as i32;
        if low > 0
            && (is_one_piece || goal.zeros & span(0, low as u32) != 0)
            && let Some(value) = self.solve(goal.moved(-low), best.bound - WORD)
        {
            best.offer(self.shift(value, low));
        }
    }
}
