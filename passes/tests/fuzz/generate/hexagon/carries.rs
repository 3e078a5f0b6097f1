//! Sums of pairs with the carries between them, as instruction selection spells them.

use super::body::{Arg, Body, Value};
use bittracker::target::hexagon::{INT_REGS, ISUB_HI, ISUB_LO};

impl Body {
    pub fn sum_with_carry(&mut self) {
        let rest = op!(self, self.one_of(&["A2_addp", "A2_subp", "A2_xorp"]));
        match self.rng.u8(..4) {
            0 => _ = op!(self, "A2_addsp", self.carry_word(), rest),
            1 => {
                let (next, condition) = (op!(self, "A2_addp", rest, self.nearly(1)), self.carry());
                let [x, y] = if self.percent(50) { [next, rest] } else { [rest, next] };
                let [high, low] = [ISUB_HI, ISUB_LO].map(Some).map(|sub| {
                    let condition = if self.percent(95) { condition } else { self.condition() };
                    op!(self, "C2_mux", condition, Value { sub, ..x }, Value { sub, ..y })
                });
                self.combine(high, low);
            }
            _ => _ = op!(self, self.one_of(&["A2_addp", "A2_subp"]), rest, self.carry_pair()),
        }
    }

    pub fn chained_carries(&mut self) {
        let mut terms = [self.pair(), self.pair(), self.carry_pair()];
        self.rng.shuffle(&mut terms);
        let (partial, first) = self.carrying_sum(terms[0], terms[1]);
        let (_, second) = self.carrying_sum(partial, terms[2]);
        let either = op!(self, self.one_of(&["C2_or", "C2_or", "C2_or", "C2_and"]), first, second);
        op!(self, "C2_muxii", either);
    }

    fn carrying_sum(&mut self, x: Value, y: Value) -> (Value, Value) {
        let input = if self.percent(90) { op!(self, "PS_false") } else { self.condition() };
        let line = self.complete("A4_addp_c", [x, y, input].map(Arg::from).into());
        let [sum, carry] = [0, 1].map(|at| Value { reg: line.results[at], sub: None });
        self.push(line);
        (sum, carry)
    }

    fn carry(&mut self) -> Value {
        if self.percent(25) {
            return self.condition();
        }
        op!(self, "C2_cmpgtu", self.fresh(INT_REGS), self.word())
    }

    fn carry_word(&mut self) -> Value {
        let (x, y) = self.one_of(&[(1, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (2, 0)]);
        op!(self, "C2_muxii", self.carry(), x, y)
    }

    fn carry_pair(&mut self) -> Value {
        let word = self.carry_word();
        if self.percent(50) { op!(self, "A2_sxtw", word) } else { op!(self, "A4_combineir", 0, word) }
    }
}
