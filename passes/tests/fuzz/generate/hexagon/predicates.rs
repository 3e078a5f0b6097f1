//! Idioms on predicates: compares, bit tests, negations and muxes.

use super::body::{Arg, Body, Value, general};
use bittracker::target::hexagon::{INT_REGS, PRED_REGS};

impl Body {
    /// A new predicate on words or pairs.
    pub fn compare(&mut self) -> Value {
        if self.percent(20) {
            return self.narrow_compare();
        }
        let (word, small) = (self.word(), self.one_of(&[0, 0, 0, 1, 1, -1, 2, 3, 7, 255]));
        let word = self.shuffled(word, 1);
        match self.rng.u8(..20) {
            0..7 => {
                op!(self, self.one_of(&["C2_cmpeqi", "C2_cmpeqi", "C4_cmpneqi", "C2_cmpgti"]), word, small)
            }
            7..9 => {
                let number = self.one_of(&[Arg::Any, small.into()]);
                op!(self, self.one_of(&["C2_cmpgtui", "C2_cmpgti", "C2_cmpeqi", "C4_cmplteui"]), word, number)
            }
            9..12 => {
                op!(self, self.one_of(&["S2_tstbit_i", "S2_tstbit_i", "S4_ntstbit_i", "C2_bitsclri"]), word)
            }
            12..14 => op!(self, "C2_cmpeqi", op!(self, "A2_andir", word, self.mask()), 0),
            14..16 => op!(self, self.one_of(&["C2_cmpeq", "C2_cmpgt", "C2_cmpgtu", "C2_bitsclr"]), word),
            16 => op!(self, self.one_of(&["C2_cmpeq", "C2_cmpgt", "C2_cmpgtu"]), word, small),
            17 => op!(self, self.one_of(&["A4_cmpbeqi", "A4_cmphgti", "A4_cmpbgtu", "C2_tfrrp"]), word),
            _ => {
                let other = self.one_of(&[Arg::Any, small.into()]);
                op!(self, self.one_of(&["C2_cmpeqp", "C2_cmpgtp", "C2_cmpgtup"]), self.pair(), other)
            }
        }
    }

    /// Compares a byte or a half with another, mostly extended alike, or with a number near its limits.
    fn narrow_compare(&mut self) -> Value {
        let (width, signed) = (self.one_of(&[8, 16]), self.rng.bool());
        let first = self.narrow(width, signed);
        if self.percent(50) {
            let edge = self.one_of(&[0, 0, 5, 1 << (width - 1), 1 << width, -1 << (width - 1)]);
            let opcodes = ["C2_cmpeqi", "C2_cmpgti", "C2_cmpgtui", "C4_cmpneqi", "A4_rcmpeqi", "C2_cmpgt"];
            let result = op!(self, self.one_of(&opcodes), first, edge - self.rng.i64(0..2));
            return if general(self.class_of(result)) == PRED_REGS {
                result
            } else {
                op!(self, "C2_tfrrp", result)
            };
        }
        let (width, signed) =
            if self.percent(80) { (width, signed) } else { (self.one_of(&[8, 16]), !signed) };
        let opcodes = ["C2_cmpeq", "C2_cmpgt", "C2_cmpgtu", "C4_cmpneq", "C4_cmplteu"];
        op!(self, self.one_of(&opcodes), first, self.narrow(width, signed))
    }

    /// A predicate for a branch or a mux. It is often negated, or akin to one that a branch above has decided.
    pub fn condition(&mut self) -> Value {
        let predicate = match (self.rng.u8(..10), self.guard()) {
            (0..6, Some(guard)) => self.akin_to(guard),
            (0..8, _) => self.compare(),
            _ => self.pick(PRED_REGS),
        };
        if self.percent(20) { op!(self, "C2_not", predicate) } else { predicate }
    }

    pub fn select(&mut self) {
        let predicate = self.condition();
        match self.rng.u8(..10) {
            0..3 => op!(self, self.one_of(&["C2_muxii", "C2_muxir", "C2_muxri", "PS_pselect"]), predicate),
            3..6 => op!(self, "C2_mux", predicate),
            _ => {
                let (step, arms) = (self.step(INT_REGS), [self.word(), self.word()]);
                let [first, second] = arms.map(|arm| self.apply(&step, arm));
                op!(self, "C2_mux", predicate, first, second)
            }
        };
    }

    /// Turns a predicate into a number, and often back.
    pub fn boolean(&mut self) {
        let predicate = self.condition();
        let number = match self.rng.u8(..10) {
            0..7 => {
                let (yes, no) = self.one_of(&[(1, 0), (1, 0), (0, 1), (-1, 0), (2, 1), (8, 0)]);
                op!(self, "C2_muxii", predicate, yes, no)
            }
            7 => self.copy(INT_REGS, predicate),
            _ => op!(self, "C2_tfrpr", predicate),
        };
        let readers =
            ["C2_cmpeqi", "C2_cmpgtui", "A4_rcmpeqi", "A4_rcmpneqi", "S2_tstbit_i", "A2_xor", "A2_andir"];
        if self.percent(80) {
            op!(self, self.one_of(&readers), number, self.one_of(&[0, 0, 1]));
        }
    }

    pub fn predicate_logic(&mut self) {
        let opcodes =
            ["C2_and", "C2_or", "C2_xor", "C2_andn", "C2_orn", "C2_not", "C2_any8", "C2_all8", "C2_mask"];
        op!(self, self.one_of(&opcodes), self.condition());
    }
}
